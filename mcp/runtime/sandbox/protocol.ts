/**
 * The messages between the launcher and a Worker. The launcher makes calls; while it serves one,
 * the Worker makes requests.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { GitOptions, GitResult, Launcher, RunRequest, RunResult } from "@ripple/gate/internal";
import type { Context, Folders, Progress, Question, Reply } from "../operations/operation.ts";

/** What a Worker may ask of the launcher. */
export interface Services {
  git(args: readonly string[], options: GitOptions): Promise<GitResult | undefined>;
  run(request: RunRequest): Promise<RunResult>;
  link: Launcher["link"];
  find(program: string): Promise<string | undefined>;
  ask(question: Question): Promise<Reply | undefined>;
  startLanguageServer(child: number, command: readonly string[]): Promise<void>;
}

/** One operation to run, and the data of its context. */
export interface Call {
  readonly operation: string;
  readonly input: Record<string, unknown>;
  readonly root: string;
  readonly folders: Folders;
  readonly userConfig: Settled<Context["userConfig"]>;
  readonly trusted: Context["trusted"];
  readonly caller: Context["caller"];
}

export type ToWorker =
  | { type: "call"; call: number; body: Call; halt: Int32Array }
  | { type: "cancel"; call: number }
  | { type: "reply"; request: number; outcome: Settled }
  | { type: "child output"; child: number; bytes: Uint8Array }
  | { type: "child ended"; child: number; code: number | null; stderr: string };

export type FromWorker =
  | { type: "answer"; call: number; outcome: Settled; heapBytes: number }
  | { type: "progress"; call: number; progress: Progress }
  | { type: "output"; call: number; text: string }
  | { type: "request"; call: number; request: number; service: keyof Services; args: unknown[] }
  | { type: "child input"; child: number; bytes: Uint8Array }
  | { type: "child kill"; child: number };

/** A value or an error, in a form that survives `postMessage`. */
export type Settled<Value = unknown> =
  | { readonly value: Value }
  | { readonly error: Pick<RippleError, "code" | "message" | "details"> };

/** Does the work, and catches what it throws. */
export async function settle<Value>(
  work: () => Value | Promise<Value>,
): Promise<Settled<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    const { code, message, details } = asRippleError(error);
    return { error: { code, message, details } };
  }
}

/** The value; or throws the error again. */
export function unwrap<Value>(outcome: Settled<Value>): Value {
  if ("value" in outcome) return outcome.value;
  throw new RippleError(outcome.error.code, outcome.error.message, outcome.error.details);
}

/** Words anything thrown for the user. A stack is printed only under `RIPPLE_DEBUG`. */
export function asRippleError(error: unknown): RippleError {
  if (error instanceof RippleError) return error;
  if (Deno.env.get("RIPPLE_DEBUG")) console.error(error);
  const cause = error instanceof Error ? error.message : String(error);
  if (error instanceof Deno.errors.NotCapable) {
    const access = cause.replace(/^Requires /, "").replace(/, run again with.*/s, "");
    return new RippleError(
      "forbidden",
      `Cannot get ${access}: this operation's sandbox forbids it`,
    );
  }
  if (/\(os error \d+\)|^E[A-Z]+: /.test(cause)) {
    return new RippleError("system", `Cannot go on: ${cause}`);
  }
  const next = "this is a bug in ripple; RIPPLE_DEBUG=1 shows where";
  return new RippleError("internal", `Cannot go on: ${cause}; ${next}`);
}

/** The `error` object of a JSON answer. */
export function errorJson({ code, message, details }: RippleError): Record<string, unknown> {
  return { code, message, ...details };
}
