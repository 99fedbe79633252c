/**
 * Paths inside a repository. They use `/`, and the root is the empty string. A path that config
 * gives may lead out of the repository with `..`.
 * @module
 */

import { posix } from "node:path";

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its dot. Empty where the name has none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot < 0 || path.includes("/", dot) ? "" : path.slice(dot);
}

/** The folders that hold a path, nearest first; the last is the root. */
export function foldersAbove(path: string): string[] {
  const folders = [];
  do folders.push(path = folderOf(path)); while (path !== "");
  return folders;
}

/** The path of a plain name in a folder. Quicker than `joinPaths`, as it normalizes nothing. */
export function inFolder(folder: string, name: string): string {
  return folder === "" || name === "" ? folder + name : `${folder}/${name}`;
}

/** Joins and normalizes. It reads `\` as `/`, since config is often written on Windows. */
export function joinPaths(folder: string, ...parts: string[]): string {
  const path = `${folder || "."}/${parts.join("/").replaceAll("\\", "/")}`;
  return NEEDS_NORMALIZING.test(path) ? normalized(path) : path;
}

const NEEDS_NORMALIZING = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** A path as an INI or TOML file in `folder` writes it. From the root, `/app` stays absolute. */
export function configuredPath(folder: string, written: string): string {
  return normalized(posix.join(folder, written.trim().replaceAll("\\", "/")));
}

/** Without `.`, needless `..` and a final slash. It leaves `\` alone, so it also serves for globs. */
export function normalized(path: string): string {
  return posix.normalize(path).replace(/^\.\/?$|\/$/, "");
}

/** Whether `path` is the folder or lies in it. */
export function isWithin(folder: string, path: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** The part of `path` below a folder, empty for the folder itself. Undefined where it lies outside. */
export function below(folder: string, path: string): string | undefined {
  if (folder === "") return leavesRepository(path) ? undefined : path;
  return isWithin(folder, path) ? path.slice(folder.length + 1) : undefined;
}

export function leavesRepository(path: string): boolean {
  return path === ".." || path.startsWith("../");
}
