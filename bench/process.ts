/**
 * Runs the programs that the benchmarks depend on. No shell is involved.
 * @module
 */

import { existsSync, rmSync } from "node:fs";

/** What a finished program left behind. */
export interface Finished {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Where and how a program runs. `env` adds to this process's environment. */
export interface RunOptions {
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** The exit codes that are not failures. By default only 0. */
  readonly accept?: readonly number[];
  /** Ends the program early. */
  readonly signal?: AbortSignal;
}

/** A failure that the person running a benchmark can act on, so it is shown without a stack. */
export class BenchError extends Error {
  override readonly name = "BenchError";
}

const QUOTED_CHARACTERS = 2000;

/** Runs a program to its end, and throws with the end of its output if it fails. */
export async function run(command: readonly string[], options: RunOptions = {}): Promise<Finished> {
  const finished = await start(command, options);
  if ((options.accept ?? [0]).includes(finished.code)) return finished;
  const output = (finished.stdout + finished.stderr).trim().slice(-QUOTED_CHARACTERS);
  throw new BenchError(
    `Cannot run "${command.join(" ")}": it exited with ${finished.code}\n${output}`,
  );
}

/** Reads a program's report and removes it. Undefined where it wrote none. */
export function takeJson<Value>(file: string): Value | undefined {
  if (!existsSync(file)) return undefined;
  const text = Deno.readTextFileSync(file);
  rmSync(file);
  return JSON.parse(text);
}

async function start([program, ...args]: readonly string[], { cwd, env, signal }: RunOptions) {
  try {
    const pipes = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program, { args, cwd, env, signal, ...pipes }).spawn();
    const [{ code }, stdout, stderr] = await Promise.all([
      child.status,
      textOf(child.stdout),
      textOf(child.stderr),
    ]);
    return { code, stdout, stderr };
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new BenchError(`Cannot run "${program}": it is not installed, or not on PATH`);
  }
}

/** `output()` keeps a whole buffer for each chunk, which is gigabytes where chunks are small. */
async function textOf(stream: ReadableStream<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of stream) text += decoder.decode(chunk, { stream: true });
  return text + decoder.decode();
}
