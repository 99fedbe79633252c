/**
 * mypy, pyright and ty. A project may set up several, and then each is asked.
 * @module
 */

import { dirname, join } from "node:path";
import { foldersAbove, inFolder } from "@ripple/analysis/internal/paths";
import { exists } from "../../workspace/paths.ts";
import { type Checker, diagnosticsIn } from "./checker.ts";
import { nearest, textWithin } from "./files.ts";
import { ignoredByMypy, ignoredByPyright } from "./ignored_files.ts";

/** Python's checkers. */
export const PYTHON_CHECKERS: readonly Checker[] = [
  pythonChecker("mypy", {
    "mypy.ini": /^/,
    ".mypy.ini": /^/,
    "pyproject.toml": /^\s*\[+tool\.mypy/m,
    "setup.cfg": /^\[mypy/m,
  }, {
    arguments: ({ program, interpreter, targets = [] }, cache) => [
      "--verbose",
      "--no-pretty",
      "--no-color-output",
      "--show-error-codes",
      "--no-install-types",
      `--cache-dir=${cache}`,
      ...interpreter && dirname(interpreter) !== dirname(program!)
        ? [`--python-executable=${interpreter}`]
        : [],
      ...targets,
    ],
    filesIn: (output) =>
      output.match(/(?<=^LOG: +Found source: +BuildSource\(path=').+?(?=', )/gm) ?? [],
    ignored: ignoredByMypy,
    read(output, exitCode) {
      const error =
        /^(?<file>.+?):(?<line>\d+)(?::\d+)*: error: (?<message>.*?)(?: {2}\[(?<code>[\w-]+)\])?\r?$/gm;
      // It exits with 2 where something kept it from checking.
      const errors = diagnosticsIn(output, error);
      return exitCode === 0 || (exitCode === 1 && errors.length > 0) ? errors : undefined;
    },
  }),
  pythonChecker("pyright", {
    "pyrightconfig.json": /^/,
    "pyproject.toml": /^\s*\[+tool\.pyright/m,
  }, {
    arguments: ({ interpreter }) => interpreter ? ["--pythonpath", interpreter] : [],
    ignored: ignoredByPyright,
    read(output) {
      const error =
        /^ {2}(?<file>\S.*?):(?<line>\d+):\d+ - error: (?<message>.*(?:\r?\n\s{3,}.*)*)/gm;
      return /^\d+ errors?, \d+ warning/m.test(output) ? diagnosticsIn(output, error) : undefined;
    },
  }),
  pythonChecker("ty", { "ty.toml": /^/, "pyproject.toml": /^\s*\[+tool\.ty[.\]]/m }, {
    arguments: ({ interpreter }) => [
      "check",
      "-vv",
      "--output-format=concise",
      ...interpreter ? [`--python=${dirname(dirname(interpreter))}`] : [],
    ],
    filesIn: (output) => output.match(/(?<= DEBUG Checking file ').+(?='\r?$)/gm) ?? [],
    read(output, exitCode) {
      const error = /^(?<file>.+?):(?<line>\d+):\d+: error\[(?<code>[\w-]+)\] (?<message>.*)/gm;
      return exitCode <= 1 ? diagnosticsIn(output, error) : undefined;
    },
  }),
];

/** `settings` names the files that can set the checker up, each with what it must hold. */
function pythonChecker(
  name: string,
  settings: Readonly<Record<string, RegExp>>,
  rest: Pick<Checker, "arguments" | "read" | "filesIn" | "ignored">,
): Checker {
  return {
    name,
    reads: /\.pyi?$|(^|\/)(\.?mypy\.ini|pyproject\.toml|setup\.cfg|pyrightconfig\.json|ty\.toml)$/,
    needsPython: true,
    ...rest,
    projectFor(path, root) {
      for (const folder of foldersAbove(path)) {
        for (const [file, section] of Object.entries(settings)) {
          const config = inFolder(folder, file);
          const text = textWithin(root, config);
          if (text === undefined || !section.test(text)) continue;
          const program = nearest(root, config, [`node_modules/.bin/${name}`]);
          const targets = targetsFor(root, folder, path, text);
          return { checker: this, folder, config, program, targets };
        }
      }
    },
  };
}

/**
 * The outermost package around the file, or the file alone. `mypy .` would stop in most
 * repositories, at two modules that are both named `conftest`.
 */
function targetsFor(root: string, folder: string, path: string, settings: string): string[] {
  if (/^\s*(files|packages|modules)\s*=/m.test(settings) || !/\.pyi?$/.test(path)) return [];
  let target = path;
  for (const above of foldersAbove(path)) {
    if (above === folder || !exists(join(root, above, "__init__.py"))) break;
    target = above;
  }
  return [`./${target.slice(folder ? folder.length + 1 : 0)}`];
}
