/**
 * Why something new can be no helper, whoever uses it: it could bear on code outside the plan. Each
 * answer is a clause for a finding, or undefined where there is no such fault.
 * @module
 */

import { posix } from "node:path";
import {
  actsOnLoad,
  type CodeSymbol,
  type FileChange,
  type Graph,
  type OutsideHold,
  type Unit,
} from "@ripple/analysis/internal";
import { isNewName, textOf, unitOf } from "../boundary.ts";

export async function faultOf(
  unit: Unit,
  symbol: CodeSymbol,
  file: FileChange,
  graph: Graph,
): Promise<string | undefined> {
  if (!isNewName(unit, file)) return "its file already used that name";
  if (await actsOnLoad(unit, textOf(file.path, file.after))) return ACTS_ON_LOAD;
  return isOnlyAType(unit) ? undefined : registeredByBase(graph, symbol) ?? foundBy(graph, symbol);
}

/** A file of helpers runs nothing at its top level, and cannot take the place of another module. */
export async function faultOfFile(file: FileChange, before: Graph): Promise<string | undefined> {
  if (file.after!.mode !== "file") return "it is no plain file";
  const top = file.units.map(unitOf).find(({ kind }) => kind === "module");
  const text = textOf(file.path, file.after);
  if (top && await actsOnLoad({ ...top, line: 1, endLine: Infinity }, text)) return ACTS_ON_LOAD;
  const { name, dir } = posix.parse(file.path);
  const spelled = /^(index|__init__)$/.test(name) ? posix.basename(dir) : name;
  const isImported = before.occurrencesOf(spelled).some(({ path, line }) =>
    /\b(import|from|require)\b/.test(lineOf(before, path, line))
  );
  return isImported ? "older imports may come to mean it" : undefined;
}

/** Whether the compiler erases it. A declaration file's names are global, and may merge with others. */
export function isOnlyAType({ kind, path, within }: Unit): boolean {
  return (kind === "type" || kind === "interface") && within.length === 0 &&
    /(?<!\.d)\.[cm]?tsx?$/.test(path);
}

const ACTS_ON_LOAD = "it runs code when its file loads";

/** A base class of the repository may be told of each subclass, or ask for them all. */
function registeredByBase(graph: Graph, symbol: CodeSymbol): string | undefined {
  if (symbol.kind !== "class") return undefined;
  for (const base of graph.program.hierarchy.orderOf(graph.definitionOf(symbol)).slice(1)) {
    if (typeof base === "string") continue;
    const lines = graph.index.text(base.file.path)!.split("\n");
    const code = lines.slice(base.fact.line - 1, base.fact.endLine).join("\n");
    const isAsked = graph.occurrencesOf("__subclasses__")
      .some(({ path, line }) => lineOf(graph, path, line).includes(`${base.name}.__subclasses__`));
    if (isAsked || SEES_SUBCLASSES.test(code)) {
      return `it extends ${base.name}, which may register its subclasses`;
    }
  }
}

const SEES_SUBCLASSES = /__init_subclass__|__subclasses__|\bmetaclass\s*=(?!\s*(abc\.)?ABCMeta\b)/;

/** How a framework, a template or the language may find it by its name or its place. */
function foundBy(graph: Graph, symbol: CodeSymbol): string | undefined {
  const uses = graph.usesOf(symbol);
  const isPrivate = /^(_(?!_\w+__$)|#)/.test(symbol.name);
  const isMember = symbol.parent?.kind !== "module";
  const isHarmless = ({ kind, isByMention }: OutsideHold) =>
    kind === "published" || kind === "handed_on" ||
    (kind === "loaded_file" &&
      (isPrivate || (isByMention ? !isPathSpelled(graph, symbol) : isPassedOver(symbol)))) ||
    (kind === "outside_base" && isPrivate && symbol.kind !== "class");
  const hold = uses.outsideHolds.find((hold) => !isHarmless(hold));
  if (hold) return hold.reason.replace(/^It/, "it");
  // Even a search that was cut short finds all code that spells a top-level name.
  if (!isMember) return undefined;
  if (uses.cuts.length > 0) return "the search for its users was cut short";
  if (symbol.kind === "variable") return "a new field changes what every instance holds";
  const mention = !isPrivate && uses.mentions.find(({ path }) => path !== symbol.path);
  return mention ? `${mention.path}:${mention.line} may come to mean it` : undefined;
}

/** Whether the framework that loads its file is known to take only other names from it. */
function isPassedOver({ path, name }: CodeSymbol): boolean {
  return TAKEN_NAMES.some(([file, taken]) => file.test(path) && !taken.test(name));
}

const TAKEN_NAMES = [
  [/(^|\/)management\/commands\/\w+\.py$/, /^Command$/],
  [/(^|\/)urls\.py$/, /^(urlpatterns|app_name|handler\d+)$/],
] as const;

/** Whether any text names its file as a path. A URL such as `"/users"` shares only the stem. */
function isPathSpelled(graph: Graph, { path }: CodeSymbol): boolean {
  const { dir, name, base } = posix.parse(path);
  const folder = posix.basename(dir);
  const forms = [base, `${name}.js`, `./${name}`, `${folder}/${name}`, `${folder}.${name}`];
  return /^(index|__init__)$/.test(name) ||
    graph.usesOf(graph.symbolAt(path, 0)).mentions.some((mention) => {
      if (mention.kind === "comment" || mention.kind === "prose") return false;
      const words = lineOf(graph, mention.path, mention.line).split(/[^\w./-]+/);
      return words.some((word) => forms.some((form) => word.endsWith(form)));
    });
}

function lineOf(graph: Graph, path: string, line: number): string {
  return graph.index.text(path)?.split("\n")[line - 1] ?? "";
}
