/**
 * Finds a checker's settings and program on disk. Generated settings, such as Nuxt's, are ignored by
 * git, so a snapshot would not show them.
 * @module
 */

import { join } from "node:path";
import { attempt } from "@ripple/analysis/internal/error";
import { foldersAbove, inFolder } from "@ripple/analysis/internal/paths";
import { exists } from "../../workspace/paths.ts";
import { textAt } from "../projects/files.ts";

/** A file's text. Undefined where it cannot be read, or a link leads out of `root` on the way. */
export function textWithin(root: string, path: string): string | undefined {
  return attempt(() => textAt(root, path));
}

/** The absolute path of the first of these names in the nearest folder above `path` that has one. */
export function nearest(root: string, path: string, names: readonly string[]): string | undefined {
  return foldersAbove(path)
    .flatMap((folder) => names.map((name) => join(root, inFolder(folder, name))))
    .find(exists);
}
