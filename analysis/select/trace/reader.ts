/**
 * Holds goals against one recording: which of its tests ran them, or ran code that reads them.
 * @module
 */

import type { Change, Unit } from "../../change/model.ts";
import { Flag } from "../../collect/facts.ts";
import type { Graph } from "../../graph/graph.ts";
import { foldersAbove } from "../../base/paths.ts";
import { append, memo } from "../../base/maps.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { Goal } from "../goals.ts";
import { affectedBy, filesRunning, reaching } from "../static.ts";
import type { WebBuilder } from "../web/builder.ts";
import { CONSTRUCTORS } from "../web/conventions.ts";
import type { TestRoot } from "../web/roots.ts";
import type { Node } from "../web/web.ts";
import { isCached, keepsOnInstance } from "./caches.ts";
import { BUILD, FILE, keyOf, type Recording } from "./model.ts";
import { RecordedSymbols } from "./symbols.ts";

/** Which recorded tests meet some goals. */
export interface Hits {
  /** Whether all its cases do, or its cases may no longer be the same. */
  whole(root: TestRoot): boolean;
  /** Whether the case that ran these functions does. */
  one(root: TestRoot, ran: readonly number[]): boolean;
}

/** What a recording says, in the terms of one web. */
export class RecordingReader {
  readonly #numbers: ReadonlyMap<string, number>;
  readonly #symbols: RecordedSymbols;
  /** Functions that are newer than the recording, and so are absent from it for no good reason. */
  readonly #unseen: ReadonlySet<string>;
  readonly #callers = new Map<number, number[]>();
  readonly #cases: readonly (readonly number[])[];
  readonly #keepers = new Map<number, readonly Node[]>();

  constructor(
    private readonly builder: WebBuilder,
    private readonly recording: Recording,
    private readonly drift: Change,
  ) {
    this.#numbers = new Map(recording.functions.map((key, number) => [key, number]));
    this.#cases = Object.values(recording.tests).flatMap(Object.values).filter(Boolean);
    this.#symbols = new RecordedSymbols(builder.graph);
    for (const [caller, , callee] of recording.calls) append(this.#callers, callee, caller);
    this.#unseen = new Set(
      this.#comingsAndGoings().flatMap(({ after }) => after ? keyOf(after.path, after.name) : []),
    );
  }

  /**
   * The tests that meet the goals of the drift, or what it removed, under the name that it had. A
   * recording does not show who used a class or a value, so that must be `known` from elsewhere.
   */
  stale(goals: readonly Goal[], known: ReadonlySet<string>): Hits {
    const gone = this.#comingsAndGoings().flatMap(({ before }) => before ?? [])
      .filter(({ kind }) => kind !== "import");
    const isUntold = ({ kind, path, name }: Unit) =>
      kind !== "function" && kind !== "method" &&
      !((kind === "class" || kind === "variable") && known.has(keyOf(path, name)));
    if (gone.some(isUntold)) return EVERY;
    return this.hits(
      goals,
      gone.flatMap(({ path, name }) => this.#numbers.get(keyOf(path, name)) ?? []),
    );
  }

  hits(all: readonly Goal[], alsoChanged: readonly number[] = []): Hits {
    const isShown = ({ data }: Goal) => data !== undefined && showsReadersOf(this.recording, data);
    const files = all.filter(isShown).flatMap(({ data }) =>
      this.#numbers.get(keyOf(data!, FILE)) ?? []
    );
    const goals = all.filter((goal) => !isShown(goal));
    const functions = goals.map(({ node }) => node).filter((node) => this.#isRecorded(node));
    const ran = this.#meeting(functions, [...alsoChanged, ...files]);
    // What was read outside every test, as settings are, bears on all that could reach it.
    const isShared = (goal: Goal) =>
      this.recording.session.includes(this.#numbers.get(keyOf(goal.data!, FILE)) ?? NEVER_RAN);
    goals.push(...all.filter(isShown).filter(isShared));
    const others = goals.filter(({ node, isBody }) => !isBody || !this.#isRecorded(node));
    if (others.length === 0) return ran;
    const nodes = others.map(({ node }) => node);
    const altered = others.filter(({ isSignature }) => !isSignature).map(({ node }) => node);
    const read = this.#reading(nodes, new Set(altered));
    const owners = nodes.map((node) => this.#classOfMember(node));
    if (!owners.every((cls) => cls !== undefined)) return this.#orWherePossible(ran, read, others);
    // Many objects have a member of that name, so the test must also have met the class.
    return this.#orWherePossible(ran, both(read, this.#holding(owners)), others);
  }

  /** The named class of an attribute, or of a method whose runs the recording shows. */
  #classOfMember(node: Node): Definition | undefined {
    const { kind, parent: cls } = node.definition ?? {};
    const isMember = kind === "variable" || (kind === "method" && this.#isRecorded(node));
    return isMember && cls?.kind === "class" && cls.parent === cls.file.module ? cls : undefined;
  }

  /** The tests that ran code which names one of these nodes. */
  #reading(nodes: readonly Node[], altered?: Set<Node>, alsoRun: readonly Node[] = []): Hits {
    const { readers, roots } = this.#readersOf(nodes, altered);
    const read = this.#meeting([...readers, ...alsoRun]);
    return { whole: (root) => roots.has(root.node) || read.whole(root), one: read.one };
  }

  /** The tests that named one of these classes or a subclass, or ran a method of theirs. */
  #holding(owners: readonly Definition[]): Hits {
    const { nodes, classes } = this.builder;
    const methods = [...new Set(owners)].flatMap((cls) => classes.withHeirs(cls))
      .flatMap((cls) => this.builder.linkerOf(cls.file).layout.childrenOf(cls))
      .map((member) => nodes.code(member)).filter((node) => this.#isRecorded(node));
    return this.#reading(owners.map((cls) => nodes.code(cls)), undefined, methods);
  }

  /** The tests that ran one of these functions, or got a result of theirs without running them. */
  #meeting(start: readonly Node[], alsoChanged: readonly number[] = []): Hits {
    const numbersOf = (nodes: readonly Node[]) =>
      nodes.flatMap((one) => [this.#numberOf(one) ?? [], this.#buildsOf(one)].flat());
    const own = new Set([...alsoChanged, ...numbersOf(start)]);
    // A hand-written cache runs on every call; a decorator's, or a table, is only named.
    const keepers = this.#keepersAbove(own);
    const runs = (one: Node) => this.#isRecorded(one) && !isCached(one.definition!);
    const running = (nodes: readonly Node[], numbers: Iterable<number>, whole: Set<Node>): Hits => {
      const executed = new Set([...numbers, ...numbersOf(nodes)]);
      for (const { node } of this.#beyondOwnRun(executed, nodes)) whole.add(node);
      return {
        whole: ({ node }) => whole.has(node),
        one: (_, ran) => ran.some((number) => executed.has(number)),
      };
    };
    const ran = running([...start, ...keepers.filter(runs)], own, new Set());
    const named = keepers.filter((one) => !runs(one));
    if (named.length === 0) return ran;
    const { readers, roots } = this.#readersOf(named);
    return this.#orWherePossible(ran, running(readers, [], roots), asGoals(named));
  }

  /** Readers are found by a name alone, so they count only for the tests that can reach a goal. */
  #orWherePossible(ran: Hits, read: Hits, goals: readonly Goal[]): Hits {
    const possible = affectedBy(this.builder, goals).tests;
    return {
      whole: (root) => ran.whole(root) || (possible.has(root) && read.whole(root)),
      one: (root, numbers) =>
        ran.one(root, numbers) || (possible.has(root) && read.one(root, numbers)),
    };
  }

  /** The tests that depend on functions which ran outside them: on loading, or in a hook. */
  #beyondOwnRun(executed: ReadonlySet<number>, nodes: readonly Node[]): Iterable<TestRoot> {
    const { builder, recording: { loading, session, preloaded } } = this;
    const untraced = preloaded.length > 0 ? filesRunning(builder, asGoals(nodes)).paths : [];
    const paths = [
      ...Object.keys(loading).filter((path) => loading[path].some((one) => executed.has(one))),
      ...untraced.filter((path) => preloaded.includes(path)),
    ];
    const inSession = nodes.filter((node) => session.includes(this.#numberOf(node) ?? NEVER_RAN));
    const imports = paths.map((path) => builder.nodes.imported(path));
    return reaching(builder, [...imports, ...inSession]).tests.keys();
  }

  /**
   * The functions that name one of these nodes, directly or through data, and all on the way. Of
   * those that are not `altered`, only the parameters have changed.
   */
  #readersOf(
    start: readonly Node[],
    altered = new Set(start),
  ): { readers: Node[]; roots: Set<Node> } {
    const { discovers, readsTypes, spawns } = this.builder.nodes;
    // A test needs both ends of a conditional link, and far fewer do these things than spell a name.
    const rare = [discovers, readsTypes, spawns];
    const roots = new Set<Node>();
    const readers = new Set<Node>();
    for (const [name, group] of Map.groupBy(start, (node) => this.#plainNameOf(node))) {
      const seen = new Set(group);
      for (const node of seen) {
        roots.add(node);
        const holder = name && group.includes(node) && !altered.has(node) && this.#callerOf(node);
        for (const link of node.incoming) {
          if (link.from === holder) continue;
          const from = link.when && rare.includes(link.when) ? link.when : link.from;
          if (!this.#isRecorded(from)) seen.add(from);
          else if (!name || !this.#onlyCalls(from.definition!, name)) readers.add(from);
        }
      }
    }
    return { readers: [...readers], roots };
  }

  /**
   * A library that holds the class may call this method, and the recording shows each such call. It
   * may also read a constructor's parameters, as an injector does.
   */
  #callerOf({ definition }: Node): Node | undefined {
    const { parent, name, kind } = definition!;
    return kind === "method" && !CONSTRUCTORS.has(name) && name !== "__call__"
      ? this.builder.nodes.value(parent!)
      : undefined;
  }

  /** The name of a function whose every call starts its body, so that the recording shows it. */
  #plainNameOf(node: Node): string | undefined {
    if (!this.#isRecorded(node)) return undefined;
    const { fact } = node.definition!;
    const isPlain = fact.decorators.length === 0 && !(fact.flags & (Flag.generator | Flag.async));
    return isPlain ? fact.name : undefined;
  }

  /** A test may call a function wrongly on purpose, and then the body never starts. */
  #onlyCalls({ file, fact }: Definition, name: string): boolean {
    if (this.builder.isTestSide(file.path)) return false;
    const { layout } = this.builder.linkerOf(file);
    const linker = file.mentionsOf(name).filter((id) => {
      const expr = file.exprs[id];
      return "at" in expr && fact.start <= expr.at && expr.at < fact.end;
    });
    return linker.length > 0 && linker.every((id) => layout.callOf(id));
  }

  /** Where a result of these functions may be kept, so that a later test gets it without them. */
  #keepersAbove(executed: ReadonlySet<number>): Node[] {
    const together = new Set(executed);
    const { loading, session } = this.recording;
    for (const ran of [...this.#cases, ...Object.values(loading), session]) {
      if (ran.some((one) => executed.has(one))) { for (const one of ran) together.add(one); }
    }
    const above = new Set(executed);
    for (const callee of above) {
      for (const caller of this.#callers.get(callee) ?? []) {
        if (together.has(caller)) above.add(caller);
      }
    }
    return [...above].flatMap((number) =>
      memo(this.#keepers, number, () => this.#keepersIn(number))
    );
  }

  #keepersIn(number: number): readonly Node[] {
    const { nodes, registries, graph } = this.builder;
    const symbol = this.#symbols.named(this.recording.functions[number]);
    const definition = symbol && graph.definitionOf(symbol);
    if (!definition?.isFunction) return [];
    if (keepsOnInstance(graph, definition)) {
      return this.#mayOutliveTest(definition.parent!, number) ? [nodes.code(definition)] : [];
    }
    return isCached(definition) ? [nodes.code(definition)] : registries.cachesOf(definition);
  }

  /** False where every test that ran this method made the object itself. */
  #mayOutliveTest(cls: Definition, method: number): boolean {
    const { program } = this.builder.graph;
    const makers = [...program.hierarchy.classesOf(cls), ...program.hierarchy.subclassesOf(cls)]
      .flatMap((one) => this.#numbers.get(`${this.#keyOf(one)}.__init__`) ?? []);
    const makes = (ran: readonly number[]) => makers.some((maker) => ran.includes(maker));
    const { loading, session, shared } = this.recording;
    return [...Object.values(loading), session, shared].some(makes) ||
      this.#cases.some((ran) => ran.includes(method) && !makes(ran));
  }

  /** Whether the recording would show it, had it run. */
  #isRecorded({ definition }: Node): boolean {
    return definition !== undefined && definition.isFunction &&
      definition.symbol === definition && !this.#unseen.has(this.#keyOf(definition));
  }

  #numberOf({ definition }: Node): number | undefined {
    return this.#numbers.get(this.#keyOf(definition!));
  }

  /** A test that loaded a package's build may have run any of its source. */
  #buildsOf({ definition }: Node): number[] {
    return foldersAbove(definition!.file.path)
      .flatMap((folder) => this.#numbers.get(keyOf(folder, BUILD)) ?? []);
  }

  #keyOf(definition: Definition): string {
    return keyOfDefinition(this.builder.graph, definition);
  }

  #comingsAndGoings() {
    return this.drift.files.flatMap(({ units }) => units)
      .filter(({ status }) => status !== "changed");
  }
}

/** How a recording names a definition's symbol. */
export function keyOfDefinition(graph: Graph, { file, id }: Definition): string {
  return keyOf(file.path, graph.symbolAt(file.path, id).qualifiedName);
}

/** Whether a recording has seen every test that reads a file which is not source. */
export function showsReadersOf({ functions, opened, files }: Recording, path: string): boolean {
  if (opened?.includes(path) || !Object.hasOwn(files, path)) return false;
  return functions.includes(keyOf(path, FILE)) || (opened !== undefined && ASSET.test(path));
}

function both(a: Hits, b: Hits): Hits {
  return {
    whole: (root) => a.whole(root) && b.whole(root),
    one: (root, ran) => [a, b].every((hits) => hits.whole(root) || hits.one(root, ran)),
  };
}

function asGoals(nodes: readonly Node[]): Goal[] {
  return nodes.map((node) => ({ name: "", node, isBody: true }));
}

/** No compiled library reads these behind Python's back, as one may read a database or a font. */
const ASSET = /\.(html|css|s[ac]ss|less)$/;

const EVERY: Hits = { whole: () => true, one: () => true };
const NEVER_RAN = -1;
