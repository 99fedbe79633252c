/**
 * What the places that spell a name mean. Unlike `edgesTo`, it follows no function to wherever it
 * is handed, so a question costs only the places that it is about: cheap enough for every edit.
 * @module
 */

import { type ExprId, NONE } from "../collect/facts.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import { referentsOf } from "../resolve/sites/references.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Values } from "../resolve/solver/values.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { CallSites } from "./call_sites.ts";
import type { CallSite, CodeSymbol } from "./model.ts";
import type { Symbols } from "./symbols.ts";

export class NamedUses {
  readonly #local: CallSites;

  /** With `followsArguments`, what a place leaves open is looked for in its function's callers. */
  constructor(
    private readonly s: Solver,
    private readonly symbols: Symbols,
    private readonly flowing: CallSites,
    private readonly followsArguments: boolean,
  ) {
    this.#local = new CallSites(s.ground, symbols);
  }

  /** The site that an expression is, if it is one. */
  site(file: SourceFile, id: ExprId): CallSite | undefined {
    const site = this.#local.at(file, id);
    const isOpen = site?.doubt && !site.edges.some(({ certainty }) => certainty === "exact");
    return isOpen && this.followsArguments ? this.flowing.at(file, id) : site;
  }

  /** The call of a name or a member, or the site that reading a property is. */
  siteNaming(file: SourceFile, id: ExprId): CallSite | undefined {
    return this.site(file, file.callOf(id) ?? id);
  }

  /** The symbols that a name, a member or a string refers to. */
  referents(file: SourceFile, id: ExprId): CodeSymbol[] {
    const local = referentsOf(this.s.ground, file, id);
    const isOpen = local.length === 0 && this.followsArguments && this.#hasOpenReceiver(file, id);
    return (isOpen ? referentsOf(this.s, file, id) : local).map(({ definition }) =>
      this.symbols.of(definition)
    );
  }

  /** What an expression may give. */
  values(file: SourceFile, id: ExprId): Values {
    const local = evaluate(this.s.ground, this.s.root(file), id);
    const isOpen = this.followsArguments && local.some(({ kind }) => kind === "unknown");
    return isOpen ? evaluate(this.s, this.s.root(file), id) : local;
  }

  /** The sites that call a symbol by one of its names, or may. A class is called by its subclasses' too. */
  sitesNaming(symbol: CodeSymbol): CallSite[] {
    const mentions = this.mentionsOf(symbol);
    const sites = [...mentions, ...this.#underKeys(mentions), ...mentions.flatMap(holdersOf)]
      .map(([file, id]) => this.siteNaming(file, id));
    const definition = this.symbols.definitionOf(symbol);
    for (
      const cls of definition.isClassLike
        ? [definition, ...this.s.program.hierarchy.subclassesOf(definition)]
        : []
    ) {
      const { file } = cls;
      if (cls !== definition) {
        sites.push(
          ...this.mentionsOf(this.symbols.of(cls)).map(([file, id]) => this.siteNaming(file, id)),
        );
      }
      // `super(…)`, `cls(…)`, `new this(…)` and `type(self)(…)` spell no class.
      file.exprs.forEach((expr, id) => {
        if (expr.kind !== "call" || !cls.contains(file.definitions[expr.owner])) return;
        const callee = file.exprs[expr.callee];
        const name = "name" in callee ? callee.name : "";
        if (
          /^(super|self|call)$/.test(callee.kind) ||
          /^(cls|__class__|__init__|constructor)$/.test(name)
        ) {
          sites.push(this.#local.at(file, id));
        }
      });
    }
    return [...new Set(sites)].filter((site) => site !== undefined);
  }

  /** The names, members, imports and strings that spell a symbol's name, or an alias of it. */
  mentionsOf(symbol: CodeSymbol): [SourceFile, ExprId][] {
    const { program } = this.s;
    const definition = this.symbols.definitionOf(symbol);
    return [...program.declarations.aliasesOf(definition)]
      .flatMap((name) => this.#spelling(name, definition.file));
  }

  /** After `{ check: checkAll }`, the mentions of `check`. */
  #underKeys(mentions: readonly [SourceFile, ExprId][]): [SourceFile, ExprId][] {
    const keys = new Map<string, SourceFile>();
    for (const [file, id] of mentions) {
      for (const { kind, by } of file.usesOf(id)) {
        const holder = kind === "part" ? file.exprs[by] : undefined;
        if (holder?.kind !== "container" || holder.type !== "object") continue;
        const key = file.exprs[holder.entries.find(({ value }) => value === id)?.key ?? NONE];
        if (key?.kind === "string") keys.set(key.text, file);
      }
    }
    return [...keys].flatMap(([name, file]) => this.#spelling(name, file));
  }

  #spelling(name: string, peer: SourceFile): [SourceFile, ExprId][] {
    return this.s.program.filesWith(name, peer).flatMap((file) =>
      file.mentionsOf(name).map((id): [SourceFile, ExprId] => [file, id])
    );
  }

  #hasOpenReceiver(file: SourceFile, id: ExprId): boolean {
    const expr = file.exprs[id];
    return expr.kind === "member" &&
      evaluate(this.s.ground, this.s.root(file), expr.object).some(({ kind }) =>
        kind === "unknown"
      );
  }
}

/** Where a value is read again within its file: from a variable, a default or a field. */
function holdersOf([file, start]: [SourceFile, ExprId]): [SourceFile, ExprId][] {
  const found = new Set([start]);
  for (const id of found) {
    for (const { kind, by } of file.usesOf(id)) {
      const user = kind === "read" || kind === "store" || kind === "part"
        ? file.exprs[by]
        : undefined;
      if (kind === "read" || user?.kind === "either") found.add(by);
      if (kind !== "store" || user?.kind !== "member") continue;
      for (const read of file.mentionsOf(user.name)) found.add(read);
    }
  }
  return [...found].slice(1).map((id) => [file, id]);
}
