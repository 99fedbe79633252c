/**
 * Replaces the web's guess by what each test really ran, wherever a recording still fits the code.
 *
 * A test does the same as before until it first meets changed code. So a recording holds for a test
 * as long as nothing that it ran or read has changed; every other test is left to the web.
 * @module
 */

import type { Change } from "../../change/model.ts";
import { lastName } from "../../resolve/children.ts";
import { append } from "../../resolve/maps.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { FileRules } from "../files.ts";
import { type Goal, goalsAfter } from "../goals.ts";
import { affectedBy, filesRunning, reaching } from "../static.ts";
import type { Builder } from "../web/builder.ts";
import { CACHING_DECORATOR } from "../web/conventions.ts";
import type { Root } from "../web/roots.ts";
import type { Node } from "../web/web.ts";
import { driftSince } from "./drift.ts";
import { keyOf, type Recording, type Trace } from "./model.ts";

/** A test, or one case of it. */
export interface Chosen {
  readonly id: string;
  /** The id without the case's parameters. */
  readonly test: string;
  readonly distance: number;
}

/** Gives the tests for some goals, from those that the web chose. */
export type Narrow = (
  web: Builder,
  goals: readonly Goal[],
  chosen: ReadonlyMap<Root, number>,
) => Chosen[];

/** Undefined where no recording says anything about the present code. */
export async function narrowByTrace(present: Builder, trace: Trace, rules: FileRules) {
  const usable: Usable[] = [];
  for (const recording of trace) {
    const drift = await driftSince(recording, present.graph.index);
    const { goals, everything } = goalsAfter(present, drift, rules);
    if (everything) continue;
    const reader = new Reader(recording, drift);
    usable.push({ recording, reader, stale: reader.hits(present, goals, drift) });
  }
  if (usable.length === 0) return undefined;
  return ((web, goals, chosen) => {
    const hits = new Map(usable.map((one) => [one, one.reader.hits(web, goals)]));
    return web.roots.all.flatMap((root) => {
      const source = usable.find(({ recording }) => Object.hasOwn(recording.tests, root.id));
      const ids = source
        ? casesOf(root, source, hits.get(source)!, chosen.has(root))
        : chosen.has(root)
        ? [root.id]
        : [];
      return ids.map((id) => ({ id, test: root.id, distance: chosen.get(root) ?? UNSEEN }));
    });
  }) satisfies Narrow;
}

/** The distance of a test that only the trace connects with the change. */
const UNSEEN = 1000;

interface Usable {
  readonly recording: Recording;
  readonly reader: Reader;
  readonly stale: Hits;
}

/** Which recorded tests meet some goals. */
interface Hits {
  /** Whether all its cases do, or its cases may no longer be the same. */
  whole(root: Root): boolean;
  one(ran: readonly number[]): boolean;
}

function casesOf(
  root: Root,
  { recording, stale }: Usable,
  hits: Hits,
  isChosen: boolean,
): string[] {
  if (hits.whole(root) || (isChosen && stale.whole(root))) return [root.id];
  const cases = Object.entries(recording.tests[root.id]);
  const kept = cases.filter(([, ran]) =>
    ran ? hits.one(ran) || (isChosen && stale.one(ran)) : isChosen
  );
  return kept.length === cases.length
    ? [root.id]
    : kept.map(([parameters]) => root.id + parameters);
}

/** Holds goals against one recording. */
class Reader {
  readonly #numbers: ReadonlyMap<string, number>;
  readonly #callers = new Map<number, number[]>();
  /** Functions that are newer than the recording, and so are absent from it for no good reason. */
  readonly #unseen: ReadonlySet<string>;

  constructor(private readonly recording: Recording, drift: Change) {
    this.#numbers = new Map(recording.functions.map((key, number) => [key, number]));
    for (const [caller, , callee] of recording.calls) append(this.#callers, callee, caller);
    const added = drift.files.flatMap(({ units }) => units).filter(({ status }) =>
      status !== "changed"
    );
    this.#unseen = new Set(
      added.flatMap(({ after }) => after ? keyOf(after.path, after.name) : []),
    );
  }

  /** With `drift`, what it changed or removed is met too, under the names that it had. */
  hits(web: Builder, goals: readonly Goal[], drift?: Change): Hits {
    const functions = goals.map(({ node }) => node).filter((node) => this.#isRecorded(web, node));
    const executed = new Set(functions.flatMap((node) => this.#numberOf(web, node) ?? []));
    const others = goals.filter(({ node, isBody }) => !isBody || !this.#isRecorded(web, node));
    const gone =
      drift?.files.flatMap(({ units }) => units).filter(({ status }) => status !== "changed")
        .flatMap(({ before }) => before && before.kind !== "import" ? [before] : []) ?? [];
    for (const { path, name, kind } of gone) {
      const number = this.#numbers.get(keyOf(path, name));
      if (number !== undefined) executed.add(number);
      else if (kind !== "function" && kind !== "method") {
        return {
          whole: () => true,
          one: () => true,
        };
      }
    }

    const whole = this.#beyondOwnRun(web, executed, functions);
    const cached = this.#keepersOf(web, executed);
    for (const root of this.#readersOf(web, cached)) whole.add(root);
    if (others.length > 0) {
      const possible = affectedBy(web, others).tests;
      const readers = this.#readersOf(web, others.map(({ node }) => node));
      for (const root of readers) if (possible.has(root)) whole.add(root);
    }
    const ids = new Set([...whole].map(({ id }) => id));
    return { whole: ({ id }) => ids.has(id), one: (ran) => ran.some((one) => executed.has(one)) };
  }

  /** The tests that depend on functions which ran outside them: on loading, or in a hook. */
  #beyondOwnRun(web: Builder, executed: ReadonlySet<number>, nodes: readonly Node[]): Set<Root> {
    const { loading, session, preloaded } = this.recording;
    const goals = nodes.map((node) => ({ name: "", node, isBody: true }));
    const untraced = preloaded.length > 0 ? filesRunning(web, goals).paths : [];
    const paths = [
      ...Object.keys(loading).filter((path) => loading[path].some((one) => executed.has(one))),
      ...untraced.filter((path) => preloaded.includes(path)),
    ];
    const inSession = nodes.filter((node) => session.includes(this.#numberOf(web, node) ?? -1));
    const imports = paths.map((path) => web.nodes.imported(path));
    return new Set(reaching(web, [...imports, ...inSession]).tests.keys());
  }

  /** The tests that ran a function which names one of these nodes, directly or through data. */
  #readersOf(web: Builder, start: readonly Node[]): Set<Root> {
    if (start.length === 0) return new Set();
    const seen = new Set(start);
    const readers = new Set<Node>();
    for (const node of seen) {
      for (const { from } of node.incoming) {
        if (this.#isRecorded(web, from)) readers.add(from);
        else seen.add(from);
      }
    }
    const executed = new Set([...readers].flatMap((node) => this.#numberOf(web, node) ?? []));
    const found = this.#beyondOwnRun(web, executed, [...readers]);
    const isKept = this.#keepersOf(web, executed).some((keeper) => !seen.has(keeper));
    for (const root of web.roots.all) {
      const cases = Object.values(this.recording.tests[root.id] ?? {});
      const hasRun = cases.some((ran) => ran?.some((one) => executed.has(one)));
      if (hasRun || seen.has(root.node)) found.add(root);
    }
    if (!isKept) return found;
    return found.union(this.#readersOf(web, [...seen, ...this.#keepersOf(web, executed)]));
  }

  /** Where a result of these functions may be kept, so that a later test gets it without them. */
  #keepersOf(web: Builder, executed: ReadonlySet<number>): Node[] {
    const above = new Set(executed);
    for (const callee of above) {
      for (const caller of this.#callers.get(callee) ?? []) above.add(caller);
    }
    return [...above].flatMap((number) => {
      const definition = this.#definitionOf(web, number);
      if (!definition?.isFunction) return [];
      const keepers = isCached(definition)
        ? [web.nodes.code(definition)]
        : web.registries.cachesOf(definition);
      return keepers.length > 0 && this.#ranTogether(number, executed) ? keepers : [];
    });
  }

  #ranTogether(one: number, others: ReadonlySet<number>): boolean {
    const { tests, loading, session } = this.recording;
    const runs = [
      ...Object.values(tests).flatMap(Object.values),
      ...Object.values(loading),
      session,
    ];
    return runs.some((ran: readonly number[] | null) =>
      ran?.includes(one) && ran.some((other) => others.has(other))
    );
  }

  /** Whether the recording would show it, had it run. */
  #isRecorded(web: Builder, { definition }: Node): boolean {
    return definition !== undefined && definition.isFunction && definition.file.isPython &&
      definition.symbol === definition && !this.#unseen.has(keyFor(web, definition));
  }

  #numberOf(web: Builder, { definition }: Node): number | undefined {
    return this.#numbers.get(keyFor(web, definition!));
  }

  #definitionOf(web: Builder, number: number): Definition | undefined {
    const [path, name] = this.recording.functions[number].split("::");
    if (!web.graph.index.has(path)) return undefined;
    const symbol = web.graph.symbolsIn(path).find(({ qualifiedName }) => qualifiedName === name);
    return symbol && web.graph.definitionOf(symbol);
  }
}

function keyFor({ graph }: Builder, { file, id }: Definition): string {
  return keyOf(file.path, graph.symbolAt(file.path, id).qualifiedName);
}

function isCached({ file: { exprs }, fact }: Definition): boolean {
  return fact.decorators.some((id) => {
    for (let expr = exprs[id]; expr.kind === "call"; expr = exprs[id]) id = expr.callee;
    return CACHING_DECORATOR.test(lastName(exprs, id) ?? "");
  });
}
