/**
 * The second ledger. Lists the changes whose effect on some files could not be judged, so that
 * finding no break is not taken for there being none.
 * @module
 */

import { posix } from "node:path";
import { byText } from "../base/order.ts";
import { Flag } from "../collect/facts.ts";
import { isValidated } from "../frameworks/frameworks.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { languageOf } from "../languages/languages.ts";
import { memberResolution } from "../resolve/resolution.ts";
import { IGNORE_FILE } from "../snapshot/exclusions.ts";
import { Skip } from "../snapshot/limits.ts";
import type { Comparison, Side } from "./comparison.ts";
import { stricterConfigs } from "./compiler_options.ts";
import { fateOf, labelOf } from "./diagnostic.ts";
import { harmOf, mayRun, mentionsLeftToChecker } from "./mentions.ts";
import type { Unchecked } from "./model.ts";
import { reboundNames } from "./rebound_names.ts";
import { checksArity } from "./signatures.ts";
import { typeChangesOf } from "./type_changes.ts";
import { holderOf } from "./type_members.ts";
import { filesUsing } from "./type_users.ts";

/** For the changes to the files that `isAsked` accepts. Those that no checker can settle come first. */
export function uncheckedOf(comparison: Comparison, isAsked: PathTest = () => true): Unchecked[] {
  return [
    ...unreadUsers(comparison, isAsked),
    ...skippedDefinitions(comparison, isAsked),
    ...retypedUses(comparison, isAsked),
    ...reboundUses(comparison, isAsked),
    ...lookalikes(comparison, isAsked),
    ...stricterConfigs(comparison).filter(({ symbol }) => isAsked(symbol)),
  ];
}

type PathTest = (path: string) => boolean;

/** The changes that break whatever uses them, where tracked files that may do so cannot be read. */
function unreadUsers(comparison: Comparison, isAsked: PathTest): Unchecked[] {
  const { program } = comparison.before.graph;
  const { blindSpots } = comparison.after.graph.index;
  return [...UNREAD].flatMap(([skip, why]) => {
    const files = blindSpots.filter(({ reason }) => reason === skip).map(({ path }) => path);
    if (files.length === 0) return [];
    return comparison.symbols.flatMap((change): Unchecked | [] => {
      if (!isAsked((change.after ?? change.before)!.path) || !harmOf(comparison, change)) return [];
      const symbol = change.before!;
      const isPrivate = symbol.parent?.kind === "module" &&
        memberResolution(program, { kind: "file", path: symbol.path }, symbol.name) === "missing";
      const reason = `${labelOf(symbol)} may be used by files that ${why}`;
      return isPrivate ? [] : { symbol: symbol.id, reason, files, needs: "files" };
    });
  });
}

const UNREAD: ReadonlyMap<string, string> = new Map([
  [Skip.notOnDisk, "are tracked, but not checked out"],
  [Skip.unreadable, "cannot be read"],
]);

/**
 * The changes in tracked source that is skipped for its folder's name, where other files spell the
 * definition's name and the way to its file.
 */
function skippedDefinitions(comparison: Comparison, isAsked: PathTest): Unchecked[] {
  const { graph } = comparison.after;
  const spelling = (word: string) =>
    new Set(graph.occurrencesOf(word).filter((it) => mayRun(graph, it)).map(({ path }) => path));
  return comparison.change.files.flatMap(({ path, oldPath, units }) => {
    if (!isAsked(path) || comparison.before.file(oldPath)) return [];
    const folder = comparison.before.graph.index.report.skipped.find((skipped) =>
      oldPath.startsWith(`${skipped.path}/`) &&
      (skipped.reason === Skip.buildOutput || skipped.reason === Skip.environment)
    )?.path;
    if (!folder || isBuiltCopy(comparison, oldPath)) return [];
    const stem = posix.parse(oldPath).name;
    const [byFolder, byStem] = [spelling(posix.basename(folder)), spelling(stem)];
    const importers = [...byStem].filter((user) =>
      user.startsWith(`${folder}/`) || byFolder.has(user)
    );
    if (oldPath === `${folder}/index${posix.extname(oldPath)}`) importers.push(...byFolder);
    if (importers.length === 0) return [];
    return units.flatMap(({ before, after, aspects }): Unchecked | [] => {
      if (before?.path !== oldPath || !before.name || before.kind === "import") return [];
      const isInPlace = after?.path === oldPath && after.name === before.name;
      if (isInPlace && !aspects.includes("signature")) return [];
      const files = [...spelling(before.name.split(".").at(-1)!).intersection(new Set(importers))]
        .filter((user) => user !== path && languageOf(user));
      if (files.length === 0) return [];
      const reason = `${before.name} changed in ${folder}/, which is not indexed ` +
        `(add "!/${folder}/" to ${IGNORE_FILE}), and may have users`;
      const symbol = `${oldPath}::${before.name}`;
      return { symbol, reason, files: files.sort(byText), needs: "files" };
    });
  });
}

/** Whether an indexed file of the same name changed too, whose own users are judged. */
function isBuiltCopy({ change, before }: Comparison, path: string): boolean {
  const stemOf = (file: string) => posix.basename(file).split(".")[0];
  return change.files.some(({ oldPath }) =>
    stemOf(oldPath) === stemOf(path) && before.file(oldPath)
  );
}

function retypedUses(comparison: Comparison, isAsked: PathTest): Unchecked[] {
  const { after } = comparison;
  return typeChangesOf(comparison).flatMap(({ symbol, reason, reach }) => {
    if (!isAsked(symbol.path)) return [];
    const { id } = comparison.predecessor(symbol) ?? symbol;
    const users = filesUsing(after, symbol, reach);
    const found = byNeed(after, id, reason, users.size > 0 ? users : holdersOfWhole(after, symbol));
    // Such a class is mostly made from data that has no type.
    const files = isValidated(after.graph.program, after.definitionOf(symbol))
      ? [...filesUsing(after, holderOf(symbol)).difference(users)].sort(byText)
      : [];
    return files.length > 0 ? [...found, { symbol: id, reason, files, needs: "tests" }] : found;
  });
}

/** Types are compared member by member, so a field that nothing names still decides where they fit. */
function holdersOfWhole(side: Side, member: CodeSymbol): Set<string> {
  const { file, parent } = side.definitionOf(member);
  const isCompared = member.kind === "variable" && file.language.hasInterfaces && file.isTyped &&
    parent?.isClassLike && !(member.fact.flags & (Flag.private | Flag.protected)) &&
    !member.name.startsWith("#");
  return isCompared ? filesUsing(side, holderOf(member)) : new Set();
}

function reboundUses(comparison: Comparison, isAsked: PathTest): Unchecked[] {
  const { after } = comparison;
  return [...reboundNames(comparison)].flatMap(({ path, name, reason, importers, carriers }) => {
    if (!isAsked(path)) return [];
    const users = [...importers, ...carriers.flatMap((carrier) => [...filesUsing(after, carrier)])];
    return byNeed(after, `${path}::${name}`, reason, new Set(users));
  });
}

/** One entry for the files that a type checker reads, and one for the rest. */
function byNeed(side: Side, symbol: string, reason: string, users: Set<string>): Unchecked[] {
  const groups = Map.groupBy([...users].sort(byText), (path) => {
    const file = side.file(path);
    return file && checksArity(file) ? "type_checker" as const : "tests" as const;
  });
  return [...groups].map(([needs, files]) => ({ symbol, reason, files, needs }));
}

/** A member's old name is still used on other types, whose values may be the member's owner's. */
function lookalikes(comparison: Comparison, isAsked: PathTest): Unchecked[] {
  return comparison.symbols.flatMap((change): Unchecked | [] => {
    const { before, after } = change;
    const mentions = before && isAsked((after ?? before).path)
      ? mentionsLeftToChecker(comparison, change)
      : [];
    if (!before || mentions.length === 0) return [];
    const holder = comparison.successor(holderOf(before));
    const users = holder ? filesUsing(comparison.after, holder) : [];
    const files = [...new Set([...mentions.map(({ path }) => path), ...users])]
      .filter((path) => comparison.after.file(path)?.isTyped).sort(byText);
    const reason = `${fateOf(before, after)}, and other types still have the name`;
    return { symbol: before.id, reason, files, needs: "type_checker" };
  });
}
