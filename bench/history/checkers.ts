/**
 * The type checkers whose errors are the truth of the history benchmark. Each judges files of a
 * work tree, and runs none of its code. Dependencies are not installed, so their types are unknown.
 * @module
 */

import { dirname, join } from "node:path";
import { npmInstall, pythonEnvironment } from "../corpus.ts";
import { nearest } from "../../gate/check/types/files.ts";
import { run } from "../process.ts";

export interface TypeError {
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

export interface Checker {
  /** Names it and its version. */
  readonly name: string;
  /** Matches the paths that it checks. */
  readonly reads: RegExp;
  errorsIn(root: string, files: readonly string[]): Promise<TypeError[]>;
}

const TY = "ty==1.5.0";
/** The native compiler, since every file of every commit needs a program of its own. */
const TYPESCRIPT = { name: "typescript", version: "7.1.2" };

export const CHECKERS: readonly Checker[] = [
  {
    name: TY,
    reads: /\.py$/,
    errorsIn: async (...place) => tyErrors(await tyEnvironment(), ...place),
  },
  { name: `typescript ${TYPESCRIPT.version}`, reads: /(?<!\.d)\.[cm]?tsx?$/, errorsIn: tscErrors },
];

/** Whether an error is about an import that finds nothing, which is the easiest kind to see. */
export function isLostName({ message }: TypeError): boolean {
  return /^(TS(2305|2307|2459|2460|2613|2614|2724|1192) |\[(missing-module|unresolved-import))/
    .test(message);
}

/** The interpreter of an environment that holds ty alone. */
export function tyEnvironment(): Promise<string> {
  return pythonEnvironment("ty", [TY]);
}

/** A `node_modules` that holds the compiler alone. */
export async function compilerModules(): Promise<string> {
  return join(await npmInstall(TYPESCRIPT), "node_modules");
}

/** What the ty beside an interpreter finds in some files. */
export async function tyErrors(
  python: string,
  root: string,
  files: readonly string[],
): Promise<TypeError[]> {
  // An empty configuration, as the repository's own may exclude files or switch rules off.
  const options = ["--output-format", "concise", "--python", python, "--config-file", "/dev/null"];
  const command = [join(dirname(python), "ty"), "check", ...options, "--", ...files];
  const { stdout } = await run(command, { cwd: root, accept: [0, 1] });
  return [...stdout.matchAll(/^(.*?):(\d+):\d+: error(.*)$/gm)]
    .map(([, file, line, message]) => ({ file, line: Number(line), message }));
}

async function tscErrors(root: string, files: readonly string[]): Promise<TypeError[]> {
  const script = join(import.meta.dirname!, "tsc_errors.cjs");
  const errors: TypeError[] = [];
  for (
    const [config = "", group] of Map.groupBy(
      files,
      (file) => nearest(root, file, ["tsconfig.json"]),
    )
  ) {
    const command = ["node", script, await compilerModules(), config, ...group];
    errors.push(...JSON.parse((await run(command, { cwd: root })).stdout));
  }
  return errors;
}
