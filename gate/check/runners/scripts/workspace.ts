/**
 * Makes sure that JavaScript tests meet this work tree's code: says which packages must be built
 * first, and which would be loaded from somewhere else.
 * @module
 */

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { parse } from "jsonc-parser";
import type { Snapshot } from "@ripple/analysis";
import { languageOf, RUNNERS } from "@ripple/analysis/internal";
import { attempt, RippleError } from "@ripple/analysis/internal/error";
import {
  folderOf,
  foldersAbove,
  inFolder,
  isWithin,
  nameOf,
} from "@ripple/analysis/internal/paths";
import { exists, realPath } from "../../../workspace/paths.ts";
import { textAt } from "../../projects/files.ts";
import { foldersUpFrom, isNamedAsTest, type Project } from "../../projects/projects.ts";
import type { Copy } from "../runner.ts";
import { scriptsCalledBy, scriptsReachedFrom } from "./chain.ts";
import { type Package, packageAt, standIn } from "./package.ts";
import { commandsIn } from "./shell.ts";

/** A script that must run before the tests. */
export interface Build {
  readonly pkg: Package;
  readonly script: string;
  /** Whether the workspace's `test` script would start it, so that its wrappers must stand around it. */
  readonly isTask?: boolean;
}

/** The JavaScript packages of one repository, during one check. */
export class Workspace {
  #byName?: Map<unknown, Package[]>;
  readonly #built = new Set<string>();

  /** `changed` gives the paths of the current change. It is asked only where a package needs it. */
  constructor(
    private readonly root: string,
    private readonly snapshot: Snapshot,
    private readonly changed: () => Promise<readonly string[]>,
  ) {}

  /** What to run before a project's tests, dependencies first. Each build is given only once. */
  async buildsFor(project: Project, testFiles: readonly string[]): Promise<Build[]> {
    const { task } = project;
    const byNx = (task?.before ?? [])
      .map((line) => ({
        pkg: standIn(this.root, task!.workspace, line, line),
        script: line,
        isTask: true,
      }));
    const others = task?.buildsDependencies ? [] : await this.#scriptsFor(project, testFiles);
    return [...byNx, ...others].filter(({ pkg, script }) => {
      const key = `${pkg.folder}\0${script}`;
      return !this.#built.has(key) && this.#built.add(key);
    });
  }

  async #scriptsFor(project: Project, testFiles: readonly string[]): Promise<Build[]> {
    const own = packageAt(this.root, project.folder);
    const tasks = project.task ? [] : this.#tasksBeforeTests(own);
    const builds: Build[] = [];
    for (const pkg of [...this.#dependenciesOf(own), own]) {
      const asked = tasks.filter((task) => task.startsWith("^") !== (pkg === own))
        .map((task) => task.replace("^", ""));
      const outputs = this.#outputsOf(pkg, pkg === own ? testFiles : undefined);
      const isUsed = pkg === own
        ? outputs.length > 0 && !mayBuild(own, project.script)
        : outputs.length > 0 && !this.#isAliased(own, pkg);
      const scripts = asked.filter((name) => name !== "build" && pkg.scripts[name]);
      if (isUsed || (outputs.length > 0 && asked.includes("build"))) {
        const follows = builds.some((one) => this.#dependenciesOf(pkg).includes(one.pkg));
        const newer = this.#newerSource(pkg, outputs);
        const build = BUILD_SCRIPTS.find((name) => pkg.scripts[name]);
        const isChanged = (await this.#changedIn(pkg)).length > 0;
        if (build && (newer || follows || isChanged)) scripts.push(build);
        else if (newer && isChanged && !mayBuild(own, project.script)) {
          throw new RippleError(
            "no_runner",
            `Cannot test "${newer}": the tests load ${outputs[0]}, which was not built from it; ` +
              `build it, or give its package a "build" script`,
          );
        }
      } else if (pkg === own && asked.includes("build") && pkg.scripts.build) scripts.push("build");
      builds.push(...scripts.map((script) => ({ pkg, script, isTask: asked.includes(script) })));
    }
    return builds;
  }

  /**
   * The builds through which a change to some of these files reaches the others, dependencies first.
   * A type checker reads a package's output too, and would not see a change to its source.
   */
  buildsBetween(paths: readonly string[]): Build[] {
    const known = new Set(this.snapshot.list().paths);
    const folders = new Set(
      paths.map((path) =>
        foldersAbove(path).find((one) => known.has(inFolder(one, "package.json"))) ?? ""
      ),
    );
    const needed = [...folders].flatMap((folder) =>
      this.#dependenciesOf(packageAt(this.root, folder))
    );
    return [...new Set(needed)].flatMap((pkg) => {
      const script = BUILD_SCRIPTS.find((name) => pkg.scripts[name]);
      return script && folders.has(pkg.folder) && this.#outputsOf(pkg).length > 0
        ? { pkg, script }
        : [];
    });
  }

  /** The changed files of the project's dependencies, where `node_modules` leads to others. */
  async copiesFor(project: Project): Promise<Copy[]> {
    const own = packageAt(this.root, project.folder);
    const folders = foldersUpFrom(own.folder).map((folder) => join(this.root, folder));
    if (folders.some((folder) => exists(join(folder, ".pnp.cjs")))) return [];
    const copies: Copy[] = [];
    for (const pkg of this.#dependenciesOf(own).filter((one) => !this.#isAliased(own, one))) {
      const link = folders.map((one) => join(one, "node_modules", pkg.manifest.name)).find(exists);
      const installed = link && realPath(link);
      // pnpm links a dependency's own dependencies beside it, and not here.
      if (
        link ? installed === join(this.root, pkg.folder) : !namesIn(own).includes(pkg.manifest.name)
      ) {
        continue;
      }
      const inside = (path: string) => path.slice(pkg.folder.length);
      const read = (path: string) => attempt(() => readFileSync(path, "utf8"));
      const path = (await this.#changedIn(pkg)).filter((one) => languageOf(one))
        .find((one) => !link || read(join(link, inside(one))) !== read(join(this.root, one)));
      if (path === undefined) continue;
      copies.push({ path, loaded: installed ?? `a ${pkg.manifest.name} above this work tree` });
    }
    return copies;
  }

  /** The packages of this repository that it depends on, each after those that it needs itself. */
  #dependenciesOf(start: Package): Package[] {
    this.#byName ??= Map.groupBy(
      this.snapshot.list().paths.filter((path) => nameOf(path) === "package.json")
        .map((path) => packageAt(this.root, folderOf(path))),
      ({ manifest }) => manifest.name,
    );
    const seen = new Set([start.folder]);
    const ordered: Package[] = [];
    const visit = (pkg: Package) => {
      for (const name of namesIn(pkg)) {
        const found = this.#byName!.get(name)?.find((one) => this.#isLinked(pkg, one));
        if (!found || seen.has(found.folder)) continue;
        seen.add(found.folder);
        visit(found);
        ordered.push(found);
      }
    };
    visit(start);
    return ordered;
  }

  /** Whether a dependency means the repository's package, and not a release of the same name. */
  #isLinked({ manifest, folder }: Package, other: Package): boolean {
    const range = { ...manifest.dependencies, ...manifest.devDependencies }[other.manifest.name];
    return /^(?:workspace|file|link|portal):/.test(range) ||
      foldersUpFrom(folder).some((one) =>
        other.folder !== one && isWithin(one, other.folder) &&
        (packageAt(this.root, one).manifest.workspaces ||
          exists(join(this.root, one, "pnpm-workspace.yaml")))
      );
  }

  /** Whether the runner's config sends imports of the package to its source. */
  #isAliased({ folder, manifest }: Package, { manifest: { name } }: Package): boolean {
    const configs = (pattern: RegExp) =>
      this.snapshot.list().paths
        .filter((path) => pattern.test(nameOf(path)) && isWithin(folderOf(path), folder))
        .map((path) => textAt(this.root, path) ?? "").join("\n");
    const runners = configs(/^(?:vite|vitest|jest)\.config\./) +
      JSON.stringify({ moduleNameMapper: manifest.jest?.moduleNameMapper });
    const readsPaths = /tsconfig-?paths|pathsToModuleNameMapper/i.test(runners);
    const aliases = (/alias|moduleNameMapper/.test(runners) ? runners : "") +
      (readsPaths ? configs(/^tsconfig.*\.json$/) : "");
    const scope = RegExp.escape(name.split("/")[0]);
    return new RegExp(String.raw`["'^](?:${RegExp.escape(name)}\$?["']\s*[:,]|${scope}\\?/[(*])`)
      .test(aliases);
  }

  /** The folders of build output that others load, or that the package's own tests do. */
  #outputsOf({ folder, manifest }: Package, testFiles?: readonly string[]): string[] {
    const texts = testFiles?.map((path) => textAt(this.root, path) ?? "") ?? [];
    const byName = !testFiles ||
      texts.some((text) => new RegExp(`["']${RegExp.escape(`${manifest.name}`)}["'/]`).test(text));
    const entries = [
      ...byName ? stringsIn([manifest.main, manifest.module, manifest.exports]) : [],
      ...texts.flatMap((text, at) =>
        [...text.matchAll(RELATIVE_IMPORT)]
          .map(([, specifier]) => posix.join(folderOf(testFiles![at]), specifier))
          .map((path) => `${posix.relative(`/${folder}`, `/${path}`)}/`)
          .filter((path) => /^(?:dist|build|lib|out)\//.test(path))
      ),
    ];
    const { paths } = this.snapshot.list();
    const tops = entries.filter((entry) => !/\.d\.[cm]?ts$/.test(entry))
      .flatMap((entry) => /^(?:\.\/)?([\w-]+)\//.exec(entry)?.[1] ?? []);
    return [...new Set(tops)].map((top) => folder ? `${folder}/${top}` : top)
      // `../lib` may also be the source folder `lib/`, or the file `lib.js`.
      .filter((top) =>
        nameOf(top) === "dist" ||
        !paths.some((path) => isWithin(top, path) || path.startsWith(`${top}.`))
      );
  }

  /** A source file that was written after all of the package's output. */
  #newerSource(pkg: Package, outputs: readonly string[]): string | undefined {
    const timeOf = (path: string) => attempt(() => statSync(join(this.root, path)).mtimeMs) ?? 0;
    const built = outputs.flatMap((top) =>
      (attempt(() => readdirSync(join(this.root, top), { recursive: true })) ?? [])
        .map((path) => timeOf(`${top}/${path}`))
    ).reduce((a, b) => Math.max(a, b), 0);
    return this.snapshot.list().paths.find((path) =>
      isSourceOf(pkg, path) && languageOf(path) && timeOf(path) > built
    );
  }

  async #changedIn(pkg: Package): Promise<string[]> {
    return (await this.changed()).filter((path) => isSourceOf(pkg, path));
  }

  /** What Turborepo or Lerna runs before `test`. `^build` means the `build` of each dependency. */
  #tasksBeforeTests({ folder, manifest }: Package): string[] {
    const lists = foldersUpFrom(folder).flatMap((one) => {
      const turbo = parse(textAt(this.root, one, "turbo.json") ?? "");
      const tasks = turbo?.tasks ?? turbo?.pipeline;
      const nx = parse(textAt(this.root, one, "nx.json") ?? "")?.targetDefaults;
      return [(tasks?.[`${manifest.name}#test`] ?? tasks?.test ?? nx?.test)?.dependsOn];
    });
    return stringsIn(lists.find(Array.isArray)).filter((task) => task !== "^test");
  }
}

const BUILD_SCRIPTS = ["build", "compile"];

const RELATIVE_IMPORT = /(?:from|import\(?|require\()\s*["'](\.\.?\/[^"']+)["']/g;

/** Whether the test script has a step that may be its own build. */
function mayBuild(pkg: Package, line: string | undefined): boolean {
  const names = Object.keys(pkg.scripts).filter((name) => pkg.scripts[name] === line);
  return scriptsReachedFrom(pkg, ["test", ...names])
    .flatMap((name) => commandsIn(pkg.scripts[name]))
    .filter((words) => !scriptsCalledBy(pkg, words)?.names.every((name) => pkg.scripts[name]))
    .map((words) => words.map(({ text }) => text).join(" "))
    .some((text) =>
      !BUILDS_NOTHING.test(text) && !RUNNERS.some(({ command }) => command.test(text))
    );
}

const BUILDS_NOTHING =
  /^(?:npx )?(?:echo|cd|export|eslint|oxlint|prettier|biome|standard|xo|ava|tap)\b|--noEmit\b/;

function isSourceOf({ folder }: Package, path: string): boolean {
  return isWithin(folder, path) && !isNamedAsTest(path) &&
    !/\.md$|(?:^|\/)(?:dist|\.ripple)\//.test(path);
}

function namesIn({ manifest }: Package): string[] {
  const { dependencies, devDependencies, peerDependencies } = manifest;
  return Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies });
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}
