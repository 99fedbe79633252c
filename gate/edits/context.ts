/**
 * What the edit analyses are given, and the two states that they compare.
 * @module
 */

import { isAbsolute, posix } from "node:path";
import { overlay, RippleError, type Snapshot } from "@ripple/analysis";
import { Comparison } from "@ripple/analysis/internal/edits";
import { compareFiles, type Effort, type FilePair, THOROUGH } from "@ripple/analysis/internal";
import type { Repository } from "@ripple/analysis/internal/repository";
import { isSame } from "./checkpoints.ts";
import { Checkout, Git } from "../workspace/git/checkout.ts";
import type { Launcher } from "../workspace/launcher.ts";
import type { ServerChoice } from "../workspace/lsp/servers.ts";
import { isInside, realPath, relativePath } from "../workspace/paths.ts";

/** The part of an operation's context that the edit analyses use. */
export interface EditContext extends ServerChoice {
  readonly root: string;
  readonly repository: Repository;
  readonly launcher: Pick<Launcher, "git" | "find">;
  readonly folders: { readonly state: string };
  readonly caller?: "cli" | "mcp";
  /** Takes each line of the event log, in place of standard error. */
  readonly writeEvent?: (line: string) => void;
}

/** Names this process's analyses in the log, where no host has named a session. */
export const SESSION_ID: string = crypto.randomUUID();

/** A fresh look at the git repository, if there is one. */
export async function checkoutOf({ launcher, root }: EditContext): Promise<Checkout | undefined> {
  const git = await Git.find(launcher, root);
  return git && new Checkout(git);
}

/** The graphs with the one and the other side of these pairs laid over the work tree. */
export async function compareOver(
  { repository }: Pick<EditContext, "repository">,
  pairs: readonly FilePair[],
  afterIs: "saved" | "unsaved",
  effort: Effort = THOROUGH,
): Promise<Comparison> {
  const saved = await repository.graph();
  const state = (side: "before" | "after"): Snapshot =>
    overlay(
      saved.index.snapshot,
      new Map(
        pairs.filter((pair) => pair[side]?.mode !== "symlink").map((
          pair,
        ) => [pair.path, pair[side]?.bytes]),
      ),
    );
  // Before an unsaved edit, the work tree's own graph serves, with all that it has worked out.
  const isSaved = ({ path, before }: FilePair) =>
    saved.index.has(path) && isSame(before?.bytes, saved.index.snapshot.read(path));
  const before = pairs.length === 0 || (afterIs === "unsaved" && pairs.every(isSaved))
    ? saved
    : await repository.graph(state("before"));
  const after = afterIs === "saved" ? saved : await repository.graph(state("after"));
  const change = await compareFiles(pairs, { before: before.index, after: after.index });
  return new Comparison(before.withEffort(effort), after.withEffort(effort), change);
}

/** A path from the root, for one that was given from the root or in full. */
export function pathIn(root: string, given: string): string {
  const path = isAbsolute(given)
    ? relativePath(root, realPath(given) ?? given)
    : posix.normalize(given.replaceAll("\\", "/"));
  if (path !== "" && path !== "." && isInside(root, `${root}/${path}`)) {
    return path.replace(/\/$/, "");
  }
  throw new RippleError("usage", `Cannot analyze "${given}": expected a file inside ${root}`);
}
