/**
 * The code owners of a root's files. GitHub reads them at the top of the repository, wherever the
 * root is.
 * @module
 */

import { overlay, type Snapshot } from "@ripple/analysis";
import { codeOwners, OWNER_FILES, type Owners } from "@ripple/analysis/internal/edits";
import type { Git } from "./git.ts";

/** The sandbox reads nothing above the root, so there git gives the staged file. */
export async function ownersIn(snapshot: Snapshot, git: Git | undefined): Promise<Owners> {
  if (!git?.prefix) return codeOwners(snapshot);
  const files = new Map<string, Uint8Array | undefined>();
  for (const path of OWNER_FILES) files.set(path, await git.stagedFile(path));
  const ownersOf = codeOwners(overlay(snapshot, files));
  return (path) => ownersOf(git.prefix + path);
}
