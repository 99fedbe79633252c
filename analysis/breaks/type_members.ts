/**
 * Small questions about a type and its members, which several rules about types ask.
 * @module
 */

import { Flag, NONE } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { Comparison, Side } from "./comparison.ts";

/** The symbol in whose code or type a member is written, past any keys between them. */
export function holderOf(member: CodeSymbol): CodeSymbol {
  let holder = member.parent!;
  while (holder.fact.flags & Flag.inline) holder = holder.parent!;
  return holder;
}

/** Whether a type is made from a value, as by `keyof typeof TABLE` or `z.infer<typeof schema>`. */
export function isTypeSource(side: Side, symbol: CodeSymbol): boolean {
  return side.graph.usesOf(symbol).references.some(({ path, exprId }) => {
    const file = side.file(path);
    return file?.consumersOf(exprId).some(({ kind, by }) =>
      kind === "part" && file.exprs[by].kind === "typeof"
    );
  });
}

/** The old type to which a new interface in a `declare module` block adds its members. */
export function formerHostOf(comparison: Comparison, part: CodeSymbol): CodeSymbol | undefined {
  return hostsOf(comparison.after, part).map((host) => comparison.predecessor(host)).find(Boolean);
}

/** The repository's types that an interface in a `declare module` block is merged into. */
export function hostsOf(side: Side, part: CodeSymbol): CodeSymbol[] {
  if (part.kind !== "interface" || part.parent?.kind !== "namespace") return [];
  const { ambient } = side.graph.program.declarations;
  return side.symbolsNamed(part.name).filter((type) =>
    ambient.augmentationsOf(side.definitionOf(type)).includes(side.definitionOf(part))
  );
}

/** An annotated field with no default, of a class from whose fields a library makes a constructor. */
export function isRequiredField(side: Side, field: CodeSymbol): boolean {
  const definition = side.definitionOf(field);
  const { file } = definition;
  const mayBeMade = () =>
    side.graph.program.hierarchy.orderOf(side.definitionOf(field.parent!)).some((base) =>
      typeof base === "string"
        ? !READS_NO_ANNOTATIONS.test(base)
        : base.fact.decorators.length + base.fact.conforms.length > 0
    );
  const variable = file.variableOf(definition)?.fact;
  // An annotated field that has a value and is not optional is only described: `Field(gt=0)`.
  const isUnset = variable?.values.length === 0 ||
    (variable?.space === "member" && variable.annotation !== NONE);
  return file.language.generatesMembers && isUnset && mayBeMade() &&
    !definition.is(Flag.optional | Flag.inline);
}

/** The outside bases to which a field's annotation means nothing. */
const READS_NO_ANNOTATIONS =
  /^(django|rest_framework|unittest)\.|(^|\.)(object|ABC|Generic|Exception)$/;

/** Whether it is a property of a type that is written out as a parameter's. */
export function isParameterMember(side: Side, member: CodeSymbol): boolean {
  const { file, parent } = side.definitionOf(member);
  return member.parent!.fact.parameters.some(({ annotation }) => {
    const type = file.exprs[annotation];
    return type?.kind === "definition" && type.definition === parent!.id;
  });
}

export function declaresType(side: Side, symbol: CodeSymbol): boolean {
  const definition = side.definitionOf(symbol);
  const annotation = definition.file.variableOf(definition)?.fact.annotation ?? NONE;
  return symbol.fact.declared !== NONE || annotation !== NONE;
}
