/**
 * What has changed in the rest of git's work tree, where the root is only a folder of it. The gate
 * cannot read there, so it judges nothing; but a commit would carry those edits, so git names them.
 * @module
 */

import type { Git } from "../git/git.ts";

/** A stamp for each path that differs from a commit. Paths are from the top of the work tree. */
export type OutsideStamps = ReadonlyMap<string, string>;

/** An untracked file is known by its name alone: it may be a link to anything, of any size. */
export async function stampsOutsideRoot(
  git: Git,
  commit: string | undefined,
): Promise<OutsideStamps> {
  const stamps = new Map<string, string>();
  if (!git.prefix) return stamps;
  const rest = ["--", ":/", `:(top,exclude,literal)${git.prefix}`];
  const tree = commit ??
    (await git.records(["hash-object", "-t", "tree", "--stdin"], ""))[0].trim();
  const diff = ["diff-index", "-z", "--raw", "--no-abbrev", "--ignore-submodules=dirty"];
  const [work, staged, untracked] = await Promise.all([
    git.records([...diff, tree, ...rest]).then(rowsOf),
    git.records([...diff, "--cached", tree, ...rest]).then(rowsOf),
    git.records(["ls-files", "-z", "--others", "--exclude-standard", "--full-name", ...rest]),
  ]);
  // Git also lists a file that was only touched, and gives no id for any that it has not read.
  const unread = work.filter(({ after }) => /^100\d+ 0+$/.test(after));
  const ids = await git.hashFiles(unread.map(({ path }) => new TextEncoder().encode(path)));
  unread.forEach((row, at) => row.after = row.after.replace(/0+$/, ids[at] || "unreadable"));
  const add = (path: string, stamp: string) => stamps.set(path, (stamps.get(path) ?? "") + stamp);
  for (const { path, before, after } of work) if (before !== after) add(path, `work ${after};`);
  for (const { path, after } of staged) add(path, `index ${after};`);
  for (const path of untracked) add(path, "untracked;");
  return stamps;
}

/** The paths that are no longer as they were, sorted. */
export function changedOutsideRoot(then: OutsideStamps | undefined, now: OutsideStamps): string[] {
  return [...new Set([...then?.keys() ?? [], ...now.keys()])]
    .filter((path) => then?.get(path) !== now.get(path)).sort();
}

/** Each row is two records: both modes and both ids, then the path. */
function rowsOf(records: readonly string[]): { path: string; before: string; after: string }[] {
  return records.flatMap((path, at) => {
    if (at % 2 === 0) return [];
    const [oldMode, mode, oldId, id] = records[at - 1].slice(1).split(" ");
    return [{ path, before: `${oldMode} ${oldId}`, after: `${mode} ${id}` }];
  });
}
