/**
 * A fresh copy of a repository, with one commit, in a folder whose name tells nothing.
 * @module
 */

import { globSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { run } from "../bench/process.ts";
import { editedFiles, type Hunk } from "./hunks.ts";
import type { Repository } from "./repositories.ts";

export class Workspace implements AsyncDisposable {
  readonly root: string;
  /** For what the agent should not come across: it is not beside `root`. */
  readonly scratch = temporaryFolder();
  readonly #parent = temporaryFolder();
  readonly #originals = new Map<string, string>();
  #base = "";

  private constructor(readonly repository: Repository) {
    this.root = join(this.#parent, "project");
  }

  static async create(repository: Repository): Promise<Workspace> {
    const workspace = new Workspace(repository);
    try {
      await workspace.#fill();
      return workspace;
    } catch (error) {
      await workspace[Symbol.asyncDispose]();
      throw error;
    }
  }

  /** This process's environment, with the copy's code and tools first and no setting of ripple's. */
  get env(): Record<string, string> {
    const inherited = Object.entries(Deno.env.toObject())
      .filter(([name]) => !NOT_INHERITED.test(name));
    const tools = [".venv/bin", "node_modules/.bin"].map((folder) => join(this.root, folder));
    return {
      ...Object.fromEntries(inherited),
      PWD: this.root,
      PATH: [...tools, Deno.env.get("PATH")].join(delimiter),
      // The shared environment also holds the untouched release.
      PYTHONPATH: [join(this.root, "src"), this.root].join(delimiter),
      PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
      NO_COLOR: "1",
    };
  }

  /** Undoes the hunks of the last call, and applies these. */
  edit(hunks: readonly Hunk[]): void {
    for (const [file, text] of this.#originals) this.write(file, text);
    this.#originals.clear();
    for (const { file } of hunks) this.#originals.set(file, this.read(file));
    for (const [file, text] of editedFiles(hunks, (file) => this.#originals.get(file)!)) {
      this.write(file, text);
    }
  }

  read(file: string): string {
    return readFileSync(join(this.root, file), "utf8");
  }

  write(file: string, text: string): void {
    const path = join(this.root, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    // Python would trust its bytecode after a second edit of the same size in the same second.
    const compiled = `__pycache__/${basename(file, ".py")}.*.pyc`;
    for (const stale of globSync(compiled, { cwd: dirname(path) })) {
      rmSync(join(dirname(path), stale));
    }
  }

  /** Everything that differs from the first commit, new files included. */
  async change(): Promise<{ files: string[]; diff: string }> {
    await this.#git("add", "--all");
    const compare = ["diff", "--cached", "--no-renames", "--no-ext-diff", this.#base];
    const names = await this.#git(...compare, "--name-only", "-z");
    const diff = await this.#git(...compare, "--binary");
    await this.#git("reset", "--quiet");
    return { files: names.split("\0").filter(Boolean), diff };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Deno.remove(this.#parent, { recursive: true });
    await Deno.remove(this.scratch, { recursive: true });
  }

  async #fill(): Promise<void> {
    mkdirSync(this.root);
    await this.repository.install(this.root);
    await this.#git("init", "--quiet", "--initial-branch=main");
    this.write(".git/info/exclude", `${NOT_CODE.join("\n")}\n`);
    await this.#git("add", "--all");
    await this.#git("commit", "--quiet", "--message=Import");
    this.#base = (await this.#git("rev-parse", "HEAD")).trim();
  }

  async #git(...args: string[]): Promise<string> {
    const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const settings = ["user.name=dev", "user.email=dev@example.invalid", "core.compression=0"];
    const command = ["git", ...settings.flatMap((setting) => ["-c", setting]), ...args];
    return (await run(command, { cwd: this.root, env })).stdout;
  }
}

/** Calls `use` for each task in order, on one copy for each repository, untouched each time. */
export async function inWorkspaces<Job extends { readonly repository: Repository }>(
  jobs: readonly Job[],
  use: (job: Job, workspace: Workspace) => Promise<void>,
): Promise<void> {
  for (const [repository, own] of Map.groupBy(jobs, (job) => job.repository)) {
    await using workspace = await Workspace.create(repository);
    for (const job of own) {
      await use(job, workspace);
      workspace.edit([]);
    }
  }
}

/** Settings that would change a run, and the folders that would lead an agent to the solutions. */
const NOT_INHERITED = /^((RIPPLE|GIT|PYTEST)_|(INIT_CWD|OLDPWD)$)/;

const NOT_CODE = ["/.venv", "/node_modules", "/.ripple/", "__pycache__/", ".pytest_cache/"];

function temporaryFolder(): string {
  return realpathSync(Deno.makeTempDirSync());
}
