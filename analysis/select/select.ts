/**
 * Chooses the tests that a change can fail. A wasted test costs seconds and a missed one costs
 * trust, so a test is selected whenever there is doubt.
 * @module
 */

import picomatch from "picomatch";
import type { Change, FileChange } from "../change/model.ts";
import { RippleError } from "../base/error.ts";
import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { languageOf } from "../languages/languages.ts";
import type { FileRules } from "./files.ts";
import { type Goal, goalOf, goalsAfter, goalsBefore, needsStateBefore } from "./goals.ts";
import { type FilesAtRisk, filesAtRisk, testsLoading } from "./loading.ts";
import { affectedBy } from "./static.ts";
import type { Trace } from "./trace/model.ts";
import { Narrower } from "./trace/narrow.ts";
import { keyOfDefinition, showsReadersOf } from "./trace/reader.ts";
import { type WebBuilder, webOf } from "./web/builder.ts";
import { ranked } from "./ranking.ts";
import { chainTo, type Step, whyWide } from "./why.ts";

/** The tests to run. */
export interface Selection {
  /** Their ids, the nearest to the change first. With `all`, every test that was found. */
  readonly tests: readonly string[];
  /** Whether nothing less than the whole suite is safe. */
  readonly all: boolean;
  /** Why, where `all` is true. */
  readonly reason?: string;
  /** How many tests that is, and how many the repository has. A parametrized test counts once. */
  readonly selected: number;
  readonly total: number;
  /** The symbols and files that the choice started from. */
  readonly changed: readonly string[];
  /** Those of them that no test reaches. */
  readonly unreached: readonly string[];
  /** Whether a trace narrowed the choice. */
  readonly traced: boolean;
  /** Why a trace that exists could not be used. */
  readonly stale_trace?: string;
  /** Where most of the suite is chosen: how a typical test gets there, and what would choose fewer. */
  readonly wide?: string;
  /** For the test that was asked about: whether it was chosen, and the way to the change. */
  readonly why?: {
    readonly test: string;
    readonly selected: boolean;
    readonly chain: readonly Step[];
  };
  /** `tests`, with each title of a JavaScript file spelled out. */
  readonly each: readonly string[];
  /** `tests` as a runner should get them: a file in place of all its tests, known or not. */
  readonly runnable: readonly string[];
}

/** What else bears on a selection. */
export interface SelectOptions {
  readonly rules?: FileRules;
  readonly trace?: Trace;
  /** Globs of test files that belong to no suite. */
  readonly exclude?: readonly string[];
  /** A test id to explain. */
  readonly why?: string;
}

/** The tests that a change to any of these symbols could fail. */
export function testsForSymbols(
  graph: Graph,
  symbols: readonly CodeSymbol[],
  options: SelectOptions = {},
): Promise<Selection> {
  return select([stateFor(webOf(graph), symbols)], options);
}

/** The same with no trace, for a caller that cannot wait. */
export function staticTestsFor(graph: Graph, symbols: readonly CodeSymbol[]): Selection {
  const builder = webOf(graph);
  return chooseWith(Narrower.none(builder), [stateFor(builder, symbols)], {});
}

/** The tests that a change to these files could fail, where none is source. */
export function testsForFiles(
  graph: Graph,
  paths: readonly string[],
  options: SelectOptions = {},
): Promise<Selection> {
  const files = paths.map((path): FileChange => ({
    ...{ path, oldPath: path, status: "changed", before: undefined, after: undefined },
    ...{ formatOnly: false, commentsChanged: false, doubt: undefined, units: [], members: [] },
  }));
  return testsForChange(graph, { files }, () => Promise.resolve(graph), options);
}

function stateFor(builder: WebBuilder, symbols: readonly CodeSymbol[]): RepositoryState {
  return { builder, goals: symbols.map((one) => goalOf(builder, builder.graph.definitionOf(one))) };
}

/** The tests that a change could fail. The graph from before it is asked for only where needed. */
export async function testsForChange(
  graph: Graph,
  change: Change,
  graphBefore: () => Promise<Graph>,
  options: SelectOptions = {},
): Promise<Selection> {
  const builder = webOf(graph);
  const rules = options.rules ?? {};
  const isTraced = (path: string) =>
    options.trace?.some((one) => showsReadersOf(one, path)) ?? false;
  const { goals, everything } = goalsAfter(builder, change, rules, isTraced);
  if (everything) return wholeSuite(builder, change, everything, options);
  const states: RepositoryState[] = [{
    builder,
    goals,
    atRisk: filesAtRisk(builder, change, goals),
  }];
  if (needsStateBefore(change)) {
    const old = webOf(await graphBefore());
    states.push({ builder: old, goals: goalsBefore(old, change, rules) });
  }
  const selection = await select(states, options);
  const unnamed = goals.find(({ node, data }) =>
    data && isTraced(data) && !node.label && !node.definition
  );
  // The trace that was to tell this file's readers turned out to be too old.
  if (!unnamed || selection.traced) return selection;
  const plain = await testsForChange(graph, change, graphBefore, { ...options, trace: undefined });
  return { ...plain, stale_trace: selection.stale_trace };
}

/** One state of the repository, and what changed in it. */
interface RepositoryState {
  readonly builder: WebBuilder;
  readonly goals: readonly Goal[];
  readonly atRisk?: FilesAtRisk;
}

/** The first state is the present one: only its tests can be run. */
async function select(
  states: readonly RepositoryState[],
  options: SelectOptions,
): Promise<Selection> {
  const [{ builder }, before] = states;
  const known = before?.goals.flatMap(({ node: { definition } }) =>
    definition ? keyOfDefinition(before.builder.graph, definition) : []
  );
  const { trace = [], rules = {} } = options;
  const narrower = await Narrower.of(builder, trace, rules, new Set(known));
  return chooseWith(narrower, states, options);
}

function chooseWith(
  narrower: Narrower,
  states: readonly RepositoryState[],
  options: SelectOptions,
): Selection {
  const [{ builder }] = states;
  const present = new Set(suiteOf(builder, options));
  const distances = new Map<string, number>();
  const reached = new Set<string>();
  const chosenTests = new Set<string>();
  for (const state of states) {
    const affected = affectedBy(state.builder, state.goals);
    const chosen = narrower.narrow(state.builder, state.goals, affected.tests);
    for (const { id, test, distance } of chosen) {
      if (!present.has(test)) continue;
      chosenTests.add(test);
      distances.set(id, Math.min(distance, distances.get(id) ?? Infinity));
    }
    for (const { name, node, isGuess } of state.goals) {
      if (!isGuess && affected.reached.has(node)) reached.add(name);
    }
  }
  const suite = builder.roots.all.filter(({ id }) => present.has(id));
  const { atRisk } = states[0];
  for (const { id } of atRisk ? testsLoading(builder, atRisk, suite, chosenTests) : []) {
    chosenTests.add(id);
    if (!distances.has(id)) distances.set(id, Number.MAX_SAFE_INTEGER);
  }
  const isCovered = (id: string) =>
    id.includes("[") && distances.has(id.split("[")[0]) && present.has(id.split("[")[0]);
  const tests = ranked(distances, states[0].goals).filter((id) => !isCovered(id));
  const isWide = present.size >= FEW_TESTS && chosenTests.size * 2 > present.size;
  const namesIn = ({ goals }: RepositoryState) =>
    goals.flatMap(({ name, isGuess }) => isGuess ? [] : name);
  const changed = [...new Set(states.flatMap(namesIn))];
  const stillThere = new Set(namesIn(states[0]));
  const runnable = withWholeGroups(builder, tests);
  return {
    tests: listed(builder, tests, runnable),
    all: false,
    selected: chosenTests.size,
    total: present.size,
    changed,
    unreached: changed.filter((name) => stillThere.has(name) && !reached.has(name)),
    traced: narrower.isUsable,
    ...!narrower.isUsable && narrower.staleReason && { stale_trace: narrower.staleReason },
    ...isWide &&
      { wide: whyWide(explain(states, tests[tests.length >> 1], tests).chain, narrower.isUsable) },
    ...options.why !== undefined && { why: explain(states, options.why, tests) },
    each: tests,
    runnable,
  };
}

/** A smaller suite is soon run, however much of it is chosen. */
const FEW_TESTS = 50;

function suiteOf({ roots }: WebBuilder, { exclude = [] }: SelectOptions): string[] {
  const isExcluded = picomatch([...exclude], { dot: true });
  return roots.all.filter(({ path }) => !isExcluded(path)).map(({ id }) => id);
}

function wholeSuite(
  builder: WebBuilder,
  change: Change,
  reason: string,
  options: SelectOptions,
): Selection {
  const { why } = options;
  const tests = suiteOf(builder, options);
  return {
    tests,
    all: true,
    reason,
    selected: tests.length,
    total: tests.length,
    changed: change.files.map(({ path }) => path),
    unreached: [],
    traced: false,
    ...why !== undefined && { why: { test: why, selected: true, chain: [{ to: reason }] } },
    each: tests,
    runnable: [],
  };
}

/** Where all known tests of a file or suite are chosen, runs it whole: the runner may find more. */
function withWholeGroups({ roots }: WebBuilder, tests: readonly string[]): string[] {
  const chosen = new Set(tests);
  const groupsOf = (id: string) => {
    const parts = id.replace(/(\.py::[^[]*)\[.*/s, "$1").split("::");
    return parts.map((_, end) => parts.slice(0, end + 1).join("::"));
  };
  const paths = new Set(tests.map(fileOf));
  const left = roots.all.filter(({ id, path }) => paths.has(path) && !chosen.has(id));
  const partial = new Set(left.flatMap(({ id }) => groupsOf(id)));
  const widest = (id: string) =>
    partial.has(fileOf(id))
      ? groupsOf(id).find((group) => chosen.has(group) || !partial.has(group)) ?? id
      : fileOf(id);
  return [...new Set(tests.map(widest))];
}

/** pytest's ids are always spelled out. A JavaScript file stands for all its titles. */
function listed(
  { graph }: WebBuilder,
  tests: readonly string[],
  runnable: readonly string[],
): string[] {
  const whole = new Set(runnable);
  const isWholeScript = (path: string) =>
    whole.has(path) && languageOf(path)?.testsAreBlocks && graph.index.has(path);
  return [...new Set(tests.map((id) => isWholeScript(fileOf(id)) ? fileOf(id) : id))];
}

function explain(states: readonly RepositoryState[], test: string, tests: readonly string[]) {
  const isMeant = (id: string) =>
    [[id, test], [test, id]].some(([a, b]) =>
      a === b || a.startsWith(`${b}::`) || a.startsWith(`${b}[`)
    );
  if (!states[0].builder.roots.all.some(({ id }) => isMeant(id))) {
    throw new RippleError("not_found", `Cannot explain "${test}": no test has this id`);
  }
  const chosen = tests.find(isMeant);
  if (chosen === undefined) return { test, selected: false, chain: [] };
  const [{ builder: now, atRisk }] = states;
  const loading = Object.values(atRisk ?? {}).flat().map((name) => ({
    name,
    node: now.nodes.imported(name),
    isBody: false,
  }));
  for (const { builder, goals } of [...states, { builder: now, goals: loading }]) {
    const root = builder.roots.all.find(({ id }) => id === chosen || chosen.startsWith(`${id}[`));
    const chain = root && chainTo(builder, root, goals);
    if (chain) return { test: chosen, selected: true, chain };
  }
  return {
    test: chosen,
    selected: true,
    chain: [{ to: "changed code that it ran when it was traced" }],
  };
}

function fileOf(id: string): string {
  const end = id.indexOf("::");
  return end < 0 ? id : id.slice(0, end);
}
