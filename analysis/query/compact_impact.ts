/**
 * `impact` for a reader on a budget: each path once, and one short row for each line.
 * @module
 */

import type { EntryPointSite, ImpactAnswer, ImpactSite, Line, Located } from "./answers.ts";
import { shortened, unlessEmpty } from "./page.ts";

/** Rows of text, each of which starts with its line's number, by file. */
type Rows = Readonly<Record<string, readonly string[]>>;

/** The fields that both forms have alike. */
type Shared = Omit<ImpactAnswer, (typeof FOLDED)[number] | "tests" | "entry_points">;

/** The compact form. A list that is empty, and a count or flag that is zero, are left out. */
export interface CompactImpact extends Partial<Shared> {
  /** Each line that calls, imports, overrides or otherwise names the symbol. */
  readonly uses: Rows;
  /** The callers of its callers, nearest first. */
  readonly indirect_callers?: Rows;
  /** The routes, commands and tasks that lead to it. */
  readonly entries?: readonly string[];
  /** How many tests a change to it can fail. */
  readonly test_count: number;
  /** Their ids, where they are few or a page was asked for. */
  readonly tests?: readonly string[];
  /** Otherwise, the files of the likeliest. */
  readonly first_test_files?: readonly string[];
  /** How to get what is left out. */
  readonly more?: string;
}

/** The lists that `uses` and `indirect_callers` replace. */
const FOLDED = [
  "files",
  "test_calls",
  "recursive_calls",
  "overrides",
  "overridden_by",
  "override_uses",
  "references",
  "imports",
] as const;

/** How much of the lists that are seldom read to their end is given, unless a page is asked for. */
const FEW = 8;

/** With `isPage`, no list is shorter than in `answer`. Direct uses and doubts never are. */
export function compactImpact(answer: ImpactAnswer, isPage: boolean): CompactImpact {
  const { tests, entry_points = [], mentions: mentioned, next_offset, ...rest } = answer;
  const length = isPage ? Infinity : FEW;
  const [direct, further] = [true, false].map((isDirect) =>
    answer.files.flatMap(({ callers }) => callers).filter(({ hops }) => (hops === 1) === isDirect)
      .sort((a, b) => a.hops - b.hops)
  );
  const indirect = shortened(further, length, answer.omitted_callers);
  const entries = shortened(entry_points, length, answer.omitted_entry_points);
  const mentions = shortened(mentioned, length, answer.omitted_mentions);
  const hasTestIds = tests.length <= length;
  const counts = {
    omitted_callers: indirect.omitted,
    omitted_tests: hasTestIds ? answer.omitted_tests : 0,
    omitted_entry_points: entries.omitted,
    omitted_mentions: mentions.omitted,
  };
  const isShortened = !hasTestIds || [indirect, entries, mentions].some(({ isCut }) => isCut);
  const others = Object.entries({ ...rest, ...counts, truncated: answer.truncated || isShortened })
    .filter(([name]) => !(FOLDED as readonly string[]).includes(name))
    // `complete: false` is the one negative that says something.
    .filter(([name, value]) => name === "complete" || (Array.isArray(value) ? value[0] : value));
  return {
    symbol: answer.symbol,
    defined_at: answer.defined_at,
    uses: byFile(usesIn(answer, direct).sort((a, b) => a.line - b.line), direct),
    ...further.length > 0 && {
      indirect_callers: byFile(
        indirect.shown.map((site) => row(site, `${nameOf(site)}, ${site.hops} hops`)),
      ),
    },
    ...unlessEmpty("entries", entries.shown.map(entryOf)),
    test_count: tests.length + answer.omitted_tests,
    ...hasTestIds
      ? unlessEmpty("tests", tests)
      : { first_test_files: [...new Set(tests.map((id) => id.split("::", 1)[0]))].slice(0, FEW) },
    mentions: mentions.shown,
    ...Object.fromEntries(others),
    ...isPage && next_offset !== undefined && { next_offset },
    ...!isPage && (isShortened || answer.truncated) &&
      { more: "Give a limit, and then an offset, for all of each list" },
  };
}

interface Row {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

function usesIn(answer: ImpactAnswer, calls: readonly ImpactSite[]): Row[] {
  const testCalls = answer.test_calls ?? [];
  const quoted = (site: Line, what: string) => row(site, `${what}: ${site.code}`);
  const all = (what: string, sites: readonly Line[] = []) =>
    sites.map((site) => quoted(site, what));
  const call = ({ certainty }: { certainty?: string }) =>
    `${certainty === "possible" ? "possible " : ""}${answer.is_data ? "use" : "call"}`;
  return [
    ...calls.map((site) => quoted(site, `${site.kind ?? call(site)} in ${nameOf(site)}`)),
    ...testCalls.map((site) => quoted(site, `${call(site)} in a test`)),
    ...all("call of itself", answer.recursive_calls),
    ...all("overridden by it", answer.overrides),
    ...all("override", answer.overridden_by),
    ...all("use of an override", answer.override_uses),
    ...(answer.references ?? []).map((site) => quoted(site, `${site.kind} in ${nameOf(site)}`)),
    ...(answer.imports ?? []).map((site) => row(site, "import")),
  ];
}

function row({ file, line }: Line, text: string): Row {
  return { file, line, text: `${line} ${text}` };
}

/** The files of `first` lead, in that order. */
function byFile(rows: readonly Row[], first: readonly Line[] = []): Rows {
  const texts = new Map(first.map(({ file }) => [file, [] as string[]]));
  for (const [file, group] of Map.groupBy(rows, ({ file }) => file)) {
    texts.set(file, group.map(({ text }) => text));
  }
  return Object.fromEntries(texts);
}

/** The id without the part that the file's path already says. */
function nameOf({ symbol, file }: Located): string {
  if (symbol.startsWith(`${file}::`)) return symbol.slice(file.length + 2);
  const module = `.${file.replace(/(\/__init__)?\.\w+$/, "").replaceAll("/", ".")}`;
  const parts = symbol.split(".");
  const inModule = parts.findLastIndex((_, end) =>
    module.endsWith(`.${parts.slice(0, end + 1).join(".")}`)
  );
  return symbol === file ? "the file" : parts.slice(inModule + 1).join(".") || "the file";
}

function entryOf({ symbol, kind, label }: EntryPointSite): string {
  return `${kind} ${label ?? symbol}`;
}
