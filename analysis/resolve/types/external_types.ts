/**
 * Types that the repository does not define: containers, and the forms that wrap other types.
 * @module
 */

import { type ExprId, NONE } from "../../collect/facts.ts";
import { reactName } from "./components.ts";
import { VIEWS } from "../hierarchy.ts";
import { awaited } from "../rules/containers.ts";
import { callbackResult, entryOf } from "../rules/models.ts";
import { parameterValues } from "../rules/parameters.ts";
import { builtinsOf } from "../rules/outside.ts";
import { stringsOf } from "../rules/strings.ts";
import { type Frame, impliedCall } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import type { Shape, Value, Values } from "../solver/values.ts";
import type { SourceFile } from "../source_file.ts";
import { typeOf, typeQuery } from "./annotations.ts";
import { namesAt, schemaFunction, schemaValues, waiving } from "./schemas.ts";

/** The values of the outside type `name`, with `args` as its type arguments. */
export function externalType(
  s: Solver,
  frame: Frame,
  name: string,
  args: readonly ExprId[],
): Values {
  const { file } = frame;
  const short = standardName(file, name);
  const firstArgument = () => args.length > 0 ? typeOf(s, frame, args[0]) : [s.make.unknown()];
  const shape = shapeOf(s, file, name);
  if (shape) return [containerType(s, frame, shape, short, args)];
  if (reactName(name) === "PropsWithChildren" || MOCKED.test(name)) return firstArgument();
  if (s.program.libraries.transparentTypes.includes(name)) return firstArgument();
  if (name === "Omit" && args.length === 2) {
    const names = stringsOf(file, args[1])?.map(({ text }) => text) ?? [];
    return firstArgument().map((value) =>
      waiving(s, without(s, value, names), namesAt(file, args[1]), false)
    );
  }
  if (name === "Partial" || name === "Pick") {
    return firstArgument().map((value) =>
      value.kind === "instance"
        ? s.make.instance({ ...value, isPartial: true })
        : waiving(s, value, [], true)
    );
  }
  if (INFERRED.test(schemaFunction(name) ?? "")) return schemaValues(s, file, args[0]);
  if (/^ComponentProps/.test(reactName(name) ?? "")) {
    return firstArgument().flatMap((component) => propsOf(s, component));
  }
  if (builtinsOf(file).plainTypes.has(short)) return [s.make.plain];
  if (short === "Callable" && args.length > 1) {
    return [s.make.collection("callable", typeQuery(frame, args.at(-1)!)), s.make.typedCallback()];
  }
  if (OPEN.has(short) || (!file.language.enforcesTypes && DUCK_TYPES.test(short))) {
    return [s.make.unknown()];
  }
  if ((file.language.typesAreValues ? PYTHON_WRAPPERS : VIEWS).has(short)) return firstArgument();
  switch (short) {
    case "Union":
      return args.flatMap((id) => typeOf(s, frame, id));
    case "NoReturn":
    case "Never":
      return [];
    case "Self":
      return receiverIn(s, frame);
    case "type":
    case "Type":
      return firstArgument().map((value) =>
        value.kind === "instance"
          ? s.make.class({ definition: value.definition, open: true })
          : value
      );
    case "InstanceType":
    case "ReturnType":
      return firstArgument().flatMap((value) => {
        const named = value.kind === "function"
          ? s.make.function({ ...value, role: undefined })
          : value;
        return callbackResult(s, named, impliedCall(frame));
      });
    case "Parameters":
      return firstArgument().map((value) => parametersType(s, value));
    case "Awaited":
      return firstArgument().flatMap((value) => awaited(s, value));
    default:
      return [s.make.external(name, "instance")];
  }
}

/** The shape of an outside container type. */
export function shapeOf(s: Solver, file: SourceFile, name: string): Shape | undefined {
  return entryOf(builtinsOf(file).containerTypes, standardName(file, name)) ??
    entryOf(s.program.libraries.containerTypes, name);
}

/** `Optional` for `typing.Optional`; a library's namesake keeps its full name and matches nothing. */
export function standardName(file: SourceFile, name: string): string {
  return file.language.typesAreValues ? name.replace(STANDARD_MODULES, "") : name;
}

const STANDARD_MODULES =
  /^(typing(_extensions)?|collections(\.abc)?|builtins|types|weakref|queue|asyncio|contextlib|dataclasses|concurrent\.futures|sqlalchemy\.orm)\./;

const INFERRED = /^(infer|input|output|TypeOf|InferInput|InferOutput)$/;

const MOCKED = /^(jest|vitest|@jest\/globals\.jest)\.Mocked(Object)?$/;

const OPEN = new Set([
  "Any",
  "object",
  "Callable",
  "Hashable",
  "Sized",
  "Function",
  "Object",
  "TypeAlias",
  "functools.partial",
  "FunctionType",
  "MethodType",
]);

/** Any object with the right methods is passed for these, whatever its class. */
const DUCK_TYPES = /^((Text|Binary)?IO|(_typeshed\.)?Supports[A-Z]\w+)$/;

const PYTHON_WRAPPERS = new Set(
  [
    "Optional",
    "Annotated",
    "ClassVar",
    "Final",
    "Required",
    "NotRequired",
    "ReadOnly",
    "InitVar",
    "Mapped",
  ],
);

function containerType(
  s: Solver,
  frame: Frame,
  shape: Shape,
  name: string,
  args: readonly ExprId[],
): Value {
  const parts = args.map((id) => typeQuery(frame, id));
  const part = (index: number) => parts.at(index) ?? s.make.unknowns;
  if (shape === "mapping" || shape === "record") {
    return s.make.collection(shape, part(0), part(shape === "record" ? -1 : 1));
  }
  if (shape === "ref") return s.make.collection(shape, part(0));
  if (shape === "promise") return s.make.collection(shape, part(name === "Coroutine" ? -1 : 0));
  const last = frame.file.exprs[args.at(-1)!];
  const isVariadic = args.length === 0 ||
    (args.length === 2 && (last.kind === "constant" || last.kind === "opaque"));
  return shape === "tuple" && !isVariadic
    ? s.make.collection(shape, ...parts)
    : s.make.collection("sequence", part(0));
}

function parametersType(s: Solver, value: Value): Value {
  if (value.kind !== "function") return s.make.unknown();
  const { definition: { file, fact }, closure } = value;
  // Of several overloads, the compiler takes the last.
  const { parameters } = file.definitions[fact.overloads.at(-1)!]?.fact ?? fact;
  if (parameters.some(({ kind }) => kind === "rest")) return s.make.unknown();
  const parts = parameters.map(({ annotation }) =>
    annotation === NONE ? s.make.unknowns : typeQuery(closure ?? s.root(file), annotation)
  );
  return s.make.collection("tuple", ...parts);
}

function without(s: Solver, value: Value, names: readonly string[]): Value {
  if (value.kind !== "instance" || names.length === 0) return value;
  const omitted = [...new Set([...value.omitted ?? [], ...names])].sort();
  return s.make.instance({ ...value, omitted });
}

/** `ComponentProps<typeof Card>`. */
function propsOf(s: Solver, component: Value): Values {
  if (component.kind === "label") return [];
  if (component.kind !== "function" || component.definition.fact.parameters.length === 0) {
    return [s.make.external("", "instance")];
  }
  const { definition } = component;
  return parameterValues(s.ground, s.root(definition.file), definition, 0);
}

function receiverIn(s: Solver, frame: Frame): Values {
  for (let { binding } = frame; binding; binding = binding.outer.binding) {
    const { receiver } = binding;
    if (receiver?.kind === "instance") return [receiver];
    if (receiver?.kind === "class") {
      return [s.make.instance({ definition: receiver.definition, open: receiver.open })];
    }
  }
  return [s.make.unknown()];
}
