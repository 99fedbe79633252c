/**
 * Finds the symbol that a user means. Where several fit equally, it picks none.
 * @module
 */

import { byText } from "../base/order.ts";
import { Flag } from "../collect/facts.ts";
import { RippleError } from "../base/error.ts";
import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { factsLanguageOf, languageOf } from "../languages/languages.ts";
import { isSymbol } from "../collect/naming.ts";
import { unseenMentions } from "./caveats.ts";
import { filesMatching, findFile, parseLocation, startOfLine } from "./find_file.ts";
import { findRoute } from "./find_route.ts";
import { ambiguous, MAX_NEAR_NAMES, nearest, notFound } from "./near_names.ts";

/**
 * Takes an id, a suffix of one, a bare name, `file::Qualified.name`, a test id, `file:line`, a file,
 * or a name as it is used: `package.reexported`, `Subclass.inherited`. A route is `GET /items/{id}`. Throws `ambiguous` or
 * `not_found`, with `candidates`.
 */
export function findSymbol(graph: Graph, text: string): CodeSymbol {
  const typed = text.trim();
  if (typed === "") {
    throw new RippleError("usage", `Cannot find "": expected a name, an id or file:line`);
  }
  const route = findRoute(graph, typed);
  if (route) return route;
  const matches = matchesOf(graph, typed);
  if (matches.length === 1) return matches[0];
  throw ambiguous(typed, matches.map(({ id }) => id).sort(byText));
}

/** Never empty: it throws instead. */
function matchesOf(graph: Graph, text: string): readonly CodeSymbol[] {
  const split = text.indexOf("::");
  if (split > 0 && factsLanguageOf(text.slice(0, split))) {
    return inFile(graph, text.slice(0, split), text.slice(split + 2));
  }
  const location = parseLocation(text);
  if (location && factsLanguageOf(location.file)) {
    const { file, line } = location;
    return onLine(graph, findFile(graph.index, file, `:${line}`), line);
  }
  const name = dotted(text);
  // A key or a prop is meant only where nothing else has the name.
  const matches = firstFound(
    () => byName(graph, name, Flag.inline),
    () => filesMatching(graph.index, text).map((file) => moduleOf(graph, file)),
    () => lacking(asUsed(graph, name), Flag.inline),
    () => byName(graph, name),
    () => asUsed(graph, name),
  );
  if (matches.length > 0) return matches;
  if (languageOf(text)) return [moduleOf(graph, findFile(graph.index, text))];
  const warnings = unseenMentions(graph.index, [lastNameOf(name)]);
  throw notFound(text, "no indexed symbol has that name", nearIds(graph, name), warnings);
}

function inFile(graph: Graph, file: string, name: string): readonly CodeSymbol[] {
  const files = filesMatching(graph.index, file);
  const symbols = (files.length > 0 ? files : [findFile(graph.index, file, `::${name}`)])
    .flatMap((path) => [...graph.symbolsIn(path), ...graph.inlineMembersIn(path)]);
  const wanted = dotted(name);
  const among = (symbols: readonly CodeSymbol[]) =>
    firstFound(
      () => symbols.filter(({ qualifiedName }) => qualifiedName === name),
      () => symbols.filter(({ qualifiedName }) => qualifiedName === wanted),
      () => preferred(symbols.filter(({ qualifiedName }) => endsIn(qualifiedName, wanted))),
    );
  const matches = firstFound(
    () => symbols.filter(({ qualifiedName }) => qualifiedName === name),
    () => among(lacking(symbols, Flag.inline)),
    () => files.flatMap((path) => membersOf(graph, moduleOf(graph, path), wanted)),
    () => among(symbols),
    () => {
      const [owner, last] = [wanted.slice(0, wanted.lastIndexOf(".")), lastNameOf(wanted)];
      return symbols.filter(({ qualifiedName }) => wanted.includes(".") && qualifiedName === owner)
        .flatMap((symbol) => membersOf(graph, symbol, last));
    },
  );
  if (matches.length > 0) return matches;
  const near = nearest(lastNameOf(wanted), new Set(symbols.map(({ name }) => name)));
  const ids = near.flatMap((name) => symbols.filter((symbol) => symbol.name === name));
  throw notFound(
    `${file}::${name}`,
    "the file defines no such symbol",
    ids.slice(0, MAX_NEAR_NAMES).map(({ id }) => id),
    unseenMentions(graph.index, [lastNameOf(wanted)]),
  );
}

/** The outermost symbol whose name is on the line, else the innermost that spans it. */
function onLine(graph: Graph, path: string, line: number): readonly CodeSymbol[] {
  startOfLine(graph.index, path, line);
  const [module, ...symbols] = graph.symbolsIn(path);
  const named = symbols.filter((symbol) => symbol.line === line);
  if (named.length > 0) return named.filter(({ parent }) => !named.includes(parent!));
  const around = symbols.filter(({ fact }) => fact.startLine <= line && line <= fact.endLine);
  const length = ({ fact }: CodeSymbol) => fact.end - fact.start;
  return [around.toSorted((a, b) => length(a) - length(b))[0] ?? module];
}

/** A definition comes before a module: `main` is the function in `main.py`, if it has one. */
function byName(graph: Graph, name: string, excluded = 0): readonly CodeSymbol[] {
  const named = lacking(graph.symbolsNamed(lastNameOf(name)), excluded);
  const modules = (test: (id: string) => boolean) =>
    graph.index.files
      .filter((path) => languageOf(path)?.hasDottedModules && test(graph.moduleId(path)))
      .map((path) => moduleOf(graph, path));
  const wholeModule = () => modules((id) => id === name);
  return firstFound(
    () => named.filter(({ id }) => id === name),
    () => name.includes(".") ? wholeModule() : [],
    () => preferred(named.filter(({ id }) => endsIn(id, name))),
    wholeModule,
    () => modules((id) => endsIn(id, name)),
  );
}

/** `owner.name`, where the owner re-exports or inherits the name. */
function asUsed(graph: Graph, name: string): readonly CodeSymbol[] {
  const [first, ...rest] = name.split(".");
  if (rest.length === 0) return [];
  const last = rest.pop()!;
  const prefix = [first, ...rest].join(".");
  const owners = firstFound(() => byName(graph, prefix), () => asUsed(graph, prefix));
  return [...new Set(owners.flatMap((owner) => membersOf(graph, owner, last)))];
}

function membersOf(graph: Graph, owner: CodeSymbol, name: string): readonly CodeSymbol[] {
  if (owner.kind === "class" || owner.kind === "interface") {
    const named = graph.symbolsNamed(name);
    const own = (base: CodeSymbol) => () =>
      preferred(named.filter(({ parent }) => parent === base));
    return firstFound(...[owner, ...graph.basesOf(owner)].map(own));
  }
  if (owner.kind !== "module") return graph.meanings.indirectMembers(owner, name);
  const { program } = graph;
  const found = program.exports.lookup({ kind: "file", path: owner.path }, name);
  if (found?.kind !== "variable") return [];
  const { file, fact } = found.variable;
  return fact.values.flatMap((value) => program.definitionsOf(file, value))
    .map((definition) => graph.symbolAt(definition.file.path, definition.id));
}

/**
 * Drops the matches that only share a name with another in passing: a test's title, an inline member,
 * a mock's key, and a setter, type or namespace beside the value that it belongs to.
 */
function preferred(matches: readonly CodeSymbol[]): readonly CodeSymbol[] {
  const named = matches.filter(({ kind }) => kind !== "test" && kind !== "suite");
  const code = firstFound(
    () => lacking(named, Flag.inline | Flag.mock),
    () => lacking(named, Flag.inline),
  );
  const ids = new Set(code.map(({ id }) => id));
  const isCompanion = ({ id, kind, fact }: CodeSymbol) =>
    RANK.test(id) && ids.has(id.replace(RANK, "")) &&
    (TYPE_KINDS.has(kind) || (fact.flags & Flag.setter) !== 0);
  if (code.length > 0) return code.filter((symbol) => !isCompanion(symbol));
  return firstFound(() => lacking(matches, Flag.inline), () => matches);
}

function lacking(symbols: readonly CodeSymbol[], flags: number): CodeSymbol[] {
  return symbols.filter(({ fact }) => !(fact.flags & flags));
}

const TYPE_KINDS = new Set(["interface", "type", "namespace"]);

/** What tells apart two definitions of one name in one scope. */
const RANK = /#\d+$/;

/** Whether `suffix` is whole parts of `id`, whether or not it spells their ranks. */
function endsIn(id: string, suffix: string): boolean {
  return [id, id.replace(/#\d+(?=\.|$)/g, "")].some((form) =>
    form.endsWith(suffix) && /^$|[.:/]/.test(form.charAt(form.length - suffix.length - 1))
  );
}

/** Undoes the habits of other tools: `f()`, `Class::method`, `module:function`, `test_x[case]`. */
function dotted(name: string): string {
  return name.replace(/(?<=[^.:])(\(\)|\[.*\])$/, "").replace(/::?/g, ".");
}

function lastNameOf(name: string): string {
  const plain = name.replace(RANK, "");
  // A computed name has dots of its own: `Bag.[Symbol.iterator]`.
  const dot = plain.lastIndexOf(".", plain.endsWith("]") ? plain.lastIndexOf("[") : Infinity);
  return plain.slice(dot + 1);
}

function moduleOf(graph: Graph, path: string): CodeSymbol {
  return graph.symbolsIn(path)[0];
}

function firstFound(...searches: (() => readonly CodeSymbol[])[]): readonly CodeSymbol[] {
  for (const search of searches) {
    const found = search();
    if (found.length > 0) return found;
  }
  return [];
}

function nearIds(graph: Graph, name: string): string[] {
  const { index } = graph;
  const last = lastNameOf(name);
  const sameName = graph.symbolsNamed(last).map(({ id }) => id);
  if (sameName.length > 0) {
    return [...new Set([...nearest(name, sameName), ...sameName])].slice(0, MAX_NEAR_NAMES);
  }
  const names = new Set<string>();
  for (const path of index.files) {
    for (const fact of index.definitions(path)) if (isSymbol(fact)) names.add(fact.name);
  }
  return nearest(last, names)
    .flatMap((near) => graph.symbolsNamed(near).map(({ id }) => id).sort(byText))
    .slice(0, MAX_NEAR_NAMES);
}
