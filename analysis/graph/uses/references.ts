/**
 * The graph's references: the uses of a symbol that are not calls of it.
 * @module
 */

import { type CallExpr, type ExprId, Flag, type Place } from "../../collect/facts.ts";
import { Source } from "../../collect/syntax_node.ts";
import type { Link } from "../../frameworks/framework.ts";
import { Linkers } from "../../frameworks/linkers.ts";
import { isNameless } from "../../resolve/declarations.ts";
import { isLong } from "../../base/long_lists.ts";
import { memo, once } from "../../base/maps.ts";
import {
  definitionsNamed,
  keywordReferents,
  type Referent,
  referentsOf,
} from "../../resolve/sites/references.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { Key } from "../../store/keys.ts";
import type { Reference } from "../model.ts";
import { byPlace } from "../order.ts";
import type { Symbols } from "../symbols.ts";

export class References {
  readonly #resolved = new Map<SourceFile, Map<ExprId, readonly Reference[]>>();
  readonly #links = new Map<SourceFile, Map<string, readonly Link[]>>();
  readonly #sources = new Map<SourceFile, Source>();

  constructor(private readonly s: Solver, private readonly symbols: Symbols) {}

  in(file: SourceFile): Reference[] {
    const own = file.exprs.flatMap((expr, id) => {
      if (expr.kind === "call") return this.#keywords(file, id);
      return "line" in expr ? this.#at(file, id) : [];
    });
    return this.#withLinks(own, this.s.service(Linkers).linksIn(file));
  }

  to(definition: Definition): Reference[] {
    const { program } = this.s;
    const { file: home, fact } = definition;
    const symbol = this.symbols.of(definition);
    const names = fact.kind === "module" ? [] : [...program.declarations.aliasesOf(definition)];
    const found = names.flatMap((name) =>
      program.filesWith(name, home).flatMap((file) =>
        file.mentionsOf(name).flatMap((id) => this.#toward(definition, file, id))
      )
    );
    const isField = fact.kind === "variable" && definition.parent!.isClassLike;
    for (const file of isField ? program.filesWith(Key.keyword(fact.name), home) : []) {
      found.push(
        ...file.callsWithKeyword(fact.name).flatMap((id) => this.#keywords(file, id, fact.name)),
      );
    }
    // A module, and its default export, are imported without a name of their own.
    const isImportedWhole = fact.kind === "module" ||
      [...home.module.members.keys()].some(isNameless);
    for (const path of isImportedWhole ? program.importersOf(home.path) : []) {
      const file = program.file(path);
      file.exprs.forEach((expr, id) => {
        if (expr.kind !== "import") return;
        found.push(...this.#at(file, id));
        const from = fact.kind === "module" && expr.name &&
          program.resolveModule(file, expr.module);
        if (!from || from.kind !== "file" || from.path !== home.path) return;
        const { line, at, owner } = expr;
        const within = this.symbols.of(file.definitions[owner]);
        found.push({ within, path, line, at, exprId: id, expr, target: symbol, kind: "import" });
      });
    }
    const own = [...new Set(found)].filter(({ target }) => target === symbol);
    return this.#withLinks(own, this.s.service(Linkers).linksTo(definition));
  }

  /** The frameworks' links whose word starts at an offset. */
  linksAt(file: SourceFile, at: number): Reference[] {
    const text = this.s.program.index.text(file.path) ?? "";
    const word = /^[^\W_]*/.exec(text.slice(at, at + 80))![0];
    const links = memo(
      memo(this.#links, file, () => new Map<string, readonly Link[]>()),
      word,
      () => this.s.service(Linkers).linksIn(file, word),
    );
    return links.filter((link) => link.at === at).map((link) => this.#linked(link));
  }

  /** The language's own references and the frameworks' links, each place once and in order. */
  #withLinks(own: Reference[], links: readonly Link[]): Reference[] {
    if (links.length === 0) return own.sort(byPlace);
    const keyOf = ({ path, at, target }: Reference) => `${at} ${path} ${target.id}`;
    const linked = new Map(links.map((link) => this.#linked(link)).map((it) => [keyOf(it), it]));
    for (const reference of own) linked.delete(keyOf(reference));
    return [...own, ...linked.values()].sort(byPlace);
  }

  #linked(link: Link): Reference {
    const { file, id, at, target, kind } = link;
    const expr = file.exprs[id] ?? { kind: "opaque" };
    const text = () => new Source(this.s.program.index.text(file.path)!);
    return {
      within: this.symbols.of("owner" in expr ? file.definitions[expr.owner] : file.module),
      path: file.path,
      line: memo(this.#sources, file, text).lineAt(at),
      at,
      exprId: id,
      expr,
      target: this.symbols.of(target),
      kind,
      link,
    };
  }

  /** A keyword is no expression, so its reference has the call's. */
  #keywords(file: SourceFile, id: ExprId, only?: string): Reference[] {
    const expr = file.exprs[id] as CallExpr;
    return keywordReferents(this.s, file, id, only).map(({ definition, at }) => ({
      within: this.symbols.of(file.definitions[expr.owner]),
      path: file.path,
      line: expr.line +
        this.s.program.index.text(file.path)!.slice(expr.at, at).split("\n").length - 1,
      at,
      exprId: id,
      expr,
      target: this.symbols.of(definition),
      kind: "keyword",
    }));
  }

  /** Like `#at`, but where a member has many overrides, only the reference to this one is made. */
  #toward(definition: Definition, file: SourceFile, id: ExprId): readonly Reference[] {
    const expr = file.exprs[id];
    if (expr.kind !== "member" || this.#resolved.get(file)?.has(id)) return this.#at(file, id);
    const named = definitionsNamed(this.s, file, id);
    const at = expr.at;
    if (!isLong(named)) return this.#at(file, id, named.map((definition) => ({ definition, at })));
    return setOf(named).has(definition) ? this.#made(file, id, [{ definition, at }]) : [];
  }

  #at(file: SourceFile, id: ExprId, referents?: readonly Referent[]): readonly Reference[] {
    const resolved = memo(this.#resolved, file, () => new Map());
    return memo(
      resolved,
      id,
      () => this.#made(file, id, referents ?? referentsOf(this.s, file, id)),
    );
  }

  #made(file: SourceFile, id: ExprId, referents: readonly Referent[]): Reference[] {
    const expr = file.exprs[id];
    const { line, owner } = expr as Place;
    const isCalled = file.callOf(id) !== undefined;
    return referents
      .filter(({ definition, at }) =>
        !isOwnName(definition, file, at) && !isEdge(definition, isCalled, expr.kind)
      )
      .map(({ definition, at }) => ({
        within: this.symbols.of(file.definitions[owner]),
        path: file.path,
        line,
        at,
        exprId: id,
        expr,
        target: this.symbols.of(definition),
        kind: kindOf(file, id),
      }));
  }
}

const setOf = once((named: readonly Definition[]) => new Set(named));

function isOwnName({ file, fact }: Definition, user: SourceFile, at: number): boolean {
  return file === user && fact.at === at && fact.kind !== "module";
}

/** Whether the use is a call site's business: a call of it, or a read of a property. */
function isEdge(definition: Definition, isCalled: boolean, kind: string): boolean {
  if (definition.is(Flag.getter | Flag.setter)) return kind === "member";
  return isCalled && definition.fact.kind !== "variable";
}

function kindOf(file: SourceFile, id: ExprId): Reference["kind"] {
  const expr = file.exprs[id];
  if (expr.kind === "import") return "import";
  const uses = file.consumersOf(id);
  if (expr.kind === "string") {
    const holder = uses[0]?.kind === "part" ? file.exprs[uses[0].by] : undefined;
    if (holder?.kind === "container" && holder.entries.some(({ key }) => key === id)) return "key";
    return file.facts.publicNames?.includes(id) ? "export" : "string";
  }
  const isBase = ({ kind, by }: typeof uses[number]) =>
    kind === "base" ||
    (kind === "part" && file.consumersOf(by).some((outer) => outer.kind === "base"));
  if (uses.some(isBase)) return "base";
  if ("usage" in expr && expr.usage !== "read") {
    return expr.usage === "type" ? "annotation" : "write";
  }
  const isExported = file.language.hasExports && uses.some(({ kind, by }) => {
    const variable = kind === "variable" ? file.facts.variables[by] : undefined;
    return variable?.space === "member" && variable.owner === 0;
  });
  return isExported ? "export" : "read";
}
