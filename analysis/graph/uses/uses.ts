/**
 * The one answer to "who uses this symbol". Each part is worked out when it is first read, so a
 * view pays only for what it shows.
 * @module
 */

import { isConstructor } from "../../languages/languages.ts";
import type { Graph } from "../graph.ts";
import type {
  CallSite,
  CodeSymbol,
  DanglingName,
  Edge,
  Mention,
  Namesake,
  OutsideHold,
  Reference,
} from "../model.ts";
import { isTest } from "../tests/tests.ts";
import { danglingNamesOf } from "./dangling_names.ts";
import { type Ledger, ledgerOf } from "./mentions.ts";
import { outsideHoldsOf } from "./outside_holds.ts";
import { sitesNaming, type Spelling, spellingsOf } from "./spellings.ts";

/** The searches that need the solver, which the graph keeps to itself. */
export interface Searches {
  cuts(symbol: CodeSymbol): readonly string[];
  calls(symbol: CodeSymbol): readonly Edge[];
  references(symbol: CodeSymbol): readonly Reference[];
  doubts(symbol: CodeSymbol, calls: readonly Edge[]): readonly CallSite[];
}

export class Uses {
  #calls?: readonly Edge[];
  #written?: readonly Edge[];
  #references?: readonly Reference[];
  #doubts?: readonly CallSite[];
  #ledger?: Ledger;
  #dangling?: readonly DanglingName[];
  #holds?: readonly OutsideHold[];
  #spellings?: readonly Spelling[];
  #sitesNaming?: readonly CallSite[];

  constructor(
    protected readonly graph: Graph,
    private readonly searches: Searches,
    readonly symbol: CodeSymbol,
  ) {}

  /** The edges into it. For a class, also those that calling it has to its constructor. */
  get calls(): readonly Edge[] {
    return this.#calls ??= [...this.writtenCalls, ...this.graph.routes.edgesTo(this.symbol)];
  }

  /** The same without the requests for a route that it handles, which never name it. */
  get writtenCalls(): readonly Edge[] {
    return this.#written ??= this.symbol.kind === "module" ? [] : this.searches.calls(this.symbol);
  }

  /** Its uses that are not calls, in order. */
  get references(): readonly Reference[] {
    return this.#references ??= this.searches.references(this.symbol);
  }

  /** The sites that go by its name and may call it, though no edge shows that. */
  get doubts(): readonly CallSite[] {
    return this.#doubts ??= [...this.writtenDoubts, ...this.graph.routes.doubtsAbout(this.symbol)];
  }

  /** The same without the requests that may be for a route which it handles. */
  get writtenDoubts(): readonly CallSite[] {
    const { symbol, searches } = this;
    return symbol.kind === "module" ? [] : searches.doubts(symbol, this.writtenCalls);
  }

  /** The lines that hold its name and that nothing above accounts for, likeliest use first. */
  get mentions(): readonly Mention[] {
    return (this.#ledger ??= ledgerOf(this.graph, this)).mentions;
  }

  /** The other lines that hold its name, each with the proof that it means something else. */
  get namesakes(): readonly Namesake[] {
    return (this.#ledger ??= ledgerOf(this.graph, this)).namesakes;
  }

  /** The places that ask its module or class for a name that is not there, as its old one may be. */
  get danglingNames(): readonly DanglingName[] {
    // Only its runner calls a test, under whatever name it has.
    return this.#dangling ??= isTest(this.graph, this.symbol)
      ? []
      : danglingNamesOf(this.graph, this.symbol);
  }

  /** The ways in which code that ripple does not read can get hold of it. */
  get outsideHolds(): readonly OutsideHold[] {
    return this.#holds ??= outsideHoldsOf(this.graph, this.symbol);
  }

  /** What a budget kept the search from following, a sentence each. */
  get cuts(): readonly string[] {
    return this.symbol.kind === "module" ? [] : this.searches.cuts(this.symbol);
  }

  /** Whether nothing can run or read it but `calls`. The cheap questions come first. */
  get isComplete(): boolean {
    return this.doubts.length === 0 && this.cuts.length === 0 &&
      this.references.every((use) => isPlumbing(use) || use.kind === "write") &&
      this.mentions.length === 0 && this.outsideHolds.length === 0 &&
      this.danglingNames.length === 0;
  }

  /** The names, members, imports and strings in indexed code that spell it, namesakes included. */
  get spellings(): readonly Spelling[] {
    const { graph, symbol } = this;
    return this.#spellings ??= spellingsOf(graph.program, graph.definitionOf(symbol));
  }

  /** The sites that call one of its names, whatever they reach. It needs no forward search. */
  get sitesNaming(): readonly CallSite[] {
    const { graph } = this;
    return this.#sitesNaming ??= sitesNaming(
      graph.program,
      graph.meanings,
      graph.definitionOf(this.named),
    );
  }

  /** The symbol by whose name it is used: for a constructor, its class. */
  get named(): CodeSymbol {
    const { graph, symbol } = this;
    return isConstructor(graph.definitionOf(symbol)) ? symbol.parent! : symbol;
  }
}

/** Whether a reference only carries a name from one module to another. */
export function isPlumbing({ kind }: Reference): boolean {
  return kind === "import" || kind === "export";
}
