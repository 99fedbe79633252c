/**
 * What the gate's commands share: their flags, and the three forms in which they print an answer.
 * @module
 */

import { resolve } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import type { Shortened } from "@ripple/gate/internal/answers";
import { isInside, realPath } from "@ripple/gate/internal/paths";
import type { Cli, Input, Option } from "../command.ts";
import type { Style } from "../terminal/style.ts";

/** How a command prints its answer for an agent, and for a person. */
export interface View<Answer> {
  /** The first line under `--agent`. */
  readonly header: string;
  /** The lists that `lines` prints, of those that the answer may cut. */
  readonly lists?: readonly string[];
  readonly lines: (answer: Answer, style: Style) => Iterable<string>;
}

export const VIEW_OPTIONS: readonly Option[] = [
  { flags: "--agent", description: "print key: value lines, for an agent" },
  { flags: "--full", description: "shorten no list, and give every field" },
];

export const INTENT_OPTION: Option = {
  flags: "--intent <name>",
  description: "a saved plan's name or path (default: latest)",
};

export const STRICT_OPTION: Option = {
  flags: "--strict",
  description: "exit 1 unless all is well",
};

export const BUDGET_OPTION: Option = {
  flags: "--budget <tokens>",
  description: "the size of a plan's reading list (default 4000)",
  type: "count",
};

export const ANNOTATIONS_OPTION: Option = {
  flags: "--github-annotations",
  description: "also print each finding as a GitHub Actions annotation",
};

/** At most one may be given. */
export const CHANGE_SET_OPTIONS: readonly Option[] = [
  { flags: "--staged", description: "judge what a commit would hold" },
  { flags: "--changed", description: "judge commits since the plan, the index and the work tree" },
  { flags: "--worktree", description: "judge unstaged edits; under a plan, as --changed" },
];

/** For the views of the decision. */
export const JUDGING_OPTIONS: readonly Option[] = [
  ...CHANGE_SET_OPTIONS,
  { flags: "--base <ref>", description: "reach further back, to the merge base with this ref" },
  INTENT_OPTION,
  STRICT_OPTION,
  BUDGET_OPTION,
  ...VIEW_OPTIONS,
];

export const APPROVAL_GATE_OPTION: Option = {
  flags: "--gate <gate>",
  description: "which approval (default: the one that the plan needs)",
  choices: ["before-risky-edit", "before-merge"],
};

/** For `init` and its parts. */
export const SET_UP_OPTIONS: readonly Option[] = [
  { flags: "--print", description: "show what would be written, and write nothing" },
  { flags: "--force", description: "replace a policy or a workflow that is there" },
  ...VIEW_OPTIONS,
];

/** Those of the three flags that were given. */
export function changeSetsIn(input: Input): string[] {
  return ["staged", "changed", "worktree"].filter((name) => input[name]);
}

/** The shared flags, as the arguments of an operation. */
export function requestOf(input: Input): Input {
  const [mode, second] = changeSetsIn(input);
  if (second) throw new RippleError("usage", `Cannot use "--${second}": --${mode} is given too`);
  return {
    ...mode && { mode },
    baseRef: input.base,
    intentPath: input.intent,
    tokenBudget: input.budget,
    detail: input.full ? "full" : undefined,
  };
}

/** Calls an operation with the shared flags and `request`, and prints its answer. */
export async function ask<Answer extends object>(
  operation: string,
  request: Input,
  view: View<Answer>,
  input: Input,
  cli: Cli,
): Promise<Answer> {
  const answer = await cli.call<Answer>(operation, { ...requestOf(input), ...request });
  show(answer, view, input, cli);
  return answer;
}

/** Prints an answer as JSON, for an agent or for a person. */
export function show<Answer extends object>(
  answer: Answer,
  { header, lists = [], lines }: View<Answer>,
  input: Input,
  cli: Cli,
): void {
  cli.print(answer, function* (safe, style) {
    if (input.agent) return yield* [header, ...agentLines(safe)];
    yield* lines(inSingleLines(safe), style);
    const { omitted = {} } = safe as Shortened;
    if (lists.some((name) => omitted[name])) {
      yield style.dim("Some lists are cut; --full gives all.");
    }
  });
}

/** A path is taken from the current folder where it, or its own folder, is there; else from the root. */
export function fromHere(file: string, cli: Cli): string {
  const here = realPath(".");
  if (!here || cli.repo !== undefined || !isInside(cli.root, here)) return file;
  const exists = (path: string) => realPath(path) !== undefined;
  const [near, far] = [resolve(here, file), resolve(cli.root, file)];
  return exists(near) || (!exists(far) && exists(resolve(near, ".."))) ? near : file;
}

/** One line that GitHub Actions shows on the pull request. */
export function annotation(
  { level, file, line, why }: { level: string; file?: string; line?: number; why: string },
): string {
  const escaped = (text: string, special: RegExp) => text.replace(special, encodeURIComponent);
  const place = [file && `file=${escaped(file, /[%\r\n:,]/g)}`, file && line && `line=${line}`];
  const properties = [...place, "title=ripple"].filter(Boolean).join(",");
  return `::${level} ${properties}::${escaped(why, /[%\r\n]/g)}`;
}

/** A line break in a file's name or a task could pass for a line of ripple's own. */
function inSingleLines<Value>(answer: Value): Value {
  const isBlock = (field: string) => field === "output" || field === "content";
  return JSON.parse(
    JSON.stringify(answer),
    (field, value) => typeof value === "string" && !isBlock(field) ? inOneLine(value) : value,
  );
}

/** A handoff's fields are those that an agent acts on, so they get no prefix. */
function* agentLines(value: object, prefix = ""): Iterable<string> {
  for (const [name, field] of Object.entries(value)) {
    if (field === undefined || name === "protocol" || name === "version") continue;
    const key = prefix + name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    if (Array.isArray(field)) {
      yield `${key}:`;
      yield* (field.length > 0 ? field : ["none"]).map((item) => `- ${inOneLine(item)}`);
    } else if (name === "handoff") {
      const rest = Object.entries(field).filter(([name]) => prefix !== "" || !(name in value));
      yield* agentLines(Object.fromEntries(rest));
    } else if (typeof field === "object" && field !== null) yield* agentLines(field, `${key}_`);
    else yield `${key}: ${inOneLine(field)}`;
  }
}

function inOneLine(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value).replaceAll("\n", "\\n");
  return Object.values(value).filter((part) => part !== undefined).map(inOneLine)
    .join(Array.isArray(value) ? ", " : " | ");
}
