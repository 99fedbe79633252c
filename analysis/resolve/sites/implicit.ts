/**
 * Calls that are not written as calls: properties, descriptors, operators, `with`, loops,
 * subscripts, and builtins such as `len`. They are found on known classes only.
 * @module
 */

import { type Expr, type ExprId, type MemberExpr, NONE } from "../../collect/facts.ts";
import { PROTOCOLS } from "../../languages/python/protocols.ts";
import { childrenOf, lastName } from "../../collect/children.ts";
import { Key } from "../../store/keys.ts";
import { memo } from "../../base/maps.ts";
import { definersOf, methodsOf } from "../rules/class_members.ts";
import { evaluate } from "../rules/evaluate.ts";
import { descriptorMethods, isAccessor, rawMember, rawSuperMember } from "../rules/members.ts";
import { entryOf } from "../rules/models.ts";
import { methodNames, reflection, specialResult } from "../rules/operators.ts";
import type { Solver } from "../solver/solver.ts";
import type { FunctionValue, Value, Values } from "../solver/values.ts";
import type { Definition, SourceFile } from "../source_file.ts";
import { type Callee, Tally } from "./outcome.ts";

export function implicitCallees(top: Solver, file: SourceFile, id: ExprId): Callee[] {
  const expr = file.exprs[id];
  if (expr.kind === "member") {
    return expr.usage === "type" ? [] : accessors(top, file, expr)?.callees() ?? [];
  }
  const uses = specialMethodsAt(top, file, expr).filter(({ name }) => defines(top, name));
  return uses.flatMap(({ operand, name, via, unless }) => {
    // Nearly every line has an operand, so only a parameter itself is followed into its callers.
    const isParameter = file.assignmentsOf(operand).every((id) =>
      file.exprs[id].kind === "parameter"
    );
    const s = isParameter && file.exprs[operand].kind === "name" ? top : top.ground;
    const values = evaluate(s, s.root(file), operand);
    const receivers = name === "__next__" && via === "iteration"
      ? values.flatMap((value) => specialResult(s, s.root(file), value, "__iter__"))
      : values;
    const lacking = unless === undefined
      ? receivers
      : receivers.filter((value) =>
        value.kind !== "instance" || definersOf(s, value.definition, unless).length === 0
      );
    return s.service(SpecialCallees).of(lacking, name, via);
  });
}

/** A hundred thousand operators may have the same few operands, each with hundreds of overrides. */
class SpecialCallees {
  readonly #known = new Map<string, readonly Callee[]>();

  constructor(private readonly s: Solver) {}

  of(receivers: Values, name: string, via: string): readonly Callee[] {
    const instances = receivers.filter(({ kind }) => kind === "instance");
    if (instances.length === 0) return [];
    const key = `${name} ${via} ${receivers.length > instances.length} ${
      instances.map(({ id }) => id)
    }`;
    return memo(this.#known, key, () => {
      const tally = new Tally();
      for (const receiver of receivers) addSpecial(this.s, tally, receiver, name, via);
      return tally.callees();
    });
  }
}

/** Whether a member is read off something unknown, so that it may be a property of that name. */
export function mayBeAccessor(s: Solver, file: SourceFile, expr: MemberExpr): boolean {
  return expr.usage !== "type" && accessors(s, file, expr)?.doubt !== undefined;
}

export interface SpecialUse {
  readonly operand: ExprId;
  readonly name: string;
  readonly via: string;
  /** The method that runs instead where the operand has it, as `__ne__` does for `__eq__`. */
  readonly unless?: string;
}

/** The special methods that an expression would run, and on what. */
export function specialMethodsAt(s: Solver, file: SourceFile, expr: Expr): SpecialUse[] {
  if (!file.language.hasSpecialMethods) return [];
  const on = (operand: ExprId, names: readonly string[], via: string) =>
    names.map((name) => ({ operand, name, via }));
  switch (expr.kind) {
    case "index":
      return expr.usage === "type" ? [] : on(expr.object, [SUBSCRIPTS[expr.usage]], "subscript");
    case "element":
      return on(
        expr.source,
        expr.async ? ["__aiter__", "__anext__"] : ["__iter__", "__next__"],
        "iteration",
      );
    case "operator":
      if (expr.method.endsWith("enter__")) {
        return on(expr.left, [expr.method, expr.method.replace("enter", "exit")], "with");
      }
      return [
        ...on(expr.left, methodNames(expr.method), "operator").map((use) =>
          use.name === expr.method ? use : { ...use, unless: expr.method }
        ),
        ...expr.right === NONE ? [] : on(expr.right, [reflection(expr.method)], "reflected"),
      ];
    case "call": {
      const [first] = expr.arguments;
      const name = first?.kind === "positional" && s.program.externalNameOf(file, expr.callee);
      const names = name ? entryOf(PROTOCOLS, name) : undefined;
      return names ? on(first.value, names, names.length > 1 ? "iteration" : "builtin") : [];
    }
    default:
      return [];
  }
}

const SUBSCRIPTS = { read: "__getitem__", write: "__setitem__", delete: "__delitem__" };

function defines(s: Solver, name: string): boolean {
  return s.program.pathsWith(Key.member(name)).size > 0;
}

function addSpecial(s: Solver, tally: Tally, receiver: Value, name: string, via: string): void {
  if (receiver.kind !== "instance") return tally.addDoubt("unknown_receiver");
  // The right operand's method runs only where the left one's declines.
  if (via === "reflected") tally.addDoubt("unknown_receiver");
  for (const method of methodsOf(s, receiver, name)) {
    add(tally, method, via === "reflected" ? "operator" : via);
  }
}

function add(tally: Tally, { definition, role }: FunctionValue, via: string): void {
  if (definition.symbol !== definition) return;
  tally.add({ definition, isNamed: !role, via: role ?? via, passesArguments: false, bound: 0 });
}

function accessors(top: Solver, file: SourceFile, expr: MemberExpr): Tally | undefined {
  const isProperty = top.program.pathsWith(Key.accessor(expr.name)).size > 0;
  const isWrite = expr.usage === "write";
  const hook = isWrite ? "__set__" : "__get__";
  const hasHooks = file.language.hasSpecialMethods &&
    (defines(top, hook) || defines(top, "__getattr__"));
  if (!isProperty && !hasHooks) return undefined;
  const tally = new Tally();
  // Any attribute could be a descriptor; following values into parameters for each costs too much.
  const s = isProperty ? top : top.ground;
  const root = s.root(file);
  const object = file.exprs[expr.object];
  const owners = object.kind === "super" ? [] : evaluate(s, root, expr.object);
  const groups = object.kind === "super"
    ? [rawSuperMember(s, root, object, expr.name)]
    : owners.map((owner) => rawMember(s, root, owner, expr.name));
  for (const members of groups) addAccessors(s, tally, members, isWrite);
  owners.forEach((owner, index) => {
    const isDynamic = groups[index].some((v) =>
      v.kind === "unknown" && v.reason === "dynamic_attribute"
    );
    if (isDynamic && !isWrite) {
      for (const method of fallbacks(s, file, owner)) add(tally, method, "getattr");
    }
  });
  return tally;
}

function addAccessors(s: Solver, tally: Tally, members: Values, isWrite: boolean): void {
  const hooks = members.filter(({ kind }) => kind === "instance").flatMap((member) =>
    descriptorMethods(s, member, isWrite ? "__set__" : "__get__")
  );
  for (const hook of hooks) add(tally, { ...hook, role: "wrapper" }, "descriptor");
  for (const member of members) {
    if (member.kind === "unknown") tally.addDoubt(member.reason);
    // A subclass may put a plain attribute where its base has a property.
    else if (member.kind !== "function" && member.kind !== "label" && hooks.length === 0) {
      tally.isExternal = true;
    }
    if (member.kind !== "function") continue;
    const { definition, receiver } = member;
    const isOnClass = definition.file.language.memberOrder === "linearized" &&
      receiver?.kind !== "instance";
    // A method under a descriptor of the repository's own, such as a `cached_property`, is its getter.
    const runs = isAccessor(member, isWrite ? "setter" : "getter") ||
      (hooks.length > 0 && !isWrite);
    const role = member.role === "getter" || member.role === "setter" ? undefined : member.role;
    if (!runs || isOnClass) continue;
    add(tally, { ...member, role }, "property");
    // Most reads of a cached property run nothing.
    if (hooks.length > 0 || isCached(definition)) tally.isExternal = true;
  }
}

function isCached({ file: { exprs }, fact }: Definition): boolean {
  return fact.decorators.some((id) =>
    lastName(exprs, childrenOf(exprs[id])[0]) === "cached_property"
  );
}

function fallbacks(s: Solver, file: SourceFile, owner: Value): FunctionValue[] {
  if (owner.kind !== "instance" && owner.kind !== "module") return [];
  return rawMember(s, s.root(file), owner, "__getattr__").filter((value) =>
    value.kind === "function"
  );
}
