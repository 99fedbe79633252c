/**
 * What parameters and `self` hold: the arguments of the call in view, else the annotation, else
 * whatever the repository's callers pass. Callers outside it can pass more, so that last source
 * comes with an unknown value, unless the function is local and all of its calls are in view.
 * @module
 */

import { isVariadic } from "../../collect/arguments.ts";
import { Flag, NONE } from "../../collect/facts.ts";
import { Fixtures } from "../pytest/fixtures.ts";
import type { Call, CallArgument, Frame } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import type { Value, Values } from "../solver/values.ts";
import type { Definition } from "../source_file.ts";
import { isCallableType, isVague, typeOf } from "../types/annotations.ts";
import { contextualParameter } from "../types/expected.ts";
import { substitutes } from "../types/substitutes.ts";
import { passedByCallers } from "./argument_flow.ts";
import { returnsOf } from "./calls.ts";
import { awaited, contents } from "./containers.ts";
import { evaluate } from "./evaluate.ts";
import { onlyCallsOf } from "./local_calls.ts";
import type { SelfExpr } from "./members.ts";
import { standIns } from "./outside.ts";
import { writtenCall } from "./targets.ts";

export function parameterValues(
  s: Solver,
  frame: Frame,
  definition: Definition,
  index: number,
): Values {
  const { annotation, kind } = definition.fact.parameters[index];
  const home = frame.around(definition);
  const isRest = isVariadic(kind);
  const passed = (s: Solver) => passedTo(s, home, definition, index);
  if (isRest && (annotation === NONE || definition.file.language.annotatesRestItems)) {
    const items = home.query(`rest ${definition.id} ${index}`, (s) => {
      if (annotation === NONE) return passed(s);
      // `*args: Any` is on every wrapper, and would merge the arguments of all that it wraps.
      const declared = typeOf(s, home, annotation);
      const isAny = declared.every((value) => value.kind === "unknown" && !value.isTyped);
      return isAny ? declared : withPassed(s, definition, declared, () => passed(s));
    });
    return [
      kind === "rest"
        ? s.make.collection("sequence", items)
        : s.make.collection("mapping", s.make.results, items),
    ];
  }
  if (annotation === NONE) return typedByDefault(s, home, definition, index) ?? passed(s);
  const declared = typeOf(s, home, annotation);
  return isRest ? declared : withPassed(s, definition, declared, () => passed(s));
}

/** Unlike a variable, a parameter stays as unsure as its type: the values found are not all. */
function withPassed(
  s: Solver,
  { file }: Definition,
  declared: Values,
  passed: () => Values,
): Values {
  const open = declared.filter((value) => isVague(s, value) || isCallableType(value));
  if (open.length === 0) {
    return [...declared, ...standIns(file, declared, passed), ...substitutes(s, declared, passed)];
  }
  const given = passed().flatMap((value) =>
    value.kind === "unknown" ? open.map((type) => unknownOfType(s, type, value)) : value
  );
  return [...declared.filter(({ kind }) => kind !== "unknown"), ...given];
}

export function selfValues(s: Solver, frame: Frame, expr: SelfExpr): Values {
  const definition = frame.file.definitions[expr.definition];
  for (let { binding } = frame; binding; binding = binding.outer.binding) {
    const isOurs = binding.definition.id === expr.method || binding.definition === definition;
    if (isOurs && binding.receiver?.kind === (expr.static ? "class" : "instance")) {
      // An alias of a method can be bound to an object of an unrelated class.
      const { receiver } = binding;
      if (s.program.hierarchy.orderOf(receiver.definition).includes(definition)) return [receiver];
    }
  }
  return [
    expr.static
      ? s.make.class({ definition, open: true })
      : s.make.instance({ definition, open: true }),
  ];
}

/** The arguments of a call that go to one parameter. A spread that might is among them. */
export function argumentsFor(
  definition: Definition,
  index: number,
  call: Call,
  bound: number,
): CallArgument[] {
  const { parameters } = definition.fact;
  const { kind, name } = parameters[index];
  if (kind === "keyword_rest") {
    return call.args.filter((arg) =>
      arg.kind === "keyword_spread" ||
      (arg.kind === "keyword" && parameters.every((p) => p.name !== arg.name))
    );
  }
  const position = index - bound;
  if (position < 0) return [];
  const ordered = call.args.filter((arg) => arg.kind === "positional" || arg.kind === "spread");
  if (kind === "rest") return ordered.filter((arg, at) => at >= position || arg.kind === "spread");
  const named = call.args.find((arg) => arg.kind === "keyword" && arg.name === name);
  if (named && kind !== "positional") return [named];
  const spread = ordered.findIndex((arg) => arg.kind === "spread");
  if (kind !== "keyword" && spread !== -1 && spread <= position) return [ordered[spread]];
  if (kind !== "keyword" && ordered[position]) return [ordered[position]];
  return call.args.filter((arg) => arg.kind === "keyword_spread");
}

/** What an argument gives its parameter. A spread mixes its positions, so it fills only a rest. */
export function argumentValues(s: Solver, { kind, value }: CallArgument, isRest: boolean): Values {
  if (kind === "positional" || kind === "keyword") return s.read(value);
  return isRest
    ? s.read(value).flatMap((source) => contents(s, source))
    : [s.make.unknown("parameter")];
}

/** The pytest fixtures of the repository. */
export function fixturesOf(s: Solver): Fixtures {
  return s.ground.service(FixtureTable).fixtures;
}

class FixtureTable {
  readonly fixtures: Fixtures;

  constructor(s: Solver) {
    this.fixtures = new Fixtures(s.program);
  }
}

/** What a caller may pass is still a list, or a function with the declared result. */
function unknownOfType(s: Solver, type: Value, unknown: Value): Value {
  if (type.kind === "collection") {
    return s.make.collection(type.shape, ...type.parts.map(() => s.make.unknowns));
  }
  return type.kind === "unknown" && !type.isTyped ? unknown : s.make.typedCallback();
}

/** In TypeScript, `clock = new Clock()` types its parameter as surely as an annotation would. */
function typedByDefault(
  s: Solver,
  frame: Frame,
  { file, fact }: Definition,
  index: number,
): Values | undefined {
  const { initial } = fact.parameters[index];
  const expr = file.exprs[initial];
  if (!expr || !file.isTyped) return undefined;
  if (expr.kind === "string") return [s.make.plain];
  if (expr.kind !== "call" || expr.form !== "new") return undefined;
  return evaluate(s, frame, initial).map((value) =>
    value.kind === "instance" ? s.make.instance({ ...value, open: true }) : value
  );
}

function passedTo(s: Solver, frame: Frame, definition: Definition, index: number): Values {
  const { initial, kind } = definition.fact.parameters[index];
  const isRest = isVariadic(kind);
  const fallback = () => initial === NONE ? [] : evaluate(s, frame, initial);
  const binding = frame.of(definition)?.binding;
  if (binding?.call) {
    if (index < binding.bound!) return [binding.receiver!];
    const given = argumentsFor(definition, index, binding.call, binding.bound!);
    const isSure = given.some((arg) => arg.kind === "positional" || arg.kind === "keyword");
    // An implied call leaves out arguments that the real one has.
    const omitted = binding.call.isImplied && initial === NONE
      ? [s.make.unknown("parameter")]
      : fallback();
    return [...given.flatMap((arg) => argumentValues(s, arg, isRest)), ...isSure ? [] : omitted];
  }
  const fixtures = definition.file.language.injectsFixtures
    ? fixturesOf(s).forParameter(definition, index)
    : [];
  if (fixtures.length > 0) return fixtures.flatMap((fixture) => fixtureValues(s, fixture));
  const handed = !isRest && s.program.libraries.handedTo(s, definition, index);
  if (handed) return [...handed, ...fallback(), ...passedByCallers(s, definition, index)];
  const expected = isRest ? [s.make.unknown()] : contextualParameter(s, frame, definition, index);
  const known = expected.filter(({ kind }) => kind !== "unknown");
  if (known.length === expected.length) return known;
  const calls = isRest ? undefined : onlyCallsOf(definition);
  if (calls) {
    return calls.flatMap(([id, expr]) => {
      const given = argumentsFor(definition, index, writtenCall(s.root(frame.file), id, expr), 0);
      return given.length > 0 ? argumentValues(s, given[0], false) : fallback();
    });
  }
  return [
    ...known,
    s.make.unknown("parameter"),
    ...fallback(),
    ...passedByCallers(s, definition, index),
  ];
}

function fixtureValues(s: Solver, fixture: Definition): Values {
  return s.read(returnsOf(s.root(fixture.file), fixture)).flatMap((value) =>
    fixture.is(Flag.generator) ? contents(s, value) : awaited(s, value)
  );
}
