/**
 * Resolves a written call: to edges, as external, or with a doubt.
 * @module
 */

import { isLong, ListAnswers } from "../../base/long_lists.ts";
import { type CallExpr, type ExprId, Flag, NONE } from "../../collect/facts.ts";
import { isBuiltinMethod, SEALED } from "../../languages/typescript/prototypes.ts";
import { isNamed, lastName } from "../../collect/children.ts";
import { UNKNOWN_BASE } from "../hierarchy.ts";
import { givesClass, Key } from "../../store/keys.ts";
import { evaluate } from "../rules/evaluate.ts";
import { INVOKERS } from "../rules/members.ts";
import { builtinsOf } from "../rules/outside.ts";
import {
  boundCount,
  calleesOf,
  constructorsOf,
  methodNamed,
  type Target,
  targetsOf,
  writtenCall,
} from "../rules/targets.ts";
import { impliedCall } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import { type ClassValue, isContainer } from "../solver/values.ts";
import { type Definition, definitionsOf, type SourceFile } from "../source_file.ts";
import { isStructural } from "../types/implementers.ts";
import { dispatchedTo } from "./dispatch.ts";
import { implicitCallees } from "./implicit.ts";
import { type Callee, type Outcome, Tally } from "./outcome.ts";
import { lifecycleOf, wrappedBy } from "./wrapped.ts";

export function resolveCall(top: Solver, file: SourceFile, id: ExprId, expr: CallExpr): Outcome {
  const callee = file.exprs[expr.callee];
  const member = callee.kind === "member" && !givesClass(file.exprs, callee) &&
      (!file.language.hasPrototypes || !INVOKERS.has(callee.name))
    ? callee.name
    : undefined;
  // Where nothing in the repository has a member of this name, no flow could find one.
  const isForeign = member !== undefined && top.program.pathsWith(Key.member(member)).size === 0;
  const s = isForeign ? top.ground : top;
  const root = s.root(file);
  const call = writtenCall(root, id, expr);
  const values = calleesOf(s, root, expr);
  const via = viaOf(s, file, expr);
  const findTargets = () => values.flatMap((value) => targetsOf(s, value, call));
  const shared = member !== undefined && isLong(values) &&
    s.service(ListAnswers<Outcome | undefined>).about(
      values,
      `${file.language.name} ${member} ${via}`,
      () =>
        values.some(({ kind }) => kind === "partial" || kind === "instance" || kind === "method")
          ? undefined
          : ofMethods(s, file, member, findTargets(), via),
    );
  if (shared) return shared;
  const targets = findTargets();
  const tally = new Tally();
  for (const target of withoutImpossible(file, member, targets)) addTarget(s, tally, target, via);
  for (const { value } of file.language.hasJsx ? targets : []) {
    if (value.kind === "class" && expr.form === "jsx") {
      addPossible(tally, lifecycleOf(s, value.definition), "jsx");
    } else if (value.kind === "external" && value.grade === "instance" && value.name) {
      // The type in `Icon: ComponentType` is a library's, but the function may be anyone's.
      tally.addDoubt("unknown_callee");
    }
  }
  // A function that is called where it is written is part of its caller, so there is nothing to miss.
  if (callee.kind === "definition" && tally.isEmpty) {
    return { callees: [], external: true, doubt: undefined };
  }
  if (tally.isEmpty && !tally.isExternal && !tally.doubt) {
    tally.addDoubt(member ? "unknown_receiver" : "unknown_callee");
  }

  const isLabelled = targets.some(({ value }) => value.kind === "label" && !value.role);
  const callees = tally.callees(isLabelled || undefined);
  let doubt = isLabelled ? undefined : tally.doubt;
  let external = tally.isExternal;
  if (member !== undefined && doubt && isSettledByName(s, file, member, tally)) {
    doubt = undefined;
    external = true;
  }
  if (doubt === "unknown_receiver" && callee.kind === "name") {
    doubt = isFromParameter(file, expr.callee) ? "parameter" : "unknown_callee";
  }
  if (tally.isEmpty) {
    callees.push(...callbacks(s.ground, file, expr), ...implicitCallees(top, file, id));
  }
  return { callees, external: external && (tally.isEmpty || tally.isExternal), doubt };
}

/** A call of methods, or of what is unknown or outside, has the same outcome wherever it stands. */
function ofMethods(
  s: Solver,
  file: SourceFile,
  member: string,
  targets: Target[],
  via: string,
): Outcome | undefined {
  const isPlain = ({ value }: Target) =>
    value.kind === "function" || value.kind === "unknown" ||
    (value.kind === "external" && !file.language.hasJsx);
  if (!targets.every(isPlain)) return undefined;
  const tally = new Tally();
  for (const target of targets) addTarget(s, tally, target, via);
  if (tally.isEmpty) return undefined;
  const isSettled = isSettledByName(s, file, member, tally);
  return {
    callees: tally.callees(),
    external: tally.isExternal,
    doubt: isSettled ? undefined : tally.doubt,
  };
}

/** An unknown receiver hides nothing where the site has an edge to every member of that name. */
function isSettledByName(s: Solver, file: SourceFile, member: string, tally: Tally): boolean {
  return (tally.doubt === "unknown_receiver" || tally.doubt === "work_limit") &&
    !hasOtherMember(s, file, member, tally);
}

/**
 * On a `string | Order`, `save()` can only be the order's, since no built-in value has one. On a
 * string alone, the type is wrong or its prototype was added to, and the site is left in doubt.
 */
function withoutImpossible(
  file: SourceFile,
  member: string | undefined,
  targets: Target[],
): Target[] {
  if (!file.language.hasPrototypes || member === undefined || isBuiltinMethod(member)) {
    return targets;
  }
  return targets.filter(({ value }) =>
    value.kind === "method"
      ? isContainer(value.receiver) && value.receiver.shape === "promise"
      : value.kind !== "external" || value.grade !== "plain" || value.name === SEALED
  );
}

function addTarget(s: Solver, tally: Tally, { value, isIndirect }: Target, via: string): void {
  const passesArguments = !isIndirect;
  switch (value.kind) {
    case "function":
    case "label": {
      const { definition, role } = value;
      const bound = value.kind === "function" ? boundCount(value) : 0;
      const symbol = definition.symbol;
      if (symbol !== definition) return addAnonymous(tally, definition);
      const isNamed = !role;
      tally.add({
        definition,
        isNamed,
        via: role ?? via,
        passesArguments: passesArguments && role !== "wrapper" && role !== "callback" &&
          role !== "substitute",
        bound,
      });
      for (const variant of dispatchedTo(s, definition)) {
        tally.add({ definition: variant, isNamed: false, via: "dispatch", passesArguments, bound });
      }
      addPossible(tally, wrappedBy(s, definition), "wrapped");
      return;
    }
    case "class":
      return addConstruction(s, tally, value, passesArguments);
    case "external":
    case "method":
      tally.isExternal = true;
      return;
    case "unknown":
      return tally.addDoubt(value.reason);
    default:
      // Calling anything else fails, so it is not what the site calls.
      return;
  }
}

/** Adds callees that a library stands before, so that the written arguments are not theirs. */
function addPossible(tally: Tally, definitions: readonly Definition[], via: string): void {
  for (const definition of definitions) {
    tally.add({ definition, isNamed: false, via, passesArguments: false, bound: 0 });
  }
}

/** A function type says nothing; a lambda counts for the symbol around it. */
function addAnonymous(tally: Tally, definition: Definition): void {
  if (definition.is(Flag.signature)) return;
  const { symbol } = definition;
  if (symbol.fact.kind !== "variable") return tally.addDoubt("anonymous_function");
  addPossible(tally, [symbol], "table");
}

function addConstruction(s: Solver, tally: Tally, cls: ClassValue, passesArguments: boolean): void {
  const { definition, role } = cls;
  if (definition.fact.kind !== "class") return;
  const { own, others } = constructorsOf(s, cls);
  const bound = Number(definition.file.language.bindsReceiver);
  const add = (
    callees: readonly Definition[],
    isNamed: boolean,
    via: string,
    passes = passesArguments,
  ) => {
    for (const callee of callees) {
      // The function around a class without a name is not what `new` runs.
      if (callee.symbol !== callee && callee.symbol.isFunction) {
        tally.addDoubt("anonymous_function");
      } else tally.add({ definition: callee.symbol, isNamed, via, passesArguments: passes, bound });
    }
  };
  // A protocol cannot be instantiated: `type[Protocol]` is some other class of that shape.
  if (cls.open && isStructural(s, definition)) tally.addDoubt("unknown_callee");
  add(own.length > 0 ? own : [definition], !role, role ?? "constructor");
  add(others, false, "override");
  if (own.length === 0 && s.program.hierarchy.orderOf(definition).includes(UNKNOWN_BASE)) {
    tally.addDoubt("unknown_base");
  }
  const subclasses = cls.open && own.length === 0
    ? s.program.hierarchy.subclassesOf(definition)
    : [];
  add(
    subclasses.filter((subclass) =>
      constructorsOf(s, { ...cls, definition: subclass, open: false }).own.length === 0
    ),
    false,
    "override",
  );
  if (!definition.file.language.hasSpecialMethods) return;
  add(methodNamed(s, definition, "__new__"), false, "constructor");
  if (own.length === 0) {
    add(methodNamed(s, definition, "__post_init__"), false, "constructor", false);
  }
}

/** The functions that a call hands to code which is not in view, and which may well call them. */
function callbacks(s: Solver, file: SourceFile, expr: CallExpr): Callee[] {
  if (
    expr.form === "decorator" ||
    builtinsOf(file).inert.test(lastName(file.exprs, expr.callee) ?? "")
  ) return [];
  const root = s.root(file);
  const takesClasses = /^(map|defaultdict|field|Factory|createElement)$/.test(
    lastName(file.exprs, expr.callee) ?? "",
  );
  const handed = expr.arguments.flatMap(({ value }) => {
    const given = file.exprs[value];
    // In an object's method, `this` is that object, which was written before the call.
    return given.kind === "container" && given.type === "object" && value > expr.callee
      ? given.entries.map(({ value }) => value)
      : value;
  });
  const tally = new Tally();
  for (const id of handed) {
    const given = file.exprs[id];
    const isBinding = given.kind === "call" &&
      /^(partial|bind)$/.test(lastName(file.exprs, given.callee) ?? "");
    const inline = given.kind === "definition"
      ? file.definitions[given.definition].fact
      : undefined;
    const isNamedFunction = inline?.name &&
      (inline.kind === "function" || inline.kind === "method");
    if (!isNamed(given) && !isBinding && !isNamedFunction) continue;
    for (const value of evaluate(s, root, id)) {
      if (
        value.kind !== "function" && value.kind !== "partial" &&
        !(takesClasses && value.kind === "class")
      ) continue;
      for (const target of targetsOf(s, value, impliedCall(root))) {
        addTarget(s, tally, { ...target, isIndirect: true }, "");
      }
    }
  }
  return tally.callees(false).map((callee) => ({
    ...callee,
    via: callee.via === "wrapper" ? "wrapper" : "callback",
  }));
}

/** Whether the repository has a member of this name that the site has no edge to. */
function hasOtherMember(s: Solver, peer: SourceFile, name: string, tally: Tally): boolean {
  const { program } = s;
  if (program.pathsWith(Key.member(name)).size === 0) return false;
  if (program.pathsWith(Key.store(name)).size > 0) return true;
  for (const path of program.pathsWith(Key.member(name))) {
    if (program.modules(path) !== program.modules(peer.path)) continue;
    const file = program.file(path);
    if (file.membersNamed(name).length === 0) return true;
    for (const variable of file.membersNamed(name)) {
      if (
        !variable.fact.values.some((id) => mayBeCallable(file, id)) &&
        variable.fact.values.length > 0
      ) continue;
      const definitions = !file.language.variablesAreCallees && variable.owner === file.module
        ? variable.fact.values.flatMap((id) => program.definitionsOf(file, id))
        : definitionsOf(variable);
      if (definitions.length === 0 || definitions.some((other) => !tally.has(other))) return true;
    }
  }
  return false;
}

function mayBeCallable(file: SourceFile, id: ExprId): boolean {
  const expr = file.exprs[id];
  return expr.kind !== "string" && expr.kind !== "container" &&
    (expr.kind !== "constant" || expr.type === "none");
}

/** How the source names the callee. */
function viaOf(s: Solver, file: SourceFile, { callee: id, form }: CallExpr): string {
  if (form === "decorator" || form === "jsx") return form;
  const callee = file.exprs[id];
  if (callee.kind === "super") return "super";
  if (callee.kind === "name") {
    const sources = sourcesOf(file, id);
    if (callee.variable === NONE || sources.every((kind) => kind === "import")) return "import";
    if (sources.includes("parameter")) return "argument";
    return sources.every((kind) => kind === "definition") ? "scope" : "value";
  }
  if (callee.kind !== "member") return callee.kind === "import" ? "import" : "value";
  const object = file.exprs[callee.object];
  if (object.kind === "self" || object.kind === "super") return object.kind;
  if (sourcesOf(file, callee.object).includes("self")) return "self";
  const isModule = isNamed(object) &&
    evaluate(s.ground, s.root(file), callee.object).some(({ kind }) => kind === "module");
  return isModule ? "import" : "receiver";
}

/** Whether a name is destructured from a parameter. */
function isFromParameter(file: SourceFile, id: ExprId): boolean {
  return file.assignmentsOf(id).some((value) => {
    const expr = file.exprs[value];
    return expr.kind === "member" && file.exprs[expr.object].kind === "parameter";
  });
}

function sourcesOf(file: SourceFile, id: ExprId): string[] {
  return file.assignmentsOf(id).map((value) => file.exprs[value].kind);
}
