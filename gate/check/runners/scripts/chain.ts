/**
 * Follows one script into another, as `dotenv -- npm run unit` or `turbo run test` do. All that
 * stands around such a call is kept: it may be what keeps the tests away from real data.
 * @module
 */

import { join } from "node:path";
import picomatch from "picomatch";
import { join as shellJoin } from "shlex";
import { foldersUpFrom } from "../../projects/projects.ts";
import type { Job, Launch } from "../runner.ts";
import { withNxVariables } from "./nx.ts";
import { byShell, type Package, packageAt, scriptText, shellFile } from "./package.ts";
import { commandsIn, programOf, replaced, startsCommands, type Word } from "./shell.ts";

/** Gives a script's line with `"$@"` in it, or undefined where it is not the one looked for. */
export type Rewrite = (name: string, line: string) => string | undefined;

/** The shell text of a script that leads to one which `rewrite` takes, and hands `"$@"` on to it. */
export function chainFrom(
  job: Job,
  pkg: Package,
  name: string,
  rewrite: Rewrite,
  seen: readonly string[] = [],
): string | undefined {
  const line = pkg.scripts[name];
  if (line === undefined || seen.includes(name)) return undefined;
  const own = rewrite(name, line);
  if (own !== undefined) return scriptText(pkg, name, own);
  for (const words of commandsIn(line)) {
    const call = scriptsCalledBy(pkg, words);
    const texts = call?.names.map((one) => chainFrom(job, pkg, one, rewrite, [...seen, name]));
    if (!call || !texts?.some(Boolean)) continue;
    const inner = texts.map((text, at) => text ?? scriptText(pkg, call.names[at])).join(" && ");
    const passed = call.passed.map(({ start, end }) => line.slice(start, end));
    const text = [shellJoin(shellFile(job, pkg, inner)), ...passed, '"$@"'].join(" ");
    return scriptText(pkg, name, replaced(line, [{ ...spanOf(words, call.at), text }]));
  }
  return undefined;
}

/** These scripts, and all of the package's own that they run. */
export function scriptsReachedFrom(pkg: Package, names: readonly string[]): string[] {
  const reached = new Set(names);
  for (const name of reached) {
    if (pkg.scripts[name] === undefined) continue;
    const { before, after } = pkg.around(name);
    const commands = commandsIn(pkg.scripts[name]);
    // A wrapper may be given scripts by name, as in `start-server-and-test start 3000 unit`, or
    // whole commands as words.
    const handed = commands.filter(startsCommands).flat()
      .flatMap(({ text }) => text.replace(/^(?:npm|pnpm|yarn|bun):/, "").split(/\s+/))
      .flatMap((glob) => scriptsMatching(pkg, glob));
    const called = [
      ...commands.flatMap((words) => scriptsCalledBy(pkg, words)?.names ?? []),
      ...handed,
    ];
    for (const one of [...before, ...called, ...after]) reached.add(one);
  }
  return [...reached].filter((name) => pkg.scripts[name] !== undefined);
}

/** The launch inside the workspace's own `test` script, where that does more than hand on. */
export function withinWorkspace(job: Job, launch: Launch): Launch {
  return withinOuterScript(job, withNxVariables(job, launch));
}

/** The same for a task that the tests depend on, which does not get their `.env` files. */
export function withinOuterScript(job: Job, launch: Launch): Launch {
  const { folder } = job.project;
  for (const outer of foldersUpFrom(folder).map((one) => packageAt(job.root, one))) {
    const enter = ["sh", "-c", 'cd "$0" && exec "$@"', join(job.root, folder)];
    const text = chainFrom(job, outer, "test", (_, line) => {
      const [first, ...others] = fanOutsIn(line);
      return first && replaced(line, [
        { ...first, text: `${shellJoin(enter)} "$@"` },
        ...others.map((span) => ({ ...span, text: "true" })),
      ]);
    });
    if (text === undefined) continue;
    const [first] = fanOutsIn(outer.scripts.test);
    const { before, after } = outer.around("test");
    const isBare = first?.start === 0 && first.end === outer.scripts.test.trimEnd().length;
    if (isBare && before.length + after.length === 0) return launch;
    const inner = byShell(job, packageAt(job.root, folder), "", []);
    const wrapper = byShell(job, outer, text, launch.command);
    return {
      ...launch,
      ...wrapper,
      env: { ...wrapper.env, PATH: inner.env.PATH, ...launch.env },
      shown: launch.shown ?? launch.command,
      notes: [...launch.notes ?? [], `Ran inside the workspace's script: ${outer.scripts.test}`],
    };
  }
  return launch;
}

/** Where a line hands `test` on to the packages of a workspace. */
export function fanOutsIn(line: string): { start: number; end: number }[] {
  let hasMoved = false;
  return commandsIn(line).flatMap((words) => {
    hasMoved ||= words[0].text === "cd";
    const at = words.findIndex((word) => STARTS_TASKS.test(programOf(word)));
    const rest = at < 0 ? [] : words.slice(at).map(({ text }) => text);
    const isFanOut = rest.some((text) => /(?:^|[=:#,])test(?:$|[:,])/.test(text)) &&
      (hasMoved || rest.some((text) => NAMES_PACKAGES.test(text)));
    return isFanOut ? [spanOf(words, at)] : [];
  });
}

const STARTS_TASKS = /^(?:npx|bunx|npm|pnpm|yarn|bun|turbo|nx|lerna)$/;

const NAMES_PACKAGES =
  /^(?:turbo|nx|lerna|workspaces?|-(?:r|w|ws|F|C)|--(?:recursive|workspaces?|filter|prefix|dir|cwd))(?:=|$)/;

function spanOf(words: readonly Word[], from: number): { start: number; end: number } {
  return { start: words[from].start, end: words.at(-1)!.end };
}

/** The package's own scripts that a command runs, and the words that it passes to them. */
export function scriptsCalledBy(
  pkg: Package,
  words: readonly Word[],
): { at: number; names: string[]; passed: Word[] } | undefined {
  const at = words.findIndex((word) => RUNS_SCRIPTS.test(programOf(word)));
  if (at < 0 || words.some(({ text }) => NAMES_PACKAGES.test(text))) return undefined;
  const program = programOf(words[at]);
  const rest = words.slice(at + 1);
  const plain = rest.filter(({ text }) => !text.startsWith("-"));
  if (/^(?:run-[sp]|npm-run-all|concurrently)$/.test(program)) {
    // They are run one after another, which cannot be done where one of them never ends.
    if (rest.some(({ text }) => /^(?:-k|--race|--kill-others)$/.test(text))) return undefined;
    const globs = plain.map(({ text }) =>
      program === "concurrently" ? NAMES_ONE_SCRIPT.exec(text)?.[1] : text
    );
    if (globs.includes(undefined)) return undefined;
    const names = globs.flatMap((glob) => scriptsMatching(pkg, glob!));
    return { at, names, passed: [] };
  }
  const hasVerb = /^(?:run|run-script|task)$/.test(plain[0]?.text) ||
    (program === "node" && rest[0]?.text === "--run");
  // `bun test` and `deno test` are runners, and `node x` is a file.
  if (!hasVerb && /^(?:bun|deno|node)$/.test(program)) return undefined;
  const name = plain[hasVerb && program !== "node" ? 1 : 0];
  if (!name) return undefined;
  const after = rest.slice(rest.indexOf(name) + 1);
  const separator = after.findIndex(({ text }) => text === "--");
  const passed = separator < 0 && program === "npm" ? [] : after.slice(separator + 1);
  return { at, names: [name.text], passed };
}

function scriptsMatching({ scripts }: Package, glob: string): string[] {
  const asPath = (name: string) => name.replaceAll(":", "/");
  return Object.keys(scripts).filter((name) =>
    glob && picomatch.isMatch(asPath(name), asPath(glob))
  );
}

const RUNS_SCRIPTS = /^(?:npm|pnpm|yarn|bun|deno|node|run-[sp]|npm-run-all|concurrently)$/;

const NAMES_ONE_SCRIPT = /^(?:npm|pnpm|yarn|bun)(?::| run )(\S+)$/;
