/**
 * Two packages on npm that ship their source with its tests: one for vitest, one for jest. Neither
 * ships its runner's config, so the least that runs them is written here.
 * @module
 */

import { cpSync, globSync } from "node:fs";
import { join } from "node:path";
import { cachedJson, fingerprint } from "../cache.ts";
import { npmInstall, npmSource, type Release } from "../corpus.ts";
import {
  type JavaScriptRunner,
  javaScriptRunner,
  peerOf,
  type RunnerName,
} from "./javascript_runners.ts";
import type { Suite } from "./model.ts";

interface TestedPackage extends Release {
  /** The folder that holds its source and tests. */
  readonly folder: string;
  readonly runner: RunnerName;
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
  peer: peerOf(tested.runner),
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
  passing: (root, signal) => runnerOf(tested, root).passing([], signal),
  // A runner goes by imports, which no fault here changes, so one answer serves a whole file.
  peerSelection: (root, { file }) =>
    cachedJson(
      `selection/related/${fingerprint(tested, file)}`,
      () => runnerOf(tested, root).related([file]),
    ),
}));

function runnerOf({ runner }: TestedPackage, root: string): JavaScriptRunner {
  const extra = runner === "vitest" ? ["--no-isolate", "--pool=threads"] : [];
  return javaScriptRunner(runner, root, { extra });
}
