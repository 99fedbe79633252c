/**
 * Starts checkers in one state of the repository: the work tree, or a copy.
 * @module
 */

import { delimiter, isAbsolute, join, resolve } from "node:path";
import { memo } from "@ripple/analysis/internal";
import type { Launcher, RunRequest } from "../../workspace/launcher.ts";
import { exists, isInside, relativePath } from "../../workspace/paths.ts";
import { digest } from "../../workspace/state/vault.ts";
import type { PlacedError } from "./added_errors.ts";
import type { TypeProject } from "./checker.ts";
import { programBeside } from "./environment.ts";
import { textWithin } from "./files.ts";
import { nameOfProject } from "./projects.ts";

/** What all runs of one check share. */
export interface RunContext {
  /** The work tree. */
  readonly root: string;
  readonly launcher: Launcher;
  readonly temp: string;
  readonly cacheDir: string;
  /** When all must have ended, by `performance.now()`. */
  readonly deadline: number;
}

/** What one checker found. */
export interface Findings {
  readonly errors: readonly PlacedError[];
  /** The files that it read, where it says. */
  readonly read: ReadonlySet<string> | undefined;
}

/** Why a checker gave no answer. */
export class CheckerFailure extends Error {}

/** The checker is set up, and not there to be started. */
export class MissingChecker extends CheckerFailure {
  constructor() {
    super("the project has not installed it");
  }
}

/** The project as it can be started: its Python has said where it is, and what it imports from. */
export async function prepared(project: TypeProject, context: RunContext): Promise<TypeProject> {
  const { checker, folder, python } = project;
  if (!project.program) throw new MissingChecker();
  if (!python) return project;
  const { root } = context;
  const command = [...python.command, "-c", WHEREABOUTS];
  const { output } = await start(
    { command, cwd: join(root, folder), env: { ...python.env } },
    context,
  );
  const [interpreter, ...paths] = output.match(/(?<=^ripple: ).*?(?=\r?$)/gm) ?? [];
  if (!interpreter) throw new CheckerFailure(`its Python does not start: ${complaintIn(output)}`);
  const program = isAbsolute(project.program)
    ? project.program
    : await programBeside(interpreter, checker.name, context);
  if (!program) throw new MissingChecker();
  const editable = paths
    .filter((path) => isAbsolute(path) && isInside(root, path) && !INSTALLED.test(path))
    .map((path) => relativePath(root, path));
  return { ...project, program, interpreter, editable };
}

const WHEREABOUTS = "import sys; [print('ripple:', p) for p in [sys.executable, *sys.path]]";
/** The folders of an environment that lies in the repository. */
const INSTALLED = /site-packages|[\\/]lib(64)?[\\/]python\d/;

/** Runs one checker on the files under `tree`. */
export async function runChecker(
  project: TypeProject,
  tree: string,
  context: RunContext,
): Promise<Findings> {
  const { checker, folder, program, targets } = project;
  const cwd = join(tree, folder);
  // A checker's cache holds absolute paths, so only the work tree's is of use again.
  const cache = tree === context.root
    ? join(context.cacheDir, "types", digest([tree, nameOfProject(project)]).slice(0, 24))
    : Deno.makeTempDirSync({ dir: context.temp });
  Deno.mkdirSync(cache, { recursive: true, mode: 0o700 });
  const present = targets?.filter((target) => exists(join(cwd, target)));
  if (targets?.length && !present!.length) return { errors: [], read: undefined };
  const command = [program!, ...checker.arguments({ ...project, targets: present }, cache)];
  const { output, exitCode } = await start({
    command,
    cwd,
    env: tree === context.root ? {} : editableIn(project, tree),
  }, context);
  // A version manager has a shim for each program that any of its versions holds.
  if (exitCode === NOT_FOUND && /command not found/.test(output)) throw new MissingChecker();
  const diagnostics = checker.read(output, exitCode);
  if (!diagnostics) throw new CheckerFailure(complaintIn(output));
  const texts = new Map<string, string[]>();
  const errors = diagnostics.flatMap(({ file: printed, line, code, message }) => {
    const file = relativePath(tree, resolve(cwd, printed));
    if (file.includes("node_modules/")) return [];
    const lines = memo(texts, file, () => textWithin(tree, file)?.split("\n") ?? []);
    const words = message.replaceAll(`${tree}/`, "").replaceAll(`${context.root}/`, "");
    const source = lines[line - 1]?.trim() ?? "";
    return { file, line, code, message: words.replace(/\s+/g, " "), source };
  });
  const read = checker.filesIn?.(output).map((path) => relativePath(tree, resolve(cwd, path)));
  return { errors, read: read && new Set(read) };
}

const NOT_FOUND = 127;

/** Builds a package in a copy, by its own script. */
export async function buildPackage(
  tree: string,
  folder: string,
  script: string,
  context: RunContext,
): Promise<void> {
  const command = ["npm", "run", "--offline", "--workspaces=false", script];
  const { output, exitCode } = await start({ command, cwd: join(tree, folder), env: {} }, context);
  if (exitCode !== 0) throw new CheckerFailure(`${folder} does not build: ${complaintIn(output)}`);
}

async function start(
  { command, cwd, env }: Pick<RunRequest, "command" | "cwd" | "env">,
  { launcher, temp, deadline }: RunContext,
): Promise<{ output: string; exitCode: number }> {
  const outputFile = Deno.makeTempFileSync({ dir: temp });
  const timeoutMs = Math.max(1, deadline - performance.now());
  const { exitCode, timedOut, startError } = await launcher.run({
    command,
    cwd,
    // Without the last, pyright's Python package asks its registry for a newer release.
    env: {
      ...env,
      NO_COLOR: "1",
      PYTHONDONTWRITEBYTECODE: "1",
      PYRIGHT_PYTHON_IGNORE_WARNINGS: "1",
    },
    outputFile,
    timeoutMs,
  });
  if (timedOut) throw new CheckerFailure('it timed out; raise "timeout" under [check]');
  if (exitCode === null) throw new CheckerFailure(startError ?? "it was ended by a signal");
  return { output: Deno.readTextFileSync(outputFile), exitCode };
}

/** An editable install leads to the work tree, so a copy's own folders must be searched first. */
function editableIn({ editable = [] }: TypeProject, tree: string): Record<string, string> {
  const folders = editable.map((folder) => join(tree, folder));
  return folders.length > 0 ? { PYTHONPATH: folders.join(delimiter) } : {};
}

const LOG_LINE = /^LOG: |^[\d\-:. ]+ (DEBUG|INFO) /;

function complaintIn(output: string): string {
  const lines = output.split(/\r?\n/).filter((line) => line.trim() && !LOG_LINE.test(line));
  return (lines.find((line) => /\berror\b/i.test(line)) ?? lines.at(-1) ?? "it printed nothing")
    .trim();
}
