/**
 * Members of classes and their instances: lookup order, fields, binding, and overrides.
 *
 * It may add an override that never reaches a given site. It misses members that only `setattr` or
 * a metaclass supplies, and says so with an unknown value.
 * @module
 */

import { Flag, INDEX_SIGNATURE, NONE } from "../../collect/facts.ts";
import { componentMember } from "../types/components.ts";
import { type Base, isDefinition, UNKNOWN_BASE } from "../hierarchy.ts";
import { computedAccessAt, Key } from "../../store/keys.ts";
import { Frame } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import type { ClassValue, FunctionValue, InstanceValue, Value, Values } from "../solver/values.ts";
import { type Definition, definitionsOf, type Variable } from "../source_file.ts";
import { isVague, typeOf } from "../types/annotations.ts";
import { structuralMembers } from "../types/implementers.ts";
import { inheritedMethod } from "../types/iterables.ts";
import { keyedBy } from "../types/keyed.ts";
import { isDunder } from "../../collect/naming.ts";
import { asSubstitute, substitutes } from "../types/substitutes.ts";
import { evaluate } from "./evaluate.ts";
import { specialResult } from "./operators.ts";
import { standIns } from "./outside.ts";
import { generatedField } from "./record_fields.ts";
import { storedOn } from "./stores.ts";
import { variableValues } from "./variables.ts";

export type Owner = ClassValue | InstanceValue;

export function classMember(s: Solver, owner: Owner, name: string): Values {
  const members = s.make.ownerOf(owner);
  return s.read(members.query(name, (s) => lookUp(s, owner, name)));
}

/** The functions among a member's values. Special methods are looked up like this. */
export function methodsOf(s: Solver, owner: Owner, name: string): FunctionValue[] {
  if (s.program.pathsWith(Key.member(name)).size === 0) return [];
  return classMember(s, owner, name).filter((value) => value.kind === "function");
}

/** What `super().name` gives in a method of `after`. */
export function inheritedMember(s: Solver, self: Owner, after: Definition, name: string): Values {
  const { hierarchy } = s.program;
  const next = (cls: Definition) => {
    const order = hierarchy.orderOf(cls);
    return find(order.slice(order.indexOf(after) + 1), self.kind, name, false);
  };
  const found = next(after);
  const values = [
    ...found.variables.flatMap((v) => bound(s, self, v)),
    ...s.program.libraries.inheritedMember(s, self, name, found.before) ?? outside(s, found, name),
  ];
  if (after.file.language.memberOrder === "chain") return values;
  // Under multiple inheritance, a subclass can put another class next in line.
  const others = new Set(hierarchy.subclassesOf(after).flatMap((cls) => next(cls).variables));
  for (const variable of found.variables) others.delete(variable);
  const cooperative = [...others].flatMap((variable) => overriding(s, self, variable));
  return values.length > 0 ? [...values, ...cooperative] : [s.make.external(name), ...cooperative];
}

/** The variables that define a member for a class, without regard to its subclasses. */
export function definersOf(s: Solver, cls: Definition, name: string): readonly Variable[] {
  return find(s.program.hierarchy.orderOf(cls), "instance", name).variables;
}

/** The frame in which a class's own type parameters are those of `owner`. */
export function classFrame(s: Solver, definition: Definition, owner: Owner): Frame {
  const root = s.root(definition.file);
  if (owner.kind === "class") return root;
  const isGeneric = owner.typeArguments?.length || owner.closure ||
    (owner.definition !== definition && takesTypeArguments(definition));
  if (!isGeneric) return root;
  const outer = owner.closure?.file === definition.file ? owner.closure : root;
  return root.child(
    `class ${definition.id} ${owner.id}`,
    () => new Frame(definition.file, { definition, outer, receiver: owner }),
  );
}

interface MemberLookup {
  readonly variables: readonly Variable[];
  /** The fields of that name in other classes, for which the annotation of the one found speaks. */
  readonly outranked: readonly Variable[];
  /** The outside or unknown bases that come before them in the order. */
  readonly before: readonly string[];
}

/** Outside bases that are known to add no member which anyone would call. */
const EMPTY_BASE = /(^|\.)(object|Generic|Protocol|ABC|TypedDict)$/;

function lookUp(s: Solver, owner: Owner, name: string): Values {
  const { definition } = owner;
  if (owner.role === "substitute") {
    const fields = { definition, open: owner.open };
    const itself = owner.kind === "class" ? s.make.class(fields) : s.make.instance(fields);
    return classMember(s, itself, name).flatMap((member) => asSubstitute(s, member));
  }
  if (
    name === definition.file.language.classOfInstance && owner.kind === "instance"
  ) {
    return [s.make.class({ definition, open: owner.open })];
  }
  if (name === "__subclasses__" && owner.kind === "class") {
    const heirs = s.make.ownerOf(owner).query(
      "its heirs",
      (s) => [s.make.class({ definition, open: true })],
    );
    return [s.make.method(s.make.collection("sequence", heirs), "copy")];
  }
  if (name === "prototype" && owner.kind === "class") {
    return [s.make.instance({ definition, open: false })];
  }
  const ofComponent = owner.kind === "instance" && componentMember(s, owner, name);
  if (ofComponent) return ofComponent;
  const found = find(s.program.hierarchy.orderOf(definition), owner.kind, name);
  const own = [...found.variables, ...found.outranked.filter(() => isLeftOpen(s, found))]
    .flatMap((variable) => bound(s, owner, variable));
  // Python mangles a private name with its class, so no subclass can replace it.
  const isPrivate = definition.file.language.manglesPrivateNames && /^__.*[^_]_?$/.test(name);
  const overrides = owner.open && !isPrivate ? overridesOf(s, owner, name, found.variables) : [];
  // A method that a test patches is still the one that the source names.
  const isSettled = found.variables.some((v) => v.fact.annotation !== NONE || isMethod(v));
  // What an interface merges into a class is put on its prototype elsewhere.
  const isMerged = definition.fact.kind === "class" &&
    found.variables[0]?.owner.fact.kind === "interface";
  const assigned = () => storedOn(s, owner, name);
  const stored = isMerged
    ? assigned().map((value) => s.make.inRole(value, "implementation"))
      .filter((value) => "role" in value && value.role)
    : isSettled
    ? [
      ...substitutes(s, own, assigned),
      ...standIns(definition.file, own, assigned).flatMap((value) => asSubstitute(s, value)),
    ]
    : assigned();
  const rest = found.variables.length + found.before.length > 0
    ? inheritedMethod(s, owner, name, found.before) ??
      s.program.libraries.inheritedMember(s, owner, name, found.before) ??
      outside(s, found, name)
    : missing(s, owner, name);
  return [...own, ...overrides, ...stored, ...rest];
}

/** Python's fields add up over all bases, since any of their methods may assign to `self`. */
function find(
  order: readonly Base[],
  side: Owner["kind"],
  name: string,
  fields = true,
): MemberLookup {
  const variables: Variable[] = [];
  const before: string[] = [];
  let isFound = false;
  for (const base of order) {
    if (!isDefinition(base)) {
      if (!isFound && !EMPTY_BASE.test(base)) before.push(base);
    } else if (base.file.language.memberOrder === "chain") {
      const variable = (side === "class" ? base.members : base.instanceMembers).get(name);
      if (variable) {
        return {
          variables: [variable],
          outranked: [],
          before: before.filter((b) => b === UNKNOWN_BASE),
        };
      }
    } else {
      const field = side === "instance" && fields && base.instanceMembers.get(name);
      const attribute: Variable | undefined = isFound ? undefined : base.members.get(name);
      if (field) variables.push(field);
      if (attribute) variables.push(attribute);
      isFound ||= !!attribute;
    }
  }
  // A property takes the assignments to its name, and an annotation speaks for them.
  const decisive = variables.find((v) =>
    isAccessor(v) || (v.fact.annotation !== NONE && !isFillable(v))
  );
  return {
    variables: decisive ? [decisive] : variables,
    outranked: decisive && !isAccessor(decisive) ? variables.filter((v) => v !== decisive) : [],
    before: variables.some(({ fact }) => fact.space === "instance") ? [] : before,
  };
}

/** Whether the member's annotation does not say which code it holds, as `dict[str, Callable]`. */
function isLeftOpen(s: Solver, { variables: [{ file, fact }] }: MemberLookup): boolean {
  return typeOf(s, s.root(file), fact.annotation).some((type) => isVague(s, type));
}

/** Whether it is a bare annotation in a class body, which leaves the value to `__init__`. */
function isFillable({ fact }: Variable): boolean {
  return fact.space === "member" && fact.values.length === 0;
}

function outside(s: Solver, { before }: MemberLookup, name: string): Values {
  return before.map((base) => {
    if (base === UNKNOWN_BASE) return s.make.unknown("unknown_base");
    const mayBeOurs = base === "collections.namedtuple()" || HOLDS_OWN_OBJECTS.has(name);
    return mayBeOurs ? s.make.result : s.make.external("", "instance");
  });
}

/** The attributes in which outside base classes keep the application's objects, as a view's `object`. */
const HOLDS_OWN_OBJECTS = new Set(
  "object instance model queryset object_list form parent root view user app owner".split(" "),
);

function missing(s: Solver, owner: Owner, name: string): Values {
  const { definition, definition: { file } } = owner;
  const order = s.program.hierarchy.orderOf(definition);
  if (!file.language.hasSpecialMethods) {
    // The member may be of another part of an intersection or union, so absence is no doubt.
    const indexed = find(order, owner.kind, INDEX_SIGNATURE).variables;
    if (name.endsWith("()")) return [];
    if (OBJECT_MEMBERS.has(name)) return [s.make.external(name)];
    const isCallable = name === "call" || name === "apply" || name === "bind";
    return isCallable && indexed.length === 0
      ? [s.make.method(owner, name)]
      : indexed.flatMap((v) =>
        bound(s, owner.kind === "instance" ? keyedBy(s, owner, v.owner, name) : owner, v)
      );
  }
  if (isDunder(name)) return [s.make.external(name)];
  // Its instances are dicts, with a dict's methods.
  if (s.program.hierarchy.extendsExternal(definition, /(^|\.)TypedDict$/)) {
    return [s.make.external("", "instance")];
  }
  if (owner.kind === "class") {
    const metaclasses = order.filter(isDefinition).flatMap((cls) =>
      cls.fact.conforms.flatMap((id) => s.program.definitionsOf(cls.file, id))
    );
    const viaMetaclass = metaclasses.filter(({ isClassLike }) => isClassLike)
      .flatMap((meta) => classMember(s, s.make.instance({ definition: meta, open: false }), name));
    if (metaclasses.length > 0) return viaMetaclass;
  }
  if (find(order, owner.kind, "__getattr__").variables.length === 0) {
    return leftToSubclasses(s, owner, name) ?? [s.make.unknown("unknown_member")];
  }
  // A builder answers every name with another builder.
  const made = specialResult(s, s.root(file), owner, "__getattr__");
  return [
    s.make.unknown("dynamic_attribute"),
    ...made.filter(({ kind }) => kind === "instance"),
    ...forwarded(s, owner, name),
  ];
}

/**
 * A mixin may use a member that its subclasses inherit from outside, such as `assertEqual`.
 * Undefined where none does, or where a final subclass lacks it.
 */
function leftToSubclasses(s: Solver, owner: Owner, name: string): Values | undefined {
  const { hierarchy } = s.program;
  const found = (owner.open ? hierarchy.subclassesOf(owner.definition) : [])
    .filter((cls) => hierarchy.subclassesOf(cls).length === 0)
    .map((cls) => find(hierarchy.orderOf(cls), owner.kind, name));
  const isSupplied = found.some(({ before }) => before.length > 0) &&
    found.every(({ variables, before }) => variables.length + before.length > 0);
  return isSupplied ? found.flatMap((each) => outside(s, each, name)) : undefined;
}

/** The member of the object to which a proxy's `__getattr__` says `getattr(self.inner, name)`. */
function forwarded(s: Solver, owner: Owner, name: string): Values {
  const hooks = definersOf(s, owner.definition, "__getattr__").flatMap(definitionsOf);
  return hooks.flatMap(({ file, fact }) =>
    fact.returns.flatMap((id) => [id, ...file.assignmentsOf(id)]).flatMap((id) => {
      const access = computedAccessAt(file.facts, id);
      const isForwarding = access &&
        file.assignmentsOf(access.key).includes(fact.parameters[1]?.expr);
      return isForwarding ? evaluate(s, s.root(file), access.object) : [];
    })
  ).flatMap((inner) => inner.kind === "instance" ? classMember(s, inner, name) : [])
    .flatMap((member) => member.kind === "function" ? s.make.inRole(member, "getattr") : []);
}

const OBJECT_MEMBERS = new Set(["toString", "valueOf", "hasOwnProperty", "toLocaleString"]);

function overridesOf(s: Solver, owner: Owner, name: string, named: readonly Variable[]): Values {
  const { hierarchy } = s.program;
  const variables = new Set<Variable>();
  if (s.program.pathsWith(Key.member(name)).size === 0) return [];
  for (const cls of hierarchy.subclassesOf(owner.definition)) {
    // With one base and no member of this name, it has what that base has.
    const isPlainHeir = cls.file.language.memberOrder === "linearized" &&
      hierarchy.basesOf(cls).length === 1 &&
      !cls.members.has(name) && !cls.instanceMembers.has(name);
    if (isPlainHeir) continue;
    const found = find(hierarchy.orderOf(cls), owner.kind, name);
    for (const variable of [...found.variables, ...found.outranked]) {
      if (!named.includes(variable)) variables.add(variable);
    }
  }
  const values = [
    ...[...variables].flatMap((variable) => overriding(s, owner, variable)),
    ...owner.kind === "instance" ? structuralMembers(s, owner, name) : [],
  ];
  // An annotation covers whatever subclasses put in a field, but for what is there to be called.
  const isDeclared = named.some(({ fact }) => fact.annotation !== NONE);
  const isTable = (value: Value) =>
    value.kind === "literal" && !value.frame.file.language.enforcesTypes &&
    named.some(({ file, fact }) =>
      fact.annotation !== NONE &&
      typeOf(s, s.root(file), fact.annotation).some((type) => isVague(s, type))
    );
  return isDeclared
    ? values.filter((value) => "role" in value && value.role || isTable(value))
    : values;
}

function overriding(s: Solver, owner: Owner, variable: Variable): Values {
  const fields = { definition: variable.owner, open: true };
  const receiver = owner.kind === "class" ? s.make.class(fields) : s.make.instance(fields);
  const role = owner.definition.fact.kind === "interface" ? "implementation" : "override";
  return bound(s, receiver, variable).map((value) => s.make.inRole(value, role));
}

/** A member's values as `owner` sees them: its functions become methods. */
function bound(s: Solver, owner: Owner, variable: Variable): Values {
  const { file, fact } = variable;
  const frame = classFrame(s, variable.owner, owner);
  if (file.language.bindsReceiver && fact.space === "instance") {
    return variableValues(s, frame, variable);
  }
  if (isEnumMember(s, variable)) {
    return [s.make.instance({ definition: variable.owner, open: false })];
  }
  const values = [...variableValues(s, frame, variable), ...generatedField(s, variable)];
  const [method] = definitionsOf(variable);
  return values.map((value): Value => {
    if (value.kind !== "function" || value.receiver) return value;
    const receiver = receiverFor(s, owner, value.role === "wrapper" && method || value.definition);
    return receiver ? s.make.function({ ...value, receiver }) : value;
  });
}

function receiverFor(s: Solver, owner: Owner, method: Definition): Value | undefined {
  const { definition, open } = owner;
  const self = owner.kind === "instance" && owner.role
    ? s.make.instance({ ...owner, role: undefined })
    : owner;
  if (!method.file.language.bindsReceiver) return self;
  if (method.is(Flag.static) || method.fact.name === "__new__") return undefined;
  if (method.is(Flag.classMethod)) return s.make.class({ definition, open });
  return owner.kind === "instance" ? self : undefined;
}

function isEnumMember(s: Solver, variable: Variable): boolean {
  return variable.file.language.generatesMembers && !variable.fact.name.startsWith("_") &&
    !isMethod(variable) &&
    variable.fact.values.length > 0 &&
    s.program.hierarchy.extendsExternal(variable.owner, /^enum\./);
}

function isMethod(variable: Variable): boolean {
  return definitionsOf(variable).length > 0;
}

function isAccessor(variable: Variable): boolean {
  return definitionsOf(variable).some((definition) => definition.is(Flag.getter | Flag.setter));
}

function takesTypeArguments({ file, fact }: Definition): boolean {
  return fact.typeParameters.length > 0 || fact.bases.some((id) => file.exprs[id].kind === "index");
}
