/**
 * The symbols of one file, as a language server sees them. Each server spells names in its own way.
 * @module
 */

import { nameFor } from "../state/store.ts";
import type { LanguageServer } from "./client.ts";
import { Kind, type ProtocolSymbol } from "./protocol.ts";

export interface DocumentSymbol {
  /** As the server spells it, with the names around it, joined by dots. */
  readonly name: string;
  /** The same as `Owner.member`, whatever the server: for `(*Store).Save` it is `Store.Save`. */
  readonly plainName: string;
  readonly bareName: string;
  readonly kind: number;
  /** Where its name stands. Lines start at 1, and columns at 0. */
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  /** Equal for two symbols whose code differs in nothing but their name and spacing. */
  readonly shape: string;
  /** The same, but of its members only the names count. */
  readonly ownShape: string;
}

/** Shows the server this text of a file, and gives what other code can name, outermost first. */
export async function symbolsIn(
  server: LanguageServer,
  path: string,
  text: string,
): Promise<DocumentSymbol[]> {
  server.sync(path, text);
  const found = await server.request<ProtocolSymbol[]>("textDocument/documentSymbol", {
    textDocument: { uri: server.uriOf(path) },
  }) ?? [];
  const lines = text.split("\n");
  const pending = found.map((symbol) => ({ symbol, outer: symbol.containerName }));
  const symbols: DocumentSymbol[] = [];
  for (const { symbol, outer } of pending) {
    const described = await describe(symbol, outer, lines);
    if (described) symbols.push(described);
    // A block with no name of its own, such as `impl Show for [u8]`, still holds symbols.
    const scope = within(outer, symbol.name.replace(PARAMETERS, ""));
    pending.push(...membersOf(symbol).map((child) => ({ symbol: child, outer: scope })));
  }
  return symbols;
}

/** `Store.save` for `(*Store).save`, `Store::save(int)` and `impl<T> Saves for Store<T>.save`. */
export function plainNameOf(name: string): string {
  let plain = name.replace(PARAMETERS, "");
  for (let was = ""; was !== plain;) [was, plain] = [plain, plain.replace(/<[^<>]*>/g, "")];
  return plain.replace(/(?<=^|\.)impl (?:[^.]* for )?(?:&(?:mut )?)?/g, "")
    .replace(/\(\*?([^()[\]]+)(?:\[[^()]*\])?\)(?=\.)/g, "$1").replaceAll("::", ".");
}

/** The last word of a name, as in `(*Store).Save` or `valid?`. */
export function bareNameOf(name: string): string | undefined {
  return /[\p{ID_Continue}$]+[?!]?$/u.exec(name)?.[0];
}

export function isFunction({ kind }: { readonly kind: number }): boolean {
  return kind === Kind.method || kind === Kind.constructor || kind === Kind.function;
}

/** Whether it is a block such as Rust's `impl Stack`, whose last word is another symbol's name. */
export function isBlock({ name }: DocumentSymbol): boolean {
  return /(?:^|\.)impl[ <][^.]*$/.test(name);
}

/** Servers decorate names: `save(int)`, `Stack<T>`, `save<T>(T)`, `save(int) : void`. */
const PARAMETERS = /(?<=[\p{ID_Continue}$>])\(.*\)(?: (?::|<).*)?$/u;
const TYPE_PARAMETERS = /(?<=[\p{ID_Continue}$])<(?:[^<>]|<[^<>]*>)*>$/u;

/** What a function holds is local. */
function membersOf(symbol: ProtocolSymbol): readonly ProtocolSymbol[] {
  return isFunction(symbol) ? [] : symbol.children ?? [];
}

async function describe(
  symbol: ProtocolSymbol,
  outer: string | undefined,
  lines: readonly string[],
): Promise<DocumentSymbol | undefined> {
  const range = symbol.range ?? symbol.location?.range;
  const own = symbol.name.replace(PARAMETERS, "").replace(TYPE_PARAMETERS, "");
  const bareName = bareNameOf(own);
  if (!range || !bareName) return undefined;
  const word = new RegExp(`(?<![\\w$])${RegExp.escape(bareName)}(?![\\w$])`, "g");
  const { start, end } = symbol.selectionRange ?? range;
  // A flat symbol's range may begin lines above its name, at an annotation.
  let line = start.line;
  word.lastIndex = start.character;
  let column = word.exec(lines[line] ?? "")?.index;
  while (column === undefined && line < Math.min(end.line, lines.length - 1)) {
    column = word.exec(lines[++line])?.index;
  }
  if (column === undefined) return undefined;
  const shapeOf = (code: readonly string[]) =>
    nameFor(`${symbol.kind} ${code.join("\n").replace(word, "").replace(/\s+/g, "")}`);
  const members = membersOf(symbol);
  const code = lines.slice(line, range.end.line + 1);
  const ownCode = [...code];
  for (const { range = { start, end } } of members) {
    ownCode.fill("", Math.max(1, range.start.line - line), Math.max(1, range.end.line - line + 1));
  }
  const name = within(outer, own);
  return {
    name,
    plainName: plainNameOf(name),
    bareName,
    kind: symbol.kind,
    line: line + 1,
    column,
    endLine: range.end.line + 1,
    shape: await shapeOf(code),
    ownShape: await shapeOf([...ownCode, ...members.map(({ name }) => name)]),
  };
}

function within(outer: string | undefined, name: string): string {
  return outer ? `${outer}.${name}` : name;
}
