/**
 * `callers`, `callees` and `impact` for a language that the graph lacks, in the graph's own shapes.
 * A server cannot say what it failed to see, so no answer is `complete`, and each lists the lines
 * that spell the name and that the server did not account for.
 * @module
 */

import type { Graph } from "@ripple/analysis/internal";
import {
  type CalleesAnswer,
  type CallersAnswer,
  distinctBy,
  excerptOf,
  type ImpactAnswer,
  type ImpactArguments,
  type Line,
  Page,
  type Site,
  unlessEmpty,
  wholeNumber,
} from "@ripple/analysis/internal/query";
import type { Repository } from "@ripple/analysis/internal/repository";
import type { Call, Hierarchy } from "../../workspace/lsp/hierarchy.ts";
import type { CallHierarchyItem } from "../../workspace/lsp/protocol.ts";
import { type Place, type Use, usesOf } from "../../workspace/lsp/references.ts";
import { inTurn, type ServerChoice, serves } from "../../workspace/lsp/servers.ts";
import { isFunction, plainNameOf } from "../../workspace/lsp/symbols.ts";
import { findServed, idOf, isCodeOf, type ServedSymbol } from "./find.ts";

export interface ServedQuestion extends ImpactArguments {
  readonly question: "callers" | "callees" | "impact";
}

/** It has no `answer` where no server knows the symbol. */
export function askServer(
  { question, ...args }: ServedQuestion,
  context: ServerChoice & { readonly repository: Repository; readonly signal: AbortSignal },
): Promise<{ answer?: object }> {
  return inTurn(context.signal, async () => {
    const graph = await context.repository.graph();
    const found = await findServed(args.symbol, graph, context);
    if (!found) return {};
    const item = await found.hierarchy.itemOf(found.homes[0]);
    return { answer: await new ServerQuery(graph, found, item, args)[question]() };
  });
}

const DEFAULT_DEPTH = 5;
/** Each is a request, and from a core function they lead to most of a repository. */
const MOST_FOLLOWED = 200;
/** How many mentions the server is asked about. The rest stay mentions. */
const MOST_LOOKUPS = 300;

const TESTS_BY_CALLS =
  "Only the tests among these callers are listed, known by their names or marks";
const TEST_FILE = /(?:^|\/)(?:tests?|spec)\/|(?:[_.-]test|_unittest|_spec|Tests?)\.\w+$/;
const TEST_NAME = /^(?:test|Test|TEST|Benchmark|Fuzz|Example)/;
const TEST_MARK = /#\[(?:\w+::)*test\b|@\w*Test\b|\[(?:Test|Fact|Theory)\b/;

/** Pages know an entry by its `path`. */
type Listed<Entry> = { readonly path: string; readonly entry: Entry };

class ServerQuery {
  readonly #hierarchy: Hierarchy;
  readonly #page: Page<string>;

  constructor(
    private readonly graph: Graph,
    private readonly found: ServedSymbol,
    private readonly item: CallHierarchyItem | undefined,
    private readonly args: ImpactArguments,
  ) {
    this.#hierarchy = found.hierarchy;
    this.#page = new Page(args);
  }

  async callers(): Promise<CallersAnswer> {
    const calls = await this.#callsOf(this.item);
    const sites = await mapInOrder(calls, (call) => this.#callerSite(call, this.item!));
    const exactFirst = sites.toSorted((a, b) => a.certainty.localeCompare(b.certainty));
    return {
      ...this.#subject(),
      callers: this.#take("callers", exactFirst),
      possible_missed_callers: [],
      ...await this.#otherLines(calls),
      ...this.#page.counts(),
      ...this.#caveats(),
    };
  }

  async callees(): Promise<CalleesAnswer> {
    const hierarchy = this.#hierarchy;
    const calls = this.item ? (await hierarchy.callsIn(this.item)).sort(byPlace) : [];
    const inside = calls.filter(({ other }) => hierarchy.placeOf(other));
    const sites = await mapInOrder(inside, async (call) => {
      const isExact = await hierarchy.isExact(call, call.other, []);
      return siteOf(call, await hierarchy.idOf(call.other), isExact);
    });
    const outside = new Set(
      calls.filter((call) => !inside.includes(call)).map((it) => it.other.name),
    );
    const { file } = this.found.homes[0];
    return {
      ...this.#subject(),
      callees: this.#take("callees", distinctBy(sites, ({ line, symbol }) => `${line} ${symbol}`)),
      external: this.#take("external", [...outside].map((name) => ({ file, name })))
        .map(({ name }) => name),
      unresolved: [],
      ...this.#page.counts(),
      ...this.#caveats("A language server does not list the calls that it could not resolve"),
    };
  }

  async impact(): Promise<ImpactAnswer> {
    const depth = wholeNumber("depth", this.args.depth ?? DEFAULT_DEPTH, 1);
    const direct = await this.#callsOf(this.item);
    const seen = new Set(this.item ? [keyOf(this.item)] : []);
    const [callers, tests]: (Site & { hops: number })[][] = [[], []];
    let level = direct.map((call) => ({ call, callee: this.item! }));
    let [followed, isCut] = [0, false];
    for (let hops = 1; hops <= depth && level.length > 0; hops++) {
      const next: typeof level = [];
      for (const { call, callee } of level) {
        const isNew = !seen.has(keyOf(call.other));
        if (!isNew && hops > 1) continue;
        seen.add(keyOf(call.other));
        const isTest = this.#isTest(call.other);
        (isTest ? tests : callers).push({ ...await this.#callerSite(call, callee), hops });
        if (!isNew || isTest || !isFunction(call.other)) continue;
        if (followed++ >= MOST_FOLLOWED) isCut = true;
        else {
          const calls = await this.#callsOf(call.other);
          next.push(...calls.map((it) => ({ call: it, callee: call.other })));
        }
      }
      level = next.filter(({ call }) => !seen.has(keyOf(call.other)));
    }
    const files = Map.groupBy(this.#take("callers", callers), ({ file }) => file);
    const testCalls = tests.filter(({ hops }) => hops === 1).map((
      { file, line, code, certainty },
    ) => (
      { file, line, code, ...certainty === "possible" && { certainty } }
    ));
    return {
      ...this.#subject(),
      files: [...files].map(([file, callers]) => ({ file, callers })),
      tests: this.#take("tests", distinctBy(tests, ({ symbol }) => symbol)).map((it) => it.symbol),
      ...unlessEmpty("test_calls", this.#take("test_calls", testCalls)),
      possible_missed_callers: [],
      ...await this.#otherLines(direct),
      truncated: false,
      omitted_callers: 0,
      omitted_tests: 0,
      ...this.#page.counts(),
      depth_reached: isCut || level.length > 0,
      ...isCut && { note: `Only the nearest ${MOST_FOLLOWED} callers were followed further` },
      ...this.#caveats(TESTS_BY_CALLS),
    };
  }

  #subject() {
    const [home] = this.found.homes;
    return {
      symbol: idOf(home),
      defined_at: `${home.file}:${home.line}`,
      source: "language_server" as const,
      language_server: this.#hierarchy.server.setting.name,
    };
  }

  #caveats(...warnings: string[]) {
    const { server } = this.#hierarchy;
    if (!this.item && isFunction(this.found.homes[0])) {
      warnings.push(
        "The server gave no call hierarchy for it, so any calls are among the references",
      );
    }
    if (server.isWorking) warnings.push("The server is still reading the repository; ask again");
    return { complete: false, ...unlessEmpty("warnings", warnings) };
  }

  async #callsOf(item: CallHierarchyItem | undefined): Promise<Call[]> {
    const calls = item ? await this.#hierarchy.callsOf(item) : [];
    return distinctBy(calls.sort(byPlace), (call) => `${lineKey(call)} ${keyOf(call.other)}`);
  }

  async #callerSite(call: Call, callee: CallHierarchyItem): Promise<Site> {
    const hierarchy = this.#hierarchy;
    const homes = callee === this.item ? this.found.homes : [];
    const caller = await hierarchy.idAt(call, plainNameOf(call.other.name));
    return siteOf(call, caller, await hierarchy.isExact(call, callee, homes));
  }

  /** The uses that are no calls, and what is left of the lines that spell the name. */
  async #otherLines(calls: readonly Call[]) {
    const { found: { homes }, graph } = this;
    const hierarchy = this.#hierarchy;
    const { server, linesOf } = hierarchy;
    const known = new Set([...calls, ...homes].map(lineKey));
    const uses = distinctBy((await usesOf(server, linesOf, homes[0])).sort(byPlace), lineKey)
      .filter((use) => !known.has(lineKey(use)));
    for (const use of uses) known.add(lineKey(use));
    const [mentions, namesakes]: Use[][] = [[], []];
    let lookups = 0;
    for (const occurrence of graph.occurrencesOf(homes[0].bareName)) {
      const { path: file, line, at } = occurrence;
      if (known.has(lineKey({ file, line }))) continue;
      const column = at - (graph.index.text(file)!.lastIndexOf("\n", at) + 1);
      const use = { file, line, column, text: linesOf(file)[line - 1] ?? "" };
      const isAsked = isCodeOf(server.setting, occurrence) && lookups++ < MOST_LOOKUPS;
      const meaning = isAsked ? await hierarchy.meaningAt(use, homes) : "unknown";
      ({ same: uses, other: namesakes, unknown: mentions })[meaning].push(use);
    }
    const references = await mapInOrder(
      this.#take("references", distinctBy(uses, lineKey)),
      async (use) => (
        { symbol: await hierarchy.idAt(use), ...lineOf(use), kind: "read" as const }
      ),
    );
    const isOwnKind = ({ file }: Use) => Number(serves(server.setting, file));
    mentions.sort((a, b) => isOwnKind(b) - isOwnKind(a));
    const listed = (name: string, uses: Use[]) =>
      this.#take(name, distinctBy(uses, lineKey)).map(lineOf);
    return {
      references,
      mentions: listed("mentions", mentions),
      ...this.args.namesakes && {
        namesakes: listed("namesakes", namesakes).map((it) => ({
          ...it,
          proof: "other_symbol" as const,
        })),
      },
    };
  }

  #isTest(item: CallHierarchyItem): boolean {
    const place = this.#hierarchy.placeOf(item);
    if (!place) return false;
    const lines = this.#hierarchy.linesOf(place.file);
    let first = place.line - 1;
    while (/^\s*(?:#?\[|@)/.test(lines[first - 1] ?? "")) first--;
    return lines.slice(first, place.line).some((line) => TEST_MARK.test(line)) ||
      (TEST_FILE.test(place.file) && [item.name, place.text].some((it) => TEST_NAME.test(it)));
  }

  #take<Entry extends { readonly file: string }>(name: string, entries: readonly Entry[]): Entry[] {
    const listed: Listed<Entry>[] = entries.map((entry) => ({ path: entry.file, entry }));
    return this.#page.take(name, listed).map(({ entry }) => entry);
  }
}

function siteOf(call: Call, symbol: string, isExact: boolean): Site {
  const certainty = isExact ? "exact" : "possible";
  return { symbol, ...lineOf(call), certainty, via: "language_server" };
}

function lineOf({ file, line, text, column }: Use): Line {
  return { file, line, code: excerptOf(text, column) };
}

function lineKey({ file, line }: Pick<Place, "file" | "line">): string {
  return `${file}:${line}`;
}

function keyOf({ uri, selectionRange: { start } }: CallHierarchyItem): string {
  return `${uri} ${start.line} ${start.character}`;
}

function byPlace(a: Place, b: Place): number {
  return a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1;
}

/** One after another, so that which files get opened does not depend on the server's timing. */
function mapInOrder<Entry, Result>(
  entries: readonly Entry[],
  work: (entry: Entry) => Promise<Result>,
): Promise<Result[]> {
  return Array.fromAsync(entries, work);
}
