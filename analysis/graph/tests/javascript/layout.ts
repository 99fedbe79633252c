/**
 * Which files a runner collects, and which it loads before them: its conventions, adjusted by the
 * literal parts of its config and its command line. What is computed there only ever adds files.
 * @module
 */

import { posix } from "node:path";
import picomatch from "picomatch";
import { parse as parseYaml } from "yaml";
import { joinPaths, normalized } from "../../../base/paths.ts";
import type { Snapshot } from "../../../snapshot/snapshot.ts";
import { NAMED_AS_TEST, type Runner, type RunnerName, RUNNERS, SOURCE } from "./conventions.ts";
import { fieldsOf, readText, sourceAt } from "./files.ts";
import { type Setting, settingsIn } from "../../../languages/typescript/literals.ts";

export interface Layout {
  collects(path: string): boolean;
  /** The files that run for every test: set-up files, and the config itself. */
  readonly setUpFiles: readonly string[];
  /** Whether the config lists this folder as one of its projects. */
  hasProject(folder: string): boolean;
}

/** Reads the runner's config. */
export function readLayout(snapshot: Snapshot, runner: Runner): Layout {
  const configs = configFiles(snapshot, runner);
  const settings = configs.flatMap((path) => readSettings(snapshot, runner, path));
  const { collects, setUp, root = runner.folder } = READERS[runner.name]({
    snapshot,
    // Jest reads paths from where its config is; the others, from where they start.
    folder: runner.name === "jest" && runner.config
      ? joinPaths(runner.config, "..")
      : runner.folder,
    defaults: RUNNERS.find(({ name }) => name === runner.name)!.include,
    commandLine: commandLineOf(runner),
    option: (...keys) => optionAt(settings, keys),
  });
  const folders = new Set([root, runner.folder, ...configs.map((path) => posix.dirname(path))]);
  const setUpFiles = setUp.flatMap((name) =>
    [...folders].flatMap((folder) => sourceAt(snapshot, joinPaths(folder, name)) ?? [])
  );
  const projects = optionAt(settings, ["test", "projects"]).strings
    .map((glob) => glob.replace(/\/$/, ""));
  return {
    collects,
    setUpFiles: [...new Set([...configs, ...setUpFiles])],
    hasProject: (folder) => projects.length > 0 && matcher(runner.folder, projects)(folder),
  };
}

/** Matches paths against globs under `folder`. A glob that starts with `!` takes files out. */
export function matcher(folder: string, globs: readonly string[]): (path: string) => boolean {
  const base = folder.replace(/[()[\]{}*?!+@|]/g, "\\$&");
  const compile = (list: string[]) =>
    picomatch(list.map((glob) => normalized(`${base || "."}/${glob}`) || "**"), { dot: true });
  const included = compile(globs.filter((glob) => !glob.startsWith("!")));
  const excluded = compile(globs.filter((glob) => glob.startsWith("!")).map((g) => g.slice(1)));
  return (path) => included(path) && !excluded(path);
}

interface Sources {
  readonly snapshot: Snapshot;
  readonly folder: string;
  readonly defaults: readonly string[];
  readonly commandLine: CommandLine;
  /** Everything that is set under keys that end with these. */
  option(...keys: string[]): Option;
}

interface Option {
  readonly present: boolean;
  readonly strings: readonly string[];
  /** Whether `strings` is the whole value. */
  readonly literal: boolean;
}

interface CommandLine {
  readonly files: readonly string[];
  readonly preloaded: readonly string[];
  readonly recursive: boolean;
}

interface Reading {
  readonly collects: (path: string) => boolean;
  /** As written in the config. */
  readonly setUp: readonly string[];
  readonly root?: string;
}

const READERS: Record<RunnerName, (sources: Sources) => Reading> = {
  vitest: readVitest,
  jest: readJest,
  mocha: readMocha,
  node: ({ folder, defaults, commandLine }) => ({
    collects: matcher(folder, [...defaults, ...NAMED_AS_TEST, ...expand(commandLine.files, true)]),
    setUp: commandLine.preloaded,
  }),
  bun: ({ snapshot, folder, defaults, commandLine }) => {
    const config = readText(snapshot, joinPaths(folder, "bunfig.toml")) ?? "";
    const preloads = [...config.matchAll(/^\s*preload\s*=\s*(\[[^\]]*\]|.*)/gm)]
      .flatMap(([, list]) => list.match(/(?<=["'])[^"',\s]+(?=["'])/g) ?? []);
    return { collects: matcher(folder, defaults), setUp: [...commandLine.preloaded, ...preloads] };
  },
  deno: ({ folder, defaults, commandLine, option }) => ({
    collects: matcher(folder, [
      ...defaults,
      ...option("test", "include").strings.filter((glob) => /\.\w+$/.test(glob)),
      ...negated(option("test", "exclude").strings),
    ]),
    setUp: commandLine.preloaded,
  }),
};

function readVitest({ snapshot, folder, defaults, option }: Sources): Reading {
  const hasProjects = option("test", "projects").present || option("test", "workspace").present;
  const include = option("test", "include");
  const globs = include.literal && !hasProjects
    ? include.strings
    : [...include.strings, ...defaults];
  const excluded = hasProjects ? [] : negated(option("test", "exclude").strings);
  const roots = [".", ...option("root").strings, ...option("test", "dir").strings]
    .map((root) => joinPaths(folder, root));
  const matchers = roots.map((root) => matcher(root, [...globs, ...excluded]));
  const mayHoldTests = matcher(folder, option("test", "includeSource").strings);
  return {
    collects: (path) =>
      matchers.some((matches) => matches(path)) ||
      mayHoldTests(path) && (readText(snapshot, path) ?? "").includes("import.meta.vitest"),
    setUp: ["setupFiles", "globalSetup", "environment"].flatMap((key) => option(key).strings),
    root: roots.at(-1),
  };
}

function readJest({ folder, defaults, option }: Sources): Reading {
  const hasProjects = option("projects").present;
  const [rootDir = "."] = hasProjects ? [] : option("rootDir").strings;
  const root = joinPaths(folder, rootDir);
  const relative = (key: string) =>
    option(key).strings.map((text) => text.replace(/<rootDir>\/?/, ""));
  const patterns = (key: string) =>
    option(key).strings.flatMap((text) => regExpOf(text.replace("<rootDir>", root && `/${root}`)));

  const isExplicit = !hasProjects && (option("testMatch").literal || option("testRegex").literal);
  const byGlob = matcher(root, [...relative("testMatch"), ...isExplicit ? [] : defaults]);
  const roots = option("roots").literal && !hasProjects ? relative("roots") : ["."];
  const inRoots = matcher(root, roots.map((name) => posix.join(name, "**")));
  const wanted = patterns("testRegex");
  const ignored = hasProjects ? [] : patterns("testPathIgnorePatterns");
  const setUpKeys = ["setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown"];
  return {
    collects: (path) =>
      inRoots(path) && !ignored.some((pattern) => pattern.test(`/${path}`)) &&
      (byGlob(path) || wanted.some((pattern) => pattern.test(`/${path}`))),
    // Create React App loads `src/setupTests` without being told to.
    setUp: [...[...setUpKeys, "testEnvironment"].flatMap(relative), "src/setupTests"],
    root,
  };
}

/** Mocha runs any file that it is handed, so one that is named as a test always counts. */
function readMocha({ folder, commandLine, option }: Sources): Reading {
  const specs = [...option("spec").strings, ...commandLine.files];
  const recursive = commandLine.recursive || option("recursive").present;
  return {
    collects: matcher(folder, [
      ...NAMED_AS_TEST,
      ...expand(specs.length > 0 ? specs : ["test"], recursive),
      ...negated([...option("ignore").strings, ...option("exclude").strings]),
    ]),
    setUp: [...option("require").strings, ...option("file").strings, ...commandLine.preloaded],
  };
}

/** Each may be a file, a glob or a folder. */
function expand(specs: readonly string[], recursive: boolean): string[] {
  return specs.flatMap((spec) => [spec, posix.join(spec, recursive ? "**" : "", `*.${SOURCE}`)]);
}

function negated(globs: readonly string[]): string[] {
  return globs.flatMap((glob) => [`!${glob}`, `!${posix.join(glob, "**")}`]);
}

function regExpOf(source: string): RegExp[] {
  try {
    return [new RegExp(source)];
  } catch {
    // The runner will refuse this config too, and say why.
    return [];
  }
}

function optionAt(settings: readonly Setting[], keys: readonly string[]): Option {
  const found = settings.filter((setting) =>
    keys.every((key, index) => setting.keys.at(index - keys.length) === key)
  );
  return {
    present: found.length > 0,
    strings: found.flatMap(({ strings }) => strings),
    literal: found.length > 0 && found.every(({ computed }) => !computed),
  };
}

/** The config, and the files that it imports, where packages often keep what they share. */
function configFiles(snapshot: Snapshot, { config }: Runner): string[] {
  if (config === undefined) return [];
  const imports = /(?:from|require\(|preset["']?:)\s*["'](\.[^"']*)["']/g;
  const imported = [...(readText(snapshot, config) ?? "").matchAll(imports)]
    .flatMap(([, name]) => sourceAt(snapshot, joinPaths(posix.dirname(config), name)) ?? []);
  return [config, ...imported];
}

function readSettings(snapshot: Snapshot, runner: Runner, path: string): Setting[] {
  const text = readText(snapshot, path) ?? "";
  const settings = settingsIn(/\.ya?ml$/.test(path) ? yamlAsJson(text) : text);
  if (posix.basename(path) !== "package.json") return settings;
  return settings.filter(({ keys }) => keys[0] === runner.name);
}

function yamlAsJson(text: string): string {
  try {
    return JSON.stringify(fieldsOf(parseYaml(text, { logLevel: "error" })));
  } catch {
    // The runner will refuse this config too, and say why.
    return "";
  }
}

const PRELOADS = /^(?:-r|--require|--import|--file|--preload|--test-global-setup)$/;
const TAKES_VALUE =
  /^(?:-[Rtugfsc]|--(?:reporter|timeout|ui|grep|config|ignore|exclude|extension|loader|test-reporter))$/;

function commandLineOf({ name, script = "" }: Runner): CommandLine {
  const match = RUNNERS.find((runner) => runner.name === name)!.command.exec(script);
  const [command] = script.slice(match?.index).split(/&&|[|;>]/);
  const words = (command.match(/"[^"]*"|'[^']*'|[^\s="']+/g) ?? [])
    .map((word) => word.replace(/^["']|["']$/g, "")).slice(1);
  const follows = (flags: RegExp, index: number) => flags.test(words[index - 1] ?? "");
  return {
    files: words.filter((word, index) =>
      !word.startsWith("-") && !follows(PRELOADS, index) && !follows(TAKES_VALUE, index)
    ),
    preloaded: words.filter((_, index) => follows(PRELOADS, index)),
    recursive: words.includes("--recursive"),
  };
}
