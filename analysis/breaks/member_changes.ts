/**
 * Tells where a member that came or went alters the type that holds it.
 * @module
 */

import { contractOf } from "../change/contract.ts";
import { lastName } from "../collect/children.ts";
import { Flag } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { isConstructor } from "../languages/languages.ts";
import { QUICK } from "../resolve/effort.ts";
import type { Comparison, Side, SymbolChange } from "./comparison.ts";
import { labelOf } from "./diagnostic.ts";
import type { TypeChange } from "./type_changes.ts";
import {
  declaresType,
  formerHostOf,
  holderOf,
  isParameterMember,
  isRequiredField,
  isTypeSource,
} from "./type_members.ts";

/** The uses of a member that went are not its concern: those are found by its name. */
export function memberChange(
  comparison: Comparison,
  { before, after, tokens }: SymbolChange,
): TypeChange | undefined {
  const member = (after ?? before)!;
  if (!member.parent || member.parent.kind === "module") return undefined;
  const side = comparison.after;
  const parent = after ? member.parent : comparison.successor(member.parent);
  if (!parent || !(comparison.predecessor(parent) ?? formerHostOf(comparison, parent))) {
    return undefined;
  }
  const holder = parent.fact.flags & Flag.inline ? holderOf(parent) : parent;
  const said = (what: string) => ({ symbol: holder, reason: `${labelOf(parent)} ${what}` });
  const gained = `${after ? "has a new" : "lost the"} member "${member.name}"`;
  if (member.kind === "variable" && isEnum(side, parent)) {
    return after && { ...said(gained), reach: "readers" };
  }
  const definition = (after ? side : comparison.before).definitionOf(member);
  if (definition.parent!.kind === "interface") {
    // What only takes a value of the type may ask for less.
    if (!after) return isParameterMember(comparison.before, member) ? undefined : said(gained);
    return member.fact.flags & Flag.optional ? undefined : said(`now requires "${member.name}"`);
  }
  if (parent.kind === "class") {
    const { file, fact } = side.definitionOf(parent);
    if (!after) {
      const isInherited = side.graph.basesOf(parent)
        .some((base) => side.definitionOf(base).members.has(member.name));
      return RUN_BY_SYNTAX.test(member.name) && !isInherited ? said(gained) : undefined;
    }
    const isProtocol = fact.bases.some((id) => {
      const base = file.exprs[id];
      return lastName(file.exprs, base.kind === "index" ? base.object : id) === "Protocol";
    });
    if (isProtocol || isRequiredField(side, after) || isMissedByStandIns(side, after)) {
      return said(`now requires "${member.name}"`);
    }
    const reason = `${labelOf(after)} is new, and a subclass had its name already`;
    return isOverriddenAlready(comparison, after)
      ? { symbol: after, reason, reach: "overrides" }
      : undefined;
  }
  if (holder.kind !== "variable" || !side.file(holder.path)!.isTyped) return undefined;
  const isOptional = tokens?.after &&
    OPTIONAL_IN_SCHEMA.test(contractOf(tokens.after).inferredFrom);
  const isSchema = side.file(holder.path)!.variableOf(side.definitionOf(holder))?.fact.values
    .some((id) => side.file(holder.path)!.exprs[id].kind === "call");
  return !isOptional && !declaresType(side, holder) && (isSchema || isTypeSource(side, holder))
    ? said(gained)
    : undefined;
}

/** What a subclass had of its own now replaces this, and so must fit it and may have to say so. */
function isOverriddenAlready(comparison: Comparison, member: CodeSymbol): boolean {
  return !isConstructor(member) && comparison.after.graph.overridesOf(member)
    .some((override) => comparison.predecessor(override) && !comparison.changeOf(override));
}

/** Whether a class is used as an interface: something `implements` it, or a literal is given as one. */
function isMissedByStandIns(side: Side, member: CodeSymbol): boolean {
  const cls = side.definitionOf(member.parent!);
  const isLetOff = member.fact.flags & (Flag.optional | Flag.static) || isConstructor(member);
  if (!cls.file.language.hasInterfaces || !cls.file.isTyped || isLetOff) return false;
  const { hierarchy } = side.graph.program;
  if (hierarchy.subclassesOf(cls).some((heir) => hierarchy.interfacesOf(heir).includes(cls))) {
    return true;
  }
  const others = cls.file.definitions.filter((one) =>
    one.parent === cls && one.symbol === one && !one.is(Flag.static) && !isConstructor(one) &&
    one !== side.definitionOf(member)
  );
  // No literal can have a private member.
  if (others.some((one) => one.is(Flag.private | Flag.protected) || one.name.startsWith("#"))) {
    return false;
  }
  return others.slice(0, 1).some((one) =>
    side.graph.withEffort(QUICK).usesOf(side.symbolOf(one)).references.some(({ kind }) =>
      kind === "key"
    )
  );
}

/** The special methods without which some syntax fails, as `object` has none to stand in. */
const RUN_BY_SYNTAX =
  /^__(a?(iter|next|enter|exit)|(get|set|del)item|call|len|contains|await|[lg][te]|[ri]?(add|sub|mul|or|and|truediv))__$/;

const OPTIONAL_IN_SCHEMA = /(^|\. )(optional|nullish|exactOptional)\b/;

function isEnum(side: Side, symbol: CodeSymbol): boolean {
  return symbol.kind === "enum" || (symbol.kind === "class" &&
    side.graph.program.hierarchy.extendsExternal(side.definitionOf(symbol), /^enum\./));
}
