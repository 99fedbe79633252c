/**
 * Bundles ripple with esbuild, into chunks that load on demand.
 * @module
 */

import { basename, join } from "node:path";
import * as esbuild from "esbuild";
import { ROOT } from "../project.ts";
import { commonChunk, commonImport, commonModules } from "./common_chunk.ts";
import { denoModules, NpmPackages } from "./deno_modules.ts";
import { lazyBuiltins } from "./lazy_builtins.ts";
import { filesBesideChunks, namedFiles } from "./named_files.ts";

/** All that belongs in one flat folder, whose entry point is `ripple.js`. */
export interface Bundle {
  /** The code, by file name. */
  readonly chunks: ReadonlyMap<string, string>;
  /** The absolute paths of the data files. */
  readonly assets: readonly string[];
}

/** Writes nothing. */
export async function bundle(): Promise<Bundle> {
  const main = join(ROOT, "cli/mod.ts");
  const { workers, assets } = namedFiles();
  const packages = await NpmPackages.neededBy(main);
  const buildWith = (common: readonly string[]) =>
    esbuild.build({
      absWorkingDir: ROOT,
      entryPoints: [{ in: main, out: "ripple" }, ...workers],
      entryNames: "[name]",
      outdir: "lib",
      write: false,
      metafile: true,
      bundle: true,
      splitting: true,
      minify: true,
      format: "esm",
      platform: "node",
      // The `main` of jsonc-parser is UMD, whose imports no bundler can see.
      mainFields: ["module", "main"],
      // Deno reads no `tsconfig.json` above the checkout, so esbuild must not either.
      tsconfigRaw: {},
      logLevel: "warning",
      logOverride: {
        // Only a grammar with inline JavaScript would reach tree-sitter's `eval`.
        "direct-eval": "silent",
        // Imports of a `package.json` are there to make Deno download the grammars.
        "ignored-bare-import": "silent",
        // Remarks on how libraries order their `exports`.
        "package.json": "silent",
        // An ES module has no `require`, so these would throw when they run.
        "unsupported-require-call": "error",
        "indirect-require": "error",
      },
      plugins: [
        commonChunk(common),
        lazyBuiltins(packages),
        denoModules(packages),
        filesBesideChunks((path) => commonImport(common, path)),
      ],
    });
  try {
    const { outputFiles } = await buildWith(commonModules((await buildWith([])).metafile));
    const chunks = outputFiles.map(({ path, text }) => [basename(path), text] as const);
    return { chunks: new Map(chunks.sort(([a], [b]) => a < b ? -1 : 1)), assets };
  } finally {
    await esbuild.stop();
  }
}
