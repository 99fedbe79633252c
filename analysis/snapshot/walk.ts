/**
 * Lists a folder's files as git would: all that it tracks, and the others unless they are ignored
 * or lie among dependencies and build output. Follows no link to a folder, so it cannot loop.
 * @module
 */

import { resolve } from "node:path";
import { languageOf } from "../collect/collect.ts";
import { RippleError } from "../error.ts";
import { decode } from "./decode.ts";
import { attempt, inspect, isUnder, readFile, realPath, stampOf } from "./disk.ts";
import { folderExclusion, IGNORE_FILE, isLitter, ownRules } from "./exclusions.ts";
import { trackedPaths } from "./git_index.ts";
import { IgnoreRules } from "./ignore_rules.ts";
import { MAX_WALKED_ENTRIES, Skip } from "./limits.ts";
import type { Skipped } from "./snapshot.ts";
import type { Walk } from "./work_tree.ts";

/** Walks the real path `root`. */
export function walk(root: string): Walk {
  return new Walker(root).run();
}

/** What a folder hands down. Without rules it was passed over, and only tracked files count. */
type Inherited = IgnoreRules | undefined;

class Walker {
  readonly #paths: string[] = [];
  readonly #skipped: Skipped[] = [];
  readonly #evidence: [string, string | null][] = [];
  /** Tracked files, and with a closing `/` the folders that hold them. */
  readonly #tracked = new Set<string>();
  #entryCount = 0;
  readonly #own: IgnoreRules;

  constructor(readonly root: string) {
    this.#own = ownRules(this.#textOf(`${root}/${IGNORE_FILE}`));
  }

  run(): Walk {
    const entries = this.#entriesOf("");
    if (!entries) {
      throw new RippleError("unreadable", `Cannot read "${this.root}": check its permissions`);
    }
    this.#visit("", entries, this.#readGitDirectory());
    return {
      paths: this.#paths.sort(),
      skipped: this.#skipped.sort((a, b) => a.path < b.path ? -1 : 1),
      evidence: this.#evidence,
    };
  }

  /** Notes what git tracks, and gives the rules of `info/exclude`. */
  #readGitDirectory(): IgnoreRules {
    const dotGit = `${this.root}/.git`;
    const pointer = inspect(dotGit)?.isFile ? this.#textOf(dotGit) : undefined;
    const own = resolve(this.root, /^gitdir: (.+)/.exec(pointer ?? "")?.[1] ?? ".git");
    const common = resolve(own, this.#textOf(`${own}/commondir`).trim());
    for (const path of trackedPaths(this.#bytesOf(`${own}/index`) ?? new Uint8Array())) {
      this.#tracked.add(path);
      for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) {
        this.#tracked.add(path.slice(0, at + 1));
      }
    }
    return new IgnoreRules().with("", this.#textOf(`${common}/info/exclude`));
  }

  /** `prefix` is empty, or a folder's path and a `/`. */
  #visit(prefix: string, entries: readonly Deno.DirEntry[], inherited: Inherited): void {
    // Like git, this does not follow a `.gitignore` that is a link.
    const rules = entries.some(({ name, isFile }) => isFile && name === ".gitignore")
      ? inherited?.with(prefix, this.#textOf(`${this.root}/${prefix}.gitignore`))
      : inherited;
    for (const entry of entries) {
      if (entry.name === ".git") continue;
      if (entry.isDirectory) this.#addFolder(prefix + entry.name, entry.name, rules);
      else this.#addFile(prefix + entry.name, entry, rules);
    }
  }

  #addFolder(path: string, name: string, rules: Inherited): void {
    const prefix = `${path}/`;
    const isTracked = this.#tracked.has(prefix);
    if (!isTracked && (!rules || isLitter(name))) return;
    const isIgnored = rules?.ignores(prefix) ?? true;
    if (!isTracked && isIgnored) {
      return this.#skip(path, folderExclusion(path, () => false, this.#own) ?? Skip.ignored);
    }
    const entries = this.#entriesOf(path);
    if (!entries) return this.#skip(path, Skip.unreadable);
    const holds = (wanted: string) => entries.some(({ name }) => name === wanted);
    if (!isTracked && holds(".git")) return this.#skip(path, Skip.nestedCheckout);
    const reason = folderExclusion(path, holds, this.#own);
    if (rules && reason) this.#skip(path, reason);
    if (!reason && !isIgnored) this.#visit(prefix, entries, rules?.inside(prefix));
    else if (isTracked) this.#visit(prefix, entries, undefined);
  }

  #addFile(path: string, entry: Deno.DirEntry, rules: Inherited): void {
    if (!this.#tracked.has(path) && (!rules || rules.ignores(path))) {
      if (rules && languageOf(path)) this.#skip(path, Skip.ignored);
      return;
    }
    const reason = entry.isFile ? undefined : this.#refusalOf(`${this.root}/${path}`);
    if (reason) this.#skip(path, reason);
    else this.#paths.push(path);
  }

  /** Why a link, a pipe or a device is not listed. A link to a file of the repository is. */
  #refusalOf(file: string): string | undefined {
    this.#witness(file);
    const target = realPath(file);
    if (target === undefined) return Skip.brokenLink;
    if (!isUnder(this.root, target)) return Skip.outsideLink;
    const info = inspect(target);
    return info?.isFile ? undefined : info?.isDirectory ? Skip.folderLink : Skip.special;
  }

  #entriesOf(path: string): Deno.DirEntry[] | undefined {
    const folder = path ? `${this.root}/${path}` : this.root;
    this.#witness(folder);
    const entries = attempt(() => [...Deno.readDirSync(folder)]);
    this.#entryCount += entries?.length ?? 0;
    if (this.#entryCount <= MAX_WALKED_ENTRIES) return entries;
    throw new RippleError(
      "too_large",
      `Cannot index "${this.root}": it holds over ${MAX_WALKED_ENTRIES} files; name one project ` +
        `with --repo, or add folders such as "${path}" to .gitignore`,
    );
  }

  #skip(path: string, reason: string): void {
    this.#skipped.push({ path, reason });
  }

  #textOf(file: string): string {
    const bytes = this.#bytesOf(file);
    return (bytes && decode(file, bytes)?.text) ?? "";
  }

  #bytesOf(file: string): Uint8Array | undefined {
    this.#witness(file);
    return readFile(file);
  }

  /** Comes before each look, so that a change during the look shows in the next stamp. */
  #witness(file: string): void {
    this.#evidence.push([file, stampOf(file) ?? null]);
  }
}
