/**
 * Carries a rename to one place, and tells where it would collide with another name.
 * @module
 */

import type { Comparison } from "../breaks/comparison.ts";
import type { Repair, Repairable } from "../breaks/diagnostic.ts";
import { isRebound } from "../resolve/resolution.ts";
import { Flag, NONE, type VariableId } from "../collect/facts.ts";
import type { SyntaxNode } from "../collect/syntax.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { MarkupName } from "../languages/document_tree.ts";
import { markupEdits } from "./markup_names.ts";
import { closest, nodeAt, removingItem, replacing, type TextEdit } from "./text_edit.ts";

export type Rename = Extract<Repair, { kind: "rename" }>;

/**
 * The edits for one place. `renamed` holds the file's variables whose bare uses are renamed too, so
 * that what binds them must follow.
 */
export function renameEdits(
  comparison: Comparison,
  { at, within }: Repairable,
  rename: Rename,
  root: SyntaxNode,
  renamed: ReadonlySet<VariableId>,
): TextEdit[] | undefined {
  const { from, to, role } = rename;
  const node = nodeAt(root, at);
  if (node instanceof MarkupName) return markupEdits(node, at, rename);
  if (!root.source.text.startsWith(from, at)) return undefined;
  const own = (text: string) => replacing({ start: at, end: at + from.length }, text);
  const file = comparison.after.file(within.path)!;
  const bound = variableBound(file, rename);
  const renamesLocal = renamed.has(bound);
  if (role === "variable") {
    const scope = comparison.after.definitionOf(within);
    return [...variableNames(root, scope, from)].map((name) => replacing(name, to));
  }
  // An object keeps its key, and a pattern the name that it binds.
  if (node.type === "shorthand_property_identifier") {
    return [own(rename.place?.expr.kind === "name" ? `${from}: ${to}` : `${to}: ${from}`)];
  }
  if (node.type === "shorthand_property_identifier_pattern" && !renamesLocal) {
    return [own(`${to}: ${from}`)];
  }
  const item = boundItem(node);
  if (item && isRebound(file, bound)) return [own(`${to} as ${from}`)];
  if (item && importsAlready(comparison, file, rename)) {
    const items = item.parent!.children.filter(({ field }) => field !== "module_name");
    return items.length > 1 ? [removingItem(item, items)] : undefined;
  }
  const others = role === "definition"
    ? otherSpellings(comparison.after.definitionOf(within))
    : twinsOf(node, renamesLocal).filter(({ text }) => text === from).map(({ start }) => start);
  return [at, ...others].map((start) => replacing({ start, end: start + from.length }, to));
}

/** Why the new name cannot be written at this place, if it cannot. */
export function collisionOf(
  comparison: Comparison,
  { at, within, cause }: Repairable,
  rename: Rename,
  root: SyntaxNode,
  renamed: ReadonlySet<VariableId>,
): string | undefined {
  const { to, target, role, place } = rename;
  const file = comparison.after.file(within.path)!;
  const taken = (where: string) => `"${to}" already means something else in ${where}`;
  if (role !== "keyword" && rename.from === (cause as CodeSymbol).name) {
    const rival = rivalMember(comparison, cause as CodeSymbol, to);
    if (rival) return taken(rival.id);
  }
  const node = nodeAt(root, at);
  const isBinding = boundItem(node) !== undefined ||
    (node.type.endsWith("identifier_pattern") && renamed.has(variableBound(file, rename)));
  if (role !== "parameter" && role !== "variable" && place?.expr.kind !== "name" && !isBinding) {
    return undefined;
  }
  if (closest(node, /^jsx_(opening|self_closing)_element$/)?.child("name") === node) {
    if (/^[a-z]/.test(to)) return `<${to}> would be an HTML tag in ${within.path}`;
  }
  const scope = comparison.after.definitionOf(within);
  const isTarget = (id: number) => {
    const { owner, values } = file.facts.variables[id];
    const definition = comparison.after.definitionOf(target);
    const isOwnLocal = file.definitions[owner].symbol === definition &&
      rename.from !== (cause as CodeSymbol).name;
    return isOwnLocal || holds(comparison, file, id, target) || values.length === 0;
  };
  const hides = file.variablesNamed(to).some((id) => {
    const { owner, space } = file.facts.variables[id];
    const holder = file.definitions[owner];
    if (space === "instance" || (holder.isClassLike && holder !== scope)) {
      return false;
    }
    return (holder.contains(scope) ||
      holder.contains(file.definitions[place?.expr.owner ?? NONE])) &&
      !isTarget(id);
  });
  // A new binding would capture the uses of a builtin or a global of that name.
  const captures = (isBinding || role === "parameter") && file.mentionsOf(to).some((id) => {
    const expr = file.exprs[id];
    return expr.kind === "name" && expr.variable === NONE &&
      scope.contains(file.definitions[expr.owner]) && comparison.precedent({ file, id, expr });
  });
  return hides || captures ? taken(within.id) : undefined;
}

/** The variable of the old name in the scope of a place, which an import or a pattern there binds. */
function variableBound(file: SourceFile, { from, place }: Rename): VariableId {
  return file.variablesNamed(from).find((id) => {
    const { owner, space } = file.facts.variables[id];
    return owner === place?.expr.owner && (!file.language.hasExports || space === "local");
  }) ?? NONE;
}

/** A class of the family, or a definition beside it, that had the new name all along. */
function rivalMember({ before }: Comparison, old: CodeSymbol, to: string): CodeSymbol | undefined {
  const { parent } = old;
  if (!parent) return undefined;
  const isClass = parent.kind === "class" || parent.kind === "interface";
  const hasIt = ({ path, qualifiedName }: CodeSymbol) =>
    before.symbol(path, qualifiedName ? `${qualifiedName}.${to}` : to);
  return hasIt(parent)
    ? parent
    : (isClass ? before.symbolsNamed(to) : []).map((rival) => rival.parent).find((owner) =>
      owner &&
      before.graph.program.hierarchy.ancestorsOf(before.definitionOf(owner)).includes(
        before.definitionOf(parent),
      )
    );
}

/** Whether a variable stands for the symbol. */
function holds({ after }: Comparison, file: SourceFile, id: number, target: CodeSymbol): boolean {
  const definition = after.definitionOf(target);
  const variable = file.variable(id);
  return variable.definition === definition ||
    variable.fact.values.some((value) =>
      after.graph.program.declarations.namedBy(file, value).some((found) =>
        found.kind === "definition"
          ? found.definition.file === definition.file && found.definition.fact.name === target.name
          : found.kind === "variable" && found.variable.definition === definition
      )
    );
}

function importsAlready(comparison: Comparison, file: SourceFile, { to, target, place }: Rename) {
  return file.facts.variables.some(({ name, owner, space }, id) =>
    name === to && owner === place?.expr.owner &&
    (!file.language.hasExports || space === "local") &&
    holds(comparison, file, id, target)
  );
}

/** The item of an import that binds this very name, with no alias. */
function boundItem({ parent }: SyntaxNode): SyntaxNode | undefined {
  if (parent?.type === "import_specifier") return parent.child("alias") ? undefined : parent;
  return parent?.parent?.type === "import_from_statement" && parent.field === "name"
    ? parent
    : undefined;
}

/** The other places that must keep the same spelling: a closing tag, and `x as x`. */
function twinsOf(node: SyntaxNode, renamesLocal: boolean): SyntaxNode[] {
  const holder = /^(dotted_name|member_expression)$/.test(node.parent?.type ?? "")
    ? node.parent!
    : node;
  const { parent } = holder;
  if (parent?.type === "jsx_opening_element" && holder.field === "name") {
    const closing = parent.parent!.child("close_tag")?.child("name");
    return closing ? [nodeAt(closing, closing.start + node.start - holder.start)] : [];
  }
  const local = parent?.type === "variable_declarator"
    ? parent.child("name")
    : parent?.type === "pair_pattern" && parent.child("value");
  const twin = parent?.child("alias") ?? (renamesLocal && local);
  return twin && twin !== holder ? [twin] : [];
}

/** Python repeats a name for each overload, and twice for a property's setter. */
function otherSpellings({ file, fact, parent }: Definition): number[] {
  const twins = file.definitions.filter((other) =>
    other.parent === parent && other.fact.name === fact.name &&
    (other.fact.flags & Flag.static) === (fact.flags & Flag.static)
  );
  const decorators = file.mentionsOf(fact.name).map((id) => file.exprs[id]).flatMap((expr) =>
    expr.kind === "name" && twins.some(({ fact }) => fact.start <= expr.at && expr.at < fact.at)
      ? expr.at
      : []
  );
  const overloads = fact.overloads.map((id) => file.definitions[id]);
  return [
    ...[...twins, ...overloads].map((other) => other.fact.at),
    ...file.language.decoratorsRebind ? decorators : [],
  ];
}

/** Each identifier in a Python function's body that is this variable, bound or read. */
function* variableNames(node: SyntaxNode, scope: Definition, name: string): Iterable<SyntaxNode> {
  const { file, fact } = scope;
  if (node.end <= fact.bodyStart || node.start >= fact.end) return;
  const isHidden = file.facts.variables.some((variable) => {
    const inner = file.definitions[variable.owner];
    return variable.name === name && inner !== scope && scope.contains(inner) &&
      inner.fact.start <= node.start && node.end <= inner.fact.end;
  });
  if (isHidden) return;
  const isLabel = node.field === "attribute" ||
    (node.field === "name" && node.parent?.type === "keyword_argument");
  if (node.type === "identifier" && node.text === name && !isLabel) yield node;
  for (const child of node.children.filter(({ text }) => text.includes(name))) {
    yield* variableNames(child, scope, name);
  }
}
