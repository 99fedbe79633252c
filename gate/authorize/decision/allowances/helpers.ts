/**
 * The new names that planned code may bring: its own, after a rename, and those of its helpers.
 * Neither may *capture* a name, so that code outside the plan comes to mean it.
 * @module
 */

import {
  type CallSite,
  type Change,
  type CodePlace,
  type CodeSymbol,
  type Graph,
  languageOf,
  type Unit,
} from "@ripple/analysis/internal";
import { isTestFile } from "@ripple/analysis/internal/query";
import type { Boundary } from "../../intent/intent.ts";
import { type Crossing, holds, isNewName, outermost, unitId, unitOf } from "../boundary.ts";
import { type ParsedChange, symbolOf } from "../examine.ts";
import { faultOf, faultOfFile, isOnlyAType } from "./helper_faults.ts";
import type { Allowance } from "./model.ts";

/** Planned symbols that stand where they stood, under a name that meant nothing before. */
export async function renamesIn(
  crossings: readonly Crossing[],
  plans: readonly Boundary[],
  { change, graphs }: ParsedChange,
): Promise<Allowance[]> {
  const found: Allowance[] = [];
  for (const { file, units } of crossings) {
    for (const { status, before, after } of outermost(units)) {
      if (status !== "renamed" || !plans.some((plan) => holds(plan, before!.path, before!.name))) {
        continue;
      }
      const isInPlace = before!.path === after!.path && before!.within[0] === after!.within[0];
      if (!isInPlace || !isNewName(after!, file)) continue;
      const { after: graph } = await graphs();
      const symbol = symbolOf(graph, after!);
      const isChanged = ({ path }: User) => change.files.some((one) => one.path === path);
      if (
        symbol && !/^__\w+__$/.test(symbol.name) && usersOf(graph, symbol, change).every(isChanged)
      ) {
        found.push({ kind: "rename", file: file.path, symbol: unitId(after!) });
      }
    }
  }
  return found;
}

/** New definitions, and new files of them, that planned code uses and nothing else but tests. */
export async function helpersIn(
  crossings: readonly Crossing[],
  plans: readonly Boundary[],
  { change, graphs }: ParsedChange,
): Promise<{ helpers: Allowance[]; refused: Map<string, string> }> {
  const candidates: Candidate[] = [];
  const refused = new Map<string, string>();
  const isPlanned = ({ path, name }: User) => plans.some((plan) => holds(plan, path, name));
  for (const { file, units, isWholeFile } of crossings) {
    if (isWholeFile && (file.status !== "added" || !languageOf(file.path))) continue;
    const added = outermost(units.filter((unit) => unitOf(unit).name !== ""))
      .filter(({ status, after }) => status === "added" && after!.kind !== "import")
      .map(({ after }) => after!);
    if (added.length === 0) continue;
    const { before, after } = await graphs();
    const fileFault = isWholeFile && await faultOfFile(file, before);
    if (fileFault) refused.set(file.path, fileFault);
    for (const unit of fileFault ? [] : added) {
      const symbol = symbolOf(after, unit);
      const fault = symbol ? await faultOf(unit, symbol, file, after) : "it is no single symbol";
      if (fault) refused.set(isWholeFile ? file.path : unitId(unit), fault);
      const users = fault ? undefined : usersOf(after, symbol!, change)
        .filter((user) => isPlanned(user) || !isTestFile(after, user.path));
      candidates.push({ unit, isInNewFile: isWholeFile, users });
    }
  }
  const serving = servingOnly(isPlanned, candidates);
  for (const { unit, isInNewFile, users } of candidates.filter((one) => !serving.includes(one))) {
    const id = isInNewFile ? unit.path : unitId(unit);
    const other = users?.find((user) => user.spellsIt && !isPlanned(user) && !isPartOf(user, unit));
    if (!users || refused.has(id)) continue;
    const user = other && (other.name ? `${other.path}::${other.name}` : other.path);
    refused.set(id, user ? `${user} uses it, and is not planned` : "no planned code uses it");
  }
  const helpers = serving.map(({ unit, isInNewFile }) => (
    { kind: "helper", file: unit.path, ...!isInNewFile && { symbol: unitId(unit) } } as const
  )).filter((one, at, all) => one.symbol || all.findIndex(({ file }) => file === one.file) === at);
  return { helpers, refused };
}

function isPartOf({ path, name }: User, unit: Unit): boolean {
  return path === unit.path && `${name}.`.startsWith(`${unit.name}.`);
}

interface Candidate {
  readonly unit: Unit;
  readonly isInNewFile: boolean;
  /** Undefined where it can be no helper, whoever uses it. */
  readonly users: readonly User[] | undefined;
}

/** Those that planned code reaches, and that only it or other such helpers use. */
function servingOnly(isPlanned: (user: User) => boolean, all: Candidate[]): Candidate[] {
  const isIn = (some: readonly Candidate[]) => (user: User) =>
    isPlanned(user) ||
    some.some(({ unit, isInNewFile }) =>
      isPartOf(user, unit) || (isInNewFile && unit.path === user.path && user.name === "")
    );
  for (let left = all;;) {
    const own = left.filter(({ users }) =>
      users?.every((user) => !user.spellsIt || isIn(left)(user))
    );
    const reached: Candidate[] = [];
    for (
      let next;
      (next = own.find((one) => !reached.includes(one) && one.users!.some(isIn(reached))));
    ) {
      reached.push(next);
    }
    // A type runs nothing, so it may wait for its first user.
    const files = new Set(reached.map(({ unit }) => unit.path));
    reached.push(
      ...own.filter((one) =>
        isOnlyAType(one.unit) && !reached.includes(one) &&
        (!one.isInNewFile || files.has(one.unit.path))
      ),
    );
    // A new file is allowed whole or not at all.
    const kept = reached.filter(({ unit, isInNewFile }) =>
      !isInNewFile || all.every((one) => one.unit.path !== unit.path || reached.includes(one))
    );
    if (kept.length === left.length) return kept;
    left = kept;
  }
}

/** Code that runs or reads a symbol. An empty name is its file's top level. */
interface User {
  readonly path: string;
  readonly name: string;
  /** False where it only gets the symbol as a value, from another user. */
  readonly spellsIt: boolean;
}

/** An import is left out, since it is judged by its own users. */
function usersOf(graph: Graph, symbol: CodeSymbol, { files }: Change): User[] {
  const { calls, references, doubts } = graph.usesOf(symbol);
  const reads = references.filter(({ kind }) => kind !== "import" && kind !== "export");
  const userAt = ({ path, line, within }: CodePlace, spellsIt: boolean): User => {
    // A constant's value is computed by the top level, and yet is planned with the constant.
    const constant = files.find((file) => file.path === path)?.units.findLast(({ after }) =>
      after?.kind === "variable" && after.line <= line && line <= after.endLine
    );
    return { path, name: within.qualifiedName || (constant?.after?.name ?? ""), spellsIt };
  };
  const isPassedTo = ({ name, path }: CallSite) =>
    symbol.parent?.kind === "module" && name !== symbol.name &&
    !references.some((reference) => reference.kind === "import" && reference.path === path);
  return [
    ...calls.map(({ site }) => userAt(site, !isPassedTo(site))),
    ...[...reads, ...doubts].map((place) => userAt(place, true)),
  ];
}
