/**
 * The ways in which a member is read without its owner being named: through another type of the
 * same shape, or by code that takes the whole object.
 * @module
 */

import { type ExprId, Flag, NONE } from "../../collect/facts.ts";
import { isEverydayMember } from "../../languages/everyday_members.ts";
import type { Language } from "../../languages/language.ts";
import { isContainer, type Value } from "../../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { Graph } from "../graph.ts";
import type { CallSite, CodeSymbol } from "../model.ts";

/**
 * Whether reading `other`, a member of a structural type, may read `member` of another type.
 * A `Box` with a `width` can be passed as a `{ width: number }`, but not as a type that requires
 * something which it lacks.
 */
export function mayStandFor(graph: Graph, member: CodeSymbol, other: CodeSymbol): boolean {
  const [ours, theirs] = [graph.definitionOf(member), graph.definitionOf(other)];
  const isOfValue = OWNER_KINDS.has(member.parent?.kind) || isLiteralKey(ours);
  const isComparable = member.name === other.name && ours.file.language === theirs.file.language;
  // A method is no `title: string`. The calls of a type's methods are the solver's to follow.
  if (ours.isFunction || !isOfValue || !isComparable || !isStructural(graph, theirs)) return false;
  const owners = [member.parent!];
  // The list grows while it is walked.
  for (const owner of owners) {
    const bases = OWNER_KINDS.has(owner.kind) ? graph.basesOf(owner) : [];
    owners.push(...bases.filter((base) => !owners.includes(base)));
  }
  const offered = new Set(owners.flatMap((it) => membersOf(graph, it)).map(({ name }) => name));
  return membersOf(graph, other.parent!).map((it) => graph.definitionOf(it))
    .filter((it) => isStructural(graph, it) && !it.is(Flag.optional))
    .every(({ name }) => offered.has(name));
}

const OWNER_KINDS: ReadonlySet<CodeSymbol["kind"] | undefined> = new Set([
  "class",
  "interface",
  "type",
]);

/**
 * Whether a value was taken for a list or a mapping, which has no such member. It is then more than
 * that, as a library's query is, or something else altogether, and proves nothing.
 */
export function lacksAsContainer(value: Value, name: string, language: Language): boolean {
  return isContainer(value) && value.shape !== "record" && !isEverydayMember(language, name);
}

/** Whether a library's object may have it: `declare namespace Cypress { interface Chainable {…} }`. */
export function extendsGlobals({ parent, file }: Definition): boolean {
  const scope = parent?.kind === "interface" ? parent.parent : undefined;
  return scope?.kind === "namespace" && /^\w+$/.test(scope.name) && scope.name !== "global" &&
    (file.language.stubFile.test(file.path) || scope.parent?.name === "global");
}

/** A key of an object literal, as against a member of a type literal. */
export function isLiteralKey(definition: Definition): boolean {
  return definition.is(Flag.inline) && definition.file.variableOf(definition) === undefined;
}

/** A place that makes an object with this field and lets it go, as to `JSON.stringify`. */
export function escapingInstanceOf(graph: Graph, field: CodeSymbol): CallSite | undefined {
  const definition = graph.definitionOf(field);
  if (field.parent?.kind !== "class" || !isInstanceField(definition)) return undefined;
  const classes = graph.program.hierarchy.subclassesOf(definition.parent!)
    .map(({ path, id }) => graph.symbolAt(path, id));
  return [field.parent, ...classes].values()
    .flatMap((cls) => graph.usesOf(cls).calls).map(({ site }) => site)
    .find(({ path, exprId }) => escapes(graph.program.file(path), exprId));
}

function isStructural({ program }: Graph, member: Definition): boolean {
  const { parent, file } = member;
  if (!parent) return false;
  if (parent.kind === "class") {
    return parent.fact.bases.some((id) =>
      /\.Protocol$/.test(program.externalNameOf(file, id) ?? "")
    );
  }
  if (parent.kind === "interface" || parent.kind === "type") return true;
  // A component's props come from the attributes of its tags, which are references already.
  const isComponent = file.language.hasJsx && /^[A-Z]/.test(parent.name);
  return member.is(Flag.inline) && !isLiteralKey(member) && !isComponent;
}

function membersOf(graph: Graph, owner: CodeSymbol): CodeSymbol[] {
  return [...graph.symbolsIn(owner.path), ...graph.inlineMembersIn(owner.path)]
    .filter(({ parent }) => parent === owner);
}

/** In Python, `LIMIT = 3` in a class's body stays with the class, and `limit: int` is a field. */
function isInstanceField(definition: Definition): boolean {
  const { file, parent, name, kind } = definition;
  if (kind !== "variable" || definition.is(Flag.static) || name.startsWith("#")) return false;
  return !file.language.generatesMembers || parent!.instanceMembers.has(name) ||
    (file.variableOf(definition)?.fact.annotation ?? NONE) !== NONE;
}

/** Whether a value goes anywhere but into a function's own variables and before a dot. */
function escapes(file: SourceFile, start: ExprId): boolean {
  const reached = new Set([start]);
  for (const id of reached) {
    for (const { kind, by } of file.consumersOf(id)) {
      if (kind === "read") reached.add(by);
      else if (kind === "variable") {
        if (file.variable(by).symbol) return true;
      } else if (kind !== "part" || file.exprs[by].kind !== "member") return true;
    }
  }
  return false;
}
