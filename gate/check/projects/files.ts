/**
 * Reads a project's settings from disk, since git may ignore them and a snapshot then lacks them.
 * @module
 */

import { join } from "node:path";
import { decode } from "@ripple/analysis/internal";
import { readBytes } from "../../workspace/state/files.ts";

/**
 * A file's text, or undefined where there is no such file. One that cannot be read, or is a link
 * out of `root`, is an error: to take it for absent would drop a test script and its wrapper.
 */
export function textAt(root: string, ...parts: string[]): string | undefined {
  const path = join(...parts);
  const bytes = readBytes(root, path);
  return bytes && decode(path, bytes)?.text;
}
