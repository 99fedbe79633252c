/**
 * Reads the files and symbols that a plan names. Where several symbols fit a name, it picks none.
 * @module
 */

import { join } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import { type CodeSymbol, type Graph, languageOf } from "@ripple/analysis/internal";
import { findSymbol } from "@ripple/analysis/internal/query";
import { kindAt, repositoryPath } from "../../workspace/paths.ts";
import { isRecord } from "../../workspace/state/files.ts";
import { isRuleFile } from "../decision/findings.ts";
import { isIndexed } from "./risk.ts";

/** A symbol that may be edited. */
export interface PlannedSymbol {
  readonly path: string;
  /** `path::Qualified.name`. */
  readonly id: string;
}

/** The file that is meant. It need not exist. */
export function plannedFile(root: string, typed: string): string {
  const path = repositoryPath(root, typed);
  const refuse = (cause: string) => new RippleError("usage", `Cannot plan "${typed}": ${cause}`);
  if (isRecord(path) || isRuleFile(path) || /^\.git(\/|$)/.test(path)) {
    throw refuse("only a human changes the gate's own files");
  }
  if (kindOf(root, path) === "folder") throw refuse("it is a folder; name each file to be edited");
  return path;
}

/** A name without a file is looked for in `target`. */
export function plannedSymbol(
  graph: Graph,
  root: string,
  target: string,
  typed: string,
  mayBeNew: boolean,
): PlannedSymbol {
  const [first, ...rest] = typed.trim().split("::");
  const hasFile = rest.length > 0 && languageOf(first) !== undefined;
  const path = hasFile ? plannedFile(root, first) : target;
  const name = hasFile ? rest.join("::") : typed.trim();
  const refuse = (cause: string) => new RippleError("usage", `Cannot plan "${typed}": ${cause}`);
  if (name === "") throw refuse("expected a symbol's name");
  const unwritten = { path, id: `${path}::${name}` };
  if (!isIndexed(graph, path)) {
    if (languageOf(path) && !kindOf(root, path)) return unwritten;
    throw refuse(`${path} is no indexed source file, so it has no symbols; use file mode`);
  }
  try {
    const symbol = inFile(graph, path, name, mayBeNew);
    if (!symbol) return unwritten;
    return { path, id: `${path}::${symbol.qualifiedName}` };
  } catch (error) {
    if (!(error instanceof RippleError) || error.code !== "not_found") throw error;
    if (mayBeNew) return unwritten;
    const advice = "if it is to be written, say so with isNew (--new)";
    throw new RippleError(error.code, `${error.message}; ${advice}`, error.details);
  }
}

/** What is at a path, if anything. */
export function kindOf(root: string, path: string): "file" | "folder" | undefined {
  return kindAt(join(root, path));
}

/** Undefined where a name that may be new is only that of a key or a prop so far. */
function inFile(
  graph: Graph,
  path: string,
  name: string,
  mayBeNew: boolean,
): CodeSymbol | undefined {
  const byDottedPath = graph.symbolsIn(path).slice(1)
    .filter(({ id }) => name.includes(".") && `.${id}`.endsWith(`.${name}`));
  const symbol = byDottedPath.length === 1
    ? byDottedPath[0]
    : findSymbol(graph, /:\d+$/.test(name) ? name : `${path}::${name}`);
  if (symbol.kind === "module") {
    const cause = "it is the file's top level, and no symbol; use file mode";
    throw new RippleError("usage", `Cannot plan "${name}": ${cause}`);
  }
  const holder = graph.symbolAt(symbol.path, graph.definitionOf(symbol).codeOwner.id);
  const isPropOfOther = symbol.kind === "variable" &&
    (symbol.parent!.kind === "interface" || symbol.parent!.kind === "type") &&
    name.includes(".") && !name.includes(symbol.qualifiedName);
  if (mayBeNew && (holder !== symbol || isPropOfOther)) return undefined;
  if (holder !== symbol) {
    const advice = holder.parent ? `plan ${holder.qualifiedName}` : "use file mode";
    const cause = `it is a member written inside other code; ${advice}`;
    throw new RippleError("usage", `Cannot plan "${name}": ${cause}`);
  }
  if (symbol.path === path) return symbol;
  const cause = `it is defined in ${symbol.path}; plan that file`;
  throw new RippleError("usage", `Cannot plan "${path}::${name}": ${cause}`);
}
