/**
 * What the tasks run on: our own fixtures, and pinned releases that are fetched when needed.
 * @module
 */

import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PYTHON_PACKAGES } from "../bench/accuracy/python/packages.ts";
import { PROJECT_ROOT } from "../bench/cache.ts";
import {
  npmInstall,
  npmSource,
  packageEnvironment,
  pypiSource,
  pythonEnvironment,
  type Release,
} from "../bench/corpus.ts";
import { installTestDependencies } from "../scripts/test_deps.ts";
import { VENV } from "../scripts/test_tools.ts";
import { type Application, APPLICATIONS } from "./applications.ts";

export interface Repository {
  readonly name: string;
  readonly group: "fixtures" | "packages" | "applications";
  readonly runner: "pytest" | "vitest";
  /** False where the release has none, so that the one visible test is a smoke test of ours. */
  readonly hasOwnTests: boolean;
  /** Fills an empty folder with the code, and links its tools as `.venv` or `node_modules`. */
  install(root: string): Promise<void>;
}

const RICH_SMOKE_TEST = `from rich.console import Console


def test_markup_is_rendered():
    console = Console(record=True)
    console.print("[bold]hello[/bold]")
    assert console.export_text() == "hello\\n"
`;

const RXJS_SMOKE_TEST = `import { expect, test } from "vitest";
import { firstValueFrom, map, of } from "rxjs";

test("a value passes through an operator", async () => {
  expect(await firstValueFrom(of(1).pipe(map((value) => value + 1)))).toBe(2);
});
`;

export const REPOSITORIES: Readonly<Record<string, Repository>> = Object.fromEntries([
  ...["ledger", "notes", "shop", "webapp"].map(fixture),
  pythonPackage("click"),
  pythonPackage("jinja2"),
  pythonPackage("networkx"),
  pythonPackage("rich", RICH_SMOKE_TEST),
  typescriptPackage({ name: "zod", version: "4.6.7" }, ["src", "package.json"]),
  typescriptPackage({ name: "rxjs", version: "7.8.2" }, ["src", "tsconfig.json"], RXJS_SMOKE_TEST),
  ...APPLICATIONS.map(application),
].map((repository) => [repository.name, repository]));

function fixture(name: string): Repository {
  return {
    name,
    group: "fixtures",
    runner: "pytest",
    hasOwnTests: true,
    install(root) {
      installTestDependencies();
      copy(join(PROJECT_ROOT, "fixtures", name), root);
      symlinkSync(VENV, join(root, ".venv"));
      return Promise.resolve();
    },
  };
}

function pythonPackage(name: string, smokeTest?: string): Repository {
  const release = PYTHON_PACKAGES.find((known) => known.name === name)!;
  return {
    name,
    group: "packages",
    runner: "pytest",
    hasOwnTests: !smokeTest,
    async install(root) {
      copy(await pypiSource(release), root);
      symlinkSync(dirname(dirname(await packageEnvironment(release))), join(root, ".venv"));
      if (smokeTest) write(join(root, "tests", "test_smoke.py"), smokeTest);
    },
  };
}

function application(release: Application): Repository {
  const { name, requirements, files } = release;
  return {
    name,
    group: "applications",
    runner: "pytest",
    hasOwnTests: false,
    async install(root) {
      copy(await pypiSource(release), root);
      symlinkSync(
        dirname(dirname(await pythonEnvironment(name, requirements))),
        join(root, ".venv"),
      );
      for (const [path, text] of Object.entries(files)) write(join(root, path), text);
    },
  };
}

/** Only `parts` of the release are kept: the rest is build output, which a repository lacks. */
function typescriptPackage(release: Release, parts: string[], smokeTest?: string): Repository {
  const { name } = release;
  return {
    name,
    group: "packages",
    runner: "vitest",
    hasOwnTests: !smokeTest,
    async install(root) {
      const source = await npmSource(release);
      for (const part of parts) copy(join(source, part), join(root, part));
      const tools = await npmInstall({ name: "vitest", version: "4.1.12" });
      symlinkSync(join(tools, "node_modules"), join(root, "node_modules"));
      write(join(root, "vitest.config.mjs"), vitestConfig(name));
      if (smokeTest) write(join(root, "tests", "smoke.test.ts"), smokeTest);
    },
  };
}

/** Neither release ships its own. This one leads the package's name to its source. */
function vitestConfig(name: string): string {
  return `const source = new URL("./src", import.meta.url).pathname;

export default {
  resolve: { alias: [{ find: /^${name}(\\/.*)?$/, replacement: source + "$1/index.ts" }] },
  test: { cache: false, isolate: false, maxWorkers: 1, pool: "threads" },
};
`;
}

function copy(from: string, to: string): void {
  const filter = (path: string) => !/^(__pycache__|\.pytest_cache)$/.test(basename(path));
  cpSync(from, to, { recursive: true, filter });
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
