/**
 * The graph's answers, as lines for a terminal.
 * @module
 */

import type { IndexReport } from "@ripple/analysis/internal";
import type {
  CalleesAnswer,
  CallersAnswer,
  Caveats,
  EntryPointSite,
  ExplainAnswer,
  ImpactAnswer,
  Line,
  Paged,
  PathAnswer,
  ReferenceSite,
  Site,
  Subject,
  TestCall,
  UnresolvedSite,
} from "@ripple/analysis/internal/query";
import { count, type Style } from "./style.ts";

type Lines = Generator<string>;

/** The titles of the lists of lines that only `impact` has. */
const LINE_LISTS = [
  ["test_calls", "calls in tests"],
  ["recursive_calls", "calls of itself"],
  ["overrides", "overrides"],
  ["overridden_by", "overridden by"],
  ["override_uses", "uses of those"],
  ["imports", "imports"],
] as const;

/** How many skipped paths or parse errors `index` prints; `--json` has them all. */
const MOST_NOTICES = 20;

export function* impact(answer: ImpactAnswer, style: Style): Lines {
  const sites = answer.files.flatMap((file) => file.callers);
  const tests = answer.tests.length + answer.omitted_tests;
  const inTests = (answer.test_calls?.length ?? 0) + (answer.omitted_test_calls ?? 0);
  const noun = answer.is_data || sites.some(({ kind }) => kind) ? "use" : "call site";
  const totals = [
    count(sites.length + answer.omitted_callers, noun) +
    (inTests ? ` and ${inTests} in tests` : ""),
    count(tests, "test"),
  ];
  yield headline("impact of", answer, totals.join(", "), style);
  yield* byFile(
    sites,
    style,
    (site) => [count(site.hops, "hop"), ...site.kind ? [site.kind] : [], ...doubtOf(site, style)],
  );
  yield* more(answer.omitted_callers, noun, style);
  if (answer.depth_reached) {
    yield style.dim("  ... more callers lie deeper; raise --depth");
    if (answer.note) yield style.dim(`  ${answer.note}`);
  }
  yield* section(
    "tests that reach it",
    indented(testLines(answer.tests)),
    answer.omitted_tests,
    style,
  );
  if (answer.tests_note) yield style.dim(`  ${answer.tests_note}`);
  for (const [name, title] of LINE_LISTS) {
    const lines = byFile<TestCall>(
      answer[name] ?? [],
      style,
      ({ certainty }) => certainty ? [style.doubt(certainty)] : [],
    );
    const heading = answer.is_data ? title.replace("calls", "uses") : title;
    yield* section(heading, lines, answer[`omitted_${name}`], style);
  }
  yield* surroundings(answer, style);
}

/** Up to this many, tests are given one by one. */
const HANDFUL = 8;

function testLines(tests: readonly string[]): readonly string[] {
  if (tests.length <= HANDFUL) return tests;
  return [...Map.groupBy(tests, (id) => id.split("::", 1)[0])]
    .map(([file, ids]) => ids.length === 1 ? ids[0] : `${file}  (${count(ids.length, "test")})`);
}

export function* callers(answer: CallersAnswer, style: Style): Lines {
  const total = answer.callers.length + (answer.omitted_callers ?? 0);
  const others = answer.references.length + (answer.omitted_references ?? 0);
  const totals = total === 0 && others > 0
    ? [count(others, "use")]
    : [count(total, "call site"), ...others > 0 ? [count(others, "other use")] : []];
  yield headline("callers of", answer, totals.join(", "), style);
  yield* byFile(answer.callers, style, (site) => doubtOf(site, style));
  yield* more(answer.omitted_callers, "call site", style);
  yield* surroundings(answer, style, total === 0 ? "uses" : "other uses");
}

export function* callees(answer: CalleesAnswer, style: Style): Lines {
  const total = answer.callees.length + (answer.omitted_callees ?? 0);
  yield headline("callees of", answer, count(total, "call"), style);
  yield* byFile(answer.callees, style, (site) => doubtOf(site, style));
  yield* more(answer.omitted_callees, "callee", style);
  yield* section("unresolved", doubts(answer.unresolved, style), answer.omitted_unresolved, style);
  const external = answer.external.length > 0 ? [answer.external.join(", ")] : [];
  yield* section("outside the repository", indented(external), answer.omitted_external, style);
  yield* caveats(answer, style);
}

export function* path(answer: PathAnswer, style: Style): Lines {
  const ends = `from ${style.bold(answer.source)} to ${style.bold(answer.target)}`;
  yield answer.found ? `path ${ends}: ${count(answer.path.length, "call")}` : `no path ${ends}`;
  for (const site of answer.path) {
    const place = style.path(`${site.file}:${site.line}`);
    yield [`  -> ${site.symbol}`, place, ...doubtOf(site, style)].join("  ");
    yield `       ${style.dim(site.code)}`;
  }
  yield* section(
    "unresolved calls that might lead there",
    doubts(answer.unresolved, style),
    0,
    style,
  );
  yield* caveats(answer, style);
}

export function* explain(answer: ExplainAnswer, style: Style): Lines {
  yield `${style.path(`${answer.file}:${answer.line}`)}  ${answer.code}`;
  if (answer.calls.length === 0) yield "  no call stands on this line";
  for (const call of answer.calls) {
    yield `  ${style.bold(call.name ?? "(computed)")}, called by ${call.caller}`;
    for (const { symbol, file, line, certainty, via } of call.targets) {
      yield `    -> ${symbol}  ${style.path(`${file}:${line}`)}  ${certainty}, via ${via}`;
    }
    yield* more(call.omitted_targets, "target", style);
    if (call.external) yield "    -> outside the repository";
    if (call.reason) yield `    ${style.doubt(call.reason)}: ${call.meaning ?? "unresolved"}`;
    for (const step of call.steps ?? []) yield style.dim(`       ${step}`);
  }
  yield* caveats(answer, style);
}

export function* index(report: IndexReport, style: Style): Lines {
  const size = `${count(report.files, "file")}, ${count(report.symbols, "symbol")}`;
  yield `indexed ${style.bold(size)} (${report.parsed} parsed now)`;
  const notices = (title: string, all: string[]) =>
    section(title, indented(all.slice(0, MOST_NOTICES)), all.length - MOST_NOTICES, style);
  yield* notices(
    "skipped",
    report.skipped.map((skip) => `${skip.path}  ${style.dim(skip.reason)}`),
  );
  yield* notices("did not parse", report.parse_errors.map(({ file, line }) => `${file}:${line}`));
  yield* caveats(report, style);
}

function headline(verb: string, subject: Subject, total: string, style: Style): string {
  const source = subject.source
    ? `, according to language server "${subject.language_server}"`
    : "";
  return `${verb} ${style.bold(subject.symbol)} (${subject.defined_at}): ${total}${source}`;
}

function* surroundings(
  answer: CallersAnswer | ImpactAnswer,
  style: Style,
  usesTitle = "other uses",
): Lines {
  yield* section(
    "possible missed callers",
    doubts(answer.possible_missed_callers, style),
    answer.omitted_possible_missed_callers,
    style,
  );
  const entries = answer.entry_points ?? [];
  const omitted = "omitted_entry_points" in answer ? answer.omitted_entry_points : 0;
  yield* section("entry points", indented(entries.map(entryPoint)), omitted, style);
  const uses = byFile<ReferenceSite>(answer.references ?? [], style, (site) => [site.kind]);
  yield* section(usesTitle, uses, answer.omitted_references, style);
  const namesakes = byFile(answer.namesakes ?? [], style, ({ proof }) => [proof]);
  yield* section("namesakes", namesakes, answer.omitted_namesakes, style);
  const mentions = byFile(answer.mentions, style, () => []);
  yield* section(
    "mentions, which may or may not mean it",
    mentions,
    answer.omitted_mentions,
    style,
  );
  // Uses that are no calls also make `complete` false, but they are listed, and nothing is missing.
  const reasons = [answer.possible_missed_callers, answer.mentions, entries, answer.warnings ?? []];
  const isAllListed = answer.complete === false && !answer.source && !answer.truncated &&
    reasons.every((list) => list.length === 0);
  yield* caveats(isAllListed ? { ...answer, complete: undefined } : answer, style);
}

function entryPoint({ symbol, kind, label }: EntryPointSite): string {
  return `${symbol}  ${[kind, label ?? []].flat().join(" ")}`;
}

function doubts(sites: readonly UnresolvedSite[] = [], style: Style): Lines {
  return byFile(sites, style, (site) => [style.doubt(site.reason)]);
}

function doubtOf(site: Site, style: Style): string[] {
  return site.certainty === "possible" ? [style.doubt(`possible: ${site.via}`)] : [];
}

/** Each file once, then a line for each of its sites: number, symbol, notes and source. */
function* byFile<Each extends Line & { readonly symbol?: string }>(
  sites: readonly Each[],
  style: Style,
  notesOn: (site: Each) => string[],
): Lines {
  const width = sites.reduce((most, site) => Math.max(most, String(site.line).length), 0);
  for (const [file, group] of Map.groupBy(sites, (site) => site.file)) {
    yield `  ${style.path(file)}`;
    for (const site of group) {
      const notes = notesOn(site);
      const name = site.symbol?.replace(`${file}::`, "");
      const label = [name, notes.length > 0 && `(${notes.join(", ")})`].filter(Boolean).join(" ");
      const number = `    ${String(site.line).padStart(width)}`;
      yield [number, label, style.dim(site.code)].filter(Boolean).join("  ");
    }
  }
}

function* section(title: string, body: Iterable<string>, omitted = 0, style: Style): Lines {
  const lines = [...body, ...more(omitted, "", style)];
  if (lines.length > 0) yield* [style.bold(`${title}:`), ...lines];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function* more(omitted = 0, noun: string, style: Style): Lines {
  if (omitted <= 0) return;
  const what = noun ? count(omitted, `more ${noun}`) : `${omitted} more`;
  yield style.dim(`  ... and ${what} not listed`);
}

function* caveats(answer: Caveats & Paged, style: Style): Lines {
  if (answer.next_offset) yield style.dim(`next page: --offset ${answer.next_offset}`);
  if (answer.outside_path) yield style.dim(`${answer.outside_path} more outside --path`);
  if (answer.complete) yield style.dim("ripple knows of nothing that it could have missed");
  if (answer.complete === false) yield style.doubt("this answer may be incomplete");
  for (const warning of answer.warnings ?? []) yield `${style.doubt("warning:")} ${warning}`;
}
