/**
 * Tells a member from a value that merely passes under its name. After `table = { save }`, the call
 * `table.save()` reaches the function `save`, and yet does not name it.
 * @module
 */

import { memo } from "../base/maps.ts";
import { type ExprId, Flag, type MemberExpr } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { lastName } from "../collect/children.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { outsideAugmentations } from "../resolve/types/augmentations.ts";
import type { PlacedExpr, Side } from "./comparison.ts";
import { isEverydayMember } from "../languages/everyday_members.ts";

/** Whether a use of its name on an unknown object is unlikely to mean anything else. */
export function isOnlyOfItsName(side: Side, member: CodeSymbol): boolean {
  return memo(side.loneMembers, member, () => {
    const { graph } = side;
    const family = new Set([member, ...graph.overridesOf(member), ...graph.overriddenBy(member)]);
    return !isEverydayMember(graph.definitionOf(member).file.language, member.name) &&
      side.symbolsNamed(member.name).every((symbol) =>
        family.has(symbol) || symbol.fact.flags & Flag.mock || !isMember(symbol)
      );
  });
}

function isMember({ parent, fact }: CodeSymbol): boolean {
  return (fact.flags & Flag.inline) !== 0 || parent?.kind === "class" ||
    parent?.kind === "interface" || parent?.kind === "variable";
}

/** Whether a use on an unknown object is worth an interruption. It is never taken for evidence. */
export function suggests(side: Side, file: SourceFile, id: ExprId, member: CodeSymbol): boolean {
  const use = file.exprs[id];
  const receiver = use.kind === "member" ? lastName(file.exprs, use.object) : undefined;
  return isOnlyOfItsName(side, member) || isNamedAfter(receiver, member.parent);
}

/** Whether a variable is called after a class, as `old_book` is after `Book`. */
export function isNamedAfter(variable: string | undefined, cls: CodeSymbol | undefined): boolean {
  const plain = (name = "") => name.toLowerCase().replaceAll("_", "");
  return plain(cls?.name) !== "" && plain(variable).endsWith(plain(cls?.name));
}

/** Whether the object before the dot can be one that declares the member. */
export function canDeclare(
  { graph: { program }, meanings }: Side,
  file: SourceFile,
  use: MemberExpr,
  member: Definition,
): boolean {
  const owner = member.parent!;
  if (file.exprs[use.object].kind === "super" || member.is(Flag.inline)) return true;
  if (!owner.isClassLike && owner.fact.kind !== "module") return owner.fact.kind !== "method";
  return meanings.values(file, use.object).some((value) => {
    if (!owner.isClassLike) return value.kind === "module";
    const { hierarchy } = program;
    // An object of a library's class may be one of the repository's subclasses of it.
    if (value.kind === "external") {
      return hierarchy.orderOf(owner).includes(value.name) ||
        outsideAugmentations(program, value)
          .some((part) => hierarchy.classesOf(part).includes(owner));
    }
    if (value.kind !== "class" && value.kind !== "instance") return false;
    return [value.definition, ...value.open ? hierarchy.subclassesOf(value.definition) : []]
      .some((cls) => cls === owner || hierarchy.ancestorsOf(cls).includes(owner));
  });
}

/** The object literal of which a string is a key. */
export function containerOf({ file, id }: PlacedExpr): ExprId | undefined {
  return file.consumersOf(id).find(({ kind, by }) => {
    const user = file.exprs[by];
    return kind === "part" && user.kind === "container" &&
      user.entries.some(({ key }) => key === id);
  })?.by;
}
