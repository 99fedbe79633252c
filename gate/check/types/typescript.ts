/**
 * tsc and its stand-ins, tsgo, vue-tsc and svelte-check. All are set up by a `tsconfig.json`.
 * @module
 */

import { join, posix } from "node:path";
import { parse } from "jsonc-parser";
import { attempt } from "@ripple/analysis/internal/error";
import { folderOf, joinPaths, nameOf } from "@ripple/analysis/internal/paths";
import { exists, relativePath } from "../../workspace/paths.ts";
import { type Checker, diagnosticsIn, type TypeProject } from "./checker.ts";
import { nearest, textWithin } from "./files.ts";
import { ignoredByTsconfig } from "./ignored_files.ts";

/** The checkers that a `tsconfig.json` sets up. A project uses one of them. */
export const TYPESCRIPT_CHECKERS: readonly Checker[] = [
  svelteCheck(),
  ...["vue-tsc", "tsgo", "tsc"].map(compiler),
];

function compiler(name: string): Checker {
  return {
    name,
    // Any JSON file may be imported, or hold settings that a tsconfig extends.
    reads: /\.([cm]?[jt]sx?|vue|svelte|json)$/,
    projectFor(path, root) {
      return projectOf(this, path, root);
    },
    arguments({ config, folder, emits }, cache) {
      const common = [`./${posix.relative(folder, config)}`, "--pretty", "false", "--listFiles"];
      if (emits) return ["--build", ...common];
      const incremental = ["--incremental", "--tsBuildInfoFile", join(cache, "tsbuildinfo")];
      return ["--project", ...common, "--noEmit", ...incremental];
    },
    read(output, exitCode) {
      const errors = diagnosticsIn(output, COMPILER_ERROR);
      // An error without a place is about the options, and the compiler stops at those.
      const hasStopped = /^error TS\d+:/m.test(output) || (exitCode !== 0 && errors.length === 0);
      return hasStopped ? undefined : errors;
    },
    filesIn: (output) => output.match(/^(\/|[A-Z]:\/).*\.\w+(?=\r?$)/gm) ?? [],
  };
}

const COMPILER_ERROR =
  /^(?<file>\S.*?)\((?<line>\d+),\d+\): error (?<code>TS\d+): (?<message>.*(?:\r?\n +.*)*)/gm;

/** Whether the compiler reports nothing but errors like this one, and so leaves the types unchecked. */
export function hidesTypeErrors({ file, code }: { file: string; code: string }): boolean {
  return /^TS1[01]\d\d$/.test(code) || (code.startsWith("TS") && file.endsWith(".json"));
}

function svelteCheck(): Checker {
  return {
    ...compiler("svelte-check"),
    filesIn: undefined,
    ignored: ignoredByTsconfig,
    arguments: ({ config }) => ["--output", "machine", "--tsconfig", `./${nameOf(config)}`],
    read(output) {
      const error = /^\d+ ERROR "(?<file>[^"]+)" (?<line>\d+):\d+ "(?<message>.*)"\r?$/gm;
      if (!/^\d+ COMPLETED /m.test(output)) return undefined;
      return diagnosticsIn(output, error).map((found) => {
        const message: string | undefined = attempt(() => JSON.parse(`"${found.message}"`));
        return { ...found, message: message ?? found.message };
      });
    },
  };
}

function projectOf(checker: Checker, path: string, root: string): TypeProject | undefined {
  const found = nearest(root, path, ["tsconfig.json"]);
  if (!found) return undefined;
  const config = relativePath(root, found);
  if (checkerNameFor(root, config) !== checker.name) return undefined;
  const program = installed(root, config, checker.name);
  const references = checker.name === "svelte-check" ? [] : referencesOf(root, config);
  return { checker, folder: folderOf(config), config, program, emits: references.length > 0 };
}

/** The one that the package's scripts start, else the one that it depends on, else tsc. */
function checkerNameFor(root: string, config: string): string {
  const path = nearest(root, config, ["package.json"]);
  const manifest = parse(path && textWithin(root, relativePath(root, path)) || "{}") ?? {};
  const scripts = Object.values(manifest.scripts ?? {}).join("\n");
  const dependencies = { ...manifest.dependencies, ...manifest.devDependencies };
  return ["svelte-check", "vue-tsc", "tsgo"].find((name) =>
    (scripts.includes(name) || name in dependencies) && installed(root, config, name)
  ) ?? "tsc";
}

function installed(root: string, config: string, name: string): string | undefined {
  const program = Deno.build.os === "windows" ? `${name}.cmd` : name;
  return nearest(root, config, [`node_modules/.bin/${program}`]);
}

function referencesOf(root: string, config: string): string[] {
  const references: unknown = parse(textWithin(root, config) ?? "{}")?.references;
  return (Array.isArray(references) ? references : [])
    .flatMap((one) => typeof one?.path === "string" ? joinPaths(folderOf(config), one.path) : [])
    .filter((path) => exists(join(root, path)));
}
