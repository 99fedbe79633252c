/**
 * Answers one hook event. The clock is kept here, outside the Worker, which cannot be interrupted
 * while it computes; whatever goes wrong, the host's work goes on.
 * @module
 */

import { dirname, isAbsolute, join, resolve } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import { EventLog, nameFor, Store, TIMEOUTS_MS } from "@ripple/gate/internal/events";
import type { ClosedGate } from "@ripple/gate/internal/hook_gate";
import { type EditReport, type FileEditing, HookSession } from "@ripple/gate/internal/hooks";
import { mayHoldIntent } from "@ripple/gate/internal/kept";
import { isInside, realPath, relativePath, throughLinks } from "@ripple/gate/internal/paths";
import { homeFolder, userFolders, workTreeAt } from "@ripple/mcp/internal";
import type { Cli } from "../command.ts";
import { safeText } from "../terminal/safe_text.ts";
import { type HookEvent, parseEvent } from "./events.ts";
import type { HookHost, HookReply } from "./hosts.ts";
import {
  afterEditMessage,
  beforeEditMessage,
  closedGateMessage,
  refusalMessage,
  STOP_TIMED_OUT_MESSAGE,
  stopMessage,
  TIMED_OUT_MESSAGE,
} from "./messages.ts";
import { hookServers, type ServerReview } from "./servers.ts";
import { inAgentsWorkTree } from "./work_tree.ts";

export async function runHook(host: HookHost, outer: Cli): Promise<void> {
  const event = parseEvent(await outer.stdin());
  if (!event) return;
  const reply = event.moment === "before_tool"
    ? inAgentsWorkTree(event, Deno.env.get("CLAUDE_PROJECT_DIR"))
    : await replyTo(event, outer);
  const output = reply && host.render(event, reply);
  if (output) outer.write(`${JSON.stringify(output)}\n`);
}

/** One reply for all the edits of a patch or a batch. One refusal refuses them all. */
async function replyTo(event: HookEvent, outer: Cli): Promise<HookReply | undefined> {
  const runs = new Map<string, HookRun>();
  for (const edit of event.edits) {
    const run = await HookRun.of(event, edit, outer);
    if (run) runs.set(run.subject, run);
  }
  const texts = new Set<string>();
  for (const run of runs.values()) {
    const reply = await run.reply();
    if (reply?.denies) return reply;
    if (reply) texts.add(reply.text);
  }
  return texts.size > 0 ? { text: [...texts].join("\n") } : undefined;
}

/** A session whose analyses run in the sandbox, or in a server. Nothing is started after `signal`. */
export function hookSession(
  sandbox: Pick<Cli, "root" | "call" | "git">,
  state: string,
  id: string,
  signal: AbortSignal,
  servers?: ServerReview,
): Promise<HookSession> {
  return HookSession.open({
    root: sandbox.root,
    folders: { state },
    servers,
    launcher: {
      async git(args, options) {
        const result = await sandbox.git(args, options, signal);
        // What a killed git said must not be taken for its answer.
        signal.throwIfAborted();
        return result;
      },
    },
    analyze: (question) => sandbox.call(ANALYZE, question, { signal, onProgress: undefined }),
  }, id);
}

const ANALYZE = "hook_analyze";

/** A hook's steps together stay within the time that `setup` asks the host to allow. */
const START_MS = 5000;
const GUARD_MS = 5000;
const STOP_MS = 12_000;
/** How long one build of the index is left to itself before another may be started. */
const BUILD_MS = 120_000;

class HookRun {
  /** What is wrong in the user's settings of language servers. */
  #mistake: string | undefined;

  private constructor(
    private readonly event: HookEvent,
    private readonly cli: Cli,
    private readonly edit: FileEditing | undefined,
    private readonly store: Store,
    private readonly state: string,
  ) {}

  /** Undefined for an edit outside any repository, such as the host's own notes. */
  static async of(
    event: HookEvent,
    edit: FileEditing | undefined,
    outer: Cli,
  ): Promise<HookRun | undefined> {
    let cli = outer.within(event.folder ?? ".");
    const env = Deno.env.toObject();
    const { state } = userFolders(env);
    if (edit) {
      const [folder, file] = realPlace(resolve(event.folder ?? cli.root, edit.file));
      // Agents often edit in a linked worktree while their own folder is the main one.
      const around = outer.within(folder);
      const isRipples = isInside(realPath(state) ?? state, file);
      if (!isRipples && realPath(join(around.root, ".git"))) cli = around;
      if (isRipples ? event.moment !== "before_edit" : !isInside(cli.root, file)) return undefined;
      edit = { ...edit, file: isRipples ? file : relativePath(cli.root, file) };
    }
    if (isInside(cli.root, realPath(homeFolder(env)) ?? "") || dirname(cli.root) === cli.root) {
      (await import("@ripple/analysis/internal/files")).refuseHome(cli.root, homeFolder(env));
    }
    return new HookRun(event, cli, edit, await Store.of(state, cli.root), state);
  }

  /** Runs with one subject would find the same: with git, one look afterwards sees every edit. */
  get subject(): string {
    const { root } = this.cli;
    const seesAll = this.event.moment === "after_edit" && workTreeAt(root).git;
    return seesAll ? root : JSON.stringify([root, this.edit]);
  }

  async reply(): Promise<HookReply | undefined> {
    const note = (text: string | undefined) => text ? { text } : undefined;
    switch (this.event.moment) {
      case "start":
        return void await this.#within(START_MS, async (signal) => {
          await this.cli.warm(ANALYZE);
          await (await this.#session(signal)).begin();
          // This builds the index, and in a server loads the code that the first edit will need.
          await this.#call(ANALYZE, { files: [], afterIs: "saved" }, signal);
        });
      case "before_edit": {
        // The boundary must hold even while the index is cold, so its check has its own timeout.
        const guard = await this.#askGate<{ refusal?: string }>(GUARD_MS);
        if (guard?.refusal) return { denies: true, text: refusalMessage(guard.refusal) };
        // One file of a patch would seem to break what the others mend.
        if (isAbsolute(this.edit!.file) || this.event.edits.length > 1) return undefined;
        if (Deno.env.get("RIPPLE_HOOK_FORECAST") === "0") {
          const begin = async (signal: AbortSignal) =>
            (await this.#session(signal)).begin(this.edit!.file);
          return void await this.#within(TIMEOUTS_MS.pre_edit, begin);
        }
        // Only now, so that it takes no time from the boundary's check.
        await this.cli.warm(ANALYZE);
        const report = await this.#analyze("pre_edit", (session) => session.beforeEdit(this.edit!));
        return note(report && beforeEditMessage(report));
      }
      case "after_edit": {
        // Most shell commands change nothing. That is no analysis, and so gets no clock and no event.
        if (!this.edit && await (await this.#session(this.cli.signal)).skipIfUnchanged()) {
          return undefined;
        }
        if (this.event.subagent) (await this.#editors()).write(await this.#subagent(), true);
        const report = await this.#analyze("post_edit", (session) => session.afterEdit(this.edit));
        // After an edit was checked in time, the next one that times out is reported again.
        if (report?.symbols) await (await this.#told()).release(TIMED_OUT_MESSAGE);
        const message = report ? afterEditMessage(report) : await this.#once(TIMED_OUT_MESSAGE);
        const mistake = this.#mistake && await this.#once(this.#mistake);
        return note([message, mistake].filter(Boolean).join("\n"));
      }
      case "stop": {
        const { subagent } = this.event;
        // A subagent that only read is not held up by what others broke.
        if (subagent && !(await this.#editors()).read(await this.#subagent())) return undefined;
        const deadline = Date.now() + timeoutOr(STOP_MS);
        const open = await this.#within(
          STOP_MS,
          async (signal) => (await this.#session(signal, deadline)).finish(subagent),
        );
        const found = open ? stopMessage(open) : await this.#once(STOP_TIMED_OUT_MESSAGE);
        if (subagent) return note(found);
        const gate = await this.#askGate<{ closed?: ClosedGate }>(STOP_MS);
        const closed = gate?.closed && await this.#once(closedGateMessage(gate.closed));
        return note([found, closed].filter(Boolean).join("\n"));
      }
    }
  }

  async #analyze(
    trigger: "pre_edit" | "post_edit",
    step: (session: HookSession) => Promise<EditReport>,
  ): Promise<EditReport | undefined> {
    const timeout_ms = timeoutOr(TIMEOUTS_MS[trigger]);
    const firing = {
      session_id: this.event.session,
      source_file: this.edit?.file ?? "",
      trigger,
      timeout_ms,
    };
    const deadline = Date.now() + timeout_ms;
    const report = await new EventLog(this.store.within("events")).observe(
      firing,
      timeout_ms,
      async ({ signal }) => {
        const answer = await step(await this.#session(signal, deadline));
        return {
          action: answer.symbols > 0 ? "analyzed" : "skipped_no_symbols",
          affected_count: new Set(answer.breaks.map(({ file }) => file)).size,
          symbol_count: answer.symbols,
          answer,
        };
      },
    );
    if (!report) await this.#buildIndex();
    return report;
  }

  /** The gate's answers never come through a server: they are worked out in this process. */
  async #askGate<Answer>(milliseconds: number): Promise<Answer | undefined> {
    if (!await mayHoldIntent(this.state, this.cli.root)) return undefined;
    return await this.#within(
      milliseconds,
      (signal) => this.#call<Answer>("hook_gate", { edit: this.edit }, signal),
    );
  }

  /** What `work` gives; undefined where it came too late. */
  async #within<Answer>(
    milliseconds: number,
    work: (signal: AbortSignal) => Promise<Answer>,
  ): Promise<Answer | undefined> {
    const signal = AbortSignal.timeout(timeoutOr(milliseconds));
    try {
      return await work(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      return void await this.#buildIndex();
    }
  }

  async #session(signal: AbortSignal, deadline = 0): Promise<HookSession> {
    const servers = await hookServers(this.cli, deadline).catch((error) => {
      if (!(error instanceof RippleError)) throw error;
      return void (this.#mistake = `ripple: no language server was asked. ${
        safeText(error.message)
      }.`);
    });
    return hookSession(this.cli, this.state, this.event.session, signal, servers);
  }

  #call<Answer>(operation: string, input: object, signal: AbortSignal): Promise<Answer> {
    return this.cli.call<Answer>(operation, input, { signal, onProgress: undefined });
  }

  async #once(text: string): Promise<string | undefined> {
    return await (await this.#told()).claim(text) ? text : undefined;
  }

  /** The subagents that have changed a file. */
  async #editors(): Promise<Store> {
    return this.store.within("sessions", await nameFor(this.event.session), "editors");
  }

  #subagent(): Promise<string> {
    return nameFor(this.event.subagent!);
  }

  async #told(): Promise<Store> {
    return this.store.within("sessions", await nameFor(this.event.session), "told");
  }

  /** Starts `ripple index`, which outlives this hook and holds none of the host's pipes. */
  async #buildIndex(): Promise<void> {
    if (this.store.age("indexing") < BUILD_MS) return;
    this.store.write("indexing", true);
    const [program, ...args] = (await import("../setup/launch_command.ts")).launchCommand();
    new Deno.Command(program, {
      args: [...args, "index", "--repo", this.cli.root],
      detached: true,
      stdin: "null",
      stdout: "null",
      stderr: "null",
    }).spawn().unref();
  }
}

/** `RIPPLE_HOOK_TIMEOUT_MS` replaces each of a hook's limits, for a slow machine. */
function timeoutOr(milliseconds: number): number {
  const asked = Number(Deno.env.get("RIPPLE_HOOK_TIMEOUT_MS"));
  return Number.isSafeInteger(asked) && asked > 0 ? Math.min(asked, 600_000) : milliseconds;
}

/** The nearest folder that exists around a file, and the file's real path, though it may not exist. */
function realPlace(file: string): [folder: string, file: string] {
  let folder = dirname(file);
  while (!realPath(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return [throughLinks(folder), throughLinks(file)];
}
