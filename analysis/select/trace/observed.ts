/**
 * The graph, with the calls that traced tests made and that no rule found. Each is a `possible`
 * edge with `via: "observed"`, and holds until the text of its caller or its callee changes.
 * @module
 */

import type { Expr } from "../../collect/facts.ts";
import { edgesOf } from "../../graph/edges.ts";
import { Graph } from "../../graph/graph.ts";
import type { CallSite, CodeSymbol, Edge } from "../../graph/model.ts";
import { byPlace } from "../../graph/order.ts";
import { append, memo } from "../../base/maps.ts";
import type { Effort } from "../../resolve/effort.ts";
import type { Index } from "../../store/index.ts";
import { keyOf, type Observed, type Recording } from "./model.ts";
import { RecordedSymbols } from "./symbols.ts";

export class ObservedGraph extends Graph {
  #calls: ObservedCalls | undefined;
  readonly #sites = new Map<CodeSymbol, readonly CallSite[]>();

  /** `load` is called once, when an edge is first asked for. */
  constructor(
    index: Index,
    private readonly load: () => Observed | undefined,
    effort?: Effort,
    sibling?: Graph,
  ) {
    super(index, effort, sibling);
  }

  protected override siblingAt(effort: Effort): Graph {
    return new ObservedGraph(this.index, this.load, effort, this);
  }

  override sitesOf(symbol: CodeSymbol): readonly CallSite[] {
    const calls = this.#known.from(symbol);
    if (calls.length === 0) return super.sitesOf(symbol);
    return memo(this.#sites, symbol, () => {
      let sites = super.sitesOf(symbol);
      for (const call of calls) sites = this.#withCall(sites, call);
      return sites;
    });
  }

  override sitesIn(path: string): readonly CallSite[] {
    return this.#amended(path, super.sitesIn(path));
  }

  override sitesPassing(path: string): readonly CallSite[] {
    return this.#amended(path, super.sitesPassing(path));
  }

  protected override observedEdgesTo(symbol: CodeSymbol): readonly Edge[] {
    return this.#known.callersOf(symbol).flatMap((caller) => this.sitesOf(caller))
      .flatMap(edgesOf).filter(({ callee, via }) => callee === symbol && via === VIA);
  }

  get #known(): ObservedCalls {
    return this.#calls ??= new ObservedCalls(this, this.load() ?? NOTHING);
  }

  #amended(path: string, sites: readonly CallSite[]): readonly CallSite[] {
    const callers = new Set(this.symbolsIn(path).filter((one) => this.#known.from(one).length > 0));
    if (callers.size === 0) return sites;
    const others = sites.filter(({ within }) => !callers.has(within));
    return [...others, ...[...callers].flatMap((caller) => this.sitesOf(caller))].sort(byPlace);
  }

  /** Python tells only a call's line, and of a long call not always the line of its name. */
  #withCall(sites: readonly CallSite[], call: ObservedCall): readonly CallSite[] {
    const { line, callee } = call;
    const hasEdge = ({ edges }: CallSite) => edges.some((edge) => edge.callee === callee);
    const onLine = sites.filter((site) => site.line === line);
    if (onLine.some(hasEdge)) return sites;
    const named = onLine.find(({ name }) => name === callee.name);
    if (
      !named && sites.some((site) => hasEdge(site) && site.edges.every(({ via }) => via !== VIA))
    ) {
      return sites;
    }
    const site = named ?? this.#siteAt(call, ({ name }) => name === callee.name) ??
      onLine.find(({ doubt }) => doubt) ?? onLine[0] ?? this.#siteAt(call, () => true);
    if (!site) return sites;
    const known = sites.find(({ expr }) => expr === site.expr) ?? site;
    return [...sites.filter((one) => one !== known), withEdge(known, callee)].sort(byPlace);
  }

  /** A site for what only runs code by the way, as the read of a property does. */
  #siteAt(
    { caller, line }: ObservedCall,
    fits: (expr: { readonly name: string | null }) => boolean,
  ): CallSite | undefined {
    const { file } = this.definitionOf(caller);
    const nameOf = (expr: Expr) => expr.kind === "member" ? expr.name : null;
    for (const [exprId, expr] of file.exprs.entries()) {
      if (!("owner" in expr) || expr.line !== line || !fits({ name: nameOf(expr) })) continue;
      const place = { within: caller, path: file.path, line, at: expr.at, exprId, expr };
      return { ...place, name: nameOf(expr), edges: [], external: false, doubt: undefined };
    }
    return undefined;
  }
}

/** The calls of a recording that was made in this graph's state, and the earlier ones that hold. */
export function observedIn(graph: Graph, recording: Recording, earlier = NOTHING): Observed {
  const symbols = new RecordedSymbols(graph);
  const ends = new Map<string, number>();
  const calls = new Map<string, Observed["calls"][number]>();
  const add = (from: string, line: number, to: string) => {
    const numberOf = (key: string) => memo(ends, key, () => ends.size);
    const call = [numberOf(from), line, numberOf(to)] as const;
    calls.set(call.join(), call);
  };
  for (const [from, line, to] of earlier.calls) {
    const [caller, callee] = [earlier.ends[from], earlier.ends[to]];
    if (symbols.unchanged(caller) && symbols.unchanged(callee)) add(caller[0], line, callee[0]);
  }
  for (const [from, line, to] of recording.calls) {
    if (line >= 0) add(recording.functions[from], line, recording.functions[to]);
  }
  return {
    ends: [...ends.keys()].map((key) => [key, symbols.checksumOf(symbols.named(key)!)]),
    calls: [...calls.values()].sort((a, b) => a[1] - b[1]),
  };
}

const VIA = "observed";
const NOTHING: Observed = { ends: [], calls: [] };

interface ObservedCall {
  readonly caller: CodeSymbol;
  readonly line: number;
  readonly callee: CodeSymbol;
}

/** The observed calls that still hold. An end is looked at only when it is asked about. */
class ObservedCalls {
  readonly #symbols: RecordedSymbols;
  readonly #byCaller = new Map<string, Observed["calls"][number][]>();
  readonly #byCallee = new Map<string, Observed["calls"][number][]>();

  constructor(graph: Graph, private readonly observed: Observed) {
    this.#symbols = new RecordedSymbols(graph);
    for (const call of observed.calls) {
      append(this.#byCaller, observed.ends[call[0]][0], call);
      append(this.#byCallee, observed.ends[call[2]][0], call);
    }
  }

  from({ path, qualifiedName }: CodeSymbol): ObservedCall[] {
    return this.#holding(this.#byCaller.get(keyOf(path, qualifiedName)));
  }

  callersOf({ path, qualifiedName }: CodeSymbol): CodeSymbol[] {
    const calls = this.#holding(this.#byCallee.get(keyOf(path, qualifiedName)));
    return [...new Set(calls.map(({ caller }) => caller))];
  }

  #holding(calls: Observed["calls"] = []): ObservedCall[] {
    return calls.flatMap(([from, line, to]) => {
      const [caller, callee] = [from, to].map((end) =>
        this.#symbols.unchanged(this.observed.ends[end])
      );
      return caller && callee ? { caller, line: caller.fact.startLine + line, callee } : [];
    });
  }
}

function withEdge(known: CallSite, callee: CodeSymbol): CallSite {
  const observed = { callee, certainty: "possible", via: VIA, passesArguments: false } as const;
  return { ...known, edges: [...known.edges, { ...observed, bound: 0 }] };
}
