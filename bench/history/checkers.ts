/**
 * The type checkers whose errors are the truth of the history benchmark. Each judges one file of a
 * work tree, and runs none of its code. Dependencies are not installed, so their types are unknown.
 * @module
 */

import { dirname, join } from "node:path";
import ts from "typescript";
import { pythonEnvironment } from "../corpus.ts";
import { run } from "../process.ts";

export interface TypeError {
  readonly line: number;
  readonly message: string;
}

export interface Checker {
  /** Names it and its version. */
  readonly name: string;
  /** Matches the paths that it checks. */
  readonly reads: RegExp;
  errorsIn(root: string, file: string): Promise<TypeError[]>;
}

const TY = "ty==1.5.0";

export const CHECKERS: readonly Checker[] = [
  { name: TY, reads: /\.py$/, errorsIn: tyErrors },
  { name: `typescript ${ts.version}`, reads: /(?<!\.d)\.[cm]?tsx?$/, errorsIn: tscErrors },
];

/** The interpreter of an environment that holds ty alone. */
export function tyEnvironment(): Promise<string> {
  return pythonEnvironment("ty", [TY]);
}

async function tyErrors(root: string, file: string): Promise<TypeError[]> {
  const python = await tyEnvironment();
  // An empty configuration, as the repository's own may exclude files or switch rules off.
  const options = ["--output-format", "concise", "--python", python, "--config-file", "/dev/null"];
  const command = [join(dirname(python), "ty"), "check", ...options, "--", file];
  const { stdout } = await run(command, { cwd: root, accept: [0, 1] });
  return [...stdout.matchAll(/^.*?:(\d+):\d+: error(.*)$/gm)]
    .map(([, line, message]) => ({ line: Number(line), message }));
}

const parsed = new Map<string, ts.SourceFile | undefined>();

function tscErrors(root: string, file: string): Promise<TypeError[]> {
  const path = join(root, file);
  const { options, fileNames } = projectOf(root, path);
  const host = ts.createCompilerHost(options);
  const parse = host.getSourceFile;
  host.getSourceFile = (name, ...rest) => {
    if (parsed.get(name)?.text !== ts.sys.readFile(name)) parsed.set(name, parse(name, ...rest));
    return parsed.get(name);
  };
  const ambient = fileNames.filter((name) => name.endsWith(".d.ts"));
  const program = ts.createProgram([path, ...ambient], options, host);
  const source = program.getSourceFile(path)!;
  return Promise.resolve(
    program.getSemanticDiagnostics(source).map(({ start = 0, code, messageText }) => ({
      line: source.getLineAndCharacterOfPosition(start).line + 1,
      message: `TS${code} ${ts.flattenDiagnosticMessageText(messageText, "\n").split("\n")[0]}`,
    })),
  );
}

function projectOf(
  root: string,
  path: string,
): Pick<ts.ParsedCommandLine, "options" | "fileNames"> {
  const found = ts.findConfigFile(dirname(path), ts.sys.fileExists);
  const file = found?.startsWith(root) ? found : undefined;
  const config = file ? ts.readConfigFile(file, ts.sys.readFile).config : {};
  const own = ts.parseJsonConfigFileContent(config, ts.sys, file ? dirname(file) : root);
  // What a shared configuration from a package that is not installed would most likely set.
  const usual: ts.CompilerOptions = {
    strict: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    jsx: ts.JsxEmit.Preserve,
  };
  return { options: { ...usual, ...own.options, types: [] }, fileNames: own.fileNames };
}
