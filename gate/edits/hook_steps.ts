/**
 * What the hooks work out, in terms that no host owns. It runs in the hook's own process, and parses
 * nothing: `hook_analysis.ts` does that in the sandbox, and only where a source file has changed.
 *
 * A session has a *checkpoint*: the moment up to which its edits have been looked at. Each edit
 * moves it on, and leaves the old one as an *origin* until the edit is known to have broken nothing.
 * So an edit that ran out of time, or whose breaks are still open, is found again at the end.
 * @module
 */

import type { Break } from "@ripple/analysis/internal/edits";
import type { Launcher } from "../workspace/launcher.ts";
import { nameFor, Store, timedName } from "../workspace/state/store.ts";
import {
  type Checkpoint,
  Checkpoints,
  type Content,
  type FileStates,
  fileTools,
  isSame,
  type Step,
} from "./checkpoints.ts";
import type { FileEditing } from "./editing.ts";
import type { EditAnalysis, EditQuestion, EditReport } from "./hook_analysis.ts";
import type { ServerFindings, ServerQuestion } from "./served/findings.ts";

export type { EditAnalysis, EditQuestion, EditReport, FileEditing, ServerFindings, ServerQuestion };

/** What a session needs of the process around it. */
export interface HookContext {
  /** The work tree's real path. */
  readonly root: string;
  readonly folders: { readonly state: string };
  readonly launcher: Pick<Launcher, "git">;
  analyze(question: EditQuestion): Promise<EditAnalysis>;
  /** The language servers that are always on here. */
  readonly servers?: {
    readonly extensions: readonly string[];
    /** Answers in time, with what there is by then. */
    review(question: Omit<ServerQuestion, "deadline">): Promise<readonly ServerFindings[]>;
  };
}

/** What the hook before an edit found, which holds after it if exactly that edit was made. */
interface Forecast {
  /** The checkpoint that was current. */
  readonly origin: string;
  readonly path: string;
  /** The names of the saved contents. */
  readonly before: string;
  readonly after: string | null;
  readonly analysis: EditAnalysis;
}

/** An edit that may have left something broken. Only `origin` is there if its hook ran out of time. */
interface OpenEdit {
  readonly origin: Checkpoint;
  readonly symbols?: readonly string[];
  /** Whether a language server found errors, or did not finish. */
  readonly isServerOpen?: boolean;
}

type ReportedLine = Pick<Break, "file" | "line" | "message" | "code"> & {
  readonly within?: string;
};

/** One agent's session in one work tree. */
export class HookSession {
  private readonly checkpoints: Checkpoints;

  private constructor(private readonly context: HookContext, private readonly store: Store) {
    this.checkpoints = new Checkpoints(
      store,
      context.root,
      context.launcher,
      context.servers?.extensions,
    );
  }

  static async open(context: HookContext, id: string): Promise<HookSession> {
    const sessions = (await Store.of(context.folders.state, context.root)).within("sessions");
    for (const name of sessions.names()) {
      if (sessions.age(name) > SESSION_LIFE_MS) sessions.remove(name);
    }
    return new HookSession(context, sessions.within(await nameFor(id)));
  }

  /** Takes what is there now as not the agent's work, unless the agent is in the midst of some. */
  async begin(file?: string): Promise<Checkpoint> {
    const { checkpoints, store } = this;
    const last = store.read<Checkpoint>(CHECKPOINT);
    if (last?.isWhole && !store.read(IDLE)) return last;
    const checkpoint = last?.isWhole
      ? await (await checkpoints.stepFrom(last)).take(file)
      : await checkpoints.now(file);
    store.write(CHECKPOINT, checkpoint);
    store.remove(IDLE);
    return checkpoint;
  }

  /** Whether it is sure that no file has changed since the checkpoint. The agent is then at work. */
  async skipIfUnchanged(): Promise<boolean> {
    const last = this.store.read<Checkpoint>(CHECKPOINT);
    if (!last || !await this.checkpoints.isCurrent(last)) return false;
    this.store.remove(IDLE);
    return true;
  }

  /** What an edit would break, on an overlay. */
  async beforeEdit(edit: FileEditing): Promise<EditReport> {
    const { checkpoints, context: { root } } = this;
    const origin = await this.begin(edit.file);
    const [{ bytesAfter }, { workTree }] = await Promise.all([import("./editing.ts"), fileTools()]);
    const before = workTree(root).read(edit.file);
    const after = bytesAfter(root, edit);
    if (after === undefined || !before) return NOTHING;
    const change = { path: edit.file, before, after: after ?? undefined };
    // The analysis goes on in another thread or process while the stamps are looked at.
    const [analysis, isCurrent] = await Promise.all([
      this.#analyze([change], "unsaved"),
      checkpoints.isCurrent(origin),
    ]);
    if (analysis === NOTHING) return NOTHING;
    const made = after && await checkpoints.save(after);
    if (isCurrent) {
      const contents = { before: await checkpoints.save(before), after: made };
      const forecast: Forecast = { origin: origin.id, path: edit.file, ...contents, analysis };
      this.store.write(FORECAST, forecast);
    }
    const { causes: _, ...report } = { ...analysis, mendable: 0, unchecked: [] };
    const step = `before ${origin.id} ${made}`;
    return report.breaks.length === 0 || await this.sayOnce(step) ? report : silenced(report);
  }

  /** What the edits since the checkpoint broke. Of two hooks for one edit, only one is told. */
  async afterEdit(edit: FileEditing | undefined): Promise<EditReport> {
    const origin = await this.#originOf(edit);
    const { step, foreseen } = await this.#stepFrom(origin);
    const pairs = step.changes;
    this.store.remove(IDLE);
    if (step.touched?.length === 0) return NOTHING;
    const checkpoint = await step.take(edit?.file);
    this.store.write(CHECKPOINT, checkpoint);
    // So much at once is a checkout or a generator's run, and not an edit.
    if (pairs.length === 0 || pairs.length > MOST_FILES) return NOTHING;
    const origins = this.store.within("origins");
    const name = timedName();
    origins.write(name, { origin });
    const analysis = await this.#withMendable(foreseen ?? await this.#analyze(pairs, "saved"));
    const report = await this.#withServers(analysis, pairs);
    const symbols = [...report.breaks, ...report.suspects].map(({ symbol }) => symbol);
    const isServerOpen = !!report.served?.errors.length || !!report.served?.gaps.length;
    if (symbols.length === 0 && !isServerOpen) origins.remove(name);
    else origins.write(name, { origin, symbols, isServerOpen });
    origins.keepLast(MOST_ORIGINS);
    // What a file lost while it did not parse can be told only once it parses again.
    const held = pairs.filter(({ path }) =>
      report.suspects.some(({ file, kind }) => file === path && kind === "syntax")
    ).map(({ path, before }) => [path, before] as const);
    if (held.length > 0) {
      this.store.write(CHECKPOINT, await this.checkpoints.amended(checkpoint, held));
    }
    const nameOf = async (content: Content) => content && await nameFor(content);
    const told = [origin.id];
    for (const { path, before, after } of pairs) {
      told.push(`${path} ${await nameOf(before)} ${await nameOf(after)}`);
    }
    if (!await this.sayOnce(told.join("\n"))) return silenced(report);
    const caveats = [];
    for (const caveat of report.caveats ?? []) if (await this.sayOnce(caveat)) caveats.push(caveat);
    const unchecked = [];
    for (const [symbol, entries] of Map.groupBy(report.unchecked ?? [], ({ symbol }) => symbol)) {
      if (await this.sayOnce(`unchecked ${symbol}`)) unchecked.push(...entries);
    }
    const suspects = await this.#untold("suspect", report.suspects);
    return { ...report, caveats, unchecked, suspects };
  }

  /**
   * The session's own breaks that are still open, and that no earlier stop has named. After a
   * subagent's stop the session goes on, and its own stop names them again.
   */
  async finish(subagent?: string): Promise<Pick<EditReport, "breaks" | "suspects" | "served">> {
    const origins = this.store.within("origins");
    const last = this.store.read<Checkpoint>(CHECKPOINT);
    const step = last?.isWhole ? await this.checkpoints.stepFrom(last) : undefined;
    if (last && !this.store.read(IDLE) && step?.changes.length !== 0) {
      origins.write(timedName(), { origin: last });
    }
    if (!subagent) this.store.write(IDLE, true);
    const open = { breaks: [] as Break[], suspects: [] as Break[] };
    const names = origins.names();
    let forServers: readonly FileStates[] | undefined;
    for (const name of names) {
      const kept = origins.read<OpenEdit>(name);
      const pairs = kept ? await this.checkpoints.changesSince(kept.origin) : [];
      const report = pairs.length > MOST_FILES ? NOTHING : await this.#analyze(pairs, "saved");
      // The oldest such origin takes in the edits of all later ones.
      if (pairs.length <= MOST_FILES && (kept?.isServerOpen ?? true)) forServers ??= pairs;
      const isOwn = ({ symbol }: Break) => kept!.symbols?.includes(symbol) ?? true;
      open.breaks.push(...report.breaks.filter(isOwn));
      open.suspects.push(...report.suspects.filter(isOwn));
    }
    const { served } = await this.#withServers({ ...NOTHING, ...open }, forServers ?? []);
    if (step) this.store.write(CHECKPOINT, await step.take());
    if (!subagent) { for (const name of names) origins.remove(name); }
    const occasion = subagent ? `open ${subagent}` : "open";
    return {
      breaks: await this.#untold(occasion, open.breaks),
      suspects: await this.#untold(occasion, open.suspects),
      ...served && { served: { ...served, errors: await this.#untold(occasion, served.errors) } },
    };
  }

  /** True the first time that a session asks with this key. */
  sayOnce(key: string): Promise<boolean> {
    return this.store.within("told").claim(key);
  }

  async #untold<Place extends ReportedLine>(
    occasion: string,
    places: readonly Place[],
  ): Promise<Place[]> {
    const distinct = new Map(places.map((one) => [`${one.file} ${one.line} ${one.message}`, one]));
    const untold = [];
    // A place is known by its text, since later edits move its line.
    const keyOf = ({ file, within = file, message, code }: ReportedLine) =>
      [occasion, within, message, code].join();
    for (const [key, alike] of Map.groupBy(distinct.values(), keyOf)) {
      if (await this.sayOnce(key)) untold.push(...alike);
    }
    return untold;
  }

  /** The checkpoint; else the file as the host says it was; else the last commit. */
  async #originOf(edit: FileEditing | undefined): Promise<Checkpoint> {
    const last = this.store.read<Checkpoint>(CHECKPOINT);
    const isCurrent = last && (last.isWhole || last.files.some(([path]) => path === edit?.file));
    if (isCurrent && !(edit && this.store.read(IDLE))) return last;
    const commit = await this.checkpoints.head();
    if (!edit) return { id: "", commit, isWhole: commit !== undefined, files: [] };
    const undone = edit.replacements?.toReversed().map((one) => ({
      ...one,
      old: one.new,
      new: one.old,
    }));
    const was = (await import("./editing.ts")).bytesAfter(this.context.root, {
      file: edit.file,
      content: edit.original,
      replacements: undone,
    });
    if (was === undefined && isCurrent) return last;
    const bytes = was === undefined && commit
      ? (await this.checkpoints.filesAt(commit, [edit.file])).get(edit.file)
      : was;
    const nothing = { commit: undefined, isWhole: false, files: [] };
    return {
      ...await this.checkpoints.amended(nothing, [[edit.file, bytes ?? undefined]]),
      id: "",
    };
  }

  /** The way to now, and its analysis if that was made before the edit. */
  async #stepFrom(origin: Checkpoint): Promise<{ step: Step; foreseen?: EditAnalysis }> {
    const { checkpoints } = this;
    const forecast = this.store.read<Forecast>(FORECAST);
    if (forecast?.origin !== origin.id) return { step: await checkpoints.stepFrom(origin) };
    const [before, after] = [forecast.before, forecast.after].map((name) =>
      checkpoints.saved(name)
    );
    const step = await checkpoints.stepFrom(origin, [[forecast.path, before]]);
    const [change] = step.changes;
    const isForeseen = step.touched?.length === 1 && change?.path === forecast.path &&
      isSame(change.before, before) && isSame(change.after, after);
    return { step, foreseen: isForeseen ? forecast.analysis : undefined };
  }

  async #analyze(
    changes: readonly FileStates[],
    afterIs: EditQuestion["afterIs"],
  ): Promise<EditAnalysis> {
    const { languageOf, isDocument } = await fileTools();
    const canBreak = ({ path, after }: FileStates) =>
      languageOf(path) || (!after && isDocument(path));
    if (!changes.some(canBreak)) return NOTHING;
    return await this.context.analyze({ files: changes.map(encoded), afterIs });
  }

  /** The uses of a symbol that is still there are told once in a session. */
  async #withServers(report: EditReport, changes: readonly FileStates[]): Promise<EditReport> {
    const { servers } = this.context;
    const own = changes.filter(({ path }) => servers?.extensions.some((it) => path.endsWith(it)));
    if (!servers || own.length === 0) return report;
    const users = report.unchecked?.flatMap(({ files }) => files) ?? [];
    const [findings, { languageOf }, { withFindings }] = await Promise.all([
      servers.review({ files: own.map(encoded), users }),
      fileTools(),
      import("./served/findings.ts"),
    ]);
    const { served, ...rest } = withFindings(report, findings, (path) => !!languageOf(path));
    const touched = [];
    for (const one of served!.touched) {
      if (one.change !== "changed" || await this.sayOnce(`uses ${one.id}`)) touched.push(one);
    }
    return { ...rest, served: { ...served!, touched } };
  }

  /** `edits apply` compares with the last commit, so it knows only the names that stand there. */
  async #withMendable({ causes, ...report }: EditAnalysis): Promise<EditReport> {
    if (report.mendable === 0) return report;
    const [{ decode, workTree }, committed] = await Promise.all([
      fileTools(),
      this.checkpoints.filesAt("HEAD", causes.map(({ path }) => path)),
    ]);
    const isCommitted = causes.every(({ path, name, kind }) => {
      const bytes = committed.get(path);
      return bytes && !isSame(bytes, workTree(this.context.root).read(path)) &&
        (kind === "module" || decode(path, bytes)?.text.includes(name));
    });
    return isCommitted ? report : { ...report, mendable: 0 };
  }
}

function encoded({ path, before, after }: FileStates): EditQuestion["files"][number] {
  return { path, before: before && before.toBase64(), after: after && after.toBase64() };
}

const CHECKPOINT = "checkpoint";
/** There between the agent's stop and its next edit, when it is the user who changes files. */
const IDLE = "idle";
const FORECAST = "forecast";
const MOST_FILES = 300;
const MOST_ORIGINS = 16;
const SESSION_LIFE_MS = 7 * 24 * 3600_000;
const NOTHING: EditAnalysis = {
  causes: [],
  breaks: [],
  suspects: [],
  doubtful: 0,
  symbols: 0,
  mendable: 0,
};

function silenced(report: EditReport): EditReport {
  const { served: _, ...rest } = report;
  return { ...rest, breaks: [], suspects: [], caveats: [], unchecked: [] };
}
