/**
 * What a reviewer wants to know of a branch: what changed, what that broke and reaches, whose code
 * that is, and which tests cover it. It runs no test.
 * @module
 */

import {
  type Break,
  findBreaks,
  type Owners,
  type Unchecked,
} from "@ripple/analysis/internal/edits";
import {
  type CodeSymbol,
  type FileChange,
  type Graph,
  THOROUGH,
  type Unit,
  type UnitChange,
} from "@ripple/analysis/internal";
import { blastRadius, type Picture } from "@ripple/analysis/internal/query";
import { type Selection, selectTests } from "../check/affected/affected.ts";
import { settle } from "../check/types/settle.ts";
import type { GateContext } from "../workspace/context.ts";
import { Checkout } from "../workspace/git/checkout.ts";
import { Git } from "../workspace/git/git.ts";
import { ownersIn } from "../workspace/git/owners.ts";
import { isRecord } from "../workspace/state/files.ts";
import { type GateSummary, gateSummary } from "./gate_summary.ts";

export type { GateSummary };

/** The current change, described. Its lists are whole. */
export interface Review {
  /** The commit that it is measured from; null before the first. */
  readonly base: string | null;
  /** The branch that is checked out. Absent where there is none. */
  readonly branch?: string;
  /** How many files differ. */
  readonly files: number;
  readonly changes: readonly ChangedPart[];
  readonly breaks: readonly Break[];
  readonly doubtful: readonly Break[];
  /** Left out when empty. */
  readonly unchecked?: readonly Unchecked[];
  readonly callers: readonly CallingFile[];
  /** The routes and other entry points, outside tests, that reach what changed or broke. */
  readonly entry_points: readonly AffectedEntry[];
  readonly tests: Pick<Selection, "tests" | "all" | "reason" | "selected" | "total" | "unreached">;
  /** Calls that bear a changed symbol's name, and could be neither resolved nor ruled out. */
  readonly unresolved: readonly UnresolvedCall[];
  /** All that reaches the changed symbols, or those that they broke. */
  readonly picture: Picture;
  /** Absent where the change has no intent. */
  readonly gate?: GateSummary;
}

/** A symbol that changed, or another part of a file. */
export interface ChangedPart {
  readonly name: string;
  readonly file: string;
  /** Absent for a whole file, and for what is gone. */
  readonly line?: number;
  /** Such as `added`, `signature, body` or `renamed from total`. */
  readonly change: string;
}

/** A file that the change broke, or whose code reaches it other than by a test. */
export interface CallingFile {
  readonly file: string;
  /** Its symbols that do, nearest first. */
  readonly symbols: readonly string[];
  /** How many calls away the nearest is. */
  readonly hops: number;
  readonly owners: readonly string[];
}

/** A way in from outside that leads to the change. */
export interface AffectedEntry {
  /** Such as `GET /orders`. */
  readonly entry: string;
  readonly handler: string;
  readonly file: string;
  readonly line: number;
  /** `broken` where it leads to a break; `doubtful` where only an unresolved call leads on. */
  readonly state: "broken" | "affected" | "doubtful";
}

/** A call that may lead to changed code. */
export interface UnresolvedCall {
  readonly file: string;
  readonly line: number;
  /** The symbol that it may call. */
  readonly symbol: string;
  readonly code: string;
}

/** Reviews the work tree against `HEAD`, or against its merge base with `base`. */
export async function review(
  { base, withGate = true }: { base?: string; withGate?: boolean },
  context: GateContext,
): Promise<Review> {
  const { repository, launcher, root, folders } = context;
  const checkout = new Checkout(await Git.open(launcher, root));
  const { change, base: start } = await checkout.currentChange(base);
  const files = change.files.filter((file) => !isRecord(file.path) && !isOwnReport(file));
  const after = (await repository.graph()).withEffort(THOROUGH);
  const before = await repository.graph(await checkout.snapshot(start, after.index.snapshot));
  const selection = await selectTests({ base, leavesOut: isOwnReport }, {
    ...context,
    cacheDir: folders.cache,
  });
  const { tests, all, reason, selected, total } = selection;
  const units = outermostUnits(files);
  const changed = symbolsOf(after, units);
  const picture = blastRadius(after, changed);
  const found = findBreaks(before, after, change);
  const { breaks } = found;
  const unmended = unmendedRenames(files.flatMap(({ units }) => units), before, after, breaks);
  const unreached = selection.unreached.filter((id) => !unmended.has(id));
  const reports = new Set(change.files.filter(isOwnReport).map(({ path }) => path));
  const doubtful = found.doubtful.filter(({ file }) => !reports.has(file));
  const unchecked = await settle(found.unchecked, context, checkout, start.commit, "worktree");
  // Code that asks for what is gone has no edge to it any more, so the reach goes on from there.
  const broken = holdersOf(after, breaks);
  const pastBreaks = blastRadius(after, broken);
  const head = await checkout.git.attempt(["symbolic-ref", "--quiet", "--short", "HEAD"]);
  const formatted = files.filter(({ formatOnly }) => formatOnly)
    .map(({ path }) => ({ name: "(file)", file: path, change: "comments or layout" }));
  return {
    base: start.commit ?? null,
    branch: new TextDecoder().decode(head.stdout).trim() || undefined,
    files: files.length,
    changes: [...units.map(described), ...formatted],
    breaks,
    doubtful,
    ...unchecked && { unchecked },
    callers: callingFiles(
      after,
      await ownersIn(after.index.snapshot, checkout.git),
      picture,
      pastBreaks,
      [...breaks, ...doubtful.filter(({ likely }) => likely)],
    ),
    entry_points: affectedEntries(picture, pastBreaks),
    tests: { tests, all, reason, selected, total, unreached },
    unresolved: unresolvedCalls(picture),
    picture: broken.length > 0
      ? blastRadius(after, [...new Set([...changed, ...broken])])
      : picture,
    gate: withGate ? await gateSummary(base, context) : undefined,
  };
}

/** A class that was added, removed or renamed stands for its members, unless they changed besides. */
function outermostUnits(files: readonly FileChange[]): UnitChange[] {
  const units = [...new Set(files.flatMap(({ units }) => units))];
  const whole = new Set(
    units.filter(({ status }) => status !== "changed")
      .map((unit) => `${unit.status} ${latest(unit).path} ${latest(unit).name}`),
  );
  return units.filter((unit) => {
    const { path, within } = latest(unit);
    return unit.aspects.length > 0 ||
      !within.some((name) => whole.has(`${unit.status} ${path} ${name}`));
  });
}

function latest({ before, after }: UnitChange): Unit {
  return after ?? before!;
}

function described(unit: UnitChange): ChangedPart {
  const { status, before, after, aspects } = unit;
  const { kind, name, path } = latest(unit);
  const renaming = before?.name === name
    ? `moved from ${before.path}`
    : `renamed from ${before?.name}`;
  const verbs = status === "changed" ? [] : [status === "renamed" ? renaming : status];
  const words = kind === "file"
    ? aspects.map((aspect) => aspect.replace("body", "content"))
    : aspects;
  return {
    name: kind === "import"
      ? `import ${name}`
      : name || (kind === "file" ? "(file)" : "(top level)"),
    file: path,
    line: name ? after?.line : undefined,
    change: [...verbs, ...words].join(", "),
  };
}

function symbolsOf(graph: Graph, units: readonly UnitChange[]): CodeSymbol[] {
  return [...new Set(units.flatMap(({ after }) => symbolOf(graph, after) ?? []))];
}

function symbolOf(graph: Graph, unit: Unit | undefined): CodeSymbol | undefined {
  const isSymbol = unit && graph.index.isIndexed(unit.path) &&
    !["import", "file", "module"].includes(unit.kind);
  return isSymbol ? graph.symbolAt(unit.path, unit.definition) : undefined;
}

/** The new ids of symbols whose old name is still in use. Which tests reach them cannot be told yet. */
function unmendedRenames(
  units: readonly UnitChange[],
  before: Graph,
  after: Graph,
  breaks: readonly Break[],
): Set<string> {
  const causes = new Set(breaks.map(({ symbol }) => symbol));
  return new Set(
    units.filter(({ status }) => status === "renamed").flatMap((unit) => {
      const [old, now] = [symbolOf(before, unit.before), symbolOf(after, unit.after)];
      return old && now && causes.has(old.id) ? now.id : [];
    }),
  );
}

/** A report that `--out` wrote into the repository is no part of the next one. */
function isOwnReport({ before, after }: FileChange): boolean {
  const start = new TextDecoder().decode(after?.bytes?.subarray(0, 400));
  return !before && /^# Change report\n|^<!doctype html>\n.*<title>Change report</s.test(start);
}

function holdersOf(graph: Graph, breaks: readonly Break[]): CodeSymbol[] {
  const holders = breaks.filter(({ file }) => graph.index.isIndexed(file)).flatMap(
    ({ file, within }) => {
      const symbols = graph.symbolsIn(file);
      const holder = symbols.find(({ id }) => id === within);
      // A module that no longer loads takes all that it defines down with it.
      return holder?.kind === "module"
        ? symbols.filter(({ parent }) => parent === holder)
        : holder ?? [];
    },
  );
  return [...new Set(holders)];
}

function affectedEntries(picture: Picture, pastBreaks: Picture): AffectedEntry[] {
  const entries = new Map<string, AffectedEntry>();
  for (const [each, sure] of [[pastBreaks, "broken"], [picture, "affected"]] as const) {
    const callers = callersIn(each);
    each.nodes.forEach(({ id, entry, name, file, line, hop, test }, at) => {
      const state = hop === 0 || callers.has(at) ? sure : "doubtful";
      if (!entry || test || (entries.get(id)?.state ?? "doubtful") !== "doubtful") return;
      entries.set(id, { entry, handler: name, file, line, state });
    });
  }
  const order = ["broken", "affected", "doubtful"];
  return [...entries.values()].sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
}

/** The places in `nodes` of those that have a resolved call. */
function callersIn({ edges }: Picture): Set<number> {
  return new Set(
    edges.filter(({ certainty }) => certainty !== "unresolved").map(({ from }) => from),
  );
}

function reachingIn(picture: Picture, hopsBefore: number) {
  const callers = callersIn(picture);
  return picture.nodes.filter(({ hop = 0, test }, at) => hop > 0 && !test && callers.has(at))
    .map(({ file, name, hop }) => ({ file, name, hop: hop! + hopsBefore }));
}

function unresolvedCalls({ nodes, edges }: Picture): UnresolvedCall[] {
  return edges.filter(({ certainty }) => certainty === "unresolved")
    .map(({ from, to, line, code }) => ({
      file: nodes[from].file,
      line,
      symbol: nodes[to].name,
      code,
    }));
}

function callingFiles(
  graph: Graph,
  ownersOf: Owners,
  picture: Picture,
  pastBreaks: Picture,
  breaks: readonly Break[],
): CallingFile[] {
  const reaching = [...reachingIn(picture, 0), ...reachingIn(pastBreaks, 1)].sort((a, b) =>
    a.hop - b.hop
  );
  // Code that asks for what is gone has no edge any more, but its owners must hear of it most.
  const broken = breaks.map(({ file, within }) => {
    const symbols = graph.index.files.includes(file) ? graph.symbolsIn(file) : [];
    const name = symbols.find(({ id }) => id === within)?.qualifiedName || "(top level)";
    return { file, name, hop: 1 };
  });
  return [...Map.groupBy([...broken, ...reaching], ({ file }) => file)].map(([file, group]) => ({
    file,
    symbols: [...new Set(group.map(({ name }) => name))],
    hops: group[0].hop,
    owners: ownersOf(file),
  }));
}
