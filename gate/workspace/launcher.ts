/**
 * How this package reaches other programs. It starts none itself: it runs in a Worker without the
 * `run` permission, and asks the launcher, which checks each request against the Worker's profile.
 * @module
 */

/** Starts programs, without a shell, on behalf of an operation. */
export interface Launcher {
  /** Runs git with external diff, textconv, hooks and fsmonitor off. Undefined where git is absent. */
  git(args: readonly string[], options: GitOptions): Promise<GitResult | undefined>;
  /** Runs a test command to its end, then ends whatever it left running. */
  run(request: RunRequest): Promise<RunResult>;
  /** Makes symbolic links in the temporary folder, which Deno lets no narrowed Worker do. */
  link(links: readonly (readonly [path: string, target: string])[]): Promise<void>;
  /** Where a program is, given its absolute path or its name on PATH. It is not started. */
  find?(program: string): Promise<string | undefined>;
}

/** Where git runs, and what it reads. */
export interface GitOptions {
  /** The folder to run in. */
  readonly cwd: string;
  /** Its standard input. */
  readonly input?: Uint8Array;
}

/** What git answered. */
export interface GitResult {
  /** Its exit status. */
  readonly code: number;
  /** Its output, whole. */
  readonly stdout: Uint8Array;
  /** Its messages. */
  readonly stderr: string;
}

/** One run of a test command. */
export interface RunRequest {
  /** The program and its arguments. */
  readonly command: readonly string[];
  /** The folder to run in. */
  readonly cwd: string;
  /** Added to the launcher's own environment. */
  readonly env: Readonly<Record<string, string>>;
  /** The file that receives stdout and stderr: a pipe could be held open by a stray child. */
  readonly outputFile: string;
  /** When to end the whole process tree. */
  readonly timeoutMs: number;
}

/** How a run ended. */
export interface RunResult {
  /** Null where it was ended by a signal, or did not start. */
  readonly exitCode: number | null;
  /** Whether the timeout ended it. */
  readonly timedOut: boolean;
  /** Why it did not start, if it did not. */
  readonly startError?: string;
}
