/**
 * Finds a Python checker in the environment in which `check` runs the project's tests.
 * @module
 */

import { dirname, isAbsolute, join } from "node:path";
import { workTree } from "@ripple/analysis/internal";
import { foldersAbove, inFolder } from "@ripple/analysis/internal/paths";
import { repositoryConfig } from "../../workspace/config.ts";
import type { Launcher } from "../../workspace/launcher.ts";
import { exists } from "../../workspace/paths.ts";
import { Projects } from "../projects/projects.ts";
import { mainRootOf } from "../projects/python.ts";
import { type CheckFlags, checkSettings } from "../projects/settings.ts";
import type { TypeProject } from "./checker.ts";
import { textWithin } from "./files.ts";

/** What the search for an installed checker can reach. */
export interface SearchContext {
  readonly root: string;
  readonly launcher: Pick<Launcher, "git" | "find">;
  readonly folders: { readonly state: string; readonly git?: string; readonly gitCommon?: string };
  readonly flags?: CheckFlags;
}

/** The same projects, where those of Python have their program and interpreter. Starts nothing. */
export function inEnvironments(
  projects: readonly TypeProject[],
  context: SearchContext,
): Promise<TypeProject[]> {
  const { root, folders, flags } = context;
  let tested: Projects | undefined;
  return Promise.all(projects.map(async (project) => {
    if (!project.checker.needsPython) return project;
    const settings = checkSettings(repositoryConfig(root), flags);
    tested ??= new Projects(root, workTree(root), settings, mainRootOf(folders));
    const { name } = project.checker;
    let first: TypeProject["python"];
    for (const python of tested.ofPythonFolder(project.folder).interpreters) {
      const [word, ...rest] = python.command;
      const path = await programAt(word, context);
      if (!path) continue;
      first ??= python;
      // Only a manager knows where its environment is, so until it runs, its lockfile must tell.
      const program = rest.length > 0
        ? isLocked(root, project, `${word}.lock`) ? `${word} run ${name}` : undefined
        : await programBeside(path, name, context) ??
          (isAbsolute(word) ? undefined : await programAt(name, context));
      if (program) return { ...project, program, python };
    }
    return { ...project, python: first };
  }));
}

/** The program of this name that an interpreter's environment installed. */
export function programBeside(
  interpreter: string,
  name: string,
  context: Pick<SearchContext, "launcher">,
): Promise<string | undefined> {
  const file = Deno.build.os === "windows" ? `${name}.exe` : name;
  return programAt(join(dirname(interpreter), file), context);
}

/** The sandbox hides what lies outside the repository, and only the launcher can look there. */
async function programAt(program: string, { launcher }: Pick<SearchContext, "launcher">) {
  return isAbsolute(program) && exists(program) ? program : await launcher.find?.(program);
}

function isLocked(root: string, { config, checker }: TypeProject, lock: string): boolean {
  return foldersAbove(config).some((folder) =>
    textWithin(root, inFolder(folder, lock))?.includes(`\nname = "${checker.name}"`)
  );
}
