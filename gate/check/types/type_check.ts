/**
 * Asks the project's own type checkers for the errors that the current change added. It installs
 * nothing, and writes nothing in the work tree: the state before the change is checked in a copy,
 * and only where there are errors to compare.
 * @module
 */

import { type Change, type Graph, memo } from "@ripple/analysis/internal";
import { isCompilerConfig } from "@ripple/analysis/internal/edits";
import { folderOf, isWithin } from "@ripple/analysis/internal/paths";
import type { Repository } from "@ripple/analysis/internal/repository";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { exists } from "../../workspace/paths.ts";
import { isRecord } from "../../workspace/state/files.ts";
import { Workspace } from "../runners/scripts/workspace.ts";
import { addedErrors, type PlacedError } from "./added_errors.ts";
import type { TypeProject } from "./checker.ts";
import { copyWorkTree } from "./copy.ts";
import type { SearchContext } from "./environment.ts";
import { textWithin } from "./files.ts";
import { bearsOnTypes, nameOfProject, typeProjectsOf } from "./projects.ts";
import { keepRecord } from "./record.ts";
import {
  buildPackage,
  CheckerFailure,
  MissingChecker,
  prepared,
  runChecker,
  type RunContext,
} from "./run.ts";
import { isSilenced } from "./suppressions.ts";
import { hidesTypeErrors } from "./typescript.ts";

/** An error that the change added. */
export interface AddedTypeError {
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

/** What the checkers said. */
export interface TypeCheck {
  readonly errors: readonly AddedTypeError[];
  /** The checkers that ran to their end. */
  readonly checkers: readonly string[];
  /** Why the others did not, a sentence each. */
  readonly problems: readonly string[];
}

/** All that a check of types can reach. */
export interface TypeContext extends RunContext, Omit<SearchContext, "launcher"> {
  readonly repository: Repository;
  readonly progress?: (progress: { message: string; done: number; total: number }) => void;
}

/** Checks the packages that the change since `HEAD`, or since the merge base with `ref`, can affect. */
export async function checkTypes(
  ref: string | undefined,
  context: TypeContext,
): Promise<TypeCheck> {
  const { root, repository, launcher } = context;
  const checkout = new Checkout(await Git.open(launcher, root));
  const base = await checkout.base(ref);
  const pairs = await checkout.differences(base, "worktree");
  if (!pairs.some(({ path }) => bearsOnTypes(path) && !isRecord(path))) {
    return { errors: [], checkers: [], problems: [] };
  }
  const change = await checkout.change(base, "worktree");
  const graph = await repository.graph();
  const { snapshot } = graph.index;
  const before = change.files.some(({ status }) => status === "removed" || status === "renamed")
    ? await repository.graph(await checkout.snapshot(base, snapshot))
    : undefined;
  const affected = affectedFiles(change, graph, before);
  const projects = await typeProjectsOf(context, affected);
  const builds = new Workspace(root, snapshot, () => Promise.resolve(affected)).buildsBetween(
    affected,
  );
  const rebuilt = builds.map(({ pkg }) => pkg.folder);

  const copies = new Map<string, Promise<string>>();
  const copy = (state: "before" | "after") =>
    memo(copies, state, async () => {
      const tree = Deno.realPathSync(Deno.makeTempDirSync({ dir: context.temp }));
      const undone = state === "before" ? pairs : [];
      await copyWorkTree(checkout.git, launcher, tree, { undone, rebuilt });
      for (const { pkg: { folder }, script } of builds) {
        if (exists(`${tree}/${folder}/package.json`)) {
          await buildPackage(tree, folder, script, context);
        }
      }
      return tree;
    });
  const newPaths = new Map(change.files.map(({ oldPath, path }) => [oldPath, path]));
  const oldErrors = async (project: TypeProject): Promise<PlacedError[]> => {
    const tree = await copy("before");
    if (!exists(`${tree}/${project.config}`)) return [];
    const { errors } = await runChecker(project, tree, context);
    return errors.map((error) => ({ ...error, file: newPaths.get(error.file) ?? error.file }));
  };

  const errors: PlacedError[] = [];
  const [checkers, clean, absent, problems]: string[][] = [[], [], [], []];
  const read = new Set<string>();
  for (const [done, found] of projects.entries()) {
    const name = nameOfProject(found);
    context.progress?.({ message: `Running ${name}`, done, total: projects.length });
    try {
      const project = await prepared(found, context);
      const needsCopy = project.emits || rebuilt.some((folder) => folder !== project.folder);
      const now = await runChecker(project, needsCopy ? await copy("after") : root, context);
      const added = now.errors.length > 0 ? addedErrors(await oldErrors(project), now.errors) : [];
      if (added.length === 0 && now.errors.length > 0 && now.errors.every(hidesTypeErrors)) {
        const [{ file, line, message }] = now.errors;
        throw new CheckerFailure(`it stops at an older error, ${file}:${line}: ${message}`);
      }
      // Two projects may both hold a file, and word its error differently.
      const known = new Set(errors.map(placeOf));
      errors.push(...added.filter((error) => !known.has(placeOf(error))));
      checkers.push(name);
      if (added.length > 0) continue;
      clean.push(name);
      const holds = (path: string) =>
        isWithin(project.folder, path) && project.checker.reads.test(path);
      const isIgnored = project.checker.ignored?.(root, project.config);
      for (const path of affected.filter((path) => now.read?.has(path) ?? holds(path))) {
        if (!isIgnored?.(path) && !isSilenced(textWithin(root, path) ?? "")) read.add(path);
      }
    } catch (error) {
      if (!(error instanceof CheckerFailure)) throw error;
      if (error instanceof MissingChecker && found.program) absent.push(name);
      problems.push(`Types were not checked by ${name}: ${error.message}`);
    }
  }
  if (projects.some(({ program }) => program)) {
    const asked = [...new Set(projects.map(({ checker }) => checker.name))];
    const faulty = [...new Set(errors.map(({ file }) => file))];
    const record = { clean, absent, read: [...read], checkers: asked, faulty };
    await keepRecord(context, base.commit, pairs, record);
  }
  return {
    errors: errors.map(({ file, line, message }) => ({ file, line, message })),
    checkers,
    problems,
  };
}

/** The changed files, those that a changed tsconfig governs, and all that import them or did. */
function affectedFiles(change: Change, after: Graph, before: Graph | undefined): string[] {
  const paths = new Set(
    change.files.flatMap(({ path, oldPath }) => [path, oldPath])
      .filter((path) => bearsOnTypes(path) && !isRecord(path)),
  );
  for (const folder of [...paths].filter(isCompilerConfig).map(folderOf)) {
    for (const path of after.index.files) {
      if (isWithin(folder, path) && bearsOnTypes(path, ["tsc"])) paths.add(path);
    }
  }
  // The set grows while it is walked.
  for (const path of paths) {
    for (const importer of [...after.importersOf(path), ...before?.importersOf(path) ?? []]) {
      paths.add(importer);
    }
  }
  return [...paths];
}

function placeOf({ file, line, code }: PlacedError): string {
  return `${file}:${line} ${code}`;
}
