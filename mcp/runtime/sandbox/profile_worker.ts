/**
 * The launcher's end of one Worker: sends it calls, and serves its requests as far as its profile
 * allows. Nothing that a Worker says is trusted.
 * @module
 */

import { dirname } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import { isInside, realPath } from "@ripple/gate/internal/paths";
import type { Profile, Progress, Question, Reply } from "../operations/operation.ts";
import type { Environment } from "../places.ts";
import type { ProcessTree } from "./process_tree.ts";
import { type Program, PROGRAMS } from "./profiles.ts";
import {
  type Call,
  type FromWorker,
  type Services,
  settle,
  type Settled,
  type ToWorker,
  unwrap,
} from "./protocol.ts";

/** How a caller follows a call. */
export interface Listener {
  /** Abort it to give up the call, and end its processes. */
  readonly signal?: AbortSignal;
  /** Hears how far it is. */
  onProgress?(progress: Progress): void;
  /** Takes each part of an answer that is too long to be given whole. */
  onOutput?(text: string): void;
  /** Puts a question to the human; undefined where that is not possible. */
  ask?(question: Question): Promise<Reply | undefined>;
}

/** How long a cancelled call may keep its Worker busy, before the warm graph is given up for it. */
const GRACE_MS = 3000;

/** An idle Worker frees nothing, so one that holds more is ended. The next starts from the cache. */
const MAX_IDLE_HEAP_BYTES = 600_000_000;

interface RunningCall {
  readonly body: Call;
  readonly listener: Listener;
  readonly controller: AbortController;
  /** Its requests that have started a process. */
  readonly work: Promise<unknown>[];
  readonly settle: (outcome: Settled) => void;
}

/** A Worker with one profile's permissions. */
export class ProfileWorker {
  readonly #worker: Worker;
  readonly #calls = new Map<number, RunningCall>();
  readonly #children = new Map<number, ProcessTree>();
  readonly #unanswered = new Set<number>();
  /** Set when the Worker is ended, since `terminate` alone lets a computation run on. */
  readonly #halt = new Int32Array(new SharedArrayBuffer(4));
  #lastCall = 0;
  #heapBytes = 0;
  #graceTimer: ReturnType<typeof setTimeout> | undefined;
  #closing: Promise<unknown> | undefined;

  constructor(
    readonly profile: Profile,
    permissions: Deno.PermissionOptionsObject,
    private readonly env: Environment,
    entry: URL = new URL("./worker.ts", import.meta.url),
  ) {
    this.#worker = new Worker(entry, { type: "module", name: profile, deno: { permissions } });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.close({
        code: "internal",
        message: `Cannot go on: the worker failed: ${event.message}`,
      });
    };
  }

  get isClosed(): boolean {
    return this.#closing !== undefined;
  }

  get isIdle(): boolean {
    return this.#calls.size === 0;
  }

  /** Runs an operation. By the time this settles, none of its processes is left. */
  async call(body: Call, listener: Listener): Promise<unknown> {
    if (this.isClosed || listener.signal?.aborted) return unwrap(failure(CANCELLED));
    const call = ++this.#lastCall;
    const { promise, resolve: settle } = Promise.withResolvers<Settled>();
    const running = { body, listener, controller: new AbortController(), work: [], settle };
    const cancel = () => {
      settle(failure(CANCELLED));
      this.#post({ type: "cancel", call });
      this.#closeIfStuck();
    };
    this.#calls.set(call, running);
    this.#unanswered.add(call);
    listener.signal?.addEventListener("abort", cancel);
    this.#post({ type: "call", call, body, halt: this.#halt });
    const outcome = await promise;
    listener.signal?.removeEventListener("abort", cancel);
    running.controller.abort();
    await Promise.allSettled(running.work);
    this.#calls.delete(call);
    if (this.isIdle && this.#heapBytes > MAX_IDLE_HEAP_BYTES) await this.close();
    return JSON.parse(unwrap(outcome) as string);
  }

  /** Ends the Worker and its processes. Calls that still run fail with `error`. */
  async close(error = CANCELLED): Promise<void> {
    // To name a timer's function is to load Node's timers, which most commands never need.
    if (this.#graceTimer !== undefined) clearTimeout(this.#graceTimer);
    Atomics.store(this.#halt, 0, 1);
    this.#worker.terminate();
    const calls = [...this.#calls.values()];
    for (const call of calls) call.settle(failure(error));
    this.#closing ??= Promise.allSettled(calls.flatMap((call) => call.work))
      .then(() => Promise.all([...this.#children.values()].map((child) => child.end())));
    await this.#closing;
  }

  /** A computation cannot be interrupted, only ended along with its Worker. */
  #closeIfStuck(): void {
    clearTimeout(this.#graceTimer);
    if (this.isClosed) return;
    this.#graceTimer = setTimeout(() => {
      this.#graceTimer = undefined;
      // A server's first `index` may itself wait behind the cancelled call, and it saves as it goes.
      const [oldest] = [...this.#unanswered]
        .filter((call) => this.#calls.get(call)?.body.operation !== "index");
      if ([...this.#unanswered].every((call) => this.#calls.has(call))) return;
      if (this.#calls.has(oldest)) return this.#closeIfStuck();
      // Calls that are queued behind this one are retried only if they change nothing.
      if (this.isIdle || this.profile === "graph") this.close(DISPLACED);
      else this.#closeIfStuck();
    }, GRACE_MS);
  }

  #post(message: ToWorker): void {
    if (!this.isClosed) this.#worker.postMessage(message);
  }

  async #receive(message: FromWorker): Promise<void> {
    switch (message.type) {
      case "answer":
        this.#unanswered.delete(message.call);
        this.#heapBytes = message.heapBytes;
        // The next in line may be one that was cancelled while it waited.
        if (this.#graceTimer !== undefined) this.#closeIfStuck();
        return this.#calls.get(message.call)?.settle(message.outcome);
      case "progress":
        return this.#calls.get(message.call)?.listener.onProgress?.(message.progress);
      case "output":
        return this.#calls.get(message.call)?.listener.onOutput?.(message.text);
      case "child input":
        return void this.#children.get(message.child)?.child.stdin?.write(message.bytes);
      case "child kill":
        return this.#children.get(message.child)?.end();
      case "request": {
        const outcome = await this.#serve(message.call, message.service, message.args);
        return this.#post({ type: "reply", request: message.request, outcome });
      }
    }
  }

  async #serve(call: number, name: keyof Services, args: unknown[]): Promise<Settled> {
    const running = this.#calls.get(call);
    if (!running || running.controller.signal.aborted) return failure(CANCELLED);
    const service = this.#servicesFor(running)[name] as (...args: unknown[]) => Promise<unknown>;
    const outcome = settle(() => service(...args));
    if (name !== "ask") running.work.push(outcome);
    return await outcome;
  }

  #servicesFor({ body, listener, controller: { signal } }: RunningCall): Services {
    return {
      ask: async (question) => await listener.ask?.(question),
      git: async (args, options) => {
        this.#permit("git");
        // A repository may be one folder of a checkout, in whose top folder git is then run.
        if (!isInside(options.cwd, body.root)) confine(options.cwd, body.root);
        return await (await import("./git.ts")).runGit(args, options, this.env, signal);
      },
      run: async (request) => {
        this.#permit("tests");
        // A type checker may run in a copy of the repository.
        if (!isInside(body.folders.temp!, request.cwd)) confine(request.cwd, body.root);
        confine(request.outputFile, body.folders.temp!);
        return await (await import("./test_run.ts")).runTests(request, this.env, signal);
      },
      find: async (program) => {
        this.#permit("git");
        return (await import("./programs.ts")).findProgram(program, this.env);
      },
      link: async (links) => {
        // Whoever may start tests can already make any link through them.
        this.#permit("tests");
        for (const [path, target] of links) {
          confine(dirname(path), body.folders.temp!);
          await Deno.symlink(
            target,
            path,
            Deno.build.os === "windows" ? { type: "junction" } : undefined,
          );
        }
      },
      startLanguageServer: async (child, command) => {
        this.#permit("language server");
        const { startLanguageServer } = await import("./language_server.ts");
        const relay = (message: ToWorker) => this.#post(message);
        const tree = await startLanguageServer({ child, command }, body, this.env, relay);
        this.#children.set(child, tree);
      },
    };
  }

  #permit(program: Program): void {
    if (PROGRAMS[this.profile].includes(program)) return;
    const cause = `the ${this.profile} profile does not allow it`;
    throw new RippleError("forbidden", `Cannot start "${program}": ${cause}`);
  }
}

/** The failure of a call whose Worker was ended on account of another. It may be made again. */
export const DISPLACED = { code: "displaced", message: "Cannot finish: the worker was replaced" };

const CANCELLED = { code: "cancelled", message: "Cannot finish: the call was cancelled" };

function failure(error: { code: string; message: string }): Settled {
  return { error: { ...error, details: {} } };
}

function confine(path: string, folder: string): void {
  if (isInside(folder, realPath(path) ?? path)) return;
  throw new RippleError("forbidden", `Cannot use "${path}": it is outside ${folder}`);
}
