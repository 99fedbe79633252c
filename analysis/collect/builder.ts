/**
 * Builds one file's facts. A collector walks the syntax in the order in which it runs and reports
 * what it meets; the builder knows no syntax.
 *
 * For `const x = f()`: collect `f()`, then `bind(declare("x"), call)`. For `x = f()`, where `x` may
 * be declared anywhere: `assign("x", call)`. Branches and loops are told to `flow`.
 * @module
 */

import { NONE } from "./facts.ts";
import type * as Facts from "./facts.ts";
import type { DefinitionFact, DefinitionId, Expr, ExprId, NameExpr, Place } from "./facts.ts";
import { Flow, type Moment } from "./flow.ts";
import { resolveNames, Scope } from "./scopes.ts";
import type { Draft, Meaning, NamedAssignment, Read, ScopeKind, Variable } from "./scopes.ts";
import type { ErrorRange } from "./syntax.ts";
import { Source } from "./syntax_node.ts";

/** A stretch of the text. A syntax node is one. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Each level costs a collector a few stack frames; hand-written code stays far below. */
const MAX_DEPTH = 400;

/** The longest literal that is kept as a `string`. */
const MAX_STRING_LENGTH = 200;

/** More than any URL is put together from. */
const MAX_PARTS = 24;

export class FactsBuilder {
  readonly definitions: Draft<DefinitionFact>[] = [];
  readonly exprs: Expr[] = [];
  readonly stores: Facts.Store[] = [];
  readonly keys: Facts.KeyFact[] = [];
  readonly texts = new Map<ExprId, readonly Facts.TextPart[]>();
  readonly stars: ExprId[] = [];
  readonly optionalStars: ExprId[] = [];
  publicNames: ExprId[] | undefined;
  /** The definition whose code is being collected. */
  owner: DefinitionId = NONE;
  scope: Scope;

  readonly #variables: Variable[] = [];
  readonly #members = new Map<string, Variable>();
  readonly #assignments: NamedAssignment[] = [];
  readonly #reads: Read[] = [];
  readonly #shared = new Map<string, ExprId>();
  readonly #tooDeep: ErrorRange[] = [];
  #order = 0;
  #depth = 0;

  /** Starts inside the module, which is definition 0. */
  /** `space` says where top-level names live: among the module's members, or hidden until exported. */
  constructor(
    readonly language: Facts.LanguageName,
    readonly source: Source,
    space: "member" | "local",
  ) {
    this.owner = this.define("module", "", 0, { start: 0, end: source.text.length });
    this.definitions[0].bodyStart = 0;
    this.scope = new Scope("module", undefined, this.owner, new Flow(undefined), space);
  }

  /** The control flow of the function or module that is being collected. */
  get flow(): Flow {
    return this.scope.flow;
  }

  /** Adds a definition inside `owner`, with its name at `at`. Fill in the rest in `definitions`. */
  define(kind: Facts.DefinitionKind, name: string, at: number, whole: Span): DefinitionId {
    return this.definitions.push({
      kind,
      name,
      parent: this.owner,
      flags: 0,
      line: this.source.lineAt(at),
      at,
      start: whole.start,
      end: whole.end,
      startLine: this.source.lineAt(whole.start),
      endLine: this.source.lineAt(Math.max(whole.start, whole.end - 1)),
      bodyStart: whole.end,
      parameters: [],
      typeParameters: [],
      declared: NONE,
      returns: [],
      yields: [],
      decorators: [],
      bases: [],
      conforms: [],
      overloads: [],
    }) - 1;
  }

  /** Collects code that belongs to another definition, in the same scope. */
  within<T>(owner: DefinitionId, collect: () => T): T {
    const outer = this.owner;
    this.owner = owner;
    const result = collect();
    this.owner = outer;
    return result;
  }

  /**
   * Collects code in a new scope, whose variables belong to `owner`. A `hoisted` function can be
   * called before its definition is reached.
   */
  inScope<T>(kind: ScopeKind, collect: () => T, hoisted = false): T {
    const outer = this.scope;
    const flow = kind === "function" ? new Flow(hoisted ? this.#start() : this.#now()) : outer.flow;
    this.scope = new Scope(kind, outer, this.owner, flow, kind === "class" ? "member" : "local");
    const result = collect();
    this.scope.end = this.#now();
    this.scope = outer;
    return result;
  }

  /** Runs one level of a recursive walk. Past the limit, reports `span` as not parsed instead. */
  nested<T>(span: Span, collect: () => T): T | undefined {
    if (!this.descend(span)) return undefined;
    const result = collect();
    this.ascend();
    return result;
  }

  /** `nested` without a closure, for hot paths: where this is true, `ascend` must follow. */
  descend(span: Span): boolean {
    if (this.#depth < MAX_DEPTH) return ++this.#depth > 0;
    const line = this.source.lineAt(span.start);
    if (this.#tooDeep.at(-1)?.line !== line) {
      this.#tooDeep.push({ line, endLine: this.source.lineAt(span.end) });
    }
    return false;
  }

  ascend(): void {
    this.#depth--;
  }

  /** The scope's variable of this name, made if need be. `var` passes `scope.nearest("function")`. */
  declare(name: string, meaning: Meaning = "both", scope: Scope = this.scope): Variable {
    let variable = scope.names.get(name);
    if (!variable) {
      variable = this.#addVariable(name, scope.owner, scope.space, scope, meaning);
      scope.names.set(name, variable);
    } else if (variable.meaning !== meaning) variable.meaning = "both";
    return variable;
  }

  /** A member that no scope shows, made if need be: an export, a field, `self.x`. */
  member(owner: DefinitionId, space: "member" | "instance", name: string): Variable {
    const key = `${owner} ${space} ${name}`;
    let variable = this.#members.get(key);
    if (!variable) {
      variable = this.#addVariable(name, owner, space, undefined, "both");
      this.#members.set(key, variable);
    }
    return variable;
  }

  /** Whether `member` has made this one. */
  hasMember(owner: DefinitionId, space: "member" | "instance", name: string): boolean {
    return this.#members.has(`${owner} ${space} ${name}`);
  }

  /**
   * Assigns to a known variable. A `hoist`ed value is there from the start of the function. An
   * `add`ed one is always there beside the others, as types, merged declarations and every value of
   * a `member()` are.
   */
  bind(variable: Variable, value: ExprId, how: "replace" | "hoist" | "add" = "replace"): void {
    const { flow, block, order } = how === "hoist" ? this.#start() : this.#now();
    const mode = how === "add" || !variable.scope ? "add" : "replace";
    variable.assignments.push({ flow, block, order, value, mode });
    if (how === "replace") flow.assigned();
  }

  /** Assigns to whichever variable the name turns out to mean. */
  assign(name: string, value: ExprId): void {
    this.#assignments.push({ ...this.#now(), value, mode: "replace", name, scope: this.scope });
    this.flow.assigned();
  }

  /** From here on, the `name` expression `subject` is known to be an instance of `type`. */
  narrow(subject: ExprId, type: ExprId): void {
    const expr = this.exprs[subject];
    if (expr?.kind !== "name") return;
    const value = this.add({ kind: "typed", how: "narrow", type, value: subject });
    const { name } = expr;
    this.#assignments.push({ ...this.#now(), value, mode: "narrow", name, scope: this.scope });
  }

  /** Notes that the module's top level runs code of its own here. */
  noteRun(): void {
    if (!this.flow.origin) this.scope.nearest().runs.push(this.#now());
  }

  add(expr: Expr): ExprId {
    return this.exprs.push(expr) - 1;
  }

  place(at: number): Place {
    return { line: this.source.lineAt(at), at, owner: this.owner };
  }

  /**
   * A use of a name. By default a `type` usage looks for a type and any other for a value. A
   * `deferred` read, such as an export, also sees what is assigned later.
   */
  name(
    name: string,
    at: number,
    usage: Facts.Usage = "read",
    options?: { readonly meaning?: Meaning; readonly deferred?: boolean },
  ): ExprId {
    const { scope, owner } = this;
    const line = this.source.lineAt(at);
    const expr: Draft<NameExpr> = {
      kind: "name",
      name,
      usage,
      variable: NONE,
      reaching: undefined,
      line,
      at,
      owner,
    };
    this.#reads.push({
      flow: scope.flow,
      block: scope.flow.block,
      order: ++this.#order,
      expr,
      scope,
      meaning: options?.meaning ?? (usage === "type" ? "type" : "value"),
      deferred: options?.deferred ?? usage === "type",
    });
    return this.add(expr);
  }

  /** `object.name`, with the name at `at`. */
  access(object: ExprId, name: string, at: number, usage: Facts.Usage = "read"): ExprId {
    const line = this.source.lineAt(at);
    return this.add({ kind: "member", object, name, usage, line, at, owner: this.owner });
  }

  /** A `string` where the text could be a name, a dotted path or a file's; else a constant. */
  string(text: string, at: number, partial = false): ExprId {
    if (!isNameLike(text)) return this.constant("string");
    const line = this.source.lineAt(at);
    return this.add({ kind: "string", text, partial, line, at, owner: this.owner });
  }

  /** A whole literal, which keeps its text also where that is empty, or a URL but no name. */
  literal(text: string, at: number): ExprId {
    if (text === "") {
      const empty = this.#shared.get("empty") ?? this.composed(this.constant("string"), []);
      this.#shared.set("empty", empty);
      return empty;
    }
    const value = this.string(text, at);
    return isNameLike(text) ? value : this.composed(value, [{ text, value: NONE }]);
  }

  /** `value` again, with its parts on record if it could be a URL. A message is none. */
  composed(value: ExprId, parts: readonly Facts.TextPart[]): ExprId {
    const text = parts.map((part) => part.text).join("");
    const expr = this.exprs[value];
    const isText = expr.kind === "constant" || expr.kind === "string";
    if (!isText) return value;
    if (parts.length > MAX_PARTS || text.length > MAX_STRING_LENGTH || /^[^?]*\s/.test(text)) {
      if (expr.kind === "string") this.texts.delete(value);
      return value;
    }
    // Constants are shared, so this one needs an expression of its own.
    const own = expr.kind === "constant" ? this.add({ ...expr }) : value;
    this.texts.set(own, parts);
    return own;
  }

  /** An operand of `+` as parts. */
  partOf(value: ExprId): readonly Facts.TextPart[] {
    const expr = this.exprs[value];
    // The sum takes the place of a partial string on its left, and so cannot refer to it.
    const own = this.texts.get(value);
    if (own && expr.kind === "string") return own;
    if (expr.kind !== "string") return [{ text: "", value }];
    return [{ text: expr.text, value: expr.partial ? this.opaque() : NONE }];
  }

  constant(type: Facts.ConstantExpr["type"]): ExprId {
    return this.#shared.get(type) ?? this.#share(type, { kind: "constant", type, position: NONE });
  }

  /** A number as it is written. */
  number(text: string): ExprId {
    if (!/^\d$/.test(text)) return this.constant("number");
    return this.#shared.get(text) ??
      this.#share(text, { kind: "constant", type: "number", position: Number(text) });
  }

  opaque(): ExprId {
    return this.#shared.get("opaque") ?? this.#share("opaque", { kind: "opaque" });
  }

  either(options: readonly ExprId[]): ExprId {
    const distinct = [...new Set(options)];
    if (distinct.length === 0) return this.opaque();
    return distinct.length === 1 ? distinct[0] : this.add({ kind: "either", options: distinct });
  }

  /** The expression that stands for a function, class or type itself. */
  definitionExpr(definition: DefinitionId): ExprId {
    return this.add({ kind: "definition", definition });
  }

  finish(errors: readonly ErrorRange[]): Facts.FileFacts {
    this.scope.end = this.#now();
    resolveNames(this.#variables, this.#assignments, this.#reads);
    return {
      language: this.language,
      definitions: this.definitions,
      variables: this.#variables.map(({ fact }) => fact),
      exprs: this.exprs,
      stores: this.stores,
      keys: this.keys,
      texts: [...this.texts].map(([expr, parts]) => ({ expr, parts })),
      stars: this.stars,
      optionalStars: this.optionalStars,
      publicNames: this.publicNames,
      errors: [...errors, ...this.#tooDeep].sort((a, b) => a.line - b.line),
    };
  }

  #addVariable(
    name: string,
    owner: DefinitionId,
    space: Facts.Space,
    scope: Scope | undefined,
    meaning: Meaning,
  ): Variable {
    const fact = { name, owner, space, definition: NONE, annotation: NONE, values: [] };
    const variable = { id: this.#variables.length, fact, scope, assignments: [], meaning };
    this.#variables.push(variable);
    return variable;
  }

  #share(key: string, expr: Expr): ExprId {
    const id = this.add(expr);
    this.#shared.set(key, id);
    return id;
  }

  #now(): Moment {
    const { flow } = this.scope;
    return { flow, block: flow.block, order: ++this.#order };
  }

  /** Before all else in the function, but after what was hoisted earlier. */
  #start(): Moment {
    const { flow } = this.scope;
    return { flow, block: flow.entry, order: ++this.#order - Number.MAX_SAFE_INTEGER };
  }
}

/** Whether a literal could be a name, a dotted path or a file's. */
export function isNameLike(text: string): boolean {
  return text.length > 0 && text.length <= MAX_STRING_LENGTH && !/\s/.test(text);
}

/** The facts of a file that is not source, so that a place in it can belong to a module. */
export function blankFacts(): Facts.FileFacts {
  return new FactsBuilder("typescript", new Source(""), "local").finish([]);
}
