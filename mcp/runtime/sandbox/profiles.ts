/**
 * What each profile may read, write and ask the launcher to start. No profile holds `run`, `net` or
 * `ffi`. Deno follows a symbolic link out of an allowed folder, so snapshots guard those themselves.
 * @module
 */

import { join } from "node:path";
import { realPath } from "@ripple/gate/internal/paths";
import type { Folders, Profile } from "../operations/operation.ts";
import { ownFolders } from "./installation.ts";

/** The kinds of program that the launcher starts. */
export type Program = "git" | "tests" | "language server";

/** What each profile may have started. */
export const PROGRAMS: Readonly<Record<Profile, readonly Program[]>> = {
  graph: [],
  git: ["git"],
  check: ["git", "tests"],
  lsp: ["git", "language server"],
  servers: ["language server"],
  apply: [],
};

/** Files that a command named for one call. No tool argument gets in here. */
export interface Grants {
  /** Absolute paths that it may write besides, in the `apply` profile. */
  readonly writes?: readonly string[];
}

/** A Worker's Deno permissions. */
export function permissionsFor(
  profile: Profile,
  root: string,
  folders: Folders,
  grants: Grants = {},
): Deno.PermissionOptionsObject {
  const read = [root, folders.cache, ...ownFolders()];
  // The rest of the cache holds what the gate rests on.
  const write = SHARED_INDEX.map((name) => join(folders.cache, name));
  if (PROGRAMS[profile].includes("git")) {
    read.push(...[folders.git, folders.gitCommon].filter((folder) => folder !== undefined));
    write.push(folders.cache, folders.state, ...recordsFolder(root));
  } else if (folders.git && folders.gitCommon) {
    // These tell which files git tracks and ignores. A linked work tree has them outside its root.
    const { git, gitCommon } = folders;
    read.push(join(git, "index"), join(git, "commondir"), join(gitCommon, "info/exclude"));
  }
  if (folders.temp) write.push(folders.temp);
  if (profile === "apply") write.push(...grants.writes ?? []);
  return {
    read: [...read, ...write],
    write,
    env: true,
    sys: true,
    run: false,
    net: false,
    ffi: false,
    // Installed from a registry, ripple's own modules are URLs.
    import: import.meta.url.startsWith("file:") ? false : [new URL(import.meta.url).host],
  };
}

const SHARED_INDEX = ["index-1.sqlite", "index-1.sqlite-journal"];

/** `.ripple/`, unless the repository made it a link to somewhere else. */
function recordsFolder(root: string): string[] {
  const folder = join(root, ".ripple");
  return (realPath(folder) ?? folder) === folder ? [folder] : [];
}
