/**
 * Proves that an occurrence of a symbol's name means something else. Only parsed code can be proved
 * so. Whatever this cannot prove stays a mention, so it errs towards listing too much.
 * @module
 */

import { append, memo } from "../../base/maps.ts";
import { isNamed, lastName } from "../../collect/children.ts";
import {
  AMBIENT_BLOCKS,
  type CallExpr,
  type ExprId,
  Flag,
  type MemberExpr,
  NONE,
} from "../../collect/facts.ts";
import { isHistory } from "../../frameworks/frameworks.ts";
import { STANDARD_LIBRARY } from "../../languages/python/modules/standard_library.ts";
import type { Value } from "../../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { Graph } from "../graph.ts";
import type { CodeSymbol, Namesake, Occurrence, Proof } from "../model.ts";
import { surroundingsOf } from "../source_line.ts";
import { exportedNamesOf, wordOf } from "./spellings.ts";
import type { Uses } from "./uses.ts";
import { extendsGlobals, isLiteralKey, lacksAsContainer, mayStandFor } from "./whole_objects.ts";

/** What the facts have at one offset. */
type Token =
  | { readonly kind: "expression"; readonly id: ExprId }
  | { readonly kind: "keyword"; readonly call: ExprId; readonly name: string }
  | { readonly kind: "definition"; readonly definition: Definition }
  | { readonly kind: "parameter" };

export class Namesakes {
  readonly #symbol: CodeSymbol;
  readonly #definition: Definition;
  /** Whether it is read off an object, and not off a module or from a scope. */
  readonly #isMember: boolean;
  readonly #scope: Definition | undefined;
  readonly #tokens = new Map<SourceFile, Map<number, Token[]>>();

  constructor(private readonly graph: Graph, private readonly uses: Uses) {
    this.#symbol = uses.symbol;
    this.#definition = graph.definitionOf(uses.named);
    this.#isMember = isMember(this.#definition);
    this.#scope = this.#isMember ? undefined : closedScopeOf(graph, this.#definition, uses);
  }

  /** The occurrence with its proof, if it has one. */
  of(found: Occurrence): Namesake | Occurrence {
    if (this.#isOutOfScope(found)) return { ...found, proof: "out_of_scope" };
    const file = this.graph.index.isIndexed(found.path)
      ? this.graph.program.file(found.path)
      : undefined;
    const isParsed = file?.facts.errors.every(({ line, endLine }) =>
      found.line < line || found.line > endLine
    );
    if (!file || !isParsed) return found;
    if (isHistory(found.path) && this.#isMember && this.#symbol.kind === "variable") {
      return { ...found, proof: "history" };
    }
    const linked = this.graph.meanings.linkedAt(file, found.at);
    if (linked.length > 0 && !linked.includes(this.#symbol)) {
      return { ...found, proof: "other_symbol" };
    }
    const tokens = memo(this.#tokens, file, () => tokensOf(file)).get(found.at) ?? [];
    const proofs = tokens.map((token) => this.#proofOf(file, token, found));
    // `{ name }` is a key and a read at once, and both must be another's.
    const proof = proofs.length > 0
      ? proofs.every(Boolean) && proofs[0]
      : this.#inDottedString(file, found) ?? this.#bySyntax(file, found);
    if (proof) return { ...found, proof };
    // The facts know of code inside an f-string or a template literal.
    const isCode = tokens.some((token) =>
      token.kind === "expression" && isNamed(file.exprs[token.id])
    );
    return isCode && found.kind === "string" ? { ...found, kind: "code" } : found;
  }

  #isOutOfScope({ path, at }: Occurrence): boolean {
    const scope = this.#scope;
    if (!scope) return false;
    return path !== scope.path ||
      (scope.parent !== undefined && (at < scope.fact.start || at >= scope.fact.end));
  }

  #proofOf(file: SourceFile, token: Token, found: Occurrence): Proof | undefined {
    switch (token.kind) {
      case "definition":
        return this.#mirrors(token.definition) || this.#mayFill(token.definition)
          ? undefined
          : "definition";
      case "parameter":
        return "parameter";
      case "keyword":
        return this.#keyword(file, token.call, token.name);
      case "expression":
        return this.#expression(file, token.id, found);
    }
  }

  /** An overload changes with its function, and a key of a mocked module with the export. */
  #mirrors(other: Definition): boolean {
    const { file, fact, parent } = this.#definition;
    if (!other.is(Flag.mock)) return other.file === file && fact.overloads.includes(other.id);
    // A member's stands under the key that mocks its owner.
    let holder = other.parent;
    while (holder && holder.name !== parent?.symbol.name) holder = holder.parent;
    return !this.#isMember || !!holder?.is(Flag.mock);
  }

  /** An untyped literal may be passed as an interface anywhere, and its key is then the member's. */
  #mayFill(other: Definition): boolean {
    return this.#definition.parent?.kind === "interface" && isLiteralKey(other);
  }

  /** A TypedDict is no `dict[str, int]`, so the key of such a dict is not its key. */
  #isOfPlainDict(file: SourceFile, id: ExprId): boolean {
    const { program, meanings } = this.graph;
    const { parent } = this.#definition;
    if (!parent?.isClassLike || !program.hierarchy.extendsExternal(parent, /\.TypedDict$/)) {
      return false;
    }
    return file.consumersOf(id).some(({ kind, by }) =>
      kind === "part" && meanings.isPlainDict(file, by)
    );
  }

  #expression(file: SourceFile, id: ExprId, found: Occurrence): Proof | undefined {
    const expr = file.exprs[id];
    const referents = this.graph.meanings.referents(file, id);
    if (referents.includes(this.#symbol)) return undefined;
    if (expr.kind === "member") {
      const isAlike = referents.some((other) => mayStandFor(this.graph, this.#symbol, other));
      return isAlike ? undefined : this.#member(file, id, expr, referents.length > 0);
    }
    if (expr.kind === "string") {
      const isKeyAlone = referents.length > 0 &&
        referents.every((other) => this.#mayFill(this.graph.definitionOf(other)));
      if (isKeyAlone) return undefined;
      if (this.#isOfPlainDict(file, id)) return "other_type";
    }
    if (referents.some(({ name }) => expr.kind !== "string" || name === this.#definition.name)) {
      return "other_symbol";
    }
    if (expr.kind === "string") return this.#key(file, id, found) ?? this.#bySyntax(file, found);
    const declared = this.graph.program.declarations.namedBy(file, id);
    const isFree = expr.kind === "name" && expr.variable === NONE;
    // A view may pass anything of a module under its own name, but no member.
    if (isFree && file.isTemplate && this.#isMember) return "other_scope";
    const isImported = [id, ...file.assignmentsOf(id)].some((it) =>
      file.exprs[it].kind === "import"
    );
    const isLost = isFree
      ? this.graph.meanings.values(file, id).some(({ kind }) => kind === "unknown")
      : isImported && declared.some(({ kind }) => kind === "unknown");
    if (isLost) return this.#isImportableIn(file) ? undefined : "other_scope";
    return declared.some(({ kind }) => kind === "external") ? "outside" : "local";
  }

  /** Whether a bare name in this file could be the symbol, by an import that was not followed. */
  #isImportableIn(file: SourceFile): boolean {
    return !this.#isMember && file.language === this.#definition.file.language;
  }

  #member(file: SourceFile, id: ExprId, expr: MemberExpr, hasReferent: boolean): Proof | undefined {
    const { meanings } = this.graph;
    if (file.exprs[expr.object].kind === "super") {
      return hasReferent ? "other_symbol" : this.#ofBase(file, id);
    }
    const owners = meanings.values(file, expr.object);
    if (owners.some(mayBeAnything)) return undefined;
    if (hasReferent) return "other_symbol";
    const isUnexplained = (owner: Value) =>
      this.#isMember && lacksAsContainer(owner, expr.name, file.language);
    if (owners.length === 0 || owners.some(isUnexplained)) return undefined;
    if (owners.every(({ kind }) => kind === "external")) {
      const mayBeOurs = this.#mayBeProxy(file, expr.object) || extendsGlobals(this.#definition) ||
        owners.some((owner) => this.#augments(owner));
      return mayBeOurs ? undefined : "outside";
    }
    // An object that lacks the member in the source may get it from anywhere.
    const values = meanings.values(file, id);
    const isMissing = values.length === 0 || values.some((value) =>
      value.kind === "unknown" &&
      (value.reason === "unknown_member" || value.reason === "unknown_base" ||
        value.reason === "unresolved_import")
    );
    return isMissing ? undefined : "other_type";
  }

  /** Whether `declare module` gives the member to a library's interface. */
  #augments(owner: Value): boolean {
    const { graph } = this;
    const name = owner.kind === "external" && this.#isMember && owner.name.split(".").at(-1);
    return !!name &&
      graph.symbolsNamed(name).some((type) =>
        type.kind === "interface" && type.parent?.kind === "namespace" &&
        [type, ...graph.basesOf(type)].includes(this.#symbol.parent!)
      );
  }

  #ofBase(file: SourceFile, id: ExprId): Proof | undefined {
    const values = this.graph.meanings.values(file, id);
    return values.length > 0 && values.every(({ kind }) => kind === "external")
      ? "outside"
      : undefined;
  }

  /**
   * A library's object may stand for one of the repository's: `settings.DEBUG` reads a loaded file,
   * and `current_user.name` a field of a model.
   */
  #mayBeProxy(file: SourceFile, id: ExprId): boolean {
    const [library, ...path] = this.graph.program.externalNameOf(file, id)?.split(".") ?? [];
    const isProxy = file.language === this.#definition.file.language &&
      file.language.hasSpecialMethods && /^[a-z]/.test(path.at(-1) ?? "") &&
      !STANDARD_LIBRARY.has(library);
    // A module's holds are worked out from its mentions, so they cannot be asked for here.
    if (!isProxy || !this.#symbol.parent) return false;
    return this.#isMember
      ? PROXY_NAME.test(path.at(-1)!)
      : this.uses.outsideHolds.some(({ kind }) => kind === "loaded_file");
  }

  /** A later step of a path such as `"shop.tax.rate"`. */
  #inDottedString(file: SourceFile, { at, end }: Occurrence): Proof | undefined {
    const { name } = this.#definition;
    const id = file.mentionsOf(name).find((id) => {
      const expr = file.exprs[id];
      return expr.kind === "string" && expr.at < at && end <= expr.at + expr.text.length;
    });
    const meant = id === undefined ? [] : this.graph.meanings.referents(file, id);
    const isOthers = !meant.includes(this.#symbol) && meant.some((it) => wordOf(it) === name);
    return isOthers ? "other_symbol" : undefined;
  }

  /** A key or an attribute is a string to the facts. */
  #key(file: SourceFile, id: ExprId, { path, at, kind }: Occurrence): Proof | undefined {
    // The attributes of a tag such as `<a>` go nowhere.
    const isOfHostTag = file.language.hasJsx && kind === "code" &&
      file.consumersOf(id).length === 0 &&
      /[\s:@]/.test(this.graph.index.text(path)![at - 1]);
    if (isOfHostTag) return "outside";
    const parts = (inner: ExprId) =>
      file.consumersOf(inner).flatMap(({ kind, by }) => kind === "part" ? by : []);
    for (const holder of parts(id)) {
      const literal = file.exprs[holder];
      if (literal.kind !== "container" || !literal.entries.some(({ key }) => key === id)) continue;
      const tag = parts(holder).find((by) => (file.exprs[by] as CallExpr).form === "jsx");
      if (tag !== undefined) return this.#keyword(file, tag, this.#definition.name);
      // One literal's key can fill a type or a schema, but never another literal's method.
      const { isFunction, parent } = this.#definition;
      if (this.#isMember && isFunction && !parent!.isClassLike && kind === "code") {
        return "definition";
      }
    }
    return undefined;
  }

  #keyword(file: SourceFile, call: ExprId, name: string): Proof | undefined {
    const { callee, form } = file.exprs[call] as CallExpr;
    // A keyword names a module's member in `patch.multiple(module, name=…)`, and a setting in
    // `override_settings(DEBUG=…)`.
    const isSetting = () =>
      this.#symbol.kind === "variable" && name === name.toUpperCase() &&
      this.uses.outsideHolds.some(({ kind }) => kind === "loaded_file");
    if (!this.#isMember && !isSetting()) {
      return lastName(file.exprs, callee) === "multiple" ? undefined : "parameter";
    }
    const fields = form === "call" ? this.graph.meanings.fieldsSetBy(file, call, name) : [];
    if (fields.length > 0) return fields.includes(this.#symbol) ? undefined : "other_symbol";
    const site = this.graph.meanings.site(file, call);
    if (!site || site.doubt) return undefined;
    const callees = site.edges.filter(({ passesArguments }) => passesArguments);
    if (callees.length === 0) return form === "jsx" ? "outside" : undefined;
    return callees.every(({ callee }) => callee.fact.parameters.some((it) => it.name === name))
      ? "parameter"
      : undefined;
  }

  /** For the words of which the facts keep no place. */
  #bySyntax(file: SourceFile, { path, at, end, kind }: Occurrence): Proof | undefined {
    const text = this.graph.index.text(path)!;
    const [before, after] = [surroundingsOf(text, at).lead, surroundingsOf(text, end).rest];
    if (kind === "string") {
      return this.#isInSpecifier(file, before, after) ? "module_path" : undefined;
    }
    if (kind !== "code") return undefined;
    const isInLongerName = /[\p{ID_Continue}$]$/u.test(before) ||
      /^[\p{ID_Continue}$]/u.test(after);
    if (isInLongerName) return undefined;
    if (DOTTED_IMPORT.test(before)) return "module_path";
    if (/<\/(?:[\w$]+\.)*$/.test(before)) return "closing_tag";
    // Where there is no JSX, all that the facts leave out of the code is the names being bound.
    const isBinding = file.language.hasJsx ? BINDER.test(before) : !/\.\s*$/.test(before);
    const word = text.slice(at, end);
    const [variable] = file.facts.variables.filter(({ name, owner, space }) => {
      const { start, end } = file.facts.definitions[owner];
      return name === word && space !== "instance" && (owner === 0 || (start <= at && at < end));
    }).sort((a, b) => b.owner - a.owner);
    const isOurs = file === this.#definition.file && variable &&
      file.definitions[variable.owner].symbol === this.#definition.parent?.symbol;
    return isBinding && variable && !isOurs ? "local" : undefined;
  }

  #isInSpecifier(file: SourceFile, before: string, after: string): boolean {
    const [start, rest] = [/["'`]([^"'`]*)$/.exec(before)?.[1], /^[^"'`]*/.exec(after)![0]];
    // The mock of a module changes with that module, though not with what is in it.
    const isImport = SPECIFIER.exec(before)?.groups;
    return start !== undefined && !!isImport && (!isImport.mock || !!this.#symbol.parent) &&
      (!!isImport.mock ||
        this.graph.index.importsOf(file.path).some((module) =>
          module.startsWith(start) && module.endsWith(rest)
        ));
  }
}

const DOTTED_IMPORT = /^\s*(?:from\s+[\w.]*|import\s+(?:\w+\.)+)$/;
const SPECIFIER = /\b(?:from|import|require|(?<mock>mock|importActual))[\s(]*["'`][^"'`]*$/;
/** What stands before a name that is declared alone, in a list pattern, or as a pattern's alias. */
const BINDER = /\b(?:const|let|var|as|import|catch)[\s(]+(?:[[{][\w$\s,:.]*)?$/;
/** The customary names of objects that forward to whatever the current request or user is. */
const PROXY_NAME = /^(?:current_\w+|g|request|session|context|ctx)$/;

/** Outside code may return any of the repository's own objects. */
function mayBeAnything(value: Value): boolean {
  return value.kind === "unknown" || (value.kind === "external" && value.grade === "result");
}

/** Whether it belongs to a class, a type or an object literal. */
export function isMember({ parent, fact, file, id }: Definition): boolean {
  if (fact.flags & Flag.inline) return true;
  if (!parent || parent.kind === "module" || parent.kind === "namespace") return false;
  if (parent.isClassLike || parent.kind === "enum") return true;
  const isLocal = file.facts.variables.some(({ name, space, values, definition }) =>
    name === fact.name && space === "local" && (definition === id || values.some((value) => {
      const expr = file.exprs[value];
      return expr.kind === "definition" && expr.definition === id;
    }))
  );
  return !isLocal;
}

/**
 * The function or module outside which nothing can spell the definition: it is not exported, not
 * decorated, and never put into an object or handed to a call, which could file it under its name.
 */
function closedScopeOf(graph: Graph, definition: Definition, uses: Uses): Definition | undefined {
  const { parent, file, fact } = definition;
  if (!parent || fact.decorators.length > 0 || file.facts.errors.length > 0) return undefined;
  if (parent.kind === "namespace" || fact.name === "default") return undefined;
  if (parent.kind === "module") {
    const isModule = graph.index.importsOf(file.path).length > 0 ||
      [...parent.members.keys()].some((name) => name !== AMBIENT_BLOCKS);
    const isClosed = file.language.hasExports && isModule &&
      exportedNamesOf(graph.program, definition).length === 0 &&
      !parent.members.has(AMBIENT_BLOCKS);
    if (!isClosed) return undefined;
  }
  const escapes = uses.references.some(({ path, kind, exprId }) =>
    path !== file.path || kind === "export" ||
    (kind === "read" && file.consumersOf(exprId).some(({ kind, by }) => {
      const user = kind === "part" ? file.exprs[by].kind : undefined;
      return kind === "store" || user === "container" ||
        (fact.kind !== "variable" && (user === "call" || kind === "result"));
    }))
  );
  return escapes || uses.calls.some(({ site }) => site.path !== file.path) ? undefined : parent;
}

function tokensOf(file: SourceFile): Map<number, Token[]> {
  const tokens = new Map<number, Token[]>();
  for (const definition of file.definitions) {
    const { name, at, parameters } = definition.fact;
    if (name) append(tokens, at, { kind: "definition", definition });
    for (const { name, at } of parameters) if (name) append(tokens, at, { kind: "parameter" });
  }
  const defined = new Set(tokens.keys());
  file.exprs.forEach((expr, id) => {
    if (expr.kind === "call") {
      for (const { name, at } of expr.arguments) {
        if (name) append(tokens, at, { kind: "keyword", call: id, name });
      }
    }
    const isSpelled = expr.kind === "string" || (isNamed(expr) && expr.name !== "");
    if (isSpelled && !defined.has(expr.at)) append(tokens, expr.at, { kind: "expression", id });
  });
  return tokens;
}
