/**
 * Gathers the small modules that nearly every start loads into one chunk. esbuild makes a chunk for
 * each set of entry points that share code, so a question would load some ninety, and Deno spends a
 * third of a millisecond on each. Here every other module imports them all, which keeps them together.
 * @module
 */

import { relative, resolve } from "node:path";
import type { Metafile, Plugin } from "esbuild";
import { ROOT } from "../project.ts";

/** What a command, a hook and a Worker load before their work begins. */
const STARTS = ["cli/mod.ts", "cli/hooks/run_hook.ts", "mcp/runtime/sandbox/worker.ts"];

/** The absolute paths of the modules to gather, given a build's account of its imports. */
export function commonModules({ inputs }: Metafile): string[] {
  const closureOf = (starts: readonly string[]) => {
    const reached = new Set(starts);
    // The set grows while it is walked.
    for (const path of reached) {
      for (const { kind, path: next } of inputs[path]?.imports ?? []) {
        if (kind !== "dynamic-import") reached.add(next);
      }
    }
    return [...reached];
  };
  // Only a Worker needs the database, and only the launcher the command line.
  const isApart = (path: string) =>
    path.startsWith("node:") || path.startsWith("cli/") || STARTS.includes(path);
  return closureOf(STARTS)
    .filter((path) => path.endsWith(".ts") && !closureOf([path]).some(isApart))
    .map((path) => resolve(ROOT, path));
}

/** The line that makes a module import all the common ones. It is empty for those themselves. */
export function commonImport(common: readonly string[], path: string): string {
  return common.length === 0 || common.includes(path) ? "" : `\nimport "${NAME}";`;
}

/** Supplies the module that `commonImport` names. */
export function commonChunk(common: readonly string[]): Plugin {
  return {
    name: "common-chunk",
    setup(build) {
      build.onResolve({ filter: /^#common$/ }, ({ path }) => ({ path, namespace: "common" }));
      build.onLoad({ filter: /./, namespace: "common" }, () => ({
        resolveDir: ROOT,
        contents: common.map((path) => `import ${JSON.stringify(`./${relative(ROOT, path)}`)};`)
          .join("\n"),
      }));
    },
  };
}

const NAME = "#common";
