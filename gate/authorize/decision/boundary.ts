/**
 * Holds a change against a boundary, unit by unit. Pure. Whatever no rule here admits is outside.
 * @module
 */

import {
  decode,
  type FileChange,
  languageOf,
  type Unit,
  type UnitChange,
  type Version,
} from "@ripple/analysis/internal";
import type { Boundary } from "../intent/intent.ts";

/** Something that changed outside the boundary. */
export interface Crossing {
  readonly file: FileChange;
  /** Whether the file may not be edited at all. Otherwise only `units` are at fault. */
  readonly isWholeFile: boolean;
  readonly units: readonly UnitChange[];
}

/** How a file's change lies outside every one of the boundaries, if it does. */
export function crossingOf(
  boundaries: readonly Boundary[],
  file: FileChange,
  isTestFile: boolean,
): Crossing | undefined {
  const editing = boundaries.filter(({ controlMode }) => controlMode !== "brainstorm");
  const takesTests = editing.length > 0 && isTestFile && isPlainFile(file) &&
    !(file.status === "added" && languageOf(file.path)?.injectsFixtures &&
      PATCHES_FOR_ALL.test(textOf(file.path, file.after)));
  if (takesTests && file.status === "added") return undefined;
  const open = editing.filter(({ editableFiles }) =>
    editableFiles.includes(file.path) && editableFiles.includes(file.oldPath)
  );
  const units = [...file.units, ...directiveChanges(file)].filter((unit) =>
    !open.some((boundary) => admits(boundary, file, unit)) &&
    !(takesTests && addsToTests(file, unit))
  );
  const isOpen = open.length > 0 || (takesTests && file.status === "changed" && !file.formatOnly);
  if (isOpen && units.length === 0) return undefined;
  return { file, isWholeFile: open.length === 0, units };
}

/** Whether a symbol of a file, or its top level for an empty name, may be edited. */
export function holds(boundary: Boundary, path: string, name: string): boolean {
  if (boundary.controlMode === "brainstorm" || !boundary.editableFiles.includes(path)) return false;
  const names = namesIn(boundary, path);
  return !names || names.some((allowed) => name === allowed || name.startsWith(`${allowed}.`));
}

/** What `next` opens that `previous` does not. */
export function widening(previous: Boundary, next: Boundary): string[] {
  if (next.controlMode === "brainstorm") return [];
  return next.editableFiles.flatMap((path) =>
    (namesIn(next, path) ?? [""]).filter((name) => !holds(previous, path, name))
      .map((name) => name ? `${path}::${name}` : path)
  );
}

/** The symbols, and the whole files, that a boundary opens. */
export function openParts(boundary: Boundary): string[] {
  return widening({ ...boundary, controlMode: "brainstorm" }, boundary);
}

/** Whether the earlier text of the file does not spell the unit's name. */
export function isNewName({ name }: Unit, { oldPath, before }: FileChange): boolean {
  const bare = name.split(".").at(-1)!.replace(/^#/, "");
  return /^[\p{ID_Continue}$]+$/u.test(bare) &&
    !textOf(oldPath, before).split(/[^\p{ID_Continue}$]+/u).includes(bare);
}

/** How answers name a unit. */
export function unitId({ kind, path, name }: Unit): string {
  if (kind === "file") return path;
  return `${path}::${kind === "import" ? `import ${name}` : name || "(top level)"}`;
}

/** A unit that was added, removed or renamed stands for those inside it. */
export function outermost(units: readonly UnitChange[]): UnitChange[] {
  const whole = new Set(
    units.filter(({ status }) => status !== "changed").map((unit) => unitOf(unit).name),
  );
  return units.filter((unit) => !unitOf(unit).within.some((name) => whole.has(name)));
}

/** The unit by the name that the plan knew it by. */
export function unitOf({ before, after }: UnitChange): Unit {
  return before ?? after!;
}

/** Undefined where the whole file is open. */
function namesIn({ controlMode, allowedSymbols }: Boundary, path: string): string[] | undefined {
  const names = allowedSymbols.filter((id) => id.startsWith(`${path}::`))
    .map((id) => id.slice(path.length + 2));
  return controlMode === "function" && names.length > 0 ? names : undefined;
}

function admits(boundary: Boundary, file: FileChange, change: UnitChange): boolean {
  const { before, after, status, users } = change;
  const names = namesIn(boundary, file.path);
  // A link would stand for content that the gate does not see.
  if (!names) return isPlainFile(file) || file.before?.mode === file.after?.mode;
  const { kind } = unitOf(change);
  if (kind === "file") return false;
  // A new file has no other symbol that its top level could affect.
  if (file.status === "added" && (kind === "module" || kind === "import")) return true;
  if (kind === "module") return false;
  if (kind === "import") {
    const isOwn = (used: readonly string[] = []) =>
      used.length > 0 && used.every((name) => holds(boundary, file.path, name));
    if (status === "added") return isOwn(users?.after);
    return status === "removed" && isOwn(users?.before) && users?.after.length === 0;
  }
  return [before, after].every((unit) =>
    !unit || [unit.name, ...unit.within].some((name) => holds(boundary, unit.path, name))
  );
}

/** A comment that instructs a compiler or a checker for the whole file is part of its top level. */
function directiveChanges({ path, before, after, units }: FileChange): UnitChange[] {
  if (!before || !after || !languageOf(path)) return [];
  const [old, now] = [before, after].map((version) =>
    textOf(path, version).match(DIRECTIVE)?.join().replace(/\s/g, "")
  );
  if (old === now || units.some((unit) => unitOf(unit).kind === "module")) return [];
  const top: Unit = {
    kind: "module",
    path,
    name: "",
    within: [],
    definition: 0,
    line: 1,
    endLine: 1,
  };
  return [{ status: "changed", before: top, after: top, aspects: ["body"] }];
}

const DIRECTIVE =
  /^(#!|(#|\/\/+|\/\*+| \*) *(@ts-(no)?check|eslint-disable(?![-\w])|@jsx|@flow|<reference |@(jest|vitest)-environment|(mypy|pyright|ruff|flake8):|type: ignore|(-\*- *)?coding[:=](?! *utf-?8))).*/gim;

/** pytest imports every test file into one process, so this would change what all the others test. */
const PATCHES_FOR_ALL =
  /^(?!sys\.path\b)(\w+(\.\w+)+ *=(?!=)|sys\.modules\b|setattr\(|[\w.]*patch\b.*\.start\(\))/m;

/** A version's text; empty where there is none. */
export function textOf(path: string, version: Version | undefined): string {
  return version?.bytes && decode(path, version.bytes)?.text || "";
}

function isPlainFile({ after }: FileChange): boolean {
  return after?.mode !== "symlink" && after?.mode !== "submodule";
}

/** Whether a unit is a new test, or a new helper that cannot bear on the tests that were there. */
function addsToTests(file: FileChange, change: UnitChange): boolean {
  const { status, after, users } = change;
  if (status !== "added" || !after || file.doubt) return false;
  const added = file.units.filter((unit) => unit.status === "added");
  if (added.some((unit) => after.within.includes(unit.after!.name))) return true;
  if (after.kind === "test" || after.kind === "suite") return true;
  if (after.kind === "import") return users?.before.length === 0 && !after.name.includes("#");
  const name = after.name.split(".").at(-1)!;
  const isFoundByName = languageOf(file.path)?.testsAreBlocks === false;
  // Of two definitions with one name, the later replaces the earlier.
  if (!/^[\p{ID_Continue}$]+$/u.test(name) || READ_BY_RUNNER.test(name)) return false;
  if (isFoundByName && /^test/i.test(name)) return true;
  const code = textOf(file.path, file.after).split("\n").slice(after.line - 1, after.endLine).join(
    "\n",
  );
  return !code.includes("autouse") && isNewName(after, file);
}

const READ_BY_RUNNER = /^(pytest|__|(async)?(set_?up|tear_?down)|run$|collect_ignore|load_tests)/i;
