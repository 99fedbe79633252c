/**
 * Finds the type checkers that a repository has set up for some files.
 * @module
 */

import { memo } from "@ripple/analysis/internal";
import { folderOf } from "@ripple/analysis/internal/paths";
import type { TypeProject } from "./checker.ts";
import { inEnvironments, type SearchContext } from "./environment.ts";
import { PYTHON_CHECKERS } from "./python.ts";
import { TYPESCRIPT_CHECKERS } from "./typescript.ts";

/** The projects that hold these files, each once. Nothing is started. */
export function typeProjectsOf(
  context: SearchContext,
  paths: Iterable<string>,
): Promise<TypeProject[]> {
  return inEnvironments(configuredFor(context.root, paths), context);
}

/** The same, before Python's checkers have been looked for. */
export function configuredFor(root: string, paths: Iterable<string>): TypeProject[] {
  const projects = new Map<string, TypeProject>();
  const byFolder = new Map<string, TypeProject | undefined>();
  for (const path of paths) {
    for (const checker of CHECKERS.filter(({ reads }) => reads.test(path))) {
      const find = () => checker.projectFor(path, root);
      const inFolder = memo(byFolder, `${checker.name} ${folderOf(path)}`, find);
      if (!inFolder) continue;
      // Only the targets can differ between the files of one folder.
      const project = inFolder.targets?.length ? find()! : inFolder;
      const targets = [
        ...projects.get(nameOfProject(project))?.targets ?? [],
        ...project.targets ?? [],
      ];
      projects.set(nameOfProject(project), { ...project, targets: [...new Set(targets)] });
    }
  }
  return [...projects.values()];
}

/** Whether some checker may read a file of this name; with `names`, one of those. */
export function bearsOnTypes(path: string, names?: readonly string[]): boolean {
  return CHECKERS.some(({ name, reads }) => (names?.includes(name) ?? true) && reads.test(path));
}

/** Such as `tsc (web/tsconfig.json)`. */
export function nameOfProject({ checker, config }: TypeProject): string {
  return `${checker.name} (${config})`;
}

const CHECKERS = [...TYPESCRIPT_CHECKERS, ...PYTHON_CHECKERS];
