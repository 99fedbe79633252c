/**
 * What ripple knows of its own files, whether it runs from source, a bundle or a registry.
 * @module
 */

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../deno.json" with { type: "json" };

/** ripple's version. */
export const VERSION: string = manifest.version;

/** What the launcher runs with, however it is installed. It hands each Worker less. */
export const PERMISSION_FLAGS: readonly string[] = [
  "--unstable-worker-options",
  ...["read", "write", "env", "sys", "run"].map((name) => `--allow-${name}`),
];

/** The build puts the bundle's content hash in the place of this text. */
const BUNDLE_HASH = "RIPPLE_BUNDLE_HASH";

const here = import.meta.dirname;
const isBundle = import.meta.url.endsWith(".js");
const sourceFolders = here && !isBundle
  ? ["analysis", "gate", "mcp"].map((name) => join(here, "../..", name))
  : [];

/** The folders that hold its grammars, helper scripts and nested Workers. */
export function ownFolders(): string[] {
  if (isBundle) return [here!];
  // Grammars are in Deno's npm cache, as <registry>/<package>/<version>/.
  const parser = fileURLToPath(import.meta.resolve("web-tree-sitter"));
  return [dirname(dirname(dirname(parser))), ...sourceFolders];
}

/** Text that changes whenever ripple's code does, so that no other build's cache is believed. */
export function buildId(): string {
  if (isBundle) return BUNDLE_HASH;
  return [VERSION, ...sourceFolders.map(stampOf)].join("-");
}

function stampOf(path: string): number {
  const info = Deno.lstatSync(path);
  if (!info.isDirectory) return info.size + Number(info.mtime) % 1e10;
  return [...Deno.readDirSync(path)].reduce((sum, { name }) => sum + stampOf(join(path, name)), 1);
}
