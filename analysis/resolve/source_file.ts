/**
 * One file's facts as linked objects, with the look-ups that the solver needs built on first use.
 * Within one program each file, definition and variable is a single object, fit to be a map's key.
 * @module
 */

import {
  type DefinitionFact,
  type DefinitionId,
  type Expr,
  type ExprId,
  type FileFacts,
  Flag,
  NONE,
  type TextPart,
  type VariableFact,
  type VariableId,
} from "../collect/facts.ts";
import type { Language } from "../languages/language.ts";
import { isTemplate, LANGUAGES } from "../languages/languages.ts";
import { isNamed } from "../collect/children.ts";
import { givesClass, isHyphenated, isOddKey, namesIn } from "../store/keys.ts";
import { append } from "../base/maps.ts";
import { isSymbol, ownsCode } from "../collect/naming.ts";
import { type Consumer, ConsumerTable, type ConsumerTest } from "./consumers.ts";

export class SourceFile {
  readonly exprs: readonly Expr[];
  /** The first is the module. */
  readonly definitions: readonly Definition[];
  readonly language: Language;
  /** Whether it has facts though it is no source: its names come from whatever renders it. */
  readonly isTemplate: boolean;
  readonly #variables: Variable[] = [];
  readonly #members = new Map<string, Variable[]>();
  #consumers?: ConsumerTable;
  #keywords?: Map<string, ExprId[]>;
  #standing?: Map<DefinitionId, VariableId>;
  #keys?: Map<ExprId, DefinitionId>;
  #texts?: Map<ExprId, readonly TextPart[]>;
  #given?: Map<DefinitionId, ExprId[]>;
  #tags?: Set<Expr>;
  #unnamedClasses?: ExprId[];
  #locals?: Map<Definition, VariableFact[]>;
  #named?: Map<string, VariableId[]>;
  #interfaces?: Map<string, Definition[]>;
  #stores?: Map<string | undefined, FileFacts["stores"]>;
  #mentions?: Map<string, ExprId[]>;

  /** Two states of a repository share the object, and so its look-ups, where they share the facts. */
  static of(path: string, facts: FileFacts): SourceFile {
    let file = FILES.get(facts);
    if (file?.path !== path) FILES.set(facts, file = new SourceFile(path, facts));
    return file;
  }

  constructor(readonly path: string, readonly facts: FileFacts) {
    this.exprs = facts.exprs;
    this.language = LANGUAGES[facts.language];
    this.isTemplate = isTemplate(path);
    const definitions: Definition[] = [];
    facts.definitions.forEach((fact, id) => {
      definitions.push(new Definition(this, id, fact, definitions[fact.parent]));
    });
    this.definitions = definitions;
    facts.variables.forEach((fact, id) => {
      if (fact.space === "local") return;
      definitions[fact.owner].adopt(this.variable(id));
      append(this.#members, fact.name, this.variable(id));
    });
  }

  /** Whether it is TypeScript, where a value's first type holds for good, and not JavaScript. */
  get isTyped(): boolean {
    return /\.[cm]?tsx?$/.test(this.path) || this.module.is(Flag.typed);
  }

  get module(): Definition {
    return this.definitions[0];
  }

  variable(id: VariableId): Variable {
    const fact = this.facts.variables[id];
    const symbol: Definition | undefined = this.definitions[fact.definition];
    return this.#variables[id] ??= {
      file: this,
      id,
      fact,
      owner: this.definitions[fact.owner],
      symbol,
      definition: symbol?.is(Flag.inline) ? undefined : symbol,
    };
  }

  /** The variable that a symbol stands for, which holds its type. A key has none. */
  variableOf(symbol: Definition): Variable | undefined {
    this.#standing ??= new Map(this.facts.variables.map(({ definition }, id) => [definition, id]));
    const id = this.#standing.get(symbol.id);
    return id === undefined ? undefined : this.variable(id);
  }

  /** The symbol that an object literal's key defines, or shares with an earlier literal's. */
  symbolOfKey(key: ExprId): Definition | undefined {
    this.#keys ??= new Map(this.facts.keys.map(({ key, definition }) => [key, definition]));
    return this.definitions[this.#keys.get(key) ?? NONE];
  }

  /** The parts of a string that is put together, or whose expression lacks its text. */
  partsOf(id: ExprId): readonly TextPart[] | undefined {
    this.#texts ??= new Map(this.facts.texts.map(({ expr, parts }) => [expr, parts]));
    return this.#texts.get(id);
  }

  /** The members of this name, whichever module, class or interface of the file has them. */
  membersNamed(name: string): readonly Variable[] {
    return this.#members.get(name) ?? [];
  }

  interfacesNamed(name: string): readonly Definition[] {
    this.#interfaces ??= Map.groupBy(
      this.definitions.filter(({ kind }) => kind === "interface"),
      (one) => one.name,
    );
    return this.#interfaces.get(name) ?? [];
  }

  /** The assignments to a member of this name. */
  storesTo(name: string): FileFacts["stores"] {
    this.#stores ??= Map.groupBy(this.facts.stores, ({ target }) => {
      const expr = this.exprs[target];
      return expr.kind === "member" ? expr.name : undefined;
    });
    return this.#stores.get(name) ?? [];
  }

  /** The variables of this name, in any scope. */
  variablesNamed(name: string): readonly VariableId[] {
    const { variables } = this.facts;
    return (this.#named ??= Map.groupBy(variables.keys(), (id) => variables[id].name)).get(name) ??
      [];
  }

  /** The local variables of a symbol's own code. */
  localsOf(symbol: Definition): readonly VariableFact[] {
    this.#locals ??= Map.groupBy(
      this.facts.variables.filter(({ space }) => space === "local"),
      ({ owner }) => this.definitions[owner].symbol,
    );
    return this.#locals.get(symbol) ?? [];
  }

  /** Where an expression's value goes next. */
  consumersOf(id: ExprId): readonly Consumer[] {
    return this.#consumerTable.of(id);
  }

  /** The first of them that fits. It makes no list. */
  findConsumer(id: ExprId, fits: ConsumerTest): number | undefined {
    return this.#consumerTable.find(id, fits);
  }

  get #consumerTable(): ConsumerTable {
    return this.#consumers ??= new ConsumerTable(this.facts);
  }

  /** The expressions that give a function or class of this file. */
  expressionsOf(definition: Definition): readonly ExprId[] {
    if (!this.#given) {
      const given = this.#given = new Map();
      this.exprs.forEach((expr, id) => {
        if (expr.kind === "definition") append(given, expr.definition, id);
      });
    }
    return this.#given.get(definition.id) ?? [];
  }

  /** The expressions that may give a class without naming it: `cls`, `type(x)`, `super(…)`. */
  get unnamedClasses(): readonly ExprId[] {
    return this.#unnamedClasses ??= this.exprs.flatMap((expr, id) => {
      if (expr.kind === "super") return this.language.hasPrototypes ? id : [];
      return (expr.kind === "self" ? expr.static : givesClass(this.exprs, expr)) ? id : [];
    });
  }

  /** The values that a name may have been assigned; none for any other expression. */
  assignmentsOf(id: ExprId): readonly ExprId[] {
    const expr = this.exprs[id];
    if (expr?.kind !== "name" || expr.variable === NONE) return [];
    return expr.reaching ?? this.facts.variables[expr.variable].values;
  }

  /** The call of which an expression is the callee. */
  callOf(id: ExprId): ExprId | undefined {
    return this.#consumerTable.callOf(id);
  }

  /** Whether a name is that of a tag, which calls what it names. */
  isTag(name: Expr): boolean {
    this.#tags ??= new Set(
      this.exprs.flatMap((it) =>
        it.kind === "call" && it.form === "jsx" ? this.exprs[it.callee] : []
      ),
    );
    return this.#tags.has(name);
  }

  /** The calls that pass an argument under this keyword. */
  callsWithKeyword(name: string): readonly ExprId[] {
    if (!this.#keywords) {
      const keywords = this.#keywords = new Map();
      this.exprs.forEach((expr, id) => {
        if (expr.kind !== "call") return;
        for (const { kind, name } of expr.arguments) {
          if (kind === "keyword") append(keywords, name, id);
        }
      });
    }
    return this.#keywords.get(name) ?? [];
  }

  /** The names, members, imports and strings that spell `name`; a partial string under `name*`. */
  mentionsOf(name: string): readonly ExprId[] {
    if (!this.#mentions) {
      const mentions = this.#mentions = new Map();
      this.exprs.forEach((expr, id) => {
        if (isNamed(expr)) append(mentions, expr.name, id);
        else if (expr.kind === "container" && expr.type === "object") {
          for (const { key } of expr.entries) {
            const name = this.exprs[key];
            if (name?.kind === "string" && isOddKey(name.text) && !isHyphenated(name.text)) {
              append(mentions, name.text, key);
            }
          }
        } else if (expr.kind !== "string") return;
        else if (expr.partial) append(mentions, `${expr.text}*`, id);
        else if (isHyphenated(expr.text)) append(mentions, expr.text, id);
        else {
          for (const part of namesIn(expr.text)) {
            if (mentions.get(part)?.at(-1) !== id) append(mentions, part, id);
          }
        }
      });
    }
    return this.#mentions.get(name) ?? [];
  }
}

export class Definition {
  /** Tells definitions apart across files. It differs from run to run, so nothing is sorted by it. */
  readonly uid: number = nextUid++;
  /** Itself if it is a symbol, else the symbol that it belongs to. */
  readonly symbol: Definition;
  /** The same, but an inline member belongs to the symbol in whose code it is written. */
  readonly codeOwner: Definition;
  #members?: Map<string, Variable>;
  #instanceMembers?: Map<string, Variable>;

  constructor(
    readonly file: SourceFile,
    readonly id: DefinitionId,
    readonly fact: DefinitionFact,
    readonly parent: Definition | undefined,
  ) {
    this.codeOwner = ownsCode(fact) ? this : parent!.codeOwner;
    this.symbol = isSymbol(fact) ? this : this.codeOwner;
  }

  get path(): string {
    return this.file.path;
  }

  /** Names it in what is stored about this state of its file. */
  get place(): string {
    return `${this.id} ${this.path}`;
  }

  get name(): string {
    return this.fact.name;
  }

  get kind(): DefinitionFact["kind"] {
    return this.fact.kind;
  }

  /** What is read off the definition itself: a module's or class's names, exports, statics. */
  get members(): ReadonlyMap<string, Variable> {
    return this.#members ?? NO_MEMBERS;
  }

  /** What is read off its instances only. */
  get instanceMembers(): ReadonlyMap<string, Variable> {
    return this.#instanceMembers ?? NO_MEMBERS;
  }

  get isFunction(): boolean {
    const { kind } = this.fact;
    return kind === "function" || kind === "method" || kind === "test" || kind === "suite";
  }

  get isClassLike(): boolean {
    return this.fact.kind === "class" || this.fact.kind === "interface";
  }

  /** Whether any of these `Flag` bits is set. */
  is(flags: number): boolean {
    return (this.fact.flags & flags) !== 0;
  }

  /** Whether `inner` is this definition or lies within it. */
  contains(inner: Definition | undefined): boolean {
    while (inner && inner.id > this.id) inner = inner.parent;
    return inner === this;
  }

  adopt(variable: Variable): void {
    const members = variable.fact.space === "member"
      ? this.#members ??= new Map()
      : this.#instanceMembers ??= new Map();
    members.set(variable.fact.name, variable);
  }
}

export interface Variable {
  readonly file: SourceFile;
  readonly id: VariableId;
  readonly fact: VariableFact;
  readonly owner: Definition;
  /** The symbol that stands for it, if there is one. */
  readonly symbol: Definition | undefined;
  /** That symbol unless it is an inline member, which is never a callee and owns no code. */
  readonly definition: Definition | undefined;
}

/** The functions, classes and types that are bound directly to a variable. */
export function definitionsOf({ file, fact }: Variable): Definition[] {
  return fact.values.flatMap((id) => {
    const expr = file.exprs[id];
    return expr.kind === "definition" ? file.definitions[expr.definition] : [];
  });
}

let nextUid = 0;

const FILES = new WeakMap<FileFacts, SourceFile>();

const NO_MEMBERS: ReadonlyMap<string, Variable> = new Map();
