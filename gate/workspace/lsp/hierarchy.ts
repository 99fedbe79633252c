/**
 * Who calls what, from a language server's call hierarchy. One `Hierarchy` serves one question.
 * @module
 */

import { RippleError, type Snapshot } from "@ripple/analysis";
import { memo } from "@ripple/analysis/internal";
import { type LanguageServer, textOf } from "./client.ts";
import { atItsName, fromCalledName, isAnonymous, isEclipse } from "./eclipse.ts";
import { type CallHierarchyItem, Kind, type Location, type Range } from "./protocol.ts";
import { type Lines, linesIn, type Place, positionOf, type Use, useAt } from "./references.ts";
import { type DocumentSymbol, isBlock, isFunction, plainNameOf, symbolsIn } from "./symbols.ts";

/** A symbol in a file of the repository. */
export interface Definition extends DocumentSymbol, Place {}

/** A call, and the function at its other end. */
export interface Call extends Use {
  readonly other: CallHierarchyItem;
}

/** To open a file may be to compile it, so one question opens only so many for its details. */
const MOST_OPENED = 40;

export class Hierarchy {
  readonly linesOf: Lines;
  readonly #symbols = new Map<string, Promise<Definition[]>>();

  constructor(
    readonly server: LanguageServer,
    private readonly snapshot: Snapshot,
    private readonly signal: AbortSignal,
  ) {
    this.linesOf = linesIn(snapshot);
  }

  /** Brings the server up to date. One that indexes a changed file only when it is opened gets those. */
  async prepare(file: string): Promise<void> {
    const { server, snapshot, signal } = this;
    server.show(snapshot, file);
    await this.definitionsIn(file);
    const unseen = INDEXES_ON_OPENING.has(server.product ?? "") ? [...server.unseen] : [];
    for (const path of unseen) {
      signal.throwIfAborted();
      await symbolsIn(server, path, textOf(snapshot, path) ?? "");
      server.sync(path, undefined);
    }
    await server.ready(signal);
  }

  definitionsIn(file: string): Promise<Definition[]> {
    this.signal.throwIfAborted();
    return memo(this.#symbols, file, async () => {
      const symbols = await symbolsIn(this.server, file, textOf(this.snapshot, file) ?? "");
      return symbols.filter((symbol) => !isBlock(symbol)).map((symbol) => ({ ...symbol, file }));
    });
  }

  /** The innermost symbol that spans a line. */
  async around({ file, line }: Pick<Place, "file" | "line">): Promise<Definition | undefined> {
    return (await this.definitionsIn(file)).findLast((one) =>
      one.line <= line && line <= one.endLine
    );
  }

  /** `file::Owner.member` for the code at a line, or the file alone at its top level. */
  async idAt(place: Pick<Place, "file" | "line">, fallback?: string): Promise<string> {
    const name = this.#mayOpen(place.file) && (await this.around(place))?.plainName || fallback;
    return name ? `${place.file}::${name}` : place.file;
  }

  /** Where an item's name stands. Undefined outside the repository. */
  placeOf({ uri, selectionRange }: CallHierarchyItem): Use | undefined {
    return useAt(this.server, this.linesOf, uri, selectionRange);
  }

  async idOf(item: CallHierarchyItem): Promise<string> {
    const [place, name] = [this.placeOf(item), plainNameOf(item.name)];
    return place ? await this.idAt(place, name) : name;
  }

  /** Undefined for what cannot be called, and where the server has no call hierarchy. */
  async itemOf(symbol: Definition): Promise<CallHierarchyItem | undefined> {
    if (!this.server.capabilities.callHierarchyProvider || !isFunction(symbol)) return undefined;
    const method = "textDocument/prepareCallHierarchy";
    return (await this.#ask<CallHierarchyItem>(method, positionOf(this.server, symbol)))[0];
  }

  async callsOf(item: CallHierarchyItem): Promise<Call[]> {
    const found = await this.#ask<{ from: CallHierarchyItem; fromRanges: Range[] }>(
      "callHierarchy/incomingCalls",
      { item },
    );
    const calls = await Array.fromAsync(found, async ({ from, fromRanges }) => {
      const ranges = fromRanges.filter((range) => this.#isCall(from.uri, range));
      return this.#calls(await this.#namedCaller(from), from.uri, ranges);
    });
    return calls.flat();
  }

  async callsIn(item: CallHierarchyItem): Promise<Call[]> {
    const found = await this.#ask<{ to: CallHierarchyItem; fromRanges: Range[] }>(
      "callHierarchy/outgoingCalls",
      { item },
    );
    // These ranges lie in the caller's file, and not in that of `to`.
    const file = isEclipse(this.server.product) && this.server.pathOf(item.uri);
    return found.flatMap(({ to, fromRanges }) => {
      const atName = (range: Range) => file ? fromCalledName(range, to, this.linesOf(file)) : range;
      return this.#calls(to, item.uri, fromRanges.map(atName));
    });
  }

  /** Where the name at a place is defined. Empty where the server does not know. */
  async targetsAt(place: Place): Promise<Location[]> {
    const { server } = this;
    if (!server.capabilities.definitionProvider || !this.#mayOpen(place.file)) return [];
    await this.definitionsIn(place.file);
    return await this.#ask<Location>("textDocument/definition", positionOf(server, place))
      .catch((error) => {
        if (error instanceof RippleError && server.isAlive) return [];
        throw error;
      });
  }

  /** Servers also list a method's calls through an interface or a base, which may go elsewhere. */
  async isExact(call: Call, callee: CallHierarchyItem, homes: readonly Place[]): Promise<boolean> {
    const home = this.placeOf(callee);
    const isMethod = callee.kind === Kind.method ||
      (home && this.#mayOpen(home.file) && (await this.around(home))?.kind === Kind.method);
    if (!isMethod) return true;
    const known = home ? [home, ...homes] : homes;
    return (await this.targetsAt(call)).some((target) => this.#isAmong(target, known));
  }

  /** Whether the server ties the name at a place to one of `homes`, to something else, or to nothing. */
  async meaningAt(place: Place, homes: readonly Place[]): Promise<"same" | "other" | "unknown"> {
    const targets = await this.targetsAt(place);
    const leadsTo = (places: readonly Place[]) => targets.some((it) => this.#isAmong(it, places));
    if (targets.length === 0) return "unknown";
    if (leadsTo(homes)) return "same";
    // Another type's method of that name may implement this one, and be renamed with it.
    const isMethod = leadsTo([place]) && (await this.around(place))?.kind === Kind.method;
    return isMethod ? "unknown" : "other";
  }

  #isAmong({ uri, range }: Location, places: readonly Place[]): boolean {
    const path = this.server.pathOf(uri);
    return places.some(({ file, line }) => file === path && line === range.start.line + 1);
  }

  #mayOpen(file: string): boolean {
    return this.#symbols.has(file) || this.#symbols.size < MOST_OPENED;
  }

  /** The same caller, selected at its name. A lambda counts as the function that holds it. */
  async #namedCaller(item: CallHierarchyItem): Promise<CallHierarchyItem> {
    const place = isEclipse(this.server.product) && this.placeOf(item);
    if (!place) return item;
    const holder = isAnonymous(item) && this.#mayOpen(place.file) && await this.around(place);
    return holder && await this.itemOf(holder) || atItsName(item, this.linesOf(place.file));
  }

  #calls(other: CallHierarchyItem, uri: string, ranges: readonly Range[]): Call[] {
    return ranges.flatMap((range) => {
      const use = useAt(this.server, this.linesOf, uri, range);
      return use ? { ...use, other } : [];
    });
  }

  /** Some servers list every reference as a call, even `handler := Save`. */
  #isCall(uri: string, { end }: Range): boolean {
    if (!LISTS_REFERENCES.has(this.server.product ?? "")) return true;
    const line = useAt(this.server, this.linesOf, uri, { start: end, end })?.text ?? "";
    return /^\s*[([<]|^::</.test(line.slice(end.character));
  }

  async #ask<Entry>(method: string, params: object): Promise<Entry[]> {
    this.signal.throwIfAborted();
    return [await this.server.request<Entry[]>(method, params) ?? []].flat() as Entry[];
  }
}

const INDEXES_ON_OPENING = new Set(["clangd"]);
const LISTS_REFERENCES = new Set(["gopls", "rust-analyzer"]);
