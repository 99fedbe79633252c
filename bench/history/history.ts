/**
 * A scratch clone in which a commit is replayed as an uncommitted change, whole or with one file
 * forgotten.
 * @module
 */

import { join } from "node:path";
import { BenchError, run } from "../process.ts";
import { type Checker, CHECKERS, type TypeError } from "./checkers.ts";

/** A commit that changed several source files. */
export interface Commit {
  readonly id: string;
  readonly parent: string;
  /** The source files that were there before it and after. */
  readonly modified: readonly string[];
}

/** A file whose edit the rest of its commit needed. */
export interface ForgottenFile {
  readonly file: string;
  /** What the checker finds in it only while it is forgotten. */
  readonly errors: readonly TypeError[];
}

/** More at once is a sweep or an import of code, and no edit. */
const MOST_SOURCE_FILES = 20;

export class History {
  private constructor(readonly root: string, private readonly checkers: readonly Checker[]) {}

  /** Clones `repository` into the empty folder `root`, and leaves the original as it is. */
  static async of(repository: string, root: string, checkers = CHECKERS): Promise<History> {
    const clone = ["git", "clone", "--quiet", "--shared", "--no-checkout", "--", repository, root];
    if ((await run(clone, { accept: [0, 128] })).code !== 0) {
      throw new BenchError(`Cannot read the history of "${repository}": expected a git repository`);
    }
    const history = new History(root, checkers);
    await history.#fillInBlobs();
    return history;
  }

  /** A partial clone lacks its largest files, and an empty one stands in for each. */
  async #fillInBlobs(): Promise<void> {
    const objects = await this.#git("rev-list", "--objects", "--missing=print", "--quiet", "HEAD");
    const empty = (await this.#git("hash-object", "-w", "--stdin")).trim();
    for (const [, id] of objects.matchAll(/^\?(\w+)$/gm)) {
      await this.#git("update-ref", `refs/replace/${id}`, empty);
    }
  }

  /** The newest first, without merges. `fewest` is how many source files each must have changed. */
  async commits(count: number, fewest = 2): Promise<Commit[]> {
    const format = "--format=%x00%H %P";
    const log = await this.#git("log", "--no-merges", "--no-renames", "--name-status", format);
    return log.split("\0").flatMap((entry) => {
      const [head, ...lines] = entry.split("\n");
      const [id, parent] = head.split(" ");
      const sources = lines.filter((line) => this.#checkerOf(line));
      const modified = sources.filter((line) => line.startsWith("M\t")).map((line) =>
        line.slice(2)
      );
      const isEdit = sources.length >= fewest && sources.length <= MOST_SOURCE_FILES;
      return parent && isEdit && modified.length > 0 ? { id, parent, modified } : [];
    }).slice(0, count);
  }

  /** Puts the commit's files in the work tree, and `HEAD` at its parent. */
  async replay({ id, parent }: Commit, forgotten?: string): Promise<void> {
    await this.#git("read-tree", "-u", "--reset", id);
    await this.#git("update-ref", "--no-deref", "HEAD", parent);
    if (forgotten) await this.#git("--literal-pathspecs", "checkout", parent, "--", forgotten);
  }

  /** The files that have errors when left as they were, and had them neither before nor in the commit. */
  async forgettable(commit: Commit): Promise<ForgottenFile[]> {
    let errors: TypeError[] = [];
    for (const file of await this.#suspects(commit)) {
      await this.replay(commit, file);
      errors.push(...await this.#errorsIn([file]));
    }
    for (const state of [commit.id, commit.parent]) {
      if (errors.length === 0) break;
      await this.#git("read-tree", "-u", "--reset", state);
      errors = without(errors, await this.#errorsIn(filesOf(errors)));
    }
    return [...Map.groupBy(errors, ({ file }) => file)].map(([file, errors]) => ({ file, errors }));
  }

  /** Sifts all of a commit's files in one run: each one's old text is checked beside its new one. */
  async #suspects(commit: Commit): Promise<string[]> {
    await this.replay(commit);
    const originals = new Map<string, string>();
    for (const file of commit.modified) {
      if (!(await Deno.lstat(join(this.root, file))).isFile) continue;
      const copy = file.replace(/[^/]*$/, "forgotten_$&");
      const text = await this.#git("show", `${commit.parent}:${file}`);
      await Deno.writeTextFile(join(this.root, copy), text);
      originals.set(copy, file);
    }
    const errors = await this.#errorsIn([...originals].flat());
    for (const copy of originals.keys()) await Deno.remove(join(this.root, copy));
    const old = errors.filter(({ file }) => originals.has(file))
      .map((error) => ({ ...error, file: originals.get(error.file)! }));
    return filesOf(without(old, errors));
  }

  async #errorsIn(files: readonly string[]): Promise<TypeError[]> {
    const errors: TypeError[] = [];
    for (const [checker, group] of Map.groupBy(files, (file) => this.#checkerOf(file)!)) {
      errors.push(...await checker.errorsIn(this.root, group));
    }
    return errors;
  }

  #checkerOf(path: string): Checker | undefined {
    return this.checkers.find(({ reads }) => reads.test(path));
  }

  async #git(...args: string[]): Promise<string> {
    const git = ["git", "-c", "core.hooksPath=/dev/null", "-c", "core.quotePath=false"];
    return (await run([...git, ...args], { cwd: this.root })).stdout;
  }
}

function without(errors: readonly TypeError[], known: readonly TypeError[]): TypeError[] {
  const keyOf = ({ file, message }: TypeError) => `${file} ${message}`;
  const keys = new Set(known.map(keyOf));
  return errors.filter((error) => !keys.has(keyOf(error)));
}

function filesOf(errors: readonly TypeError[]): string[] {
  return [...new Set(errors.map(({ file }) => file))];
}
