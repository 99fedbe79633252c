/**
 * Follows one function or class, the *sought value*, from its definition to wherever it is called.
 * Each step mirrors a rule of the solver, which reads the same flow backwards. `call_finder.ts` says
 * what the result is used for.
 * @module
 */

import { type CallExpr, type ExprId, Flag, NONE } from "../../collect/facts.ts";
import { isConstructor } from "../../languages/languages.ts";
import { isSpecialName } from "../../languages/python/protocols.ts";
import { isNamed } from "../../collect/children.ts";
import { isNameless } from "../declarations.ts";
import { givesClass, Key } from "../../store/keys.ts";
import { isSpelled } from "../rules/computed_members.ts";
import { evaluate } from "../rules/evaluate.ts";
import { namesPatchedWith, withReplacements } from "../rules/patches.ts";
import { containersFilledWith } from "../rules/literals.ts";
import { argumentsFor, fixturesOf } from "../rules/parameters.ts";
import { propertyPartsOf } from "../rules/property_parts.ts";
import { fieldsOf } from "../rules/record_fields.ts";
import { literalOf, TIDIERS } from "../rules/strings.ts";
import {
  boundCount,
  calleesOf,
  constructorsOf,
  methodNamed,
  targetsOf,
  writtenCall,
} from "../rules/targets.ts";
import type { Solver } from "../solver/solver.ts";
import type { Value } from "../solver/values.ts";
import type { Definition, SourceFile } from "../source_file.ts";
import type { Consumer } from "../consumers.ts";
import { isTypeOfValue, isUsedAsClass, isWorthFollowing } from "./written_uses.ts";
import { ValueMatcher } from "./value_matcher.ts";
import { FILE_COST, type SearchRun } from "./search_run.ts";
import { type ExprRef, isCalledBySyntax } from "./call_finder.ts";

/** A bounded search does not go on from a place with more values, such as a shared decorator. */
const MAX_VALUES = 64;

/** Why an expression is looked at. A carrier is a string, a `**kwargs` or a decorator's call. */
const Visit = { value: 0, carrier: 1, type: 2, call: 3 } as const;
type Visit = typeof Visit[keyof typeof Visit];
const VISIT_KINDS = Object.keys(Visit).length;

export class ForwardSearch {
  readonly found: ExprRef[] = [];
  /** The places that lack the sought value, but whose own values a budget cut short. */
  readonly cuts: ExprRef[] = [];
  /** The functions and classes from whose results it goes on. */
  readonly watched = new Set<Definition>();
  readonly listeners: ((place: ExprRef) => void)[] = [];
  readonly #s: Solver;
  readonly #matcher: ValueMatcher;
  readonly #seen = new Map<SourceFile, Set<number>>();
  readonly #names = new Set<string>();
  /** The TypeScript aliases whose type holds the sought value. */
  readonly #aliases = new Set<string>();

  /** The root is the search that was asked for; the others are run for the results of the calls. */
  constructor(
    private readonly run: SearchRun,
    private readonly definition: Definition,
    private readonly isRoot: boolean,
  ) {
    this.#s = run.s;
    this.#matcher = new ValueMatcher(run.s, definition);
  }

  start(): void {
    const { definition, definition: { file, fact } } = this;
    for (const id of file.expressionsOf(definition)) this.#visit(file, id);
    // Every class has an `__init__`, but as a rule only its own heirs call it by that name.
    if (isConstructor(definition) && this.run.isBounded) this.#superCalls(definition);
    else if (fact.name) this.#mentions(fact.name);
    if (fact.kind === "class") this.#classes(definition);
    for (const name of this.#s.program.implicitImports.namesOfClass(definition)) {
      this.#mentions(name);
    }
    if (fact.kind === "method") this.#dispatchers(definition);
    if (isConstructor(definition)) this.#classes(definition.parent!);
    // For its own callers every operator is looked at; this is for its arguments and its result.
    if (
      isCalledBySyntax(definition) && definition.parent?.isClassLike &&
      (!this.isRoot || this.run.isBounded)
    ) {
      this.#instances(definition.parent);
    }
  }

  #superCalls({ parent, fact }: Definition): void {
    const heirs = this.#s.program.hierarchy.subclassesOf(parent!);
    for (const file of new Set(heirs.map(({ file }) => file))) {
      for (const id of file.mentionsOf(fact.name)) this.#visit(file, id);
    }
  }

  /** `getattr(self, name)` in a related class may give a method whose name a string spells. */
  #dispatchers({ file, fact, parent }: Definition): void {
    if (file.language.itemsAreMembers || !parent?.isClassLike) return;
    const { hierarchy } = this.#s.program;
    const family = [parent, ...hierarchy.subclassesOf(parent)]
      .flatMap((cls) => hierarchy.classesOf(cls));
    for (const home of new Set(family.map((cls) => cls.file))) {
      for (const id of ["getattr", "__getattribute__"].flatMap((name) => home.mentionsOf(name))) {
        const call = home.callOf(id);
        if (call !== undefined && isSpelled(this.#s, file, fact.name)) this.#visit(home, call);
      }
    }
  }

  /** A special method goes wherever its class's instances do. */
  #instances(cls: Definition): void {
    this.#listenTo(cls);
    for (const file of this.#s.program.filesWith(cls.fact.name, cls.file)) {
      for (const id of file.mentionsOf(cls.fact.name)) {
        const expr = file.exprs[id];
        if ("usage" in expr && expr.usage === "type") this.#typed(file, id, true);
      }
    }
    for (const { file, id: owner } of this.#s.program.hierarchy.classesOf(cls)) {
      file.exprs.forEach((expr, id) => {
        if (expr.kind === "self" && expr.definition === owner) this.#visit(file, id);
      });
    }
  }

  /** Its class and the subclasses, by name or not. */
  #classes(cls: Definition): void {
    const { program, program: { hierarchy } } = this.#s;
    const family = [cls, ...hierarchy.subclassesOf(cls)];
    for (const member of family) {
      for (const id of member.file.expressionsOf(member)) this.#visit(member.file, id);
    }
    const files = new Set(
      family.flatMap((member) => hierarchy.classesOf(member)).map(({ file }) => file),
    );
    if (!this.run.isBounded && this.isRoot) {
      // Where no argument is followed, an instance gets only to the files that import its class.
      const near = this.#s.effort.searchSteps.length === 0 &&
        program.dependentsOf([...files].map(({ path }) => path));
      const paths = program.pathsInLanguageWith(Key.classOf, cls.file)
        .filter((path) => !near || near.has(path));
      for (const file of paths.map((path) => program.file(path))) {
        if (files.has(file)) continue;
        for (const id of file.unnamedClasses) {
          if (this.#mayGiveClass(file, id)) this.#unnamedClass(file, id);
        }
      }
    }
    for (const file of files) {
      for (const id of file.unnamedClasses) this.#unnamedClass(file, id);
    }
  }

  #unnamedClass(file: SourceFile, id: ExprId): void {
    if (file.exprs[id].kind === "super") this.#follow(file, id);
    else this.#visit(file, id);
  }

  /** `typeof schema` is found from the variable, if that holds it; `typeof Base` is not. */
  #mayGiveClass(file: SourceFile, id: ExprId): boolean {
    const expr = file.exprs[id];
    if (expr.kind !== "typeof") return isUsedAsClass(file, id);
    const { ground } = this.#s;
    return ground.watch(() => evaluate(ground, ground.root(file), expr.value)).result
      .some((value) => value.kind === "class" && this.#matcher.mayStandFor(value.definition));
  }

  #mentions(name: string): void {
    if (this.#names.has(name)) return;
    if (this.isRoot && name !== this.definition.fact.name && isSpecialName(name)) {
      this.run.specialNames.add(name);
    }
    this.#names.add(name);
    const { program } = this.#s;
    const peer = this.definition.file;
    // A decorator may make a method a property without the collector's knowing.
    const isAccessor = program.pathsWith(Key.accessor(name)).size > 0 ||
      (name === this.definition.fact.name && this.definition.fact.decorators.length > 0);
    for (const file of this.run.open(name, peer)) {
      if (!this.run.isWithinBudget) return;
      for (const id of file.mentionsOf(name)) {
        if (isAccessor && file.exprs[id].kind === "member") {
          this.#record(file, id);
          for (const part of propertyPartsOf(file, id)) this.#visit(file, part);
        }
        this.#visit(file, id);
      }
    }
    // A member `[kRun]` is read by subscripting with that name.
    const key = /^\[([\w$]+)\]$/.exec(name)?.[1];
    for (const file of key ? program.filesWith(key, peer) : []) {
      for (const { kind, by } of file.mentionsOf(key!).flatMap((id) => file.consumersOf(id))) {
        if (kind === "part") this.#visit(file, by);
      }
    }
    for (let end = 1; end <= name.length; end++) {
      const prefix = name.slice(0, end);
      for (const file of program.filesWith(Key.prefix(prefix), peer)) {
        for (const id of file.mentionsOf(`${prefix}*`)) this.#visit(file, id);
      }
    }
  }

  #visit(file: SourceFile, id: ExprId): void {
    const expr = file.exprs[id];
    if (expr.kind === "string") return this.#spelled(file, id);
    if (!this.#isNew(file, id, Visit.value) || !isWorthFollowing(file, id)) return;
    this.run.later(() => {
      const isType = expr.kind === "typeof" || expr.kind === "both" ||
        ("usage" in expr && expr.usage === "type");
      if (isType) return this.#typed(file, id);
      const s = this.#s;
      const { result: values, isCut, isImprovable } = s.watch(() =>
        file.callOf(id) === undefined
          ? evaluate(s, s.root(file), id)
          : withReplacements(s, s.root(file), id)
      );
      if (isImprovable) this.run.nestedSearches++;
      const isTooMany = this.run.isBounded && values.length > MAX_VALUES;
      const match = s.watch(() => !isTooMany && this.#matcher.isIn(values));
      if (match.result) this.#follow(file, id);
      else if (isCut || match.isCut) this.cuts.push({ file, id });
    });
  }

  /** A string names the sought value once it reaches `getattr` or a subscript. */
  #spelled(file: SourceFile, id: ExprId): void {
    if (!this.#isNew(file, id, Visit.carrier)) return;
    for (const { kind, by } of file.consumersOf(id)) {
      if (kind !== "read" && kind !== "part") continue;
      const parent = file.exprs[by];
      const tidied = parent.kind === "member" && TIDIERS.has(parent.name)
        ? file.callOf(by)
        : undefined;
      if (tidied !== undefined) this.#spelled(file, tidied);
      else if (parent.kind === "index" || parent.kind === "call") this.#visit(file, by);
      else if (SPELLING.has(parent.kind)) this.#spelled(file, by);
    }
  }

  /** A type such as `type[Cart]` or `typeof save` puts the sought value into whatever it annotates. */
  #typed(file: SourceFile, id: ExprId, isCarrying = false): void {
    const expr = file.exprs[id];
    const carries = isCarrying || givesClass(file.exprs, expr) || isTypeOfValue(file, id) ||
      (isNamed(expr) && this.#aliases.has(expr.name));
    if (!carries || !this.#isNew(file, id, Visit.type)) return;
    for (const use of file.consumersOf(id)) {
      const isWithinType = use.kind === "part" &&
        !["typed", "call"].includes(file.exprs[use.by].kind);
      if (isWithinType) this.#typed(file, use.by, true);
      else this.#use(file, id, use);
    }
  }

  #follow(file: SourceFile, id: ExprId): void {
    for (const use of file.consumersOf(id)) this.#use(file, id, use);
  }

  #use(file: SourceFile, id: ExprId, { kind, by }: Consumer): void {
    switch (kind) {
      case "part":
        return this.#part(file, id, by);
      case "read":
        return this.#visit(file, by);
      case "variable":
      case "annotation": {
        const { name, space, owner } = file.facts.variables[by];
        // What a `declare module` block exports is imported from the library, not from this file.
        if (isNameless(name) && file.definitions[owner] === file.module) {
          for (const auto of this.#s.program.implicitImports.namesOfDefault(file)) {
            this.#mentions(auto);
          }
          return this.#importers(file, isNameless);
        }
        if (space !== "local") return this.#mentions(name);
        if (kind === "annotation") {
          for (const read of file.mentionsOf(name)) this.#visit(file, read);
        }
        return;
      }
      case "store": {
        const target = file.exprs[by];
        if (target.kind !== "member") return this.#filled(file, id);
        return this.#mentions(target.name);
      }
      case "result":
      case "declared":
        return this.#returned(file.definitions[by]);
      case "base":
        return;
    }
  }

  #part(file: SourceFile, id: ExprId, by: ExprId): void {
    const parent = file.exprs[by];
    if (parent.kind === "call") {
      this.#record(file, by);
      // A call of the sought value ends its flow. A call of `handlers.pop`, or of a partial that
      // holds it, may hand it on.
      if (parent.callee === id && !evaluate(this.#s, this.#s.root(file), id).some(isHolder)) return;
      this.#passed(file, id, by, parent);
      for (const name of namesPatchedWith(file, id, by)) this.#mentions(name);
    } else if (parent.kind !== "member" && "line" in parent && isCalledBySyntax(this.definition)) {
      this.#record(file, by);
    } else if (parent.kind === "container" && parent.type === "object") {
      const key = literalOf(file, parent.entries.find(({ value }) => value === id)?.key);
      if (key !== undefined) this.#mentions(key);
    }
    this.#visit(file, by);
    // A decorator that returns the sought value leaves it under the decorated function's name.
    if (parent.kind === "call" && parent.form === "decorator") this.#decorates(file, by);
    // `handlers.forEach((handler) => handler())`
    if (parent.kind === "call") this.#lambdasOf(file, parent);
  }

  /** `onlyNamed` leaves out the callees that arrive in a role, such as all that a wrapper wraps. */
  #passed(file: SourceFile, id: ExprId, callId: ExprId, expr: CallExpr, onlyNamed = false): void {
    const s = this.#s;
    const written = writtenCall(s.root(file), callId, expr);
    const isSpread = expr.arguments.some(({ kind, value }) =>
      value === id && kind.endsWith("spread")
    );
    this.#filled(file, id);
    for (const callee of calleesOf(s, s.root(file), expr)) {
      for (const { value, call } of targetsOf(s, callee, written)) {
        if (value.kind !== "function" && value.kind !== "class") continue;
        if (onlyNamed && value.role) continue;
        if (value.kind === "class") {
          for (const field of fieldsOf(s, value.definition)) this.#mentions(field);
        }
        const bound = value.kind === "function"
          ? boundCount(value)
          : Number(file.language.bindsReceiver);
        const functions = value.kind === "function" ? [value.definition] : [
          ...Object.values(constructorsOf(s, value)).flat(),
          ...methodNamed(s, value.definition, "__new__"),
        ];
        for (const fn of functions) {
          fn.fact.parameters.forEach(({ expr, kind }, index) => {
            const given = isSpread ? call.args : argumentsFor(fn, index, call, bound);
            const isOurs = given.some((arg) => (arg.id ?? id) === id);
            if (!isOurs || expr === NONE) return;
            this.#visit(fn.file, expr);
            if (kind.endsWith("rest")) this.#handedOn(fn.file, expr);
          });
        }
      }
    }
  }

  /** `**options: Any` holds nothing that is known, and yet `Base(**options)` hands it on. */
  #handedOn(file: SourceFile, rest: ExprId): void {
    if (!this.#isNew(file, rest, Visit.carrier)) return;
    for (const { by: read } of file.consumersOf(rest).filter(({ kind }) => kind === "read")) {
      for (const { kind, by } of file.consumersOf(read)) {
        const call = file.exprs[by];
        if (kind !== "part" || call.kind !== "call") continue;
        if (call.arguments.some(({ kind, value }) => value === read && kind.endsWith("spread"))) {
          this.run.later(() => this.#passed(file, read, by, call, true));
        }
      }
    }
  }

  #lambdasOf(file: SourceFile, call: CallExpr): void {
    for (const { value } of call.arguments) {
      const given = file.exprs[value];
      if (given.kind !== "definition" || call.form === "decorator") continue;
      for (const { expr } of file.definitions[given.definition].fact.parameters) {
        if (expr !== NONE) this.#visit(file, expr);
      }
    }
  }

  #filled(file: SourceFile, id: ExprId): void {
    for (const { frame, origin } of containersFilledWith(this.#s, file, id)) {
      this.#visit(frame.file, origin);
    }
  }

  #decorates(file: SourceFile, id: ExprId): void {
    let expr = file.exprs[id];
    while (expr.kind === "call" && expr.form === "decorator") {
      expr = file.exprs[expr.arguments[0].value];
    }
    if (
      expr.kind !== "definition" || !this.#matcher.isIn(evaluate(this.#s, this.#s.root(file), id))
    ) return;
    const isOther = file.definitions[expr.definition] !== this.definition;
    if (!isOther || !this.#isNew(file, id, Visit.carrier) || !this.run.spend(FILE_COST)) return;
    for (const given of file.expressionsOf(file.definitions[expr.definition])) {
      this.#visit(file, given);
    }
  }

  #importers(file: SourceFile, isWanted: (name: string) => boolean): void {
    const { program } = this.#s;
    for (const path of program.importersOf(file.path)) {
      const importer = program.file(path);
      // React's `lazy` takes a default export without naming it.
      for (const id of importer.mentionsOf("lazy")) {
        const call = importer.callOf(id);
        if (call !== undefined) this.#visit(importer, call);
      }
      importer.exprs.forEach((expr, id) => {
        if (isNamed(expr) && expr.kind !== "name" && isWanted(expr.name)) {
          this.#visit(importer, id);
        }
      });
    }
  }

  #returned(definition: Definition): void {
    const { file, fact } = definition;
    if (fact.kind === "type" && !file.language.typesAreValues) this.#aliases.add(fact.name);
    if (definition.is(Flag.getter) || fact.kind === "type") return this.#mentions(fact.name);
    if (fact.name === "__getattr__" && definition.parent === file.module) {
      return this.#importers(file, () => true);
    }
    if (file.language.injectsFixtures) {
      for (const requester of fixturesOf(this.#s).requestersOf(definition)) {
        for (const { expr } of requester.fact.parameters) this.#visit(requester.file, expr);
      }
    }
    this.#listenTo(definition.is(Flag.overload) ? this.#implementation(definition) : definition);
  }

  /** Goes on from the result of each call of a function or class. */
  #listenTo(callee: Definition): void {
    if (this.watched.has(callee)) return;
    this.watched.add(callee);
    this.run.watch(callee, (place) => this.#resultAt(place));
  }

  #implementation(overload: Definition): Definition {
    return overload.file.definitions.find(({ fact }) => fact.overloads.includes(overload.id)) ??
      overload;
  }

  #resultAt({ file, id }: ExprRef): void {
    this.#visit(file, id);
    const expr = file.exprs[id];
    if (expr.kind === "call" && expr.form === "decorator") this.#decorates(file, id);
  }

  #record(file: SourceFile, id: ExprId): void {
    if (!this.#isNew(file, id, Visit.call)) return;
    const place = { file, id };
    this.found.push(place);
    for (const listener of this.listeners) listener(place);
  }

  /** Whether this is the first visit of its kind to an expression. */
  #isNew(file: SourceFile, id: ExprId, visit: Visit): boolean {
    let seen = this.#seen.get(file);
    if (!seen) this.#seen.set(file, seen = new Set());
    return seen.size < seen.add(id * VISIT_KINDS + visit).size;
  }
}

function isHolder({ kind }: Value): boolean {
  return kind === "method" || kind === "partial";
}

const SPELLING = new Set(["name", "either", "container", "element"]);
