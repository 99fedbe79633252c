/**
 * Tells whether a changed unit may raise while its file loads.
 * @module
 */

import type { UnitChange } from "../change/model.ts";
import type { Token } from "../change/tokens.ts";
import type { ExprId, Parameter, Place } from "../collect/facts.ts";
import type { Definition } from "../resolve/source_file.ts";
import { changedLiterals, isInSameCall, isSurelyPattern } from "./literals.ts";
import { takesAnything } from "./total_calls.ts";
import type { WebBuilder } from "./web/builder.ts";
import { CHECKING_LIBRARIES, TOTAL_FUNCTIONS } from "./web/conventions.ts";
import { readsSetting } from "./web/django.ts";
import type { FileLinker } from "./web/file_linker.ts";
import { isTopLevel } from "./web/layout.ts";
import { outsideBasesOf } from "./web/models.ts";

/**
 * - `open`: other code judges what was written, as in `ZoneInfo("Mars")`, or it is plainly wrong.
 * - `remote`: it runs on loading, but is of a kind that seldom raises, as an import or `5 * HOUR`.
 */
export type LoadRisk = "open" | "remote";

/** Undefined where nothing of the change runs on loading, or none of it can raise. */
export function loadRiskOf(builder: WebBuilder, unit: UnitChange): LoadRisk | undefined {
  const { after } = unit;
  if (!after || !builder.indexed.has(after.path)) return undefined;
  if (after.kind === "import") return "remote";
  const definition = builder.graph.program.file(after.path).definitions[after.definition];
  if (!definition?.parent || !isTopLevel(definition.parent)) return undefined;
  return definition.fact.kind === "variable"
    ? riskOfValue(builder, definition, unit)
    : riskOfHead(builder, definition, unit);
}

/** Whether a file's top level hands one of these values to something that may refuse it. */
export function mayRefuseValues(linker: FileLinker, values: ReadonlySet<Definition>): boolean {
  const { file, targets, layout } = linker;
  const mentions = [...file.exprs.keys()].filter((id) => {
    const expr = file.exprs[id];
    return (expr.kind === "name" || expr.kind === "member") && expr.usage === "read" &&
      targets.of(id).some((it) => it.kind === "variable" && values.has(it.variable.definition!));
  });
  const isRefused = (id: ExprId): boolean => {
    const [parent, parentId] = [layout.parentOf(id), layout.parentIdOf(id)];
    if (parent?.kind !== "call") {
      return parent !== undefined && (parent.kind === "index" || isRefused(parentId));
    }
    if (parent.arguments.some(({ name, value }) => value === id && PROSE.test(name))) return false;
    // A decorator that a total function made takes any function.
    if (parent.form === "decorator" && file.exprs[parent.callee].kind === "call") return false;
    return !takesAnything(linker, parent) || isRefused(parentId);
  };
  // Without a mention, the file comes by the value in some other way.
  return mentions.length === 0 ||
    mentions.some((id) =>
      linker.origins.of(id, file.exprs[id] as Place).isLoading &&
      (isRefused(id) || isChecked(linker, file.definitions[(file.exprs[id] as Place).owner]))
    );
}

function riskOfValue(
  builder: WebBuilder,
  variable: Definition,
  unit: UnitChange,
): LoadRisk | undefined {
  const { file, fact } = variable;
  const owner = variable.parent!;
  const linker = builder.linkerOf(file);
  const steps = stepsBefore(linker, variable, fact.end);
  const literals = changedLiterals(unit);
  const isWording = literals?.every(({ kind, key }) => kind === "string" && PROSE.test(key));
  if (isChecked(linker, owner)) {
    // pydantic does not look at a field's plain default until it makes an instance.
    const isDefault = literals && steps.every((id) => file.exprs[id].kind !== "call") &&
      fact.name !== "model_config" &&
      outsideBasesOf(builder, owner).some((base) => /^pydantic\./.test(base));
    return isWording || isDefault ? "remote" : "open";
  }
  const isHarmless = isWording || literals?.every(({ kind }) => kind === "boolean");
  const known = new Set(unit.tokens?.before?.body.map(({ text }) => text));
  const isAltered = (id: ExprId) =>
    isInSameCall(unit.tokens!.after!.body, (file.exprs[id] as Place).at, literals!);
  const isOpen = (id: ExprId) =>
    linker.origins.of(id, file.exprs[id] as Place).isLoading && mayRefuse(linker, id, known) &&
    (!literals || (isAltered(id) && !takesLiterals(linker, id, unit)));
  if (!isHarmless && steps.some(isOpen) && !isWithinCallback(linker, variable, unit)) return "open";
  const isField = owner.fact.kind === "class" && builder.classes.isDeclarative(owner);
  return isField || steps.length > 0 ? "remote" : undefined;
}

/** Whether a step that loaded before still does, where nothing but literals has changed. */
function takesLiterals(linker: FileLinker, id: ExprId, unit: UnitChange): boolean {
  const { file: { exprs }, targets } = linker;
  const expr = exprs[id];
  // As in `Setting[int]`.
  if (expr.kind === "index") return targets.definitionsOf(expr.object).length > 0;
  if (expr.kind !== "call") return false;
  return targets.externalNameOf(expr.callee) === "re.compile"
    ? isSurelyPattern(unit.tokens!.after!.body)
    : takesAnything(linker, expr);
}

/** The decorators, parameters or bases of a function or class. */
function riskOfHead(
  builder: WebBuilder,
  definition: Definition,
  { aspects }: UnitChange,
): LoadRisk | undefined {
  const { file, fact } = definition;
  const isSame = aspects.length > 0 && aspects.every((one) => /^(body|docstring)$/.test(one));
  if (isSame || (!file.language.evaluatesSignatures && fact.kind !== "class")) return undefined;
  const linker = builder.linkerOf(file);
  const steps = stepsBefore(linker, definition, fact.bodyStart);
  const isUnbound = (id: ExprId) => {
    const expr = file.exprs[id];
    return expr.kind === "name" && isUndefined(linker, id) && expr.usage === "read";
  };
  // A validator's library checks its parameters and the fields that it names.
  const isValidator = fact.decorators.some((id) => VALIDATOR.test(decoratorName(linker, id)));
  const isModel = fact.kind === "class" && isChecked(linker, definition);
  if (!areValid(fact.parameters) || steps.some(isUnbound) || isValidator || isModel) return "open";
  return steps.length > 0 || fact.bases.length > 0 ? "remote" : undefined;
}

/** Whether a library reads the class's attributes as it is made, or as the application starts. */
function isChecked(linker: FileLinker, cls: Definition): boolean {
  if (cls.fact.kind !== "class") return false;
  return outsideBasesOf(linker.builder, cls).some((base) => CHECKING_LIBRARIES.test(base)) ||
    // As `Meta` is, within a model.
    isChecked(linker, cls.parent!);
}

/** The calls, operators, look-ups and unknown names in a definition's text, up to `end`. */
function stepsBefore(linker: FileLinker, { file, fact }: Definition, end: number): ExprId[] {
  return [...file.exprs.keys()].filter((id) => {
    const expr = file.exprs[id];
    if (!("at" in expr) || expr.at < fact.start || expr.at >= end) return false;
    if (expr.kind === "name") return isUndefined(linker, id);
    return expr.kind === "call" || expr.kind === "operator" ||
      ((expr.kind === "index" || expr.kind === "member") && expr.usage === "read");
  });
}

/** `known` has the words of the earlier value, which did load. */
function mayRefuse(linker: FileLinker, id: ExprId, known: ReadonlySet<string>): boolean {
  const { file: { exprs }, targets, layout } = linker;
  const expr = exprs[id];
  const isTotal = (one: ExprId) => TOTAL_FUNCTIONS.test(targets.externalNameOf(one) ?? "");
  switch (expr.kind) {
    case "call":
      if (readsSetting(linker, expr)) return false;
      return !isTotal(expr.callee) || expr.arguments.some(({ name }) => name && !known.has(name));
    case "index":
      return !isTotal(expr.object) && !BUILTIN.test(targets.externalNameOf(expr.object) ?? "");
    case "name":
    case "member": {
      const isFound = expr.kind === "member" &&
        targets.of(id).some(({ kind }) => kind === "definition" || kind === "variable");
      return !known.has(expr.name) && !isFound && !isTotal(id) && !layout.callOf(id) &&
        layout.parentOf(id)?.kind !== "member" && expr.usage === "read";
    }
    default:
      return false;
  }
}

/** Whether all that differs lies in one function that runs later, as in `memo(() => …)`. */
function isWithinCallback(linker: FileLinker, variable: Definition, unit: UnitChange): boolean {
  const [before, after] = [unit.tokens?.before?.body, unit.tokens?.after?.body];
  if (!before || !after || unit.aspects.join() !== "body") return false;
  const first = after.find(({ text }, at) => text !== before[at]?.text);
  const last = after.findLast(({ text }, at) =>
    text !== before[at + before.length - after.length]?.text
  );
  if (!first || !last) return false;
  return linker.file.definitions.some((inner) => {
    const { start, bodyStart, end } = inner.fact;
    const holds = (token: Token) => bodyStart <= token.start && token.end <= end;
    return inner.isFunction && start > variable.fact.start && holds(first) && holds(last) &&
      !linker.usage.isRunAtOnce(linker.layout.exprOf(inner), inner);
  });
}

/** A name that nothing binds looks like a builtin. */
function isUndefined({ file, targets }: FileLinker, id: ExprId): boolean {
  const expr = file.exprs[id];
  return expr.kind === "name" && targets.externalNameOf(id) === expr.name &&
    !BUILTIN.test(expr.name) && !file.module.members.has(expr.name);
}

function decoratorName({ file: { exprs }, targets }: FileLinker, id: ExprId): string {
  for (let expr = exprs[id]; expr.kind === "call"; expr = exprs[id]) id = expr.callee;
  return targets.externalNameOf(id) ?? "";
}

/** The grammar takes what Python's compiler refuses: a name twice, or no default after one. */
function areValid(parameters: readonly Parameter[]): boolean {
  const ordered = parameters.filter(({ kind }) => kind === "positional" || kind === "either");
  return new Set(parameters.map(({ name }) => name)).size === parameters.length &&
    ordered.every(({ optional }, at) => optional || !ordered[at - 1]?.optional);
}

/** Keywords whose text is only shown to someone. */
const PROSE =
  /^(help(_text)?|doc|description|summary|title|label|placeholder|verbose_name(_plural)?|(\w+_)?(message|msg))$/;

const VALIDATOR = /^pydantic\..*(validator|serializer|computed_field)$/;

/** A builtin that is missing here only selects more tests. */
const BUILTIN = new RegExp(
  "^(int|float|complex|bool|str|bytes|bytearray|list|tuple|dict|set|frozenset|type|object|" +
    String.raw`property|staticmethod|classmethod|__\w+__|\w*(Error|Exception|Warning)|undefined)$`,
);
