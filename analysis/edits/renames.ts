/**
 * Carries a rename to one place, and tells where it would collide with another name.
 * @module
 */

import type { Comparison } from "../breaks/comparison.ts";
import type { Finding, Repair } from "../breaks/finding.ts";
import { NONE } from "../collect/facts.ts";
import type { SyntaxNode } from "../collect/syntax.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { closest, nodeAt, removingItem, replacing, type TextEdit } from "./text_edit.ts";

export type Rename = Extract<Repair, { kind: "rename" }>;

/**
 * The edits for one place. `renamesLocal` says that the file's bare uses of the name are renamed
 * too, so that what binds the name there must follow them.
 */
export function renameEdits(
  comparison: Comparison,
  { at, within }: Finding,
  rename: Rename,
  root: SyntaxNode,
  renamesLocal: boolean,
): TextEdit[] | undefined {
  const { from, to, role } = rename;
  if (!root.source.text.startsWith(from, at)) return undefined;
  const node = nodeAt(root, at);
  const own = (text: string) => replacing({ start: at, end: at + from.length }, text);
  // An object keeps its key, and a pattern the name that it binds.
  if (node.type === "shorthand_property_identifier") {
    return [own(rename.spot?.expr.kind === "name" ? `${from}: ${to}` : `${to}: ${from}`)];
  }
  if (node.type === "shorthand_property_identifier_pattern" && !renamesLocal) {
    return [own(`${to}: ${from}`)];
  }
  const item = boundItem(node);
  if (item && importsAlready(comparison, comparison.after.file(within.path)!, rename)) {
    const items = item.parent!.children.filter(({ field }) => field !== "module_name");
    return items.length > 1 ? [removingItem(item, items)] : undefined;
  }
  const others = role === "definition"
    ? overloadNames(comparison.after.definitionOf(within))
    : twinsOf(node, renamesLocal).filter(({ text }) => text === from).map(({ start }) => start);
  return [at, ...others].map((start) => replacing({ start, end: start + from.length }, to));
}

/** Why the new name cannot be written at this place, if it cannot. */
export function collisionOf(
  comparison: Comparison,
  { at, within, cause }: Finding,
  rename: Rename,
  root: SyntaxNode,
): string | undefined {
  const { to, target, role, spot } = rename;
  const file = comparison.after.file(within.path)!;
  const taken = (where: string) => `"${to}" already means something else in ${where}`;
  if (role !== "keyword" && rename.from === (cause as CodeSymbol).name) {
    const rival = rivalMember(comparison, cause as CodeSymbol, to);
    if (rival) return taken(rival.id);
  }
  const node = nodeAt(root, at);
  const isBinding = boundItem(node) !== undefined || node.type.endsWith("identifier_pattern");
  if (role !== "parameter" && spot?.expr.kind !== "name" && !isBinding) return undefined;
  if (closest(node, /^jsx_(opening|self_closing)_element$/)?.child("name") === node) {
    if (/^[a-z]/.test(to)) return `<${to}> would be an HTML tag in ${within.path}`;
  }
  const scope = comparison.after.definitionOf(within);
  const isTarget = (id: number) => {
    const { owner, values } = file.facts.variables[id];
    const definition = comparison.after.definitionOf(target);
    const isParameter = file.definitions[owner] === definition &&
      target.fact.parameters.some(({ name }) => name === to);
    return isParameter || holds(comparison, file, id, target) || values.length === 0;
  };
  const hides = file.facts.variables.some(({ name, owner, space }, id) => {
    const holder = file.definitions[owner];
    if (name !== to || space === "instance" || (holder.isClassLike && holder !== scope)) {
      return false;
    }
    return (holder.contains(scope) ||
      holder.contains(file.definitions[spot?.expr.owner ?? NONE])) &&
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

/** A class of the family, or a definition beside it, that had the new name all along. */
function rivalMember({ before }: Comparison, old: CodeSymbol, to: string): CodeSymbol | undefined {
  const { parent } = old;
  if (!parent) return undefined;
  const isClass = parent.kind === "class" || parent.kind === "interface";
  const owners = [parent, ...isClass ? before.graph.subclassesOf(parent) : []];
  return owners.find(({ path, qualifiedName }) =>
    before.symbol(path, qualifiedName ? `${qualifiedName}.${to}` : to)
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

function importsAlready(comparison: Comparison, file: SourceFile, { to, target, spot }: Rename) {
  return file.facts.variables.some(({ name, owner, space }, id) =>
    name === to && owner === spot?.expr.owner && (file.isPython || space === "local") &&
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

function overloadNames({ file, fact, parent }: Definition): number[] {
  // Python repeats a name for a property's setter and for each overload.
  return file.definitions
    .filter((other) =>
      other.parent === parent && other.fact.name === fact.name && other.fact !== fact
    )
    .map((other) => other.fact.at);
}
