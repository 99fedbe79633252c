/**
 * Finds the uses of a parameter or a local variable whose binding was renamed or removed.
 * @module
 */

import type { NameExpr } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { Definition } from "../resolve/source_file.ts";
import type { Comparison, PlacedExpr, Side } from "./comparison.ts";
import { type Diagnostic, fateOf, labelOf, locationOf } from "./diagnostic.ts";
import { replacementOf, wordPattern } from "./replaced_names.ts";
import { renamedParameters } from "./signatures.ts";
import { resolutionOf } from "../resolve/resolution.ts";
import { isAmbient } from "./everyday_names.ts";

export function* lostLocals(comparison: Comparison): Iterable<Diagnostic> {
  for (const { before, after, aspects } of comparison.symbols) {
    if (!before || !after) continue;
    if (before.name !== after.name) yield* globalStatements(comparison, before, after);
    if (!aspects.includes("signature") && !aspects.includes("body")) continue;
    if (after.kind !== "module") yield* staleLocals(comparison, before, after);
  }
}

function* staleLocals(
  comparison: Comparison,
  before: CodeSymbol,
  after: CodeSymbol,
): Iterable<Diagnostic> {
  const was = comparison.before.definitionOf(before);
  const is = comparison.after.definitionOf(after);
  const [had, has] = [localsOf(was), localsOf(is)];
  const parameters = renamedParameters(comparison, before, after);
  const lines = [linesOf(comparison.before, before), linesOf(comparison.after, after)] as const;
  const added = has.difference(had);
  for (const name of had) {
    const isParameter = before.fact.parameters.some((parameter) => parameter.name === name);
    const uses = comparison.after.namesInBody(is, name)
      .filter(({ expr }) => is.contains(is.file.definitions[expr.owner]));
    const loose = uses.filter((place) => !is.contains(holderOf(place)));
    if (uses.length === 0 || (loose.length === 0 && added.size === 0)) continue;
    const to = isParameter ? parameters.get(name) : replacementOf(name, added, ...lines);
    const diagnostic = (place: PlacedExpr) => ({
      ...locationOf(comparison.after, place),
      cause: before,
      kind: to ? "renamed" : "removed",
      message: `the ${isParameter ? "parameter" : "variable"} "${name}" of ${labelOf(before)} was ${
        to ? `renamed to "${to}"` : "removed"
      }`,
    } as const);
    const rename = to && { kind: "rename", from: name, to, target: after } as const;
    for (const place of loose) {
      const old = comparison.counterpart(place);
      if (!old || holderOf(old)?.symbol !== was) continue;
      const isUnbound = !isAmbient(place) &&
        resolutionOf(comparison.after.graph.program, place.file, place.id) === "missing";
      // A local that became a global of the same name was moved there on purpose.
      if (!isUnbound && !isParameter && !to) continue;
      const isMeant = isUnbound || (holderOf(place) === undefined && to !== undefined);
      const repair = rename && isMeant ? { ...rename, role: "use", place } as const : undefined;
      yield { ...diagnostic(place), certain: isMeant, repair };
    }
    const [first] = uses.filter((place) => holderOf(place) === is).sort((a, b) =>
      a.expr.at - b.expr.at
    );
    if (
      rename && first && is.file.language.assignmentDeclares &&
      isReadUnbound(comparison.after, is, first)
    ) {
      const repair = { ...rename, role: "variable" } as const;
      yield { ...diagnostic(first), within: after, certain: true, repair };
    }
  }
}

/** In Python, any assignment makes a name local: `x = x or []` keeps `x` after its parameter went. */
function isReadUnbound(side: Side, { file, fact }: Definition, { expr }: PlacedExpr): boolean {
  const { name } = expr as NameExpr;
  if (fact.parameters.some((parameter) => parameter.name === name)) return false;
  const { values = [] } = file.facts.variables[(expr as NameExpr).variable] ?? {};
  if (values.some((id) => file.exprs[id].kind === "import")) return false;
  const word = wordPattern(name).source;
  const binds = new RegExp(
    String.raw`${word}[^=\n]*(?<![=!<>])=(?!=)|\b(for|as|import|def|class|case)\b.*${word}`,
    "u",
  );
  const text = side.text(file.path);
  const [lineStart, lineEnd] = [text.lastIndexOf("\n", expr.at), text.indexOf("\n", expr.at)];
  return !binds.test(text.slice(fact.bodyStart, Math.max(fact.bodyStart, lineStart))) &&
    !new RegExp(String.raw`\bfor\b.*${word}.*\bin\b|:=`, "u").test(text.slice(lineStart, lineEnd));
}

/** A `global` statement keeps a module's variable in being after its definition was renamed. */
function* globalStatements(
  comparison: Comparison,
  before: CodeSymbol,
  after: CodeSymbol,
): Iterable<Diagnostic> {
  const side = comparison.after;
  const file = side.file(after.path)!;
  const left = file.language.assignmentDeclares && after.parent?.kind === "module" &&
    file.module.members.get(before.name);
  if (!left || left.definition || after.kind !== "variable") return;
  const word = wordPattern(before.name).source;
  const statements = new RegExp(String.raw`(?<=^[ \t]+global\b[^#\n]*)${word}`, "gmu");
  for (const { index: at } of side.text(file.path).matchAll(statements)) {
    yield {
      within: side.holderAt(file.path, at),
      line: side.lineAt(file.path, at),
      at,
      cause: before,
      kind: "renamed",
      message: fateOf(before, after),
      certain: true,
      repair: {
        kind: "rename",
        from: before.name,
        to: after.name,
        target: after,
        role: "variable",
      },
    };
  }
}

/** The variables of a symbol's own code that are no symbols themselves. */
function localsOf(symbol: Definition): Set<string> {
  const { file } = symbol;
  const isPlain = (values: readonly number[]) =>
    values.every((id) => file.exprs[id].kind !== "definition");
  return new Set(
    file.localsOf(symbol).filter(({ values }) => isPlain(values)).map(({ name }) => name),
  );
}

function holderOf({ file, expr }: PlacedExpr): Definition | undefined {
  return expr.kind === "name"
    ? file.definitions[file.facts.variables[expr.variable]?.owner]
    : undefined;
}

function linesOf(side: Side, { path, fact }: CodeSymbol): string[] {
  return side.lines(path).slice(fact.startLine - 1, fact.endLine);
}
