/**
 * Starts a JavaScript runner as its project does. Where the selection can follow the test script,
 * the package manager runs that script. Where it cannot, as after `node --test test/`, a shell runs
 * the same script with only the runner's own words changed. The selection is never part of the text.
 * @module
 */

import { delimiter, join } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import { RUNNERS } from "@ripple/analysis/internal";
import { exists } from "../../workspace/paths.ts";
import { type Call, callsIn } from "./scripts/call.ts";
import { chainFrom, fanOutsIn, scriptsReachedFrom, withinWorkspace } from "./scripts/chain.ts";
import {
  byManager,
  byShell,
  type Package,
  packageOf,
  programFolders,
  scriptLaunchesOf,
  scriptText,
} from "./scripts/package.ts";
import {
  commandsIn,
  programOf,
  replaced,
  type Replacement,
  startsCommands,
} from "./scripts/shell.ts";
import type { Job, Launch, RunnerPattern } from "./runner.ts";
import { fileArguments } from "./titles.ts";

/** What to tell a runner. */
export interface Invocation {
  readonly pattern: RunnerPattern;
  readonly options: readonly string[];
  /** The option that picks tests by title. */
  readonly filter?: string;
  /** Turns a path into the word that names that file alone. */
  readonly fileWord?: (path: string) => string;
  /** The package and line, where they are not those of `package.json`. */
  readonly source?: { readonly pkg: Package; readonly script: string | undefined };
}

/** The ways to start the runner: the user's own command, else the project's script. Never `npx`. */
export function scriptLaunches(job: Job, invocation: Invocation): Launch[] {
  const { command, script } = job.project;
  if (command) return [{ command: [...command, ...wordsOf(job, invocation)], env: {} }];
  const source = invocation.source ?? { pkg: packageOf(job), script };
  const line = source.script;
  const call = line === undefined ? undefined : callFor(job, line, invocation.pattern);
  const launches = call
    ? throughScript(job, source.pkg, line!, call, invocation)
    : line !== undefined || mayHideRunner(source.pkg.scripts.test)
    ? throughWrapper(job, source.pkg, line ?? source.pkg.scripts.test, invocation)
    : [direct(job, source.pkg, invocation)];
  return launches.map((launch) => withinWorkspace(job, launch));
}

/** The first command that names the job's files, else the first that starts the runner. */
function callFor(job: Job, line: string, pattern: RunnerPattern): Call | undefined {
  const calls = callsIn(line, pattern);
  const files = fileArguments(job);
  return calls.find(({ names }) => files.every(names)) ??
    calls.find(({ covers }) => files.every(covers)) ?? calls[0];
}

function throughScript(
  job: Job,
  pkg: Package,
  line: string,
  call: Call,
  how: Invocation,
): Launch[] {
  const name = nameOf(pkg, line);
  const { changes, dropped } = changesTo(job, line, call, how.pattern);
  const hasMoved = commandsIn(line).some(([first]) => first.text === "cd");
  // A file that the project's own list lacks is one that it does not run.
  const isListed = job.selected && how.pattern.loadsEveryFile;
  const words = wordsOf(isListed ? { ...job, targets: [] } : job, how, hasMoved);
  const edited = replaced(line, changes);
  const rewrite = (one: string) => one === name ? edited : undefined;
  const outer = name === "test" ? undefined : chainFrom(job, pkg, "test", rewrite);
  if (name !== "test" && !outer && mayWrap(pkg, name)) {
    return throughWrapper(job, pkg, pkg.scripts.test, how);
  }
  const notes = [
    ...dropped.length > 0 ? [`Left out of the script "${name}": ${dropped.join(" ")}`] : [],
    ...name !== "test" && !outer && mayHideRunner(pkg.scripts.test)
      ? [`Ran the script "${name}", and not "test": ${pkg.scripts.test}`]
      : [],
  ];
  const inShell = {
    ...byShell(job, pkg, outer ?? scriptText(pkg, name, edited), words),
    shown: { line: edited, words },
    notes: [...notes, ...outer ? [`Ran inside the script "test": ${pkg.scripts.test}`] : []],
  };
  if (outer) return [inShell];
  const managed = { ...byManager(job, pkg, name, words), notes };
  const canAppend = changes.length === 1 && changes[0].start === line.trimEnd().length;
  // npm quotes a word for its spaces or parentheses, but leaves brackets and braces to the shell.
  const isExpanded = words.some((word) => /[[{]/.test(word) && !/[ (]/.test(word));
  return canAppend && !isExpanded ? [managed, inShell] : [inShell];
}

/** Whether `test` may start this script, or its runner, in a way that cannot be followed. */
function mayWrap(pkg: Package, name: string): boolean {
  const reached = scriptsReachedFrom(pkg, ["test"]);
  const hasOwnConfig = configOf(pkg.scripts[name]) !== undefined;
  return reached.includes(name) || (!hasOwnConfig && isOpaque(pkg.scripts.test));
}

/** The config file that a line names. */
export function configOf(line: string): string | undefined {
  return /\s(?:--config|-c)[= ]["']?([^\s"']+\.\w+)/.exec(line)?.[1];
}

/** Whether a line starts a program of the project's own, which may start any tests. */
export function isOpaque(line: string | undefined): boolean {
  return mayHideRunner(line) &&
    commandsIn(line).flat().some(({ text }) => /^make$|\.(?:sh|[cm]?[jt]s)$|^\.\//.test(text));
}

/** Puts `"$@"` among the runner's words, and takes out those that it overrules. */
function changesTo(job: Job, line: string, call: Call, pattern: RunnerPattern) {
  const { words, at, files, options } = call;
  const isPartial = job.targets.length > 0;
  const unwanted = options.filter(([{ text }]) => {
    const [option] = text.split("=");
    return /^(?:--|watch|dev)$/.test(option) || pattern.unwanted.test(option) ||
      (isPartial && COVERAGE.test(option));
  }).flat();
  // vitest refuses an option that is given twice.
  const repeated = job.selected ? options.filter(([{ text }]) => text === "--passWithNoTests") : [];
  const overruled = isPartial && !pattern.loadsEveryFile ? files : [];
  const before = words.slice(0, at);
  const fetcher = before.at(-1)?.text === "npx" ? before.slice(-1) : [];
  const meter = isPartial ? before.find((word) => /^(?:c8|nyc)$/.test(programOf(word))) : undefined;
  const limits = meter ? before.filter(({ text }) => /^--(?:100|check-coverage)/.test(text)) : [];
  const place = pattern.optionsFirst && !isPartial && files.length > 0
    ? files[0].start
    : words.at(-1)!.end;
  const changes: Replacement[] = [
    { start: place, end: place, text: ' "$@" ' },
    ...meter ? [{ start: meter.end, end: meter.end, text: " --check-coverage=false" }] : [],
    ...[...unwanted, ...fetcher, ...limits, ...overruled, ...repeated.map(([word]) => word)]
      .map(({ start, end }) => ({ start, end, text: "" })),
  ];
  return { changes, dropped: unwanted.map(({ start, end }) => line.slice(start, end)) };
}

/** A part of the suite cannot reach the coverage that is asked of the whole. */
const COVERAGE = /^--(?:coverage|collectCoverage|test-coverage|experimental-test-coverage)/;

/** Whether a `test` script may start the runner out of sight, as `./scripts/test.sh` does. */
function mayHideRunner(line: string | undefined): line is string {
  if (line === undefined || fanOutsIn(line).length > 0) return false;
  if (RUNNERS.some(({ command }) => command.test(line))) return false;
  return commandsIn(line).some((words) => !words.some((word) => NO_RUNNER.test(programOf(word))));
}

const NO_RUNNER =
  /^(?:echo|exit|true|tsc|eslint|prettier|biome|standard|lint|typecheck|playwright|cypress|pytest)$/;

/** Nothing shows what such a script does with its words, so it gets none that a shell would read. */
function throughWrapper(job: Job, pkg: Package, line: string, how: Invocation): Launch[] {
  if (commandsIn(line).some(startsCommands)) {
    const notes = [`Ran the whole script, since nothing can be added to it: ${line}`];
    return scriptLaunchesOf(job, pkg, nameOf(pkg, line))
      .map((launch) => ({ ...launch, notes, mayNotReport: true }));
  }
  const words = wordsOf(job, { ...how, filter: undefined });
  const unsafe = words.find((word) => !/^[\w@%+=:,./\\-]+$/.test(word));
  if (unsafe !== undefined) {
    throw new RippleError(
      "no_runner",
      `Cannot pass "${unsafe}" to the script "${line}": it may reach a shell; ` +
        `set "command" under [check] in .ripple/config.toml`,
    );
  }
  const name = nameOf(pkg, line);
  const inShell = byShell(job, pkg, scriptText(pkg, name, `${line} "$@"`), words);
  return [byManager(job, pkg, name, words), { ...inShell, shown: { line: `${line} "$@"`, words } }]
    .map((launch) => ({ ...launch, mayNotReport: true }));
}

/** The installed runner by itself, for a package with no script that starts it. */
function direct(job: Job, pkg: Package, how: Invocation): Launch {
  const [program] = how.pattern.programs;
  const folders = programFolders(job.root, pkg.folder);
  const name = Deno.build.os === "windows" ? `${program}.cmd` : program;
  const installed = folders.map((folder) => join(folder, name)).find(exists) ?? program;
  return {
    command: [installed, ...how.pattern.subcommand?.(program) ?? [], ...wordsOf(job, how)],
    env: { PATH: [...folders, job.project.env.PATH ?? Deno.env.get("PATH")].join(delimiter) },
  };
}

function wordsOf(job: Job, how: Invocation, isAbsolute = false): string[] {
  const files = fileArguments(job)
    .map((path) => isAbsolute ? join(job.root, job.project.folder, path) : path);
  const { options, filter, fileWord = (path) => path } = how;
  return [...options, ...filter ? [filter] : [], ...files.map(fileWord)];
}

function nameOf({ scripts }: Package, line: string): string {
  return ["test", ...Object.keys(scripts)].find((name) => scripts[name] === line) ?? "test";
}
