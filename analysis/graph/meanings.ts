/**
 * What one place in the code means: what it calls, names or gives. It never searches; the way from
 * a symbol to its places is `usesOf`.
 * @module
 */

import { ListAnswers } from "../base/long_lists.ts";
import type { ExprId } from "../collect/facts.ts";
import type { Label } from "../frameworks/framework.ts";
import { Linkers } from "../frameworks/linkers.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import { expectedOwners, isPlainDict, namedByKeyword } from "../resolve/sites/member_keys.ts";
import { indirectMembers } from "../resolve/sites/member_symbols.ts";
import { definitionsNamed } from "../resolve/sites/references.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { LiteralValue, Values } from "../resolve/solver/values.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { demandedKeys } from "../resolve/types/schemas.ts";
import { CallSites } from "./call_sites.ts";
import { hasExactEdge } from "./edges.ts";
import type { CallSite, CodeSymbol } from "./model.ts";
import type { Symbols } from "./symbols.ts";
import type { References } from "./uses/references.ts";

export class Meanings {
  readonly #local: CallSites;
  readonly #symbolsOf = new ListAnswers<readonly CodeSymbol[]>();

  /** What a place leaves open is looked for in its function's callers, as far as the effort allows. */
  constructor(
    private readonly s: Solver,
    private readonly symbols: Symbols,
    private readonly flowing: CallSites,
    private readonly references: References,
  ) {
    this.#local = new CallSites(s.ground, symbols);
  }

  /** The site that an expression is, if it is one. */
  site(file: SourceFile, id: ExprId): CallSite | undefined {
    const site = this.#local.at(file, id);
    const isOpen = site?.doubt && !hasExactEdge(site);
    return isOpen ? this.flowing.at(file, id) : site;
  }

  /** The call of a name or a member, or the site that reading a property is. */
  siteNaming(file: SourceFile, id: ExprId): CallSite | undefined {
    return this.site(file, file.callOf(id) ?? id);
  }

  /** The symbols that a name, a member or a string refers to. */
  referents(file: SourceFile, id: ExprId): readonly CodeSymbol[] {
    const local = definitionsNamed(this.s.ground, file, id);
    const isOpen = local.length === 0 && this.#hasOpenReceiver(file, id);
    const named = isOpen ? definitionsNamed(this.s, file, id) : local;
    return this.#symbolsOf.about(named, undefined, () => named.map((one) => this.symbols.of(one)));
  }

  /** The members of this name that an alias, a variable or a component has from another type. */
  indirectMembers(owner: CodeSymbol, name: string): CodeSymbol[] {
    return indirectMembers(this.s.ground, this.symbols.definitionOf(owner), name)
      .map((member) => this.symbols.of(member));
  }

  /** The fields that a keyword of this name sets in a call, whether or not the call has it. */
  fieldsSetBy(file: SourceFile, call: ExprId, keyword: string): CodeSymbol[] {
    return [...new Set(namedByKeyword(this.s, file, call, keyword))]
      .map((field) => this.symbols.of(field));
  }

  /** Whether a subscript's object, or a literal, has a type such as `dict[str, int]`. */
  isPlainDict(file: SourceFile, id: ExprId): boolean {
    return isPlainDict(this.s.ground, file, id);
  }

  /** The types whose members the keys of a literal are, or the attributes of a JSX element. */
  expectedOwners(file: SourceFile, container: ExprId): Values {
    return expectedOwners(this.s.ground, file, container);
  }

  /** The keys of this name that a value of an object schema does not let off, as `partial` would. */
  keysDemandedBy(schema: LiteralValue, name: string): CodeSymbol[] {
    return demandedKeys(this.s.ground, schema, name).map((key) => this.symbols.of(key));
  }

  /** What an expression may give. */
  values(file: SourceFile, id: ExprId): Values {
    const local = evaluate(this.s.ground, this.s.root(file), id);
    const isOpen = local.some(({ kind }) => kind === "unknown");
    return isOpen ? evaluate(this.s, this.s.root(file), id) : local;
  }

  /** Whether nothing is known of an expression without following arguments, which is quick to tell. */
  isUnknown(file: SourceFile, id: ExprId): boolean {
    return evaluate(this.s.ground, this.s.root(file), id).every(({ kind }) => kind === "unknown");
  }

  /** The symbols to which frameworks tie the word that starts at an offset. */
  linkedAt(file: SourceFile, at: number): CodeSymbol[] {
    return this.references.linksAt(file, at).map(({ target }) => target);
  }

  /** The words by which frameworks name a symbol. Each form keeps its position through a rename. */
  linkWords(symbol: CodeSymbol): string[] {
    return this.s.service(Linkers).wordsFor(this.symbols.definitionOf(symbol));
  }

  /** The names that a file defines or asks for in a framework's own tables. */
  labelsIn(file: SourceFile): readonly Label[] {
    return this.s.service(Linkers).labelsIn(file);
  }

  /** The folder that needs a new migration when a symbol changes. */
  migrationsOf(symbol: CodeSymbol): string | undefined {
    return this.s.service(Linkers).migrationsOf(this.symbols.definitionOf(symbol));
  }

  #hasOpenReceiver(file: SourceFile, id: ExprId): boolean {
    const expr = file.exprs[id];
    return expr.kind === "member" &&
      evaluate(this.s.ground, this.s.root(file), expr.object).some(({ kind }) =>
        kind === "unknown"
      );
  }
}
