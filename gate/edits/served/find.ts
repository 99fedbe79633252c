/**
 * Finds the symbol that a user means, among the files that language servers serve. Where several
 * fit equally, it picks none.
 * @module
 */

import { type Graph, languageOf } from "@ripple/analysis/internal";
import {
  ambiguous,
  filesMatching,
  nearest,
  notFound,
  parseLocation,
} from "@ripple/analysis/internal/query";
import { isEclipse } from "../../workspace/lsp/eclipse.ts";
import { type Definition, Hierarchy } from "../../workspace/lsp/hierarchy.ts";
import type { ProtocolSymbol } from "../../workspace/lsp/protocol.ts";
import {
  configuredServers,
  type ServerChoice,
  serverOf,
  type ServerSetting,
  serves,
} from "../../workspace/lsp/servers.ts";
import { bareNameOf, plainNameOf } from "../../workspace/lsp/symbols.ts";

/** A symbol that a language server knows. */
export interface ServedSymbol {
  readonly hierarchy: Hierarchy;
  /** Its definition, and any declarations of it, as in a C header. */
  readonly homes: readonly Definition[];
}

/** With this many files that spell a name, it is quicker to ask the server which define it. */
const FEW_FILES = 6;
const MOST_FILES = 30;

/** Takes a name, `Owner.member`, `file::name` or `file:line`. Undefined where no server knows it. */
export async function findServed(
  text: string,
  graph: Graph,
  context: ServerChoice & { readonly signal: AbortSignal },
): Promise<ServedSymbol | undefined> {
  const { snapshot } = graph.index;
  const wanted = parse(text.trim(), snapshot.list().paths);
  if (wanted.file && languageOf(wanted.file)) return undefined;
  const spelling: readonly Spelling[] = wanted.file
    ? [{ path: wanted.file, kind: "code" }]
    : graph.occurrencesOf(bareNameOf(wanted.name) ?? "");
  const settings = configuredServers(context);
  const bySetting = Map.groupBy(spelling, (one) => settings.find((it) => isCodeOf(it, one)));
  if (wanted.file && bySetting.has(undefined)) {
    const cause = "no language server is set for that file; `ripple doctor` looks for one";
    throw notFound(text, `it is not in a language that ripple reads, and ${cause}`, []);
  }
  const found: ServedSymbol[] = [];
  const unasked = [];
  for (const [setting, places] of bySetting) {
    if (!setting) continue;
    const files = [...new Set(places.map(({ path }) => path))];
    if (!wanted.file && setting.extensions && !setting.isAlwaysOn) {
      unasked.push({ setting, file: files[0] });
      continue;
    }
    const hierarchy = new Hierarchy(await serverOf(context, setting), snapshot, context.signal);
    await hierarchy.prepare(files[0]);
    found.push(...await matchesIn(hierarchy, files, wanted));
  }
  if (found.length > 1) throw ambiguous(text, candidatesFor(found));
  if (found.length === 0 && unasked.length > 0) throw notAsked(text, unasked[0]);
  return found[0];
}

export function idOf({ file, plainName }: Definition): string {
  return `${file}::${plainName}`;
}

/** A file with an ending that ripple does not know passes for configuration, until a table names it. */
export function isCodeOf(setting: ServerSetting, { path, kind }: Spelling): boolean {
  return !languageOf(path) && serves(setting, path) &&
    (kind === "code" || (kind === "config" && setting.extensions !== undefined));
}

type Spelling = Pick<ReturnType<Graph["occurrencesOf"]>[number], "path" | "kind">;

interface Wanted {
  readonly file?: string;
  readonly line?: number;
  readonly name: string;
}

function parse(text: string, paths: readonly string[]): Wanted {
  const location = parseLocation(text);
  const split = text.indexOf("::");
  const typed = location?.file ?? text.slice(0, Math.max(0, split));
  const files = typed.includes(".") ? filesMatching({ files: paths }, typed) : [];
  if (files.length > 1) {
    throw ambiguous(text, files.map((file) => file + text.slice(typed.length)));
  }
  if (files.length === 0) return { name: plainNameOf(text) };
  return { file: files[0], line: location?.line, name: plainNameOf(text.slice(split + 2)) };
}

async function matchesIn(
  hierarchy: Hierarchy,
  files: string[],
  wanted: Wanted,
): Promise<ServedSymbol[]> {
  const { file, line, name } = wanted;
  if (file && line) {
    const named = (await hierarchy.definitionsIn(file)).find((one) => one.line === line);
    const symbol = named ?? await hierarchy.around({ file, line });
    return symbol ? [{ hierarchy, homes: [symbol] }] : [];
  }
  const all: Definition[] = [];
  for (const path of await definingFiles(hierarchy, files, name)) {
    all.push(...await hierarchy.definitionsIn(path));
  }
  const whole = file ? all.filter(({ plainName }) => plainName === name) : [];
  const matches = whole.length > 0 ? whole : all.filter((one) => isCalled(one, name));
  if (file && matches.length === 0) {
    const near = nearest(name, all.map(({ plainName }) => plainName)).map((it) => `${file}::${it}`);
    throw notFound(
      `${file}::${name}`,
      "its language server finds no such symbol in the file",
      near,
    );
  }
  const byIdentity = new Map<unknown, Definition[]>();
  for (const match of matches) {
    // A declaration and its definition are one symbol if the server gives them one token.
    const data = matches.length > 1 ? (await hierarchy.itemOf(match))?.data : undefined;
    const identity = typeof data === "string" ? data : match;
    byIdentity.set(identity, [...byIdentity.get(identity) ?? [], match]);
  }
  const longestFirst = (a: Definition, b: Definition) =>
    b.endLine - b.line - (a.endLine - a.line) ||
    Number(isHeader(a.file)) - Number(isHeader(b.file));
  return [...byIdentity.values()].map((homes) => ({ hierarchy, homes: homes.sort(longestFirst) }));
}

/** Whether it is a header of C or C++. */
export function isHeader(file: string): boolean {
  return /\.h\w*$/.test(file);
}

/** A package or module may lead the name, as in `store.Save` and `store::save`. */
function isCalled({ file, plainName }: Definition, name: string): boolean {
  const parts = file.replace(/\.[^./]*$/, "").split("/");
  return [parts, parts.slice(0, -1)].some((scope) =>
    `.${[...scope, plainName].join(".")}`.endsWith(`.${name}`)
  );
}

async function definingFiles(
  { server }: Hierarchy,
  files: readonly string[],
  name: string,
): Promise<readonly string[]> {
  if (files.length <= FEW_FILES) return files;
  const filesDefining = async (query: string | undefined) => {
    const symbols = query && server.capabilities.workspaceSymbolProvider
      ? await server.request<ProtocolSymbol[]>("workspace/symbol", { query }) ?? []
      : [];
    const defining = symbols.filter((symbol) => bareNameOf(plainNameOf(symbol.name)) === query)
      .flatMap(({ location }) => location && server.pathOf(location.uri) || []);
    return [...new Set(defining)].sort();
  };
  const defining = await filesDefining(bareNameOf(name));
  if (defining.length > 0) return defining;
  // Java's server lists only types, and there a member is in its owner's file.
  const owning = isEclipse(server.product) ? await filesDefining(name.split(".").at(-2)) : [];
  if (owning.length > 0) return owning;
  if (files.length <= MOST_FILES) return files;
  const cause = `language server "${server.setting.name}" lists no such symbol, and ` +
    `${files.length} files spell it; ask with file::name or file:line`;
  throw notFound(name, cause, []);
}

/** Overloads share an id, so those are told apart by their lines. */
function candidatesFor(found: readonly ServedSymbol[]): string[] {
  return [...Map.groupBy(found.map(({ homes }) => homes[0]), idOf)].flatMap(([id, alike]) =>
    alike.length === 1 ? id : alike.map(({ file, line }) => `${file}:${line}`)
  );
}

function notAsked(text: string, { setting, file }: { setting: ServerSetting; file: string }) {
  const cause = `the graph has no such symbol, and language server "${setting.name}" does not ` +
    `start unasked here; name the file, as in ${file}::${text}, or add this repository to ` +
    `lsp.${setting.name}.repositories in your own config.toml`;
  return notFound(text, cause, []);
}
