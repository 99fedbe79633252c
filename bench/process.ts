/**
 * Runs the programs that the benchmarks depend on. No shell is involved.
 * @module
 */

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

async function start([program, ...args]: readonly string[], { cwd, env, signal }: RunOptions) {
  try {
    const output = await new Deno.Command(program, { args, cwd, env, signal, stdin: "null" })
      .output();
    const decoder = new TextDecoder();
    return {
      code: output.code,
      stdout: decoder.decode(output.stdout),
      stderr: decoder.decode(output.stderr),
    };
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new BenchError(`Cannot run "${program}": it is not installed, or not on PATH`);
  }
}
