/**
 * Takes out of `unchecked` what a clean run of the project's type checker has settled.
 * @module
 */

import type { Unchecked } from "@ripple/analysis/internal/edits";
import type { Checkout, State } from "../../workspace/git/checkout.ts";
import type { SearchContext } from "./environment.ts";
import { configuredFor, nameOfProject, typeProjectsOf } from "./projects.ts";
import { recordFor } from "./record.ts";

/** A change that is still not judged. */
export interface Unsettled extends Unchecked {
  /** The installed checkers that could settle it, and have had no clean run on this content. */
  readonly checkers?: readonly string[];
}

/** What is left for the change from the commit `base` to `state`. Undefined where nothing is. */
export async function settle(
  unchecked: readonly Unchecked[] | undefined,
  context: SearchContext,
  checkout: Checkout,
  base: string | undefined,
  state: State,
): Promise<readonly Unsettled[] | undefined> {
  if (!unchecked?.some(({ needs }) => needs === "type_checker")) {
    return unchecked?.length ? unchecked : undefined;
  }
  const pairs = await checkout.differences({ commit: base }, state);
  const record = await recordFor(context, base, pairs);
  const answered = new Set([...record?.clean ?? [], ...record?.absent ?? []]);
  const asked = unchecked.filter(({ needs }) => needs === "type_checker");
  const projects = await typeProjectsOf(context, new Set(asked.flatMap(({ files }) => files)));
  const waiting = new Set(projects.filter(({ program }) => program).map(nameOfProject))
    .difference(answered);
  const left = unchecked.flatMap((entry): Unsettled | [] => {
    if (entry.needs !== "type_checker") return entry;
    const configured = configuredFor(context.root, entry.files).map(nameOfProject);
    const checkers = configured.filter((name) => waiting.has(name));
    if (checkers.length > 0) return { ...entry, checkers };
    const files = entry.files.filter((path) => !record?.read.includes(path));
    if (files.length === 0) return [];
    const isLeftOut = configured.some((name) => record?.clean.includes(name));
    const reason = `${entry.reason}, and the type checker leaves these files out`;
    return isLeftOut ? { ...entry, files, reason, needs: "tests" } : { ...entry, files };
  });
  return left.length > 0 ? left : undefined;
}
