/**
 * Lets a hook or a command ask a running server, whose graph is warm, in place of building its own.
 *
 * The channel is a private folder in the state folder, for one root and one build. A question is a
 * file there, and so is its answer; so it needs no socket and no `net` permission. A server holds
 * the folder's lock while it listens, and the system frees that however the server ends. Whoever
 * gets no answer works it out alone, so the channel can change only the speed.
 * @module
 */

import { join } from "node:path";
import { buildId } from "@ripple/analysis/internal/build";
import { attempt } from "@ripple/analysis/internal/error";
import { pause } from "@ripple/analysis/internal/timer";
import { nameFor, Store } from "@ripple/gate/internal/events";
import type { Settled } from "./protocol.ts";

/** All that the channel serves. Each only reads, in `graph` or `servers`, and decides nothing. */
export const SHARED_OPERATIONS: readonly string[] = [
  "hook_analyze",
  "impact",
  "callers",
  "callees",
  "path",
  "explain",
  "server_calls",
  "hook_servers",
];

export interface ChannelQuestion {
  readonly operation: string;
  readonly input: object;
}

/** Answers a question. Undefined declines it. */
export type Answerer = (
  question: ChannelQuestion,
  signal: AbortSignal,
) => Promise<Settled | undefined>;

const LOCK = "lock";
/** A server that has not taken a question by then is suspended, or starved of time. */
const TAKE_MS = 400;
/** How often a server tries for the lock, and looks for questions that no event announced. */
const ROUND_MS = 2000;
/** What a killed process left behind is removed after this long. */
const LITTER_MS = 3600_000;

export class Channel {
  private constructor(private readonly store: Store) {}

  static async of(stateFolder: string, root: string): Promise<Channel> {
    const name = await nameFor(`${buildId()} ${root}`);
    return new Channel((await Store.of(stateFolder, root)).within("channel", name));
  }

  /** Whether a server listens. */
  get isServed(): boolean {
    const lock = attempt(() => Deno.openSync(join(this.store.folder, LOCK)));
    const isHeld = attempt(() => lock && !lock.tryLockSync(false));
    lock?.close();
    return isHeld === true;
  }

  /** The server's answer; undefined where there is none to be had, or the caller gave up. */
  async ask(question: ChannelQuestion, signal?: AbortSignal): Promise<Settled | undefined> {
    if (!this.isServed) return undefined;
    const { store } = this;
    const id = crypto.randomUUID();
    const started = performance.now();
    try {
      store.write(`${id}.question`, question);
      for (let round = 1; !signal?.aborted; round++) {
        await pause(round < 100 ? 2 : 10);
        const names = store.names();
        if (names.includes(`${id}.answer`)) {
          return store.read<{ outcome?: Settled }>(`${id}.answer`)?.outcome;
        }
        const isLate = !names.includes(`${id}.taken`) && performance.now() - started > TAKE_MS;
        if (isLate || (round % 16 === 0 && !this.isServed)) break;
      }
    } catch {
      // A folder that cannot be written is a channel that nobody serves.
    } finally {
      for (const part of PARTS) store.remove(`${id}.${part}`);
    }
    return undefined;
  }

  /** Listens until `signal` aborts. Of two servers, the second takes over when the first ends. */
  async serve(answer: Answerer, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const lock = attempt(() => {
        Deno.mkdirSync(this.store.folder, { recursive: true, mode: 0o700 });
        const options = { write: true, create: true, mode: 0o600 };
        return Deno.openSync(join(this.store.folder, LOCK), options);
      });
      try {
        if (lock?.tryLockSync(true)) await this.#listen(answer, signal);
      } catch {
        // Without locks or file events, as on some network drives, every hook runs from cold.
      } finally {
        lock?.close();
      }
      await pause(ROUND_MS, signal);
    }
  }

  /** Ends when the folder is removed, since the lock has then gone with it. */
  async #listen(answer: Answerer, signal: AbortSignal): Promise<void> {
    const { store } = this;
    const running = new Map<string, AbortController>();
    const watcher = Deno.watchFs(store.folder, { recursive: false });
    const close = () => attempt(() => watcher.close());
    const look = () => {
      const names = store.names();
      if (!names.includes(LOCK)) return close();
      for (const [id, call] of running) {
        if (!names.includes(`${id}.question`) && running.delete(id)) call.abort();
      }
      for (const name of names) {
        const [id, part] = name.split(".");
        if (running.has(id) || name === LOCK) continue;
        if (store.age(name) > LITTER_MS) store.remove(name);
        else if (part === "question" && !names.includes(`${id}.taken`)) {
          const call = new AbortController();
          running.set(id, call);
          this.#answer(id, answer, call.signal).catch(() => {});
        }
      }
    };
    const rounds = setInterval(look, ROUND_MS);
    signal.addEventListener("abort", close);
    try {
      look();
      // Reading the folder is an event too.
      for await (const { kind } of watcher) if (kind !== "access") look();
    } finally {
      clearInterval(rounds);
      signal.removeEventListener("abort", close);
      close();
    }
  }

  async #answer(id: string, answer: Answerer, withdrawn: AbortSignal): Promise<void> {
    const { store } = this;
    store.write(`${id}.taken`, true);
    const question = store.read<ChannelQuestion>(`${id}.question`);
    const outcome = question && SHARED_OPERATIONS.includes(question.operation)
      ? await answer(question, withdrawn)
      : undefined;
    if (withdrawn.aborted) store.remove(`${id}.taken`);
    else store.write(`${id}.answer`, { outcome });
  }
}

const PARTS = ["question", "taken", "answer"];
