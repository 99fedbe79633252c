/**
 * Finds the literals, JSX tags and pydantic calls that lack a member which their type now requires.
 * @module
 */

import { lastName } from "../collect/children.ts";
import { type CallExpr, type ContainerExpr, type ExprId, Flag, NONE } from "../collect/facts.ts";
import { isAliased } from "../frameworks/frameworks.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { literalOf } from "../resolve/rules/strings.ts";
import type { Value } from "../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { outsideAugmentations } from "../resolve/types/augmentations.ts";
import { Key } from "../store/keys.ts";
import { expectsFailure } from "./calls.ts";
import { type Comparison, type PlacedExpr, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, labelOf, locationOf } from "./diagnostic.ts";
import { isRequiredKey } from "./schema_keys.ts";
import { checksArity, decoratorNames } from "./signatures.ts";
import { formerHostOf, isRequiredField } from "./type_members.ts";
import { filesUsing } from "./type_users.ts";

export function* missingMembers(comparison: Comparison): Iterable<Diagnostic> {
  const { after } = comparison;
  const required = comparison.symbols.flatMap((change) =>
    change.after && isRequired(after, change.after) &&
      !(change.before && wasDemanded(comparison.before, change.before))
      ? change.after
      : []
  );
  const byType = Map.groupBy(required, (member) => after.definitionOf(member).parent!);
  for (const [type, members] of byType) {
    const cause = comparison.predecessor(after.symbolOf(type.symbol)) ??
      formerHostOf(comparison, after.symbolOf(type.symbol));
    if (!cause) continue;
    const found = new Map(
      [...expectedLiteralsOf(after, type, members), ...literalsOf(after, type)]
        .map((literal) => [literal[1], literal]),
    );
    const lacking = (place: PlacedExpr, member: CodeSymbol) => ({
      ...locationOf(after, place),
      cause,
      kind: "arguments" as const,
      message: `${labelOf(cause)} now requires "${member.name}"`,
    });
    for (const [place, literal, isDoubtful] of found.values()) {
      const keys = keysOf(place.file, literal);
      const missing = members.find(({ name }) => !keys.includes(name));
      if (!missing || !checksArity(place.file)) continue;
      if (expectsFailure(after.lines(place.file.path), place.expr.line)) continue;
      // A spread or a computed key may supply it.
      const isSpelledOut = !keys.includes(undefined);
      const certain = isSpelledOut && !isDoubtful &&
        (place.file.isTyped || isTypedDict(after, type));
      yield { ...lacking(place, missing), certain, likely: isSpelledOut };
    }
    const calls = [...modelsMadeOf(after, type), ...dictsMadeAs(after, type, members)];
    for (const [place, { arguments: given }, isSure] of calls) {
      // An alias generator changes a name's case and underscores.
      const plain = (name: string) => name.toLowerCase().replaceAll("_", "");
      const missing = members.find(({ name }) => !given.some((a) => plain(a.name) === plain(name)));
      if (!missing || given.some(({ kind }) => kind !== "keyword")) continue;
      const likely = !isAliased(after.graph.program, after.definitionOf(missing));
      yield { ...lacking(place, missing), certain: isSure && likely, likely };
    }
  }
}

/** A schema's key that cannot be followed counts as left out, and any other member as it is marked. */
function wasDemanded(side: Side, member: CodeSymbol): boolean {
  const definition = side.definitionOf(member);
  return definition.parent?.isClassLike
    ? !definition.is(Flag.optional)
    : isRequiredKey(side.graph.program, definition);
}

/** What stands between two tags supplies `children`, and a call signature has no key. */
function isRequired(side: Side, member: CodeSymbol): boolean {
  if (member.fact.flags & Flag.optional || !/^[\w$]+$/.test(member.name)) return false;
  const { parent } = side.definitionOf(member);
  if (parent?.kind === "interface") return member.name !== "children";
  if (parent?.kind === "class") {
    return isRequiredField(side, member) && !member.name.startsWith("_");
  }
  return isRequiredKey(side.graph.program, side.definitionOf(member));
}

function keysOf(file: SourceFile, literal: ContainerExpr): (string | undefined)[] {
  return literal.entries.map(({ key }) => literalOf(file, key));
}

type Literal = readonly [place: PlacedExpr, literal: ContainerExpr, isDoubtful?: boolean];

/**
 * The literals that are declared, returned or passed as exactly this type. One that is given as
 * `Partial<T>` or as a union names the same members, and may leave any of them out.
 */
function* literalsOf(side: Side, type: Definition): Iterable<Literal> {
  if (type.kind !== "interface") return;
  const isNamed = type.symbol === type || type.symbol.kind === "type";
  const annotations = [
    ...type.file.expressionsOf(type).map((id) => ({ file: type.file, id })),
    ...isNamed ? side.placesNaming(side.symbolOf(type.symbol)) : [],
  ];
  for (const { file, id: annotation } of annotations) {
    for (const variable of file.facts.variables) {
      if (variable.annotation !== annotation) continue;
      yield* variable.values.flatMap((id) => literalAt(file, id));
    }
    for (const definition of file.definitions.filter(({ isFunction }) => isFunction)) {
      const { declared, returns, parameters } = definition.fact;
      if (declared === annotation) yield* returns.flatMap((id) => literalAt(file, id));
      const position = parameters.findIndex((_, at) =>
        parameterType(definition, at) === annotation
      );
      if (position < 0 || definition.symbol !== definition) continue;
      for (const { site, passesArguments } of side.edgesTo(side.symbolOf(definition))) {
        if (site.expr.kind !== "call" || !passesArguments) continue;
        const caller = side.file(site.path)!;
        const argument = site.expr.arguments[position]?.value;
        yield* literalAt(caller, argument, placedExpr(caller, site.exprId));
      }
    }
  }
}

/**
 * The literals that are expected as the type, however deep in a promise, a list or a callback, and
 * that had all that it required. One that had less is of some view of it that the graph cannot see.
 */
function* expectedLiteralsOf(
  side: Side,
  type: Definition,
  added: readonly CodeSymbol[],
): Iterable<Literal> {
  const older = olderMembers(side, type, added);
  const had = older.filter((member) => isRequired(side, member));
  const [anchor] = [...had, ...older];
  const keyed = anchor ? side.graph.usesOf(anchor).references.map(({ path }) => path) : [];
  for (
    const path of new Set([type.path, ...filesUsing(side, side.symbolOf(type.symbol)), ...keyed])
  ) {
    const file = side.file(path);
    for (const [id, literal] of file?.exprs.entries() ?? []) {
      if (literal.kind !== "container" || !/^(object|dict)$/.test(literal.type)) continue;
      const keys = keysOf(file!, literal);
      if (added.every(({ name }) => keys.includes(name))) continue;
      if (!had.every(({ name }) => keys.includes(name))) continue;
      const owners = side.meanings.expectedOwners(file!, id);
      const missing = added.filter(({ name }) => !keys.includes(name));
      const demanding = owners.filter((owner) => demands(side, owner, type, missing));
      const standing = standingOf(file!, id);
      if (demanding.length === 0 || standing === "part") continue;
      const call = file!.consumersOf(id).find(({ kind, by }) =>
        kind === "part" && file!.exprs[by].kind === "call"
      );
      const tag = call && placedExpr(file!, call.by);
      const isTag = tag?.expr.kind === "call" && tag.expr.form === "jsx";
      // Props are joined with a library's far more often than they are a choice beside them.
      const isOnly = owners.every((owner) =>
        demanding.includes(owner) || (isTag && owner.kind === "external") ||
        (owner.kind === "literal" && [owner, ...demanding].some(extendsSchema))
      );
      const place = (isTag ? tag : placedExpr(file!, literal.entries[0]?.key ?? NONE)) ?? tag;
      if (place) yield [place, literal, !isOnly || standing === "held"];
    }
  }
}

/** Whether a literal of this type must have all of the new members. */
function demands(
  side: Side,
  owner: Value,
  type: Definition,
  added: readonly CodeSymbol[],
): boolean {
  if (owner.kind === "literal") {
    return side.meanings.keysDemandedBy(owner, added[0].name).includes(added[0]);
  }
  const { program } = side.graph;
  if (owner.kind === "external") return outsideAugmentations(program, owner).includes(type);
  if (owner.kind !== "instance" || owner.isPartial) return false;
  if (added.some(({ name }) => owner.omitted?.includes(name))) return false;
  // The hierarchy sees through `extends Partial<T>`, so the bases are read as they are written.
  const types = new Set([owner.definition]);
  for (const definition of types) {
    const { file, fact } = definition;
    for (const part of program.declarations.ambient.augmentationsOf(definition)) types.add(part);
    for (const id of fact.bases) {
      const base = file.exprs[id];
      for (
        const found of side.graph.program.declarationsOf(
          file,
          base.kind === "index" ? base.object : id,
        )
      ) {
        if (found.kind === "definition" && found.definition.isClassLike) {
          types.add(found.definition);
        }
      }
    }
  }
  return types.has(type);
}

/**
 * - `part`: it need not be whole, as it is cast, spread or merged into something.
 * - `held`: a variable without a type holds it, and it may be filled in before it is used; or a
 *   parser gets it, and may be meant to refuse it.
 */
function standingOf(file: SourceFile, id: ExprId): "whole" | "part" | "held" {
  const standings = file.consumersOf(id).map(({ kind, by }) => {
    if (kind === "variable") return file.facts.variables[by].annotation === NONE ? "held" : "whole";
    const user = kind === "part" ? file.exprs[by] : undefined;
    if (user?.kind === "typed") return user.how === "cast" ? "part" : "whole";
    if (user?.kind === "call") {
      const name = lastName(file.exprs, user.callee) ?? "";
      return name === "assign" ? "part" : /^(safeP|p)arse(Async)?$/.test(name) ? "held" : "whole";
    }
    if (user?.kind !== "container" && user?.kind !== "either") return "whole";
    const isSpread = user.kind === "container" && user.type !== "list" &&
      user.entries.some(({ value, spread }) => spread && value === id);
    return isSpread ? "part" : standingOf(file, by);
  });
  return standings.includes("part") ? "part" : standings.includes("held") ? "held" : "whole";
}

/** Whether a literal is the argument of `extend`, and so only a part of what its schema describes. */
function extendsSchema(owner: Value): boolean {
  if (owner.kind !== "literal" || !owner.isSchema) return false;
  const { file } = owner.frame;
  return file.consumersOf(owner.origin).some(({ kind, by }) => {
    const call = file.exprs[by];
    return kind === "part" && call.kind === "call" &&
      /^(extend|safeExtend)$/.test(lastName(file.exprs, call.callee) ?? "");
  });
}

function isTypedDict({ graph }: Side, type: Definition): boolean {
  return type.kind === "class" && graph.program.hierarchy.extendsExternal(type, /\.TypedDict$/);
}

/** The `dict(…)` calls that stand for a TypedDict, found by a key that it had. */
function* dictsMadeAs(
  side: Side,
  type: Definition,
  added: readonly CodeSymbol[],
): Iterable<[PlacedExpr, CallExpr, boolean]> {
  const anchor = isTypedDict(side, type) &&
    olderMembers(side, type, added).find((member) => isRequired(side, member));
  if (!anchor) return;
  const { program } = side.graph;
  for (const file of program.filesWith(Key.keyword(anchor.name), type.file)) {
    for (const id of file.callsWithKeyword(anchor.name)) {
      const call = file.exprs[id];
      if (call.kind !== "call" || program.externalNameOf(file, call.callee) !== "dict") continue;
      const fields = side.meanings.fieldsSetBy(file, id, anchor.name);
      if (fields.includes(anchor)) yield [placedExpr(file, id)!, call, fields.length === 1];
    }
  }
}

function olderMembers(side: Side, type: Definition, added: readonly CodeSymbol[]): CodeSymbol[] {
  return type.file.definitions.filter((one) => one.parent === type && one.symbol === one)
    .map((one) => side.symbolOf(one)).filter((member) => !added.includes(member));
}

/** The calls that make a model, a TypedDict or a row, and whether nothing can fill a field in. */
function* modelsMadeOf(side: Side, type: Definition): Iterable<[PlacedExpr, CallExpr, boolean]> {
  const { hierarchy } = side.graph.program;
  const makers = /^pydantic\.(main\.)?BaseModel$|\.TypedDict$/;
  if (type.kind !== "class") return;
  // A row's column may be set until the row is saved.
  const isRow = hierarchy.extendsExternal(type, /^(flask_)?sqlalchemy\./);
  if (!isRow && !hierarchy.extendsExternal(type, makers)) return;
  const fields = [...type.members.keys(), ...type.instanceMembers.keys()];
  for (const cls of [type, ...hierarchy.subclassesOf(type)]) {
    const lineage = hierarchy.classesOf(cls);
    const isRedeclared = lineage.slice(0, lineage.indexOf(type)).some((heir) =>
      fields.some((name) => heir.members.has(name) || heir.instanceMembers.has(name))
    );
    const mayFillIn = lineage.some((one) =>
      one.members.has("__init__") ||
      one.file.definitions.some((method) =>
        method.parent === one &&
        decoratorNames(method).some((name) => /^(model|root)_validator$/.test(name))
      )
    );
    for (const { file, id } of side.placesNaming(side.symbolOf(cls))) {
      const place = placedExpr(file, file.callOf(id) ?? NONE);
      if (place?.expr.kind !== "call" || expectsFailure(side.lines(file.path), place.expr.line)) {
        continue;
      }
      yield [place, place.expr, !isRow && !mayFillIn && !isRedeclared];
    }
  }
}

/** A literal has no place of its own, so it is shown at its call, or else at its first key. */
function literalAt(file: SourceFile, id: ExprId, call?: PlacedExpr): Literal[] {
  const literal = file.exprs[id];
  if (literal?.kind !== "container" || literal.type !== "object") return [];
  const place = call ?? placedExpr(file, literal.entries[0]?.key ?? NONE);
  return place ? [[place, literal]] : [];
}

const COMPONENT_TYPES = new Set(["FC", "FunctionComponent", "ComponentType"]);

/** The type of a function's parameter, which for `const C: FC<Props> = …` its variable gives. */
function parameterType({ file, fact }: Definition, position: number): ExprId {
  const own = fact.parameters[position].annotation;
  if (own !== NONE || position > 0) return own;
  const holder = file.facts.variables.find(({ name, owner, annotation }) =>
    name === fact.name && owner === fact.parent && annotation !== NONE
  );
  const type = holder && file.exprs[holder.annotation];
  return type?.kind === "index" && COMPONENT_TYPES.has(lastName(file.exprs, type.object) ?? "")
    ? type.keys[0]
    : NONE;
}
