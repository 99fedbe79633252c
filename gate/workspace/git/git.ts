/**
 * Questions to git about commits and objects. Only plumbing is used, and the launcher turns off the
 * programs that a repository's config names. A name from outside reaches git after
 * `--end-of-options` or on stdin.
 * @module
 */

import { resolve } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import type { GitResult, Launcher } from "../launcher.ts";

/** The git repository that holds a folder. Paths are relative to that folder, and stay inside it. */
export class Git {
  /** The ids that were found to name commits. Most questions ask about the same few. */
  readonly #commits = new Set<string>();

  private constructor(
    readonly launcher: Pick<Launcher, "git">,
    readonly root: string,
    /** Where `root` lies in the work tree: empty, or a path that ends in `/`. */
    readonly prefix: string,
    /** This work tree's own git directory. */
    readonly gitDir: string,
    /** The git directory that linked worktrees share. */
    readonly commonDir: string,
    readonly indexFile: string,
    readonly objectFormat: string,
  ) {}

  /** Opens the repository around `root`, or says why there is none, with the code `no_git`. */
  static async open(launcher: Pick<Launcher, "git">, root: string): Promise<Git> {
    const refuse = (cause: string) =>
      new RippleError("no_git", `Cannot read the history of "${root}": ${cause}`);
    const result = await launcher.git(["rev-parse", ...LAYOUT], { cwd: root });
    if (!result) throw refuse("git is not installed, or not on PATH");
    if (result.code !== 0 && !result.stderr.includes("not a git repository")) {
      throw refuse(complaint(result));
    }
    const [inside, prefix, gitDir, commonDir, index, format] = text(result.stdout).split("\n");
    if (inside !== "true") throw refuse("it is not in a git work tree; run `git init` there");
    const common = resolve(root, commonDir);
    const git = new Git(launcher, root, prefix, gitDir, common, resolve(root, index), format);
    // Git would report no change in such a folder, whatever happened to it.
    if (prefix && await git.ignores(".")) {
      throw refuse("the repository around it ignores it; run `git init` there");
    }
    return git;
  }

  /** As `open`, but undefined where there is no repository. */
  static async find(launcher: Pick<Launcher, "git">, root: string): Promise<Git | undefined> {
    const git = await Git.findOrExplain(launcher, root);
    return typeof git === "string" ? undefined : git;
  }

  /** As `find`, but with the reason why git cannot be used: it may refuse a repository that is there. */
  static async findOrExplain(launcher: Pick<Launcher, "git">, root: string): Promise<Git | string> {
    try {
      return await Git.open(launcher, root);
    } catch (error) {
      if (error instanceof RippleError && error.code === "no_git") return error.message;
      throw error;
    }
  }

  /** The commit that is checked out. Undefined before the first one. */
  head(): Promise<string | undefined> {
    return this.findCommit("HEAD");
  }

  /** The id of the commit that `ref` names, if it names one. */
  async findCommit(ref: string): Promise<string | undefined> {
    if (!/^[^-^\0][^\0]*$/.test(ref)) return undefined;
    if (this.#commits.has(ref)) return ref;
    const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`];
    const result = await this.attempt(args);
    if (result.code !== 0) return undefined;
    const commit = text(result.stdout).trim();
    this.#commits.add(commit);
    return commit;
  }

  /** The id of the commit that `ref` names. */
  async commit(ref: string): Promise<string> {
    const commit = await this.findCommit(ref);
    if (commit) return commit;
    const advice = await this.#shallowAdvice() ?? "check the name, or fetch it";
    throw new RippleError("unknown_ref", `Cannot find the commit "${ref}": ${advice}`);
  }

  /** The newest commit that `ref` shares with `other`. */
  async mergeBase(ref: string, other = "HEAD"): Promise<string> {
    const commits = await Promise.all([this.commit(ref), this.commit(other)]);
    const result = await this.attempt(["merge-base", ...commits]);
    if (result.code === 0) return text(result.stdout).trim();
    const advice = await this.#shallowAdvice() ?? `it shares no history with ${other}`;
    throw new RippleError("no_merge_base", `Cannot compare with "${ref}": ${advice}`);
  }

  /** Whether the first commit is the second, or in its history. */
  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    const commits = await Promise.all([this.commit(ancestor), this.commit(descendant)]);
    return (await this.attempt(["merge-base", "--is-ancestor", ...commits])).code === 0;
  }

  /** A file's content in a commit, if it is there. */
  async fileAt(ref: string, path: string): Promise<Uint8Array | undefined> {
    const commit = await this.commit(ref);
    const result = await this.attempt(["cat-file", "blob", `${commit}:${this.prefix}${path}`]);
    if (result.code !== 0 && /promisor remote|lazy fetching/.test(result.stderr)) {
      throw notFetched(path, commit);
    }
    return result.code === 0 ? result.stdout : undefined;
  }

  /** What the index holds at a path, which is given from the top of the work tree. */
  async stagedFile(path: string): Promise<Uint8Array | undefined> {
    const { code, stdout } = await this.attempt(["cat-file", "blob", `:${path}`]);
    return code === 0 ? stdout : undefined;
  }

  /**
   * The ids that git gives files, which are named from the top of the work tree. Git stops at one
   * that it cannot read, so the list may be short.
   */
  async hashFiles(paths: readonly Uint8Array[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const octal = (byte: number) => `\\${byte.toString(8).padStart(3, "0")}`;
    const lines = paths.map((path) => `"${[...path].map(octal).join("")}"\n`);
    const { stdout } = await this.attempt(["hash-object", "--stdin-paths"], lines.join(""));
    return text(stdout).split("\n").filter(Boolean);
  }

  /** The content of each of these objects that the repository holds, by one process. */
  async blobs(ids: Iterable<string>): Promise<Map<string, Uint8Array>> {
    const wanted = [...new Set(ids)].filter((id) => OBJECT_ID.test(id));
    const blobs = new Map<string, Uint8Array>();
    if (wanted.length === 0) return blobs;
    // A partial clone may stop at an object that it lacks; the rest then count as unreadable.
    const { stdout } = await this.attempt(["cat-file", "--batch"], wanted.join("\n") + "\n");
    for (const { id, blob } of batchAnswers(stdout)) if (blob) blobs.set(id, blob);
    return blobs;
  }

  async ignores(path: string): Promise<boolean> {
    return (await this.attempt(["check-ignore", "-q", "--", path])).code === 0;
  }

  /** Those of the paths that git ignores. A tracked file never is. */
  async ignoredAmong(paths: readonly string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    const input = [...new Set(paths)].join("\0");
    return new Set(fields((await this.attempt(["check-ignore", "-z", "--stdin"], input)).stdout));
  }

  /** The settings whose names match, by their lower-case names. */
  async settings(pattern: string): Promise<Map<string, string>> {
    const { stdout } = await this.attempt(["config", "-z", "--get-regexp", pattern]);
    return new Map(
      fields(stdout).map((setting) => {
        const [name, ...value] = setting.split("\n");
        return [name, value.length > 0 ? value.join("\n") : "true"];
      }),
    );
  }

  /** The NUL-separated output of a command that must succeed. */
  async records(args: readonly string[], input?: string): Promise<string[]> {
    const result = await this.attempt(args, input);
    if (result.code === 0) return fields(result.stdout);
    throw new RippleError("git_failed", `Cannot run "git ${args[0]}": ${complaint(result)}`);
  }

  /** Runs a command whose failure is an answer. */
  async attempt(args: readonly string[], input?: string): Promise<GitResult> {
    const bytes = input === undefined ? undefined : new TextEncoder().encode(input);
    const result = await this.launcher.git(args, { cwd: this.root, input: bytes });
    if (result) return result;
    throw new RippleError("no_git", `Cannot run "git ${args[0]}": git is not on PATH`);
  }

  async #shallowAdvice(): Promise<string | undefined> {
    const { stdout } = await this.attempt(["rev-parse", "--is-shallow-repository"]);
    if (text(stdout).trim() !== "true") return undefined;
    return "this clone is shallow; run `git fetch --unshallow`, or check out with `fetch-depth: 0`";
  }
}

/** Those of these files that a commit holds, by one process. None where there is no repository. */
export async function filesAt(
  launcher: Pick<Launcher, "git">,
  root: string,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, Uint8Array>> {
  const asked = [...new Set(paths)].filter((path) => !/[\r\n]/.test(path));
  const input = new TextEncoder().encode(asked.map((path) => `${commit}:./${path}\n`).join(""));
  const result = await launcher.git(["cat-file", "--batch"], { cwd: root, input });
  const answers = result ? batchAnswers(result.stdout) : [];
  return new Map(answers.flatMap(({ blob }, at) => blob ? [[asked[at], blob] as const] : []));
}

/** What `cat-file --batch` said to each line. */
function batchAnswers(output: Uint8Array): { id: string; blob?: Uint8Array }[] {
  const answers = [];
  for (let at = 0, end; (end = output.indexOf(NEWLINE, at)) >= 0;) {
    const [, id = "", type, size] = /^(\w+) (\w+) (\d+)$/.exec(text(output.subarray(at, end))) ??
      [];
    at = end + 1;
    answers.push({
      id,
      blob: type === "blob" ? output.subarray(at, at + Number(size)) : undefined,
    });
    if (size) at += Number(size) + 1;
  }
  return answers;
}

/** The error for content that a partial clone has left on its remote. */
export function notFetched(path: string, commit: string): RippleError {
  const cause = "this partial clone lacks its content, and ripple fetches nothing; " +
    `run \`git diff ${commit.slice(0, 12)} >/dev/null\`, or clone without a filter`;
  return new RippleError("git_failed", `Cannot read the earlier "${path}": ${cause}`);
}

const LAYOUT = [
  "--is-inside-work-tree",
  "--show-prefix",
  "--absolute-git-dir",
  "--git-common-dir",
  "--git-path",
  "index",
  "--show-object-format",
];
const OBJECT_ID = /^[0-9a-f]{40,64}$/;
const NEWLINE = 10;

function text(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

function fields(bytes: Uint8Array): string[] {
  const all = text(bytes).split("\0");
  return all.at(-1) === "" ? all.slice(0, -1) : all;
}

function complaint({ stderr, code }: GitResult): string {
  return stderr.trim().replace(/^fatal: /, "").replace(/\s+/g, " ") || `git exited with ${code}`;
}
