/**
 * What the hooks work out inside the sandbox, in terms that no host owns.
 *
 * A session has a *checkpoint*: the moment up to which its edits have been looked at. Each edit
 * moves it on, and leaves the old one as an *origin* until the edit is known to have broken nothing.
 * So an edit that ran out of time, or whose breaks are still open, is found again at the end.
 * @module
 */

import { workTree } from "@ripple/analysis";
import { asBreaks, type Break, findingsOf } from "@ripple/analysis/edits";
import { decode, encode, type FilePair, languageOf, versionOf } from "@ripple/analysis/internal";
import type { Checkout } from "../git/checkout.ts";
import { type Checkpoint, Checkpoints } from "./checkpoints.ts";
import { checkoutOf, compareOver, type EditContext } from "./context.ts";
import { nameFor, Store, timedName } from "./store.ts";

/** An edit to one file, as a host's tool describes it. */
export interface FileEditing {
  /** From the root. */
  readonly file: string;
  /** The whole new text; null where the file is deleted. */
  readonly content?: string | null;
  readonly replacements?: readonly { old: string; new: string; all: boolean }[];
  /** The whole old text, where the host tells it afterwards; null where there was no file. */
  readonly original?: string | null;
}

/** What an edit broke, or would. */
export interface EditReport {
  readonly breaks: readonly Break[];
  /** How many more places may be broken. */
  readonly doubtful: number;
  /** How many symbols it touched. */
  readonly symbols: number;
  /** How many of the breaks `ripple edits apply` can mend. */
  readonly mendable: number;
}

/** The file's bytes after an edit that is not yet made. Undefined where it would not apply. */
export function bytesAfter(root: string, edit: FileEditing): Uint8Array | null | undefined {
  if (edit.content === null) return null;
  const bytes = workTree(root).read(edit.file);
  const saved = bytes && decode(edit.file, bytes);
  const text = edit.content ?? replaced(saved?.text ?? "", edit.replacements);
  if (text === undefined) return undefined;
  return saved ? encode(saved, unixText(text)) : new TextEncoder().encode(text);
}

/** One agent's session in one work tree. */
export class HookSession {
  private constructor(
    private readonly context: EditContext,
    private readonly store: Store,
    private readonly checkout: Checkout | undefined,
    private readonly checkpoints: Checkpoints,
  ) {}

  static async open(context: EditContext, id: string): Promise<HookSession> {
    const sessions = (await Store.of(context.folders.state, context.root)).within("sessions");
    for (const name of sessions.names()) {
      if (sessions.age(name) > SESSION_LIFE_MS) sessions.remove(name);
    }
    const store = sessions.within(await nameFor(id));
    const checkout = await checkoutOf(context);
    const checkpoints = new Checkpoints(store.within("contents"), checkout, workTree(context.root));
    return new HookSession(context, store, checkout, checkpoints);
  }

  /** Takes what is there now as not the agent's work, unless the agent is in the midst of some. */
  async begin(file?: string): Promise<void> {
    const last = this.store.read<Checkpoint>(CHECKPOINT);
    if (last?.commit && !this.store.read(IDLE)) return;
    this.store.write(CHECKPOINT, await this.checkpoints.now(file));
    this.store.remove(IDLE);
  }

  /** What an edit would break, on an overlay. */
  async beforeEdit(edit: FileEditing): Promise<EditReport> {
    await this.begin(edit.file);
    const after = bytesAfter(this.context.root, edit);
    const before = workTree(this.context.root).read(edit.file);
    if (after === undefined || !before) return NOTHING;
    const pair = {
      path: edit.file,
      before: versionOf(before),
      after: after ? versionOf(after) : undefined,
    };
    return await this.#report([pair], "unsaved");
  }

  /** What the edits since the checkpoint broke. Of two hooks for one edit, only one is told. */
  async afterEdit(edit: FileEditing | undefined): Promise<EditReport> {
    const origin = await this.#originOf(edit);
    const pairs = await this.checkpoints.changesSince(origin);
    this.store.remove(IDLE);
    this.store.write(CHECKPOINT, await this.checkpoints.now(edit?.file));
    const step = JSON.stringify(
      pairs.map(({ path, before, after }) => [path, before?.id, after?.id]),
    );
    // So much at once is a checkout or a generator's run, and not an edit.
    if (pairs.length === 0 || pairs.length > MOST_FILES) return NOTHING;
    const origins = this.store.within("origins");
    const name = timedName();
    origins.write(name, { origin });
    const report = await this.#report(pairs, "saved");
    if (report.breaks.length === 0) origins.remove(name);
    else origins.write(name, { origin, symbols: report.breaks.map(({ symbol }) => symbol) });
    origins.keepLast(MOST_ORIGINS);
    return await this.store.within("told").claim(step) ? report : { ...report, breaks: [] };
  }

  /** The session's own breaks that are still open, and that no earlier stop has named. */
  async finish(): Promise<Break[]> {
    const origins = this.store.within("origins");
    const last = this.store.read<Checkpoint>(CHECKPOINT);
    if (last && !this.store.read(IDLE)) origins.write(timedName(), { origin: last });
    this.store.write(IDLE, true);
    const open: Break[] = [];
    for (const name of origins.names()) {
      const kept = origins.read<{ origin: Checkpoint; symbols?: string[] }>(name);
      const pairs = kept ? await this.checkpoints.changesSince(kept.origin) : [];
      const { breaks } = pairs.length > MOST_FILES ? NOTHING : await this.#report(pairs, "saved");
      for (const found of breaks.filter(({ symbol }) => kept!.symbols?.includes(symbol) ?? true)) {
        if (await this.sayOnce(JSON.stringify([found.within, found.message, found.code]))) {
          open.push(found);
        }
      }
      origins.remove(name);
    }
    if (last?.commit) this.store.write(CHECKPOINT, await this.checkpoints.now());
    return open;
  }

  /** True the first time that a session asks with this key. */
  sayOnce(key: string): Promise<boolean> {
    return this.store.within("told").claim(key);
  }

  /** The checkpoint; else the file as the host says it was; else the last commit. */
  async #originOf(edit: FileEditing | undefined): Promise<Checkpoint> {
    const last = this.store.read<Checkpoint>(CHECKPOINT);
    const isCurrent = last && (last.commit || last.files.some(([path]) => path === edit?.file));
    if (isCurrent && !(edit && this.store.read(IDLE))) return last;
    const commit = await this.checkout?.git.head();
    if (!edit) return { commit, files: [] };
    const undone = edit.replacements?.toReversed().map((one) => ({
      ...one,
      old: one.new,
      new: one.old,
    }));
    const was = bytesAfter(this.context.root, {
      file: edit.file,
      content: edit.original,
      replacements: undone,
    });
    if (was === undefined && isCurrent) return last;
    const bytes = was === undefined && commit
      ? await this.checkout!.git.fileAt(commit, edit.file)
      : was;
    return await this.checkpoints.of(undefined, [[edit.file, bytes ?? undefined]]);
  }

  async #report(pairs: readonly FilePair[], afterIs: "saved" | "unsaved"): Promise<EditReport> {
    if (!pairs.some(({ path }) => languageOf(path))) return NOTHING;
    const comparison = await compareOver(this.context, pairs, afterIs);
    const findings = findingsOf(comparison);
    const { breaks, doubtful } = asBreaks(comparison, findings);
    const repairable = asBreaks(comparison, findings.filter(({ repair }) => repair)).breaks;
    const mendable = afterIs === "saved" && repairable.length > 0 &&
      await this.#isCommitted(findings);
    return {
      breaks,
      doubtful: doubtful.length,
      symbols: comparison.symbols.length,
      mendable: mendable ? repairable.length : 0,
    };
  }

  /** `edits apply` compares with the last commit, so it knows only the names that stand there. */
  async #isCommitted(findings: ReturnType<typeof findingsOf>): Promise<boolean> {
    const commit = await this.checkout?.git.head();
    const causes = new Set(
      findings.flatMap(({ cause, repair }) => repair && typeof cause !== "string" ? cause : []),
    );
    const pairs = commit ? await this.checkout!.differences({ commit }, "worktree") : [];
    return [...causes].every(({ path, name }) => {
      const bytes = pairs.find((pair) => pair.path === path)?.before?.bytes;
      return bytes && decode(path, bytes)?.text.includes(name);
    });
  }
}

const CHECKPOINT = "checkpoint";
/** There between the agent's stop and its next edit, when it is the user who changes files. */
const IDLE = "idle";
const MOST_FILES = 300;
const MOST_ORIGINS = 16;
const SESSION_LIFE_MS = 7 * 24 * 3600_000;
const NOTHING: EditReport = { breaks: [], doubtful: 0, symbols: 0, mendable: 0 };

/** Undefined where a replacement has no one place to go. */
function replaced(text: string, replacements: FileEditing["replacements"]): string | undefined {
  if (!replacements) return undefined;
  for (const replacement of replacements) {
    const [old, now] = [replacement.old, replacement.new].map(unixText);
    const parts = old === "" ? (text === "" ? ["", ""] : []) : text.split(old);
    if (parts.length < 2 || (parts.length > 2 && !replacement.all)) return undefined;
    text = parts.join(now);
  }
  return text;
}

function unixText(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}
