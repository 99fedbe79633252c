/**
 * Which branch is checked out, and which branches carry on the work of another. It reads git's own
 * files, since host hooks ask before every edit. A repository that keeps its refs in a reftable
 * shows no branch here, so its plans bind on every branch.
 * @module
 */

import { join } from "node:path";
import { attempt } from "@ripple/analysis/internal/error";

/** Where git keeps a work tree's files. Both are absent outside a repository. */
export interface GitFolders {
  readonly git?: string;
  readonly gitCommon?: string;
}

/** The names that a repository's main branch goes by, the surest first. */
export const REMOTE_MAINS = ["origin/HEAD", "origin/main", "origin/master"];
export const LOCAL_MAINS = ["main", "master"];

export class Branches {
  constructor(private readonly folders: GitFolders) {}

  /** A detached `HEAD`, as in a rebase or a bisection, counts as the branch that it left. */
  current(): string | undefined {
    const head = textOf(this.folders.git, "HEAD");
    const name = /^ref: refs\/heads\/(.+)/.exec(head)?.[1];
    if (name) return name === ".invalid" ? undefined : name;
    const rebased = ["rebase-merge", "rebase-apply"]
      .map((folder) => textOf(this.folders.git, `${folder}/head-name`)).join("");
    return /^refs\/heads\/(.+)/.exec(rebased)?.[1] ??
      logOf(this.folders.git, "HEAD").map(({ message }) => SWITCH.exec(message)?.[1])
        .findLast((from) => from && !/^[0-9a-f]{40,64}$/.test(from));
  }

  /**
   * Whether work that began on `first` goes on in `branch`: it is that branch under a new name, or
   * was started from it while the work was not stashed away.
   */
  continues(first: string, branch: string, since: Date): boolean {
    const moves = logOf(this.folders.git, "HEAD", since);
    const names = new Set([first]);
    for (const [at, { message, second }] of moves.entries()) {
      const [, from, to] = SWITCH.exec(message) ?? RENAME.exec(message) ?? [];
      if (!names.has(from) || names.has(to)) continue;
      // A branch takes its reflog along to a new name.
      const lastName = moves.slice(at).map(({ message }) => RENAME.exec(message))
        .reduce((name, renamed) => renamed?.[1] === name ? renamed[2] : name, to);
      const [birth] = logOf(this.folders.gitCommon, `refs/heads/${lastName}`);
      const isOffshoot = birth !== undefined && birth.second >= secondOf(since) &&
        ["HEAD", from].some((start) => birth.message === `branch: Created from ${start}`);
      if (RENAME.test(message) || (isOffshoot && !this.hasStash(from, since, second))) {
        names.add(to);
      }
    }
    return names.has(branch);
  }

  /** Whether a stash that was made on the branch in that time is still there. */
  hasStash(branch: string, since: Date, untilSecond = Infinity): boolean {
    return logOf(this.folders.gitCommon, "refs/stash", since).some(({ message, second }) =>
      second <= untilSecond && /^(?:WIP on|On) ([^:]+):/.exec(message)?.[1] === branch
    );
  }

  /** Whether the repository was made after this time, in place of an earlier one. */
  isYoungerThan(time: Date): boolean {
    const { gitCommon } = this.folders;
    const birth = gitCommon && attempt(() => Deno.statSync(gitCommon).birthtime);
    return birth ? birth > time : false;
  }
}

const SWITCH = /^checkout: moving from (\S+) to (\S+)$/;
const RENAME = /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)$/;

/** The entries of a reflog, oldest first. */
function logOf(folder: string | undefined, ref: string, since = new Date(0)) {
  return [...textOf(folder, `logs/${ref}`).matchAll(/> (\d+) [-+]\d+\t(.*)/g)]
    .map(([, second, message]) => ({ second: Number(second), message }))
    .filter(({ second }) => second >= secondOf(since));
}

function secondOf(time: Date): number {
  return Math.floor(time.getTime() / 1000);
}

function textOf(folder: string | undefined, name: string): string {
  return folder && attempt(() => Deno.readTextFileSync(join(folder, name))) || "";
}
