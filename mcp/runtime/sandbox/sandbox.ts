/**
 * The launcher: runs each operation in a Worker that holds only that operation's profile, and keeps
 * those Workers for the next call. It parses no source.
 * @module
 */

import { attempt, RippleError } from "@ripple/analysis/internal/error";
import type { GitOptions, GitResult } from "@ripple/gate/internal";
import { type FileEdit, withPreparedEdits } from "../file_edits.ts";
import type { Folders, Profile } from "../operations/operation.ts";
import { operationNamed } from "../operations/table.ts";
import {
  type Environment,
  linkedWorkTree,
  type UserFolders,
  userFolders,
  type WorkTree,
  workTreeAt,
} from "../places.ts";
import { alwaysOnConfig, readUserConfig, userServers } from "../user_config.ts";
import { type Answerer, Channel, SHARED_OPERATIONS } from "./channel.ts";
import { DISPLACED, type Listener, ProfileWorker } from "./profile_worker.ts";
import { type Grants, permissionsFor, PROGRAMS } from "./profiles.ts";
import { type Call, settle, unwrap } from "./protocol.ts";

/** All that goes with a call besides its input. */
export interface CallOptions extends Listener, Grants {
  /** Who is asking; the command line by default. */
  readonly caller?: "cli" | "mcp";
  /** A linked work tree to answer about. */
  readonly worktree?: string;
  /** Options that the user typed. */
  readonly trusted?: Readonly<Record<string, unknown>>;
}

/** Each Worker holds a graph, so idle ones beyond this many are let go, oldest first. */
const MOST_WORKERS = 8;

/** Runs operations on one repository. */
export class Sandbox {
  readonly #home: WorkTree;
  readonly #env: Environment;
  readonly #user: UserFolders;
  readonly #workers = new Map<string, ProfileWorker>();
  #temp: string | undefined;
  readonly #closed = new AbortController();
  #opening: Promise<Channel> | undefined;
  #sharing: Promise<void> | undefined;

  /** `env` is copied, so that no Worker can change what later children inherit. */
  constructor(folder: string, env: Environment = Deno.env.toObject()) {
    this.#home = workTreeAt(folder);
    this.#env = { ...env };
    this.#user = userFolders(env);
  }

  /** The repository's real, absolute root. */
  get root(): string {
    return this.#home.root;
  }

  /** Runs an operation, and gives its JSON answer or throws its `RippleError`. */
  async call<Answer>(name: string, input: object = {}, options: CallOptions = {}): Promise<Answer> {
    try {
      return await this.#call(name, input, options);
    } catch (error) {
      const isAsked = (error as RippleError).code === "not_found" &&
        operationNamed(name).asksServers &&
        (options.trusted?.languageServer || namesOtherCode(input) ||
          (await this.#servers()).length > 0);
      if (!isAsked) throw error;
      const question = { ...input, question: name };
      const { answer } = await this.#call<{ answer?: Answer }>("server_calls", question, options);
      if (!answer) throw error;
      return answer;
    }
  }

  /** Starts the language servers that are always on here. They end when this is closed. */
  async startServers(): Promise<void> {
    const isWanted = (await this.#servers()).some(({ isAlwaysOn }) => isAlwaysOn);
    if (isWanted) await this.#call("start_servers", {}, {});
  }

  /** A call that came through the channel sees only the language servers that are always on. */
  async #call<Answer>(
    name: string,
    input: object,
    options: CallOptions & { isShared?: boolean },
  ): Promise<Answer> {
    const { profile } = operationNamed(name);
    const isPlain = !options.worktree &&
      Object.values(options.trusted ?? {}).every((value) => value === undefined);
    if (isPlain && await this.#isServed(name)) {
      const outcome = await (await this.#channel()).ask({ operation: name, input }, options.signal);
      if (outcome) return unwrap(outcome) as Answer;
    }
    const { worktree, trusted = {}, caller = "cli" } = options;
    const { root, ...git } = worktree ? linkedWorkTree(this.#home, worktree) : this.#home;
    const userConfig = await settle(() =>
      options.isShared ? alwaysOnConfig(this.#env, root) : readUserConfig(this.#env)
    );
    if (this.#closed.signal.aborted) {
      throw new RippleError("cancelled", `Cannot run "${name}": ripple is closing`);
    }

    const folders = { ...git, ...this.#foldersFor(profile) };
    const worker = this.#workerFor(profile, root, folders, options);
    const temp = folders.temp && Deno.makeTempDirSync({ dir: folders.temp });
    const body: Call = {
      operation: name,
      input: { ...input },
      root,
      folders: { ...folders, temp },
      userConfig,
      trusted,
      caller,
    };
    try {
      return await worker.call(body, options) as Answer;
    } catch (error) {
      if ((error as RippleError).code !== DISPLACED.code) throw error;
      return await this.#call(name, input, options);
    } finally {
      if (temp) removeFolder(temp);
    }
  }

  /** Runs git for the launcher's own bookkeeping, under the same rules as for a Worker. */
  async git(
    args: readonly string[],
    options: GitOptions,
    signal: AbortSignal,
  ): Promise<GitResult | undefined> {
    return await (await import("./git.ts")).runGit(args, options, this.#env, signal);
  }

  /** Answers the hooks and commands of this repository from its graph, until it is closed. */
  share(): void {
    let shared = 0;
    const answer: Answerer = async ({ operation, input }, signal) => {
      if (operationNamed(operation).profile === "servers") {
        return await this.#askServers(operation, input, signal);
      }
      // Behind a question of the server's own client, a hook might wait longer than it has.
      const isBusy = [...this.#workers.values()].some((worker) =>
        worker.profile === "graph" && !worker.isIdle
      );
      if (operationNamed(operation).profile !== "graph" || (isBusy && shared === 0)) {
        return undefined;
      }
      shared++;
      const outcome = await settle(() => this.#call(operation, input, { signal }));
      shared--;
      return "error" in outcome && outcome.error.code === "cancelled" ? undefined : outcome;
    };
    this.#sharing ??= this.#channel().then((channel) => channel.serve(answer, this.#closed.signal));
  }

  /** Starts the Worker that an operation will need, unless a server will answer it. */
  async warm(name: string): Promise<void> {
    if (await this.#isServed(name) || this.#closed.signal.aborted) return;
    const { profile } = operationNamed(name);
    const { root, ...git } = this.#home;
    this.#workerFor(profile, root, { ...git, ...this.#foldersFor(profile) }, {});
  }

  /**
   * Makes all of these edits or none, in a Worker that may write no other file. First it clears up
   * after a run that was killed.
   */
  async apply(edits: readonly FileEdit[]): Promise<void> {
    await withPreparedEdits(
      { ...this.#home, state: this.#user.state },
      edits,
      (edits, writes) => this.call("apply_edits", { edits }, { writes }),
    );
  }

  /** Ends every Worker and every process. */
  async close(): Promise<void> {
    this.#closed.abort();
    await this.#sharing;
    await Promise.all([...this.#workers.values()].map((worker) => worker.close()));
    if (this.#temp) removeFolder(this.#temp);
  }

  /** The same, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Declines what only a server that is not always on could answer, so the asker starts its own. */
  async #askServers(operation: string, input: object, signal: AbortSignal) {
    const servers = await this.#servers();
    if (!servers.some(({ isAlwaysOn }) => isAlwaysOn)) return undefined;
    const outcome = await settle(() =>
      this.#call<object>(operation, input, { signal, isShared: true })
    );
    const code = "error" in outcome ? outcome.error.code : undefined;
    const isUnknown = "value" in outcome
      ? Object.keys(outcome.value).length === 0
      : code === "not_found";
    const isDeclined = isUnknown && servers.some(({ isAlwaysOn }) => !isAlwaysOn);
    return isDeclined || code === "cancelled" ? undefined : outcome;
  }

  /** A mistake in their settings is for `doctor` and the hooks to report. */
  #servers() {
    return userServers(this.#env, this.root).catch(() => []);
  }

  #channel(): Promise<Channel> {
    return this.#opening ??= Channel.of(this.#user.state, this.root);
  }

  async #isServed(operation: string): Promise<boolean> {
    return !this.#sharing && SHARED_OPERATIONS.includes(operation) &&
      (await this.#channel()).isServed;
  }

  #foldersFor(profile: Profile): Folders {
    const { cache, state } = this.#user;
    const folders = {
      cache: ensureFolder(cache),
      state: PROGRAMS[profile].includes("git") ? ensureFolder(state) : state,
    };
    if (profile !== "check") return folders;
    // A server may outlive its temporary folder, which systems sweep.
    this.#temp ??= Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ripple-" }));
    return { ...folders, temp: ensureFolder(this.#temp) };
  }

  #workerFor(
    profile: Profile,
    root: string,
    folders: Folders,
    grants: Grants,
  ): ProfileWorker {
    const permissions = permissionsFor(profile, root, folders, grants);
    const key = JSON.stringify([profile, permissions]);
    const kept = this.#workers.get(key);
    const worker = kept && !kept.isClosed
      ? kept
      : new ProfileWorker(profile, permissions, this.#env);
    this.#workers.delete(key);
    for (const [oldKey, old] of this.#workers) {
      if (this.#workers.size < MOST_WORKERS) break;
      if (old.isIdle && this.#workers.delete(oldKey)) old.close();
    }
    this.#workers.set(key, worker);
    return worker;
  }
}

/** With no server for such a file, the fallback can at least say how to get one. */
function namesOtherCode({ symbol = "" }: { symbol?: string }): boolean {
  return /\.(go|rs|java|c|cc|cpp|h|hpp):/.test(symbol);
}

/** Makes the folder, for its owner's eyes only. If that fails, whoever writes there says so. */
function ensureFolder(path: string): string {
  try {
    Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
    return Deno.realPathSync(path);
  } catch {
    return path;
  }
}

function removeFolder(path: string): void {
  // What a test left behind and made undeletable is for the system to sweep.
  attempt(() => Deno.removeSync(path, { recursive: true }));
}
