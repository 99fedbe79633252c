/**
 * Two packages on npm that ship their source with its tests: one for vitest, one for jest. Neither
 * ships its runner's config, so the least that runs them is written here.
 * @module
 */

import { cpSync, existsSync, globSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { cachedJson, fingerprint } from "../cache.ts";
import { npmInstall, npmSource, type Release } from "../corpus.ts";
import { run } from "../process.ts";
import type { Suite } from "./model.ts";

interface TestedPackage extends Release {
  /** The folder that holds its source and tests. */
  readonly folder: string;
  readonly runner: "vitest" | "jest";
  readonly tools: readonly Release[];
  readonly files: Readonly<Record<string, unknown>>;
}

const PACKAGES: readonly TestedPackage[] = [
  {
    name: "@tldraw/state",
    version: "3.15.6",
    folder: "src",
    runner: "jest",
    tools: [
      { name: "jest", version: "30.5.2" },
      { name: "@swc/core", version: "1.13.5" },
      { name: "@swc/jest", version: "0.2.39" },
      { name: "@tldraw/utils", version: "3.15.6" },
      { name: "lodash", version: "4.17.21" },
    ],
    files: {
      "package.json": {
        name: "@tldraw/state",
        scripts: { test: "jest" },
        jest: {
          testMatch: ["**/*.test.ts"],
          testEnvironmentOptions: { globalsCleanup: "off" },
          transform: {
            "\\.ts$": ["@swc/jest", {
              jsc: {
                parser: { syntax: "typescript", decorators: true },
                transform: { decoratorVersion: "2022-03" },
              },
            }],
          },
        },
      },
    },
  },
  {
    // Version 3 of the library, which the package still carries, has the quicker suite.
    name: "zod",
    version: "4.6.7",
    folder: "src/v3",
    runner: "vitest",
    tools: [{ name: "vitest", version: "4.1.12" }],
    files: {
      "package.json": {
        name: "zod",
        type: "module",
        exports: { "./v3": "./src/v3/index.ts" },
        scripts: { test: "vitest run --no-isolate" },
      },
    },
  },
];

/** Each is compared with its own runner's choice of related tests. */
export const JAVASCRIPT_SUITES: readonly Suite[] = PACKAGES.map((tested) => ({
  name: tested.name,
  version: tested.version,
  language: "javascript",
  peer: tested.runner === "jest" ? "jest --findRelatedTests" : "vitest related",
  faults: 21,
  async install(root) {
    const { folder, tools, files } = tested;
    cpSync(join(await npmSource(tested), folder), join(root, folder), { recursive: true });
    await Deno.symlink(
      join(await npmInstall(...tools), "node_modules"),
      join(root, "node_modules"),
    );
    for (const [name, content] of Object.entries(files)) {
      await Deno.writeTextFile(join(root, name), JSON.stringify(content, null, 2));
    }
  },
  async candidates(root) {
    const { faultsIn } = await import("./seed_faults.ts");
    return globSync("src/**/*.ts", { cwd: root }).sort()
      .filter((file) => !/test|benchmarks/.test(file))
      .flatMap((file) => faultsIn(file, Deno.readTextFileSync(join(root, file))));
  },
  async passing(root, signal) {
    const options = tested.runner === "jest" ? ["--runInBand", "--json"] : ["run", ...VITEST];
    return (await reportOf(tested, root, options, signal)).flatMap((file) =>
      file.assertionResults.filter((test) => test.status === "passed").map((test) =>
        [relative(root, file.name), ...test.ancestorTitles, test.title].join("::")
      )
    );
  },
  // A runner goes by imports, which no fault here changes, so one answer serves a whole file.
  peerSelection: (root, { file }) =>
    cachedJson(
      `selection/related/${fingerprint(tested, file)}`,
      () => relatedTests(tested, root, file),
    ),
}));

async function relatedTests(tested: TestedPackage, root: string, file: string): Promise<string[]> {
  if (tested.runner === "jest") {
    const command = [program(tested, root), "--listTests", "--json", "--findRelatedTests", file];
    const paths: string[] = JSON.parse((await run(command, { cwd: root })).stdout);
    return paths.map((path) => relative(root, path));
  }
  // vitest cannot list related files, but it reports each, though the pattern skips every test.
  const options = ["related", file, "--run", "--testNamePattern=^$", ...VITEST];
  return (await reportOf(tested, root, options)).map(({ name }) => relative(root, name));
}

const VITEST = ["--no-isolate", "--maxWorkers=1", "--pool=threads", "--reporter=json"];

interface FileReport {
  name: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string }[];
}

async function reportOf(
  tested: TestedPackage,
  root: string,
  options: readonly string[],
  signal?: AbortSignal,
): Promise<FileReport[]> {
  const out = join(root, ".bench-out");
  rmSync(out, { force: true });
  const command = [program(tested, root), ...options, `--outputFile=${out}`];
  await run(command, { cwd: root, accept: [0, 1], signal });
  return existsSync(out) ? JSON.parse(await Deno.readTextFile(out)).testResults : [];
}

function program({ runner }: TestedPackage, root: string): string {
  return join(root, "node_modules", ".bin", runner);
}
