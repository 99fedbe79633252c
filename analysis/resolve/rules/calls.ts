/**
 * What calls return: by annotation, else by the function's own `return`s.
 * @module
 */

import { type CallExpr, type ExprId, Flag, NONE } from "../../collect/facts.ts";
import type { Call, Frame } from "../solver/frame.ts";
import type { Query } from "../solver/query.ts";
import type { Solver } from "../solver/solver.ts";
import {
  allOf,
  type ClassValue,
  type FunctionValue,
  type Value,
  type Values,
} from "../solver/values.ts";
import type { Definition } from "../source_file.ts";
import { refine, typeOf } from "../types/annotations.ts";
import { constructedArguments } from "../types/generics.ts";
import { parsedValues } from "../types/schemas.ts";
import { resultFrame } from "./contexts.ts";
import { requestedInstances } from "../types/injection.ts";
import { callAt } from "../written_calls.ts";
import { asSubstitute } from "../types/substitutes.ts";
import { evaluate } from "./evaluate.ts";
import { merged } from "./merging.ts";
import { outsideResult } from "./outside.ts";
import { calleesOf, methodNamed, targetsOf, writtenCall } from "./targets.ts";

export function resultOfCall(s: Solver, frame: Frame, id: ExprId, expr: CallExpr): Values {
  if (expr.form === "jsx") return [s.make.result];
  const call = writtenCall(frame, id, expr);
  if (expr.form !== "decorator") {
    return merged(
      s,
      call,
      "result",
      (s) => {
        const results = resultOfAll(s, calleesOf(s, frame, expr), call);
        const parsed = parsedValues(s, frame.file, expr);
        return parsed.length > 0 ? [...results, ...parsed] : results;
      },
    );
  }
  // Whatever an outside decorator returns, it stands for the function that it was given.
  return calleesOf(s, frame, expr).flatMap((callee) =>
    callee.kind === "external" || callee.kind === "unknown"
      ? s.read(call.args[0].value)
      : resultOf(s, callee, call).filter(({ kind }) => kind !== "partial")
  );
}

export function resultOf(s: Solver, callee: Value, call: Call): Values {
  return allOf(targetsOf(s, callee, call), ({ value, call }): Values => {
    switch (value.kind) {
      case "function":
        return functionResult(s, value, call);
      case "class":
        return constructed(s, value, call);
      case "external":
        return [...outsideResult(s, value, call), ...requestedInstances(s, call)];
      case "method":
        return outsideResult(s, value, call);
      case "label":
      case "module":
        return [];
      case "collection":
        return value.shape === "callable" ? s.read(value.parts[0]) : [];
      default:
        if (value.kind === "unknown" && value.isTyped) return [];

        return [
          value.kind === "unknown" && value.reason === "work_limit" ? value : s.make.unknown(),
          ...requestedInstances(s, call),
        ];
    }
  });
}

/** The signatures of a function that a call with this many arguments can mean. */
export function signaturesFor({ definition }: FunctionValue, call: Call): Definition[] {
  const { file, fact } = definition;
  if (
    fact.overloads.length === 0 ||
    (!file.language.overloadsHideImplementation && fact.declared !== NONE)
  ) return [definition];
  const overloads = fact.overloads.map((id) => file.definitions[id]);
  const all = definition.is(Flag.signature) ? [definition, ...overloads] : overloads;
  if (!file.language.overloadsHideImplementation) return all;
  const fitting = all.filter(({ fact: { parameters } }) => {
    const required = parameters.filter(({ optional, kind }) => !optional && kind !== "rest");
    return call.args.length >= required.length &&
      (call.args.length <= parameters.length || parameters.at(-1)?.kind === "rest");
  });
  // A tuple may end in optional items, so a longer one gives way only to one of just the length.
  const isExact = call.args.every(({ kind }) => kind === "positional") &&
    fitting.some((it) => arityByTuple(it) === call.args.length);
  if (isExact) {
    return fitting.filter((it) => [undefined, call.args.length].includes(arityByTuple(it)));
  }
  return fitting.length > 0 ? fitting : all;
}

/** How many arguments a signature takes that ends in `...handlers: [A, B]`. */
function arityByTuple({ file, fact: { parameters } }: Definition): number | undefined {
  const last = parameters.at(-1);
  const tuple = last?.kind === "rest" ? file.exprs[last.annotation] : undefined;
  return tuple?.kind === "container" && !tuple.entries.some(({ spread }) => spread)
    ? parameters.length - 1 + tuple.entries.length
    : undefined;
}

/** Where a call has more overrides or table entries than this, what they return is left unknown. */
const MAX_READ_CALLEES = 16;

export function resultOfAll(s: Solver, callees: Values, call: Call): Values {
  if (callees.length === 1) return resultOf(s, callees[0], call);
  const areTooMany = callees.length > MAX_READ_CALLEES;
  const results = new Set<Value>();
  for (const callee of callees) {
    const isUnread = areTooMany && callee.kind === "function" && callee.role &&
      callee.role !== "wrapper" &&
      !callee.definition.file.language.enforcesTypes && callee.definition.fact.declared === NONE;
    for (const value of isUnread ? [s.make.tooMany] : resultOf(s, callee, call)) results.add(value);
  }
  return [...results];
}

function functionResult(s: Solver, fn: FunctionValue, call: Call): Values {
  const { definition } = fn;
  if (call.written?.expr.form === "new" && !definition.is(Flag.signature)) {
    return [s.make.instance({ definition, open: false })];
  }
  // The decorated function is a callee too, so it says what the call gives, and not its wrapper.
  if (fn.role === "wrapper" || fn.role === "assigned") return [];
  if (fn.role === "substitute") {
    return s.read(returnsOf(s.root(definition.file), definition))
      .flatMap((value) => definition.fact.declared === NONE ? asSubstitute(s, value) : []);
  }
  const isOwnType = isBehindLabel(fn) && definition.is(Flag.signature);
  if (fn.role === "override" || (fn.role === "implementation" && !isOwnType)) {
    // The named member's annotation covers it; without one, each override is read once for all.
    const isCovered = definition.fact.declared !== NONE || definition.file.language.enforcesTypes;
    return isCovered && !isBehindLabel(fn)
      ? []
      : s.read(returnsOf(isBehindLabel(fn) && fn.closure || s.root(definition.file), definition));
  }
  return allOf(
    signaturesFor(fn, call),
    (signature) => s.read(returnsOf(resultFrame(s, fn, call, signature), signature)),
  );
}

function isBehindLabel({ role, definition }: FunctionValue): boolean {
  return role === "implementation" && definition.fact.kind !== "method";
}

/** What a function returns, as seen in a frame. */
export function returnsOf(frame: Frame, definition: Definition): Query {
  const { declared, returns, yields } = definition.fact;
  const all = (s: Solver, ids: readonly ExprId[]) => allOf(ids, (id) => evaluate(s, frame, id));
  const part = (key: string, rule: (s: Solver) => Values) =>
    frame.query(`${key} ${definition.id}`, rule);
  const isPromised = definition.is(Flag.async) && !definition.is(Flag.generator);
  const promised = (s: Solver, rule: (s: Solver) => Values) =>
    isPromised ? [s.make.collection("promise", part("promised", rule))] : rule(s);
  const inferred = (s: Solver): Values =>
    definition.is(Flag.generator)
      ? [s.make.collection("sequence", part("yields", (s) => all(s, yields)))]
      : all(s, returns);
  return part("returns", (s) => {
    if (declared === NONE) {
      return definition.is(Flag.signature) ? [s.make.unknown()] : promised(s, inferred);
    }
    // Python's annotation leaves the coroutine unsaid; TypeScript's names the promise.
    return definition.file.language.annotatesAwaitedResult
      ? promised(s, (s) => refine(s, typeOf(s, frame, declared), () => inferred(s)))
      : refine(s, typeOf(s, frame, declared), () => promised(s, inferred));
  });
}

function constructed(s: Solver, cls: ClassValue, call: Call): Values {
  const { definition, open } = cls;
  if (definition.fact.kind === "namespace") return [];
  const instance = s.make.instance({
    definition,
    open,
    typeArguments: constructedArguments(s, cls, call),
  });
  if (cls.role === "substitute") return asSubstitute(s, instance);
  const { program } = s;
  const returned = methodNamed(s, definition, "__new__").flatMap(returnedCalls);
  // A decorator class with options answers `Class(option=…)` with a partial of itself.
  const isPartial = definition.file.language.hasKeywordArguments &&
    call.args.every(({ name }) => name) &&
    returned.some(({ file, expr }) =>
      program.externalNameOf(file, expr.callee) === "functools.partial"
    );
  // `__new__` may give an object of another class altogether. Only one that it names is taken:
  // to follow all that it returns would read every subclass at each call of a constructor.
  const others = returned.flatMap(({ file, expr }) => program.definitionsOf(file, expr.callee))
    .filter((other) => other.fact.kind === "class" && other !== definition);
  return [
    isPartial ? s.make.partial(cls, call) : instance,
    ...others.flatMap((other) =>
      asSubstitute(s, s.make.instance({ definition: other, open: false }))
    ),
  ];
}

/** The calls whose results a function returns, at once or from a variable. */
function returnedCalls({ file, fact }: Definition) {
  return fact.returns.flatMap((id) => [id, ...file.assignmentsOf(id)])
    .flatMap((id) => callAt(file, id) ?? []);
}
