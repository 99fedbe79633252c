/**
 * Abstract values: what an expression may give, in just the detail that tells callees apart.
 * Equal values are one object.
 * @module
 */

import type { ExprId } from "../../collect/facts.ts";
import type { Module } from "../exports.ts";
import { mapIn, memo } from "../../base/maps.ts";
import type { Reason } from "../reasons.ts";
import type { Definition } from "../source_file.ts";
import type { Call, Frame } from "./frame.ts";
import { type Query, QueryOwner, RuleQuery } from "./query.ts";

/** `None`, `null` and `undefined` have no value: nothing can be called on them. */
export type Values = readonly Value[];

export type Value =
  | ModuleValue
  | ClassValue
  | InstanceValue
  | FunctionValue
  | LabelValue
  | PartialValue
  | LiteralValue
  | CollectionValue
  | MethodValue
  | ExternalValue
  | UnknownValue;

/**
 * How a value came to a place, where the source does not name it there. A value with a role gives
 * `possible` edges, and the role is their `via`.
 */
export type Role =
  /** It replaces the named member in a subclass. */
  | "override"
  /** It stands behind the named interface member or callable variable. */
  | "implementation"
  /** It takes the place of what the source names: by a patch, or as a duck-typed object. */
  | "substitute"
  /** It is assigned to the named variable, whose annotation says what calling it gives. */
  | "assigned"
  /** It is a method that the named variable holds, which has no type to say what a call gives. */
  | "wrapped"
  /** A decorator put it around the named function. */
  | "wrapper"
  /** It is the function that a decorator was given. */
  | "decorated"
  /** It was given to `property(…)`. */
  | "getter"
  /** It was given to `property(…)` as its setter. */
  | "setter"
  /** It is an entry of a container. */
  | "table"
  /** It is handed to code outside the repository, which may call it. */
  | "callback"
  /** It is a member whose computed name could be its own. */
  | "getattr";

interface Interned {
  readonly id: number;
  readonly depth: number;
  /** The set of just this value, which most cells hold and so share. */
  readonly alone: Values;
}

export interface ModuleValue extends Interned {
  readonly kind: "module";
  readonly module: Module;
}

/** A class, enum or namespace itself. If `open`, it may be any subclass. */
export interface ClassValue extends Interned {
  readonly kind: "class";
  readonly definition: Definition;
  readonly open: boolean;
  readonly role?: Role;
}

export interface InstanceValue extends Interned {
  readonly kind: "instance";
  readonly definition: Definition;
  readonly open: boolean;
  readonly typeArguments?: readonly Query[];
  /** For a type literal, the frame that binds the type parameters which it mentions. */
  readonly closure?: Frame;
  /** The members that `Omit` hides, sorted. Only references heed it. */
  readonly omitted?: readonly string[];
  /** Whether `Partial` or `Pick` lets a literal of it leave members out. */
  readonly isPartial?: true;
  readonly role?: Role;
}

export interface FunctionValue extends Interned {
  readonly kind: "function";
  readonly definition: Definition;
  readonly closure?: Frame;
  /** What it is bound to, as a method. */
  readonly receiver?: Value;
  readonly role?: Role;
}

/**
 * A TypeScript variable or property as a callee in its own right: `const Chip = memo(…)`. It
 * travels beside the variable's other values, and only a call takes notice of it.
 */
export interface LabelValue extends Interned {
  readonly kind: "label";
  readonly definition: Definition;
  readonly role?: Role;
}

/** `partial(f, …)` or `f.bind(x, …)`: `call` holds the arguments that are already given. */
export interface PartialValue extends Interned {
  readonly kind: "partial";
  readonly target: Value;
  readonly call: Call;
}

/**
 * The parts of a `sequence` or `promise` are [element]; of a `mapping` or `record`, [key, value];
 * of a `tuple`, one for each position. A `record` is a JavaScript object, read by property. A
 * `callable` is Python's `Callable[…, T]`, which holds what calling it gives.
 */
export type Shape = "sequence" | "mapping" | "record" | "tuple" | "promise" | "callable" | "ref";

/** The container that one expression makes: a literal, or a call such as `dict()`. */
export interface LiteralValue extends Interned {
  readonly kind: "literal";
  readonly shape: Shape;
  readonly frame: Frame;
  readonly origin: ExprId;
  /** The literal is the argument of `z.object(…)`, and the value is one that it describes. */
  readonly isSchema?: boolean;
  /** For a schema, the keys that its `partial`, `pick` or `omit` lets a literal leave out. */
  readonly waiver?: Waiver;
}

/** The keys in `names`, sorted; or with `allBut`, all other keys. */
export interface Waiver {
  readonly names: readonly string[];
  readonly allBut: boolean;
}

/** A container known only by what it holds. */
export interface CollectionValue extends Interned {
  readonly kind: "collection";
  readonly shape: Shape;
  readonly parts: readonly Query[];
}

/** A built-in method of a container or a function: `items.pop`, `f.call`. */
export interface MethodValue extends Interned {
  readonly kind: "method";
  readonly name: string;
  readonly receiver: Value;
}

/**
 * Something that the repository does not define. The further from a name, the less is sure:
 * - `named`: an outside module, class or function, or a dotted name below one.
 * - `plain`: a string, number or the like; all that comes of it is plain too.
 * - `instance`: an object of an outside class; its methods are outside, but not what they return.
 * - `result`: what outside code returned, which may be one of the repository's own objects.
 */
export interface ExternalValue extends Interned {
  readonly kind: "external";
  readonly grade: "named" | "plain" | "instance" | "result";
  readonly name: string;
}

export interface UnknownValue extends Interned {
  readonly kind: "unknown";
  readonly reason: Reason;
  /** Whether its type stands beside it and says what a call gives; only what runs is unknown. */
  readonly isTyped?: boolean;
}

type Fields<T extends Value> = Omit<T, keyof Interned | "kind">;

/** Past this nesting a value forgets its type arguments and contents, so that there are only so many. */
export const MAX_DEPTH = 9;

/**
 * Makes each value once. The commonest are found by number or by a name that exists already, since
 * to put a key together as text took a tenth of the solver's time.
 */
export class ValueTable {
  readonly #byText = new Map<string, Value>();
  /** Functions, classes, instances and labels that have no other parts, by `plainKey`. */
  readonly #plain = new Map<number, Value>();
  /** Bound functions by their receiver, and then by `plainKey`. */
  readonly #bound = new Map<Value, Map<number, Value>>();
  readonly #files = new Map<string, Value>();
  readonly #unknowns = new Map<Reason, Value>();
  readonly #externals: Record<ExternalValue["grade"], Map<string, Value>> = {
    named: new Map(),
    plain: new Map(),
    instance: new Map(),
    result: new Map(),
  };
  readonly #owners = new Map<number, QueryOwner>();
  #count = 0;
  readonly plain: ExternalValue = this.external("", "plain");
  readonly result: ExternalValue = this.external("", "result");
  readonly tooMany: UnknownValue = this.unknown("work_limit");
  /** Instances of too many classes, in a language whose types are not enforced. */
  readonly tooManyInstances: UnknownValue = this.#intern("uc", 0, {
    kind: "unknown",
    reason: "work_limit",
  });
  /** The contents of a container that outside code filled. */
  readonly results: Query = new RuleQuery(0, () => [this.result]);
  readonly plains: Query = new RuleQuery(0, () => [this.plain]);
  readonly nothing: Query = new RuleQuery(0, () => []);
  /** A part that nothing describes, as in a bare `list`. */
  readonly unknowns: Query = new RuleQuery(0, () => [this.unknown()]);

  /** Where the queries about a value are kept. */
  ownerOf({ id }: Value): QueryOwner {
    return memo(this.#owners, id, () => new QueryOwner(0));
  }

  module(module: Module): ModuleValue {
    if (module.kind === "folder") {
      return this.#intern(`m${module.paths.join("\0")}`, 0, { kind: "module", module });
    }
    return this.#files.get(module.path) as ModuleValue ??
      this.#add(this.#files, module.path, 0, { kind: "module", module });
  }

  class({ definition, open, role }: Fields<ClassValue>): ClassValue {
    const key = plainKey(open ? Plain.openClass : Plain.class, definition, role);
    return this.#plain.get(key) as ClassValue ??
      this.#add(this.#plain, key, 0, { kind: "class", definition, open, role });
  }

  instance(fields: Fields<InstanceValue>): InstanceValue {
    const { definition, open, role, typeArguments, omitted, isPartial } = fields;
    const closure = fields.closure?.binding && fields.closure;
    const depth = Math.max(closure?.depth ?? 0, depthOf(typeArguments));
    if (depth > MAX_DEPTH) return this.instance({ definition, open, role });
    const plain = plainKey(open ? Plain.openInstance : Plain.instance, definition, role);
    const isPlain = !closure && !typeArguments?.length && !omitted && !isPartial;
    const table: Map<string | number, Value> = isPlain ? this.#plain : this.#byText;
    const key = isPlain
      ? plain
      : `i${plain} ${closure?.id} ${idsOf(typeArguments)} ${omitted} ${isPartial}`;
    return table.get(key) as InstanceValue ?? this.#add(table, key, depth, {
      kind: "instance",
      definition,
      open,
      typeArguments,
      closure,
      omitted,
      isPartial,
      role,
    });
  }

  function(fields: Fields<FunctionValue>): FunctionValue {
    const { definition, receiver, role } = fields;
    const closure = fields.closure?.binding && fields.closure;
    const depth = Math.max(closure?.depth ?? 0, receiver?.depth ?? 0);
    const plain = plainKey(Plain.function, definition, role);
    const table: Map<string | number, Value> = closure
      ? this.#byText
      : receiver
      ? mapIn(this.#bound, receiver)
      : this.#plain;
    const key = closure ? `f${plain} ${closure.id} ${receiver?.id}` : plain;
    return table.get(key) as FunctionValue ??
      this.#add(table, key, depth, { kind: "function", definition, closure, receiver, role });
  }

  label({ definition, role }: Fields<LabelValue>): LabelValue {
    const key = plainKey(Plain.label, definition, role);
    return this.#plain.get(key) as LabelValue ??
      this.#add(this.#plain, key, 0, { kind: "label", definition, role });
  }

  partial(target: Value, call: Call): Value {
    const depth = Math.max(target.depth + 1, call.depth);
    if (depth > MAX_DEPTH) return this.unknown("work_limit");
    return this.#intern<PartialValue>(`p${target.id} ${call.id}`, depth, {
      kind: "partial",
      target,
      call,
    });
  }

  literal(shape: Shape, frame: Frame, origin: ExprId): LiteralValue {
    const key = `l${frame.id} ${origin} ${shape}`;
    return this.#intern(key, frame.depth, { kind: "literal", shape, frame, origin });
  }

  schema(frame: Frame, origin: ExprId, waiver?: Waiver): LiteralValue {
    const fields = {
      kind: "literal",
      shape: "record",
      frame,
      origin,
      isSchema: true,
      waiver,
    } as const;
    const key = `z${frame.id} ${origin} ${waiver?.allBut} ${waiver?.names}`;
    return this.#intern(key, frame.depth, fields);
  }

  collection(shape: Shape, ...parts: Query[]): Value {
    const depth = depthOf(parts);
    if (depth > MAX_DEPTH) return this.unknown("work_limit");
    const key = `s${shape} ${idsOf(parts)}`;
    return this.#intern<CollectionValue>(key, depth, { kind: "collection", shape, parts });
  }

  method(receiver: Value, name: string): MethodValue {
    return this.#intern(`b${receiver.id} ${name}`, receiver.depth, {
      kind: "method",
      name,
      receiver,
    });
  }

  external(name: string, grade: ExternalValue["grade"] = "named"): ExternalValue {
    const table = this.#externals[grade];
    return table.get(name) as ExternalValue ??
      this.#add(table, name, 0, { kind: "external", grade, name });
  }

  unknown(reason: Reason = "unknown_callee"): UnknownValue {
    return this.#unknowns.get(reason) as UnknownValue ??
      this.#add(this.#unknowns, reason, 0, { kind: "unknown", reason });
  }

  /** Whatever function a caller may pass for a parameter whose type is known. */
  typedCallback(): UnknownValue {
    return this.#intern("ut", 0, { kind: "unknown", reason: "parameter", isTyped: true });
  }

  /** The value in a role. It keeps one that it has, since that says more of where it came from. */
  inRole(value: Value, role: Role): Value {
    if (value.kind === "partial") return this.partial(this.inRole(value.target, role), value.call);
    if ("role" in value && value.role) return value;
    if (value.kind === "function") return this.function({ ...value, role });
    if (value.kind === "class") return this.class({ ...value, role });
    return value.kind === "label" ? this.label({ ...value, role }) : value;
  }

  #intern<T extends Value>(key: string, depth: number, fields: Omit<T, keyof Interned>): T {
    return this.#byText.get(key) as T ?? this.#add(this.#byText, key, depth, fields);
  }

  #add<T extends Value, Key>(
    table: Map<Key, Value>,
    key: Key,
    depth: number,
    fields: Omit<T, keyof Interned>,
  ): T {
    const value = fields as T & { id: number; depth: number; alone: Values };
    value.id = this.#count++;
    value.depth = depth;
    value.alone = [value];
    table.set(key, value);
    return value;
  }
}

const Plain = { class: 0, openClass: 1, instance: 2, openInstance: 3, function: 4, label: 5 };

const ROLE_NUMBERS: Readonly<Record<Role, number>> = {
  override: 1,
  implementation: 2,
  substitute: 3,
  assigned: 4,
  wrapped: 5,
  wrapper: 6,
  decorated: 7,
  getter: 8,
  setter: 9,
  table: 10,
  callback: 11,
  getattr: 12,
};

/** There is room for 8 sorts and 31 roles. */
function plainKey(sort: number, { uid }: Definition, role: Role | undefined): number {
  return (uid * 32 + (role ? ROLE_NUMBERS[role] : 0)) * 8 + sort;
}

/**
 * `flatMap` for the solver's busiest rules. The engine's own is several times slower, and copies the
 * one list that most of them give.
 */
export function allOf<Item>(items: readonly Item[], valuesOf: (item: Item) => Values): Values {
  if (items.length === 1) return valuesOf(items[0]);
  const all: Value[] = [];
  for (let at = 0; at < items.length; at++) {
    const values = valuesOf(items[at]);
    for (let each = 0; each < values.length; each++) all.push(values[each]);
  }
  return all;
}

export function isContainer(value: Value): value is LiteralValue | CollectionValue {
  return value.kind === "literal" || value.kind === "collection";
}

function depthOf(queries: readonly Query[] | undefined): number {
  return queries?.reduce((depth, query) => Math.max(depth, query.depth), 0) ?? 0;
}

function idsOf(queries: readonly Query[] = []): string {
  return queries.map(({ id }) => id).join();
}
