/**
 * Questions about absolute paths that several parts of this package ask.
 * @module
 */

import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `folder` or lies under it. Compares text: resolve links first. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** `path` as seen from `folder`, with `/`; empty for the folder itself. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).split(sep).join("/");
}
