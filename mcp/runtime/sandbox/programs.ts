/**
 * Finds a program by its bare name, as a shell would, but never in a repository.
 * @module
 */

import { basename, delimiter, isAbsolute, join } from "node:path";
import { realPath } from "@ripple/gate/internal/paths";
import type { Environment } from "../places.ts";

/** Searches only PATH's absolute folders: a relative one would be looked up inside the repository. */
export function programOnPath(
  name: string,
  env: Environment,
  os: string = Deno.build.os,
): string | undefined {
  // Beside each `.cmd` shim npm puts a shell script with no extension, which Windows cannot start.
  const names = os === "windows" && !/\.(exe|cmd|bat)$/i.test(name)
    ? [".exe", ".cmd", ".bat"].map((extension) => name + extension)
    : [name];
  return (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => realPath(path) && Deno.statSync(path).isFile);
}

/** The same, or the program at an absolute path. */
export function findProgram(program: string, env: Environment): string | undefined {
  if (basename(program) === program) return programOnPath(program, env);
  const info = isAbsolute(program) && realPath(program) ? Deno.statSync(program) : undefined;
  return info?.isFile && (Deno.build.os === "windows" || info.mode! & 0o111) ? program : undefined;
}
