/**
 * The type that an expression is expected to have where it stands, which is what gives a callback's
 * parameters their types. An unknown value in the answer means that nothing, or not all, is known.
 * @module
 */

import { type CallExpr, type ContainerExpr, type ExprId, NONE } from "../../collect/facts.ts";
import { propsType, reactName } from "./components.ts";
import { signaturesFor } from "../rules/calls.ts";
import { frameOf } from "../rules/contexts.ts";
import { awaited, contents } from "../rules/containers.ts";
import { evaluate } from "../rules/evaluate.ts";
import { rawMember } from "../rules/members.ts";
import { entryOf } from "../rules/models.ts";
import { builtinsOf } from "../rules/outside.ts";
import { argumentsFor } from "../rules/parameters.ts";
import { literalOf } from "../rules/strings.ts";
import {
  boundCount,
  calleesOf,
  constructorsOf,
  type Target,
  targetsOf,
  writtenCall,
} from "../rules/targets.ts";
import { type Call, type Frame, impliedCall } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import {
  type ExternalValue,
  type FunctionValue,
  MAX_DEPTH,
  type MethodValue,
  type Value,
  type Values,
} from "../solver/values.ts";
import type { Definition, SourceFile } from "../source_file.ts";
import type { Consumer } from "../consumers.ts";
import { typeOf } from "./annotations.ts";
import { constructedArguments } from "./generics.ts";
import { checkedValues, parserOf } from "./schemas.ts";

/** What an unannotated parameter holds, going by where its function is written. */
export function contextualParameter(
  s: Solver,
  frame: Frame,
  definition: Definition,
  index: number,
): Values {
  const { file, fact } = definition;
  const [id] = file.expressionsOf(definition);
  if (id === undefined || (!file.language.infersFromContext && fact.name)) {
    return [s.make.unknown()];
  }
  const [use, ...others] = placesOf(frame, id);
  const parent = use?.kind === "part" && others.length === 0 ? file.exprs[use.by] : undefined;
  const props = index === 0 && use ? propsType(s, file, typeAround(file, use)) : NONE;
  if (props !== NONE) return typeOf(s, frame, props);
  if (parent?.kind !== "call") {
    return expectedAt(s, frame, id).flatMap((type) => parameterOf(s, frame, type, index));
  }
  const given = targetsAt(s, frame, use.by, parent).flatMap((target) => {
    const { value, call } = target;
    if (value.kind !== "method" && value.kind !== "external") {
      return expectedByTarget(s, target, id).flatMap((type) => parameterOf(s, frame, type, index));
    }
    const model = (entryOf(builtinsOf(file).callbackArguments, value.name) ??
      entryOf(s.program.libraries.callbackArguments, value.name))?.[index];
    return model?.({ s, call, receiver: value.kind === "method" ? value.receiver : undefined }) ??
      [s.make.result];
  });
  return index === 0 ? [...given, ...checkedValues(s, file, parent)] : given;
}

/** The annotation of the variable that a function is assigned to, or the call that it is given to. */
function typeAround(file: SourceFile, { kind, by }: Consumer): ExprId {
  if (kind === "variable") return file.facts.variables[by].annotation;
  return kind === "part" ? by : NONE;
}

export function expectedAt(s: Solver, frame: Frame, id: ExprId): Values {
  return s.read(frame.query(`expected ${id}`, (s) => {
    const places = placesOf(frame, id);
    return places.length > 0
      ? places.flatMap((use) => expectedBy(s, frame, id, use))
      : [s.make.unknown()];
  }));
}

/**
 * What is expected of a literal where its file uses the variable that holds it, as in
 * `const fern = { height: 1 }; water(fern)`. That types no callback, but its keys must still fit.
 */
export function expectedLater(s: Solver, frame: Frame, id: ExprId): Values {
  const { file } = frame;
  return file.consumersOf(id).flatMap(({ kind, by }) => {
    const user = file.exprs[by];
    if (kind === "read" && user.kind === "name") {
      const isTyped = file.facts.variables[user.variable].annotation !== NONE;
      return isTyped ? [] : expectedAt(s, frame, by);
    }
    if (kind !== "part") return [];
    if (user.kind === "either") return expectedLater(s, frame, by);
    return user.kind === "container"
      ? expectedLater(s, frame, by).flatMap((whole) => expectedEntry(s, frame, whole, user, id))
      : [];
  });
}

/** Where an expression is written, as opposed to the names through which it is read later. */
function placesOf({ file }: Frame, id: ExprId): Consumer[] {
  const places = file.consumersOf(id).filter(({ kind, by }) =>
    kind !== "read" || (file.exprs[by].kind === "parameter" && file.exprs[id].kind === "container")
  );
  // A JSDoc tag gives a type beside the place itself, which then has no more to say.
  const tagged = places.find(({ kind, by }) => kind === "part" && file.exprs[by].kind === "typed");
  return tagged && places.length > 1 && !file.isTyped && file.language.infersFromContext &&
      file.consumersOf(tagged.by).length === 0
    ? [tagged]
    : places;
}

function expectedBy(s: Solver, frame: Frame, id: ExprId, { kind, by }: Consumer): Values {
  const { file } = frame;
  const declared = (type: ExprId) => type === NONE ? [s.make.unknown()] : typeOf(s, frame, type);
  if (kind === "variable") return declared(file.facts.variables[by].annotation);
  if (kind === "result") {
    return expectedResult(s, frame, file.definitions[by]).flatMap((v) => awaited(s, v));
  }
  const parent = file.exprs[by];
  if (kind === "read" && parent.kind === "parameter") {
    return declared(file.definitions[parent.definition].fact.parameters[parent.index].annotation);
  }
  if (kind === "store") return [s.make.unknown(), ...evaluate(s, frame, by)];
  switch (kind === "part" && parent.kind) {
    case "call":
      return [
        ...targetsAt(s, frame, by, parent as CallExpr)
          .flatMap((target) => expectedByTarget(s, target, id)),
        // A parser takes anything, and may be meant to refuse it.
        ...file.exprs[id].kind === "container"
          ? parserOf(s, file, parent as CallExpr).flatMap((schema) => [schema, s.make.unknown()])
          : [],
      ];
    case "container":
      return expectedAt(s, frame, by).flatMap((whole) =>
        expectedEntry(s, frame, whole, parent as ContainerExpr, id)
      );
    case "typed":
      return declared(parent.kind === "typed" && parent.how !== "narrow" ? parent.type : NONE);
    case "either":
    case "await":
      return expectedAt(s, frame, by);
    default:
      return [s.make.unknown()];
  }
}

function expectedResult(s: Solver, frame: Frame, definition: Definition): Values {
  if (definition.fact.declared !== NONE) return typeOf(s, frame, definition.fact.declared);
  const [id] = frame.file.expressionsOf(definition);
  if (id === undefined) return [s.make.unknown()];
  return [...expectedOfCallback(s, frame, id), ...expectedBySignature(s, frame, id)];
}

/** What `items.map(…)`, `promise.then(…)` or `useMemo(…)` expects its callback to give. */
function expectedOfCallback(s: Solver, frame: Frame, id: ExprId): Values {
  return placesOf(frame, id).flatMap(({ kind, by }) => {
    const call = frame.file.exprs[by];
    if (kind !== "part" || call.kind !== "call") return [];
    const state = stateSetBy(s, frame, call);
    if (state.length > 0) return state;
    return targetsAt(s, frame, by, call).flatMap(({ value }) => {
      const name = value.kind === "method" || value.kind === "external" ? value.name : "";
      const isMapped = name === "map" || name === "flatMap";
      if (!isMapped && name !== "then" && reactName(name) !== "useMemo") return [];
      if (call.typeArguments.length > 0) return typeOf(s, frame, call.typeArguments[0]);
      const whole = expectedAt(s, frame, by).filter(({ kind }) => kind !== "unknown");
      return isMapped ? whole.flatMap((list) => contents(s, list)) : whole;
    });
  });
}

function expectedBySignature(s: Solver, frame: Frame, id: ExprId): Values {
  return expectedAt(s, frame, id).flatMap((type) => signaturesIn(s, frame, type)).flatMap((
    signature,
  ) =>
    signature.kind === "function" && signature.definition.fact.declared !== NONE
      ? typeOf(
        s,
        signature.closure ?? s.root(signature.definition.file),
        signature.definition.fact.declared,
      )
      : s.make.unknown()
  );
}

function expectedEntry(
  s: Solver,
  frame: Frame,
  whole: Value,
  parent: ContainerExpr,
  id: ExprId,
): Values {
  const entry = parent.entries.find(({ value }) => value === id);
  if (entry?.spread) return [whole];
  const isKeyed = parent.type === "object" || (parent.type === "dict" && whole.kind === "instance");
  const name = isKeyed ? literalOf(frame.file, entry?.key) : undefined;
  if (name === undefined) return contents(s, whole);
  // Only the declared member counts here, not those that implement it.
  const declared = whole.kind === "instance" ? s.make.instance({ ...whole, open: false }) : whole;
  return rawMember(s, frame, declared, name);
}

function targetsAt(s: Solver, frame: Frame, id: ExprId, expr: CallExpr): Target[] {
  const call = writtenCall(frame, id, expr);
  return calleesOf(s, frame, expr).flatMap((callee) => targetsOf(s, callee, call));
}

function expectedByTarget(s: Solver, { value, call }: Target, id: ExprId): Values {
  const isJsx = call.written?.expr.form === "jsx";
  if (value.kind === "label" || ("role" in value && value.role === "override")) return [];
  if (isJsx && value.kind === "class") {
    return rawMember(s, call.frame, s.make.instance(value), "props");
  }
  if (isJsx && value.kind === "external" && value.grade === "instance") return [];
  if (value.kind === "method" || value.kind === "external") {
    return [s.make.unknown(), ...expectedByBuiltin(s, value, call, id)];
  }
  if (value.kind !== "function" && value.kind !== "class") return [s.make.unknown()];
  const functions = value.kind === "function"
    ? [value]
    : constructorsOf(s, value).own.map((definition) => {
      const typeArguments = constructedArguments(s, value, call);
      return s.make.function({
        definition,
        receiver: s.make.instance({ ...value, typeArguments }),
      });
    });
  if (functions.length === 0) {
    const field = call.args.find((argument) => argument.id === id)?.name;
    const isField = field && value.kind === "class";
    const types = isField ? rawMember(s, call.frame, s.make.instance(value), field) : [];
    return [s.make.unknown(), ...types];
  }
  return functions.flatMap((fn) =>
    signaturesFor(fn, call).flatMap((signature) => {
      const { parameters } = signature.fact;
      const index = parameters.findIndex((_, at) =>
        argumentsFor(signature, at, call, boundCount(fn)).some((argument) => argument.id === id)
      );
      if (index === -1) return [];
      const { annotation, kind } = parameters[index];
      if (annotation === NONE && isJsx) {
        return contextualParameter(s, s.root(signature.file), signature, index);
      }
      if (annotation === NONE) {
        return fn.role ? [] : s.make.unknown();
      }
      const frame = Math.max(call.depth, fn.depth) < MAX_DEPTH
        ? frameOf(s, fn, call, signature)
        : s.root(signature.file);
      const types = typeOf(s, frame, annotation);
      return kind === "rest" && !signature.file.language.annotatesRestItems
        ? types.flatMap((type) => contents(s, type))
        : types;
    })
  );
}

/** What is expected of a literal that is put into a container, or that a built-in hands back. */
function expectedByBuiltin(
  s: Solver,
  callee: MethodValue | ExternalValue,
  { frame, written }: Call,
  id: ExprId,
): Values {
  if (!written || frame.file.exprs[id].kind === "definition") return [];
  const state = stateSetBy(s, frame, written.expr);
  if (state.length > 0) return state;
  if (callee.kind === "method") {
    const isAdded = callee.receiver.kind === "collection" && ADDERS.test(callee.name);
    return isAdded ? contents(s, callee.receiver) : [];
  }
  const [type] = written.expr.typeArguments;
  const isHeld = HOLDERS.test(reactName(callee.name) ?? callee.name);
  if (isHeld && type !== undefined) return typeOf(s, frame, type);
  return PASSERS.test(callee.name)
    ? expectedAt(s, frame, written.id).flatMap((whole) => awaited(s, whole))
    : [];
}

/** The type of the state, where a call is of the `setX` in `const [x, setX] = useState<T>()`. */
function stateSetBy(s: Solver, frame: Frame, { callee }: CallExpr): Values {
  const { file } = frame;
  return file.assignmentsOf(callee).flatMap((id) => {
    const part = file.exprs[id];
    const hook = part.kind === "element" && part.position === 1
      ? file.exprs[part.source]
      : undefined;
    const isState = hook?.kind === "call" && hook.typeArguments.length > 0 &&
      reactName(s.program.externalNameOf(file, hook.callee)) === "useState";
    return isState ? typeOf(s, frame, hook.typeArguments[0]) : [];
  });
}

const ADDERS = /^(push|unshift|add|set|append|insert)$/;

/** Their one type argument is the type of their argument. */
const HOLDERS = /^(useState|useRef|createContext|Promise\.resolve|vue\.(ref|shallowRef|reactive))$/;

/** Their result is their argument, or a promise of it. */
const PASSERS = /^(Promise\.resolve|Object\.(freeze|seal|assign))$/;

/** The functions that a type describes: itself, or a callable interface's signatures. */
function signaturesIn(s: Solver, frame: Frame, type: Value): Values {
  if (type.kind === "instance") {
    return targetsOf(s, type, impliedCall(frame)).map(({ value }) => value);
  }
  // An unknown function whose type stands beside it says nothing of its own.
  if (type.kind === "unknown") return type.isTyped ? [] : [type];
  return type.kind === "function" || type.kind === "external" ? [type] : [];
}

function parameterOf(s: Solver, frame: Frame, type: Value, index: number): Values {
  return signaturesIn(s, frame, type).flatMap((signature) => {
    if (signature.kind === "external") return signature.grade === "plain" ? [] : s.make.result;
    return signature.kind === "function"
      ? declaredParameter(s, signature, index)
      : s.make.unknown();
  });
}

function declaredParameter(s: Solver, fn: FunctionValue, index: number): Values {
  const { definition: { file, fact: { parameters } }, closure, receiver } = fn;
  const parameter = parameters[index] ??
    (parameters.at(-1)?.kind === "rest" ? parameters.at(-1) : undefined);
  if (!parameter || parameter.annotation === NONE) return [s.make.unknown()];
  const frame = receiver && fn.depth < MAX_DEPTH
    ? frameOf(s, fn, impliedCall(s.root(file)))
    : closure ?? s.root(file);
  const types = typeOf(s, frame, parameter.annotation);
  return parameter.kind === "rest" ? types.flatMap((type) => contents(s, type)) : types;
}
