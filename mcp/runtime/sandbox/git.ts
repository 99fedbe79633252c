/**
 * Runs git for a Worker: only commands that read, and with every setting off by which a repository's
 * config could have git start a program or reach the network.
 * @module
 */

import { resolve } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import type { GitOptions, GitResult } from "@ripple/gate/internal";
import { type Environment, rootAbove, withoutGitLocation } from "../places.ts";
import { programOnPath } from "./programs.ts";

const DIFFING = ["diff", "diff-files", "diff-index", "diff-tree", "log", "show"];
/** These pass files of the work tree through `filter.<name>.clean`. */
const FILTERING = ["diff", "diff-files", "diff-index", "hash-object", "ls-files", "status"];
/** With only these, `ls-files` reads no file's content. */
const LISTING_ARGUMENT =
  /^([^-]|(--|-[zt]|--(cached|stage|debug|others|ignored|directory|exclude-standard))$)/;
const PLAIN = [
  "cat-file",
  "check-attr",
  "check-ignore",
  "for-each-ref",
  "ls-tree",
  "merge-base",
  "rev-list",
  "rev-parse",
  "show-ref",
  "version",
];
/** These also write, unless their arguments match. */
const READING_FORMS: Readonly<Record<string, RegExp>> = {
  "config": /(^| )(--get|--get-all|--get-regexp|--list)( |$)/,
  "symbolic-ref": /^((-q|--quiet|--short) )*\w\S*$/,
  "worktree": /^list( |$)/,
};
const FORBIDDEN_FLAG = /^(--(output|ext-diff|textconv|filters|show-signature)(=|$)|-w$)/;

const SETTINGS = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.quotePath=false",
  "diff.autoRefreshIndex=false",
  "log.showSignature=false",
];
const ENVIRONMENT = {
  GIT_ALLOW_PROTOCOL: "none",
  GIT_NO_LAZY_FETCH: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

/** Runs git; undefined where it is not installed. */
export async function runGit(
  args: readonly string[],
  options: GitOptions,
  env: Environment,
  signal: AbortSignal,
): Promise<GitResult | undefined> {
  const [command, ...rest] = args;
  if (!onlyReads(command, rest)) {
    const cause = "ripple runs only git commands that read";
    throw new RippleError("forbidden", `Cannot run "git ${args.join(" ")}": ${cause}`);
  }
  const program = programOnPath("git", env);
  if (!program) return undefined;
  const git = (args: readonly string[], input?: Uint8Array) =>
    execute(program, args, input, {
      cwd: options.cwd,
      env: gitEnvironment(env, options.cwd),
      signal,
    });
  const isListing = command === "ls-files" && rest.every((arg) => LISTING_ARGUMENT.test(arg));
  const filters = FILTERING.includes(command) && !isListing ? await repositoryFilters(git) : [];
  const settings = [...SETTINGS, ...filters].flatMap((setting) => ["-c", setting]);
  const flags = DIFFING.includes(command) ? ["--no-ext-diff", "--no-textconv"] : [];
  return await git(["--no-pager", ...settings, command, ...flags, ...rest], options.input);
}

function onlyReads(command: string, rest: readonly string[]): boolean {
  const flags = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  if (flags.some((flag) => FORBIDDEN_FLAG.test(flag))) return false;
  if (Object.hasOwn(READING_FORMS, command)) return READING_FORMS[command].test(rest.join(" "));
  return [...DIFFING, ...FILTERING, ...PLAIN].includes(command);
}

/**
 * In a hook, git names the index that is being committed, which `commit -a` makes anew. That holds
 * only for the checkout in which the hook was started.
 */
function gitEnvironment(env: Environment, cwd: string): Environment {
  const result = { ...withoutGitLocation(env), ...ENVIRONMENT };
  const isHooksCheckout = env.GIT_INDEX_FILE && rootAbove(cwd) === rootAbove(".");
  return isHooksCheckout ? { ...result, GIT_INDEX_FILE: resolve(env.GIT_INDEX_FILE) } : result;
}

/** Settings that empty the filters of `.git/config`. The user's own, such as LFS, stay. */
async function repositoryFilters(git: (args: string[]) => Promise<GitResult>): Promise<string[]> {
  const listing = ["config", "-z", "--show-scope", "--name-only", "--get-regexp", "^filter\\."];
  const fields = new TextDecoder().decode((await git(listing)).stdout).split("\0");
  const keys = fields.filter((_, at) =>
    at % 2 === 1 && !["global", "system"].includes(fields[at - 1])
  );
  const odd = keys.find((key) => key.includes("="));
  if (odd) {
    throw new RippleError("forbidden", `Cannot turn off git setting "${odd}": rename that filter`);
  }
  return keys.flatMap((key) => [`${key}=`, `${key.replace(/[^.]+$/, "required")}=false`]);
}

async function execute(
  program: string,
  args: readonly string[],
  input: Uint8Array | undefined,
  options: Deno.CommandOptions,
): Promise<GitResult> {
  const child = new Deno.Command(program, {
    ...options,
    args: [...args],
    clearEnv: true,
    stdin: input ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  // git may stop reading early; its exit status then tells why.
  const fed = input && ReadableStream.from([input]).pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  return { code, stdout, stderr: new TextDecoder().decode(stderr) };
}
