/**
 * Finds where a change may make existing tests prove less. The burden of proof is on the change: an
 * edit to assertions, decorators or control flow counts, unless it is one of the few that are as
 * strict. Those are an added assertion or case, a new literal in an exact equality, and a rename.
 * @module
 */

import { memo } from "../base/maps.ts";
import { languageOf } from "../languages/languages.ts";
import { decode } from "../snapshot/decode.ts";
import type { Change, FileChange, Unit, UnitChange, Version } from "./model.ts";
import type { Step } from "./test_steps.ts";

/** One way in which tests may prove less than they did. */
export interface Weakening {
  /** The test, or the unit around the place. */
  readonly unit: Unit;
  readonly how: "was removed" | "asserts less" | "has fewer cases" | "skips tests";
  /** Where that is only possible: the edit that is not known to be as strict. */
  readonly edit?: string;
}

/** An exact expectation that now names another literal. */
export interface Expectation {
  readonly unit: Unit;
  readonly line: number;
  readonly before: string;
  readonly after: string;
}

export interface TestChanges {
  readonly weakenings: readonly Weakening[];
  readonly expectations: readonly Expectation[];
}

/** What happened to these files of a change, which held tests before it. */
export async function testChangesIn(
  files: readonly FileChange[],
  change: Change,
): Promise<TestChanges> {
  const found = { weakenings: [] as Weakening[], expectations: [] as Expectation[] };
  const read = new Map<Version | undefined, Promise<Map<string, Step[]> | undefined>>();
  const stepsIn = (path: string, version: Version | undefined) =>
    memo(read, version, () => stepsOf(path, version));
  const renames = renamesIn(change);
  for (const file of files) {
    const old = await stepsIn(file.oldPath, file.before);
    const all = [...old?.values() ?? []].flat();
    for (const unit of file.units) {
      const { before, after } = unit;
      if (before && before.path !== file.oldPath) continue;
      if ((before ?? after)!.kind === "import") {
        const loss = lossByImport(unit, change, renames);
        if (loss) found.weakenings.push({ unit: after!, ...loss });
        continue;
      }
      const home = change.files.find(({ path }) => path === after?.path);
      const now = home && await stepsIn(home.path, home.after);
      const steps = {
        old: before && old?.get(before.name) || [],
        now: after && now?.get(after.name) || [],
        all,
        renames,
        isInOldScope: !file.units.some((other) =>
          !other.before && after?.within.includes(other.after!.name)
        ),
      };
      const isUnread = after && (!old || !now);
      const loss = isUnread
        ? possibly("can no longer be read")
        : lossIn(unit, steps, found.expectations);
      if (loss) {
        found.weakenings.push({
          unit: loss.how === "skips tests" ? after! : before ?? after!,
          ...loss,
        });
      }
    }
  }
  return found;
}

type Loss = Omit<Weakening, "unit">;

interface Steps {
  readonly old: readonly Step[];
  readonly now: readonly Step[];
  /** Every step that the file had. */
  readonly all: readonly Step[];
  /** New names by old. */
  readonly renames: ReadonlyMap<string, string>;
  /** Whether the suite or class around the unit was there before. */
  readonly isInOldScope: boolean;
}

/** An import decides what the tests run. It may follow a symbol or a file that this change moved. */
function lossByImport(
  { before, after, users, tokens }: UnitChange,
  { files }: Change,
  renames: ReadonlyMap<string, string>,
): Loss | undefined {
  if (!after) return undefined;
  const [old, now] = [tokens?.before, tokens?.after].map((all) =>
    Object.values(all ?? {}).flat().flatMap(({ text }) => text.match(/[\w$]+/g) ?? [])
      .filter((word) => word !== "type")
  );
  if (!before) {
    const mayShadow = after.name.includes("#") || (!users && !now.includes("__future__"));
    return mayShadow ? possibly("may replace what the tests already use") : undefined;
  }
  const moved = files.filter(({ status }) => status === "renamed")
    .map(({ oldPath }) => /([^/]+?)(\/(index|__init__))?\.\w+$/.exec(oldPath)?.[1]);
  const follows = [after.name, ...old].some((word) => renames.has(word) || moved.includes(word));
  const isHarmless = follows || users?.before.length === 0 || old.join() === now.join();
  return isHarmless ? undefined : possibly("now comes from elsewhere");
}

function lossIn(
  { before, after }: UnitChange,
  steps: Steps,
  changed: Expectation[],
): Loss | undefined {
  if (!before) return lossByAdding(after!, steps);
  const isGone = before.kind === "file" ? !after : isTest(before) && !(after && isTest(after));
  if (isGone) return { how: "was removed" };
  const count = (list: readonly Step[], has: (step: Step) => boolean) => list.filter(has).length;
  const skips = ({ effect }: Step) => effect === "skip" || effect === "only";
  const asserts = ({ role }: Step) => role === "assertion";
  if (count(steps.now, skips) > count(steps.old, skips)) return { how: "skips tests" };
  if (count(steps.now, asserts) < count(steps.old, asserts)) return { how: "asserts less" };
  if (!after) return undefined;
  const renames = new Map([...steps.renames, ...localRenames(steps)]);
  const partners = new Map<Step, Step>();
  let at = 0;
  for (const step of steps.old) {
    const fits = (other: Step, index: number) =>
      index >= at && isSame(step, other, partners, renames);
    const index = steps.now.findIndex(fits);
    // A test that is no longer skipped proves more.
    if (index < 0 && step.effect === "skip" && step.text.startsWith("@")) continue;
    if (index < 0) return possibly(`no longer has \`${firstLine(step)}\``);
    const partner = steps.now[index];
    if (step.rows.some((row) => !partner.rows.includes(row))) return { how: "has fewer cases" };
    if (step.constant !== partner.constant && steers(step, steps.all)) {
      return possibly(`now has \`${firstLine(partner)}\``);
    }
    if (step.expected !== partner.expected || step.constant !== partner.constant) {
      changed.push({ unit: after, line: partner.line, before: step.text, after: partner.text });
    }
    partners.set(step, partner);
    at = index + 1;
  }
  const kept = new Set(partners.values());
  const isScope = ["module", "class", "suite"].includes(after.kind);
  const harmful = steps.now.find((step, index) =>
    !kept.has(step) &&
    bearsOn(step, isScope ? steps.all : steps.now.slice(index).filter((one) => kept.has(one)), kept)
  );
  return harmful && possibly(`now has \`${firstLine(harmful)}\``);
}

/** A new test may be born skipped. What is held is new code that reaches the tests that were there. */
function lossByAdding(unit: Unit, { now, all, isInOldScope }: Steps): Loss | undefined {
  if (now.some(({ effect }) => effect === "only")) return { how: "skips tests" };
  if (unit.kind === "test" || unit.kind === "suite") return undefined;
  const name = unit.name.split(".").at(-1)!;
  // Inside a suite's block, a name hides the file's and the runner's, but not a test's own.
  const hidesInSuite = isInOldScope && languageOf(unit.path)!.testsAreBlocks &&
    !all.some(({ binds, parent }) => parent && binds.includes(name));
  const shadows = /#\d+$/.test(name) ||
    ((unit.within.length === 0 || hidesInSuite || name.startsWith("assert")) &&
      all.some(({ words }) => words.has(name)));
  if (shadows) return possibly("takes a name that the tests already use");
  const runsUnasked = /^(__test__|pytest|(async)?set_?up|run$)/i.test(name) ||
    now.some(({ words }) => words.has("autouse"));
  if (!runsUnasked) return undefined;
  if (now.some(({ effect }) => effect === "skip")) return { how: "skips tests" };
  const patch = now.find(({ effect }) => effect === "patch" || name === "run");
  return patch && possibly(`now has \`${firstLine(patch)}\``);
}

function isSame(
  old: Step,
  now: Step,
  partners: ReadonlyMap<Step, Step>,
  renames: ReadonlyMap<string, string>,
): boolean {
  return (old.parent && partners.get(old.parent.step)) === now.parent?.step &&
    old.parent?.block === now.parent?.block && old.shape.length === now.shape.length &&
    old.shape.every((token, at) => token === now.shape[at] || renames.get(token) === now.shape[at]);
}

/** Whether a new step can alter what the `later` ones, which were there before, run or see. */
function bearsOn(step: Step, later: readonly Step[], kept: ReadonlySet<Step>): boolean {
  const { effect, parent, binds } = step;
  // One more statement under `raises` may be the one that raises.
  if (parent?.step.role === "assertion" && kept.has(parent.step)) return true;
  if (effect === "decorator" || (effect === "jump" && !isInNewFunction(step, kept))) return true;
  if (effect === "patch") return later.length > 0;
  return binds.some((name) => {
    const reader = later.find(({ words }) => words.has(name));
    return reader !== undefined && !reader.binds.includes(name);
  });
}

function isInNewFunction({ parent }: Step, kept: ReadonlySet<Step>): boolean {
  if (!parent || kept.has(parent.step)) return false;
  return parent.step.shape.some((token) => /^\(.*function/.test(token)) ||
    isInNewFunction(parent.step, kept);
}

/** Whether a constant is more than an input or an exact expectation: a tolerance, a count, a table. */
function steers({ binds }: Step, all: readonly Step[]): boolean {
  return all.some(({ role, looseWords }) =>
    role !== "setup" && binds.some((name) => looseWords.has(name))
  );
}

/** The variables that went, paired in order with those that came, if there are as many. */
function localRenames({ old, now }: Steps): [string, string][] {
  const onlyIn = (steps: readonly Step[], others: readonly Step[]) =>
    [...new Set(steps.flatMap(({ binds }) => binds))]
      .filter((name) => !others.some(({ words }) => words.has(name)));
  const [gone, come] = [onlyIn(old, now), onlyIn(now, old)];
  return gone.length === come.length ? gone.map((name, at) => [name, come[at]]) : [];
}

function renamesIn({ files }: Change): Map<string, string> {
  const bare = ({ name }: Unit) => name.split(".").at(-1)!;
  return new Map(
    files.flatMap(({ units, members }) => [...units, ...members])
      .filter(({ status }) => status === "renamed")
      .map(({ before, after }) => [bare(before!), bare(after!)]),
  );
}

function possibly(edit: string): Loss {
  return { how: "asserts less", edit };
}

function firstLine({ text }: Step): string {
  const [line] = text.split(/\r?\n/);
  return line.length > 80 || line !== text ? `${line.slice(0, 80)}…` : line;
}

function isTest({ kind, name, path }: Unit): boolean {
  if (languageOf(path)?.testsAreBlocks) return kind === "test" || kind === "suite";
  return (kind === "function" || kind === "method" || kind === "class") &&
    /(^|\.)test[^.#]*$/i.test(name);
}

async function stepsOf(path: string, version: Version | undefined) {
  const text = version?.bytes && languageOf(path) && decode(path, version.bytes)?.text;
  if (typeof text !== "string") return undefined;
  return await (await import("./test_steps.ts")).stepsByUnit(path, text);
}
