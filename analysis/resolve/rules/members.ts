/**
 * What `value.name` gives, for each kind of value. Classes and instances are in `class_members.ts`.
 * @module
 */

import { CALL_SIGNATURE, type Expr, type ExprId, Flag, WHOLE_EXPORT } from "../../collect/facts.ts";
import { ListAnswers } from "../../base/long_lists.ts";
import { lastName } from "../../collect/children.ts";
import { Key } from "../../store/keys.ts";
import { type Frame, impliedCall } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import { allOf, type FunctionValue, type Value, type Values } from "../solver/values.ts";
import { type Definition, definitionsOf } from "../source_file.ts";
import { isDunder } from "../../collect/naming.ts";
import { resultOf } from "./calls.ts";
import { classMember, inheritedMember, methodsOf } from "./class_members.ts";
import { containerMember, isRef, unwrapped } from "./containers.ts";
import { moduleMember } from "./modules.ts";
import { externalMember } from "./outside.ts";
import { selfValues } from "./parameters.ts";
import { storedOn } from "./stores.ts";
import { variableValues } from "./variables.ts";

export type SelfExpr = Extract<Expr, { kind: "self" | "super" }>;

/** What reading the member gives: for a property, what its getter returns. */
export function memberOf(s: Solver, frame: Frame, value: Value, name: string): Values {
  return throughAccessors(s, frame, rawMember(s, frame, value, name));
}

/** `super().name` or `super.name`. */
export function superMember(s: Solver, frame: Frame, expr: SelfExpr, name: string): Values {
  return throughAccessors(s, frame, rawSuperMember(s, frame, expr, name));
}

/** The member as it is defined: a property is its getter and setter. */
export function rawMember(s: Solver, frame: Frame, value: Value, name: string): Values {
  switch (value.kind) {
    case "module":
      return moduleMember(s, value.module, name);
    case "class":
    case "instance":
      return classMember(s, value, name);
    case "function":
      return functionMember(s, value, name);
    case "partial":
    case "label":
      return INVOKERS.has(name) && frame.file.language.hasPrototypes
        ? [s.make.method(value, name)]
        : [];
    case "literal":
    case "collection":
      if (isRef(value)) {
        const held = unwrapped(s, value);
        return name === "value" ? held : held.flatMap((it) => rawMember(s, frame, it, name));
      }
      return containerMember(s, value, name);
    case "external":
      return externalMember(s, frame, value, name);
    case "method":
      // A library's object that can be called has its other methods too.
      return value.name === CALL_SIGNATURE
        ? rawMember(s, frame, value.receiver, name)
        : [s.make.result];
    case "unknown":
      if (value.isTyped) return INVOKERS.has(name) ? [s.make.method(value, name)] : [];
      return [KEPT_REASONS.has(value.reason) ? value : s.make.unknown("unknown_receiver")];
  }
}

export function rawSuperMember(s: Solver, frame: Frame, expr: SelfExpr, name: string): Values {
  const owner = frame.file.definitions[expr.definition];
  return selfValues(s, frame, expr).flatMap((self) =>
    self.kind === "class" || self.kind === "instance" ? inheritedMember(s, self, owner, name) : []
  );
}

/** The `__get__` or `__set__` that runs when this value is a class's attribute. */
export function descriptorMethods(s: Solver, value: Value, name: string): FunctionValue[] {
  return value.kind === "instance" && value.definition.file.language.hasSpecialMethods
    ? methodsOf(s, value, name)
    : [];
}

/** Whether reading, or writing, the member that holds this function runs it. */
export function isAccessor(
  { definition, role }: FunctionValue,
  kind: "getter" | "setter",
): boolean {
  return role === kind || definition.is(Flag[kind]);
}

/** JavaScript's ways to call a function through one of its members. */
export const INVOKERS: ReadonlySet<string> = new Set(["call", "apply", "bind"]);

/** The members through which outside decorators run the function that they were given. */
const RUNNERS = new Set(["__wrapped__", "__func__", "callback", "delay", "apply_async"]);

/** These say more about a member's being unknown than "the receiver is". */
const KEPT_REASONS = new Set(["work_limit", "unresolved_import"]);

const ARE_PLAIN = new ListAnswers<boolean>();

/** Whether reading it gives itself. */
function isPlain(member: Value): boolean {
  if (member.kind === "unknown" || member.kind === "external") return true;
  return member.kind === "function" && !isAccessor(member, "getter") &&
    !isAccessor(member, "setter");
}

function throughAccessors(s: Solver, frame: Frame, members: Values): Values {
  if (ARE_PLAIN.about(members, undefined, () => members.every(isPlain))) return members;
  return allOf(members, (member) => {
    if (
      member.kind === "function" && member.receiver?.kind !== "class" || isStaticAccessor(member)
    ) {
      if (isAccessor(member, "setter")) return [];
      if (isAccessor(member, "getter")) return resultOf(s, member, impliedCall(frame.root));
    }
    const getters = descriptorMethods(s, member, "__get__");
    if (getters.length === 0) return member.alone;
    return allOf(getters, (getter) => resultOf(s, getter, impliedCall(frame.root)));
  });
}

function isStaticAccessor(member: Value): member is FunctionValue {
  return member.kind === "function" && member.definition.is(Flag.static | Flag.classMethod);
}

/** Whether its outermost decorator is none of the repository's, so that its members are not either. */
function isWrappedOutside(s: Solver, { file, fact }: Definition): boolean {
  let id: ExprId | undefined = fact.decorators[0];
  if (id === undefined || !file.language.decoratorsRebind) return false;
  for (let expr = file.exprs[id]; expr.kind === "call"; expr = file.exprs[id]) id = expr.callee;
  const name = lastName(file.exprs, id) ?? "";
  return !!s.program.externalNameOf(file, id) || s.program.pathsWith(Key.symbol(name)).size === 0;
}

function isWholeExport(definition: Definition): boolean {
  const whole = definition.file.module.members.get(WHOLE_EXPORT);
  return !!whole && definitionsOf(whole).includes(definition);
}

function functionMember(s: Solver, value: FunctionValue, name: string): Values {
  const { definition, definition: { file } } = value;
  if (file.language.hasPrototypes && INVOKERS.has(name)) return [s.make.method(value, name)];
  if (file.language.hasPrototypes && name === "prototype") {
    return [s.make.instance({ definition, open: false })];
  }
  if (isWrappedOutside(s, definition)) {
    return RUNNERS.has(name) ? [s.make.inRole(value, "callback")] : [
      name === "register" ? s.make.result : s.make.unknown("unknown_receiver"),
      ...storedOn(s, value, name),
    ];
  }
  if (file.language.hasSpecialMethods && isDunder(name)) return [s.make.result];
  // `exports.helper = …` after `module.exports = f` is a member of both.
  const own = definition.members.get(name) ??
    (isWholeExport(definition) ? file.module.members.get(name) : undefined);
  // Anything else is a member of a wrapper, or of a namespace that shares the function's name.
  return [...own ? variableValues(s, s.root(file), own) : [], ...storedOn(s, value, name)];
}
