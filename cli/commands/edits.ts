/**
 * The commands about edits: what one affects, what it broke, and finishing it.
 * @module
 */

import { resolve } from "node:path";
import type { AnalyzeAnswer, ImpactAnswer, Status } from "@ripple/gate/internal/edits";
import { isInside, realPath } from "@ripple/gate/internal/paths";
import { userFolders } from "@ripple/mcp/internal";
import type { Cli, Command, Input, Option } from "../command.ts";
import * as render from "../terminal/edit_answers.ts";
import { LANGUAGE_SERVER_OPTION } from "./options.ts";

const FILES = { "[files...]": "only what the changes to these files or folders broke" };
const CHANGE_OPTIONS: readonly Option[] = [
  {
    flags: "--base <ref>",
    description: "compare with where this branch left the ref, not with HEAD",
  },
  {
    flags: "--possible",
    description: "also rename a member where the object is unknown; read the list first",
  },
  LANGUAGE_SERVER_OPTION,
];

export const commands: readonly Command[] = [
  {
    name: "edits impact",
    summary: "The files that depend on a file's changed symbols, with their owners",
    arguments: { "<file>": "a source file" },
    options: [
      { flags: "--all", description: "every symbol of the file, changed or not" },
      LANGUAGE_SERVER_OPTION,
    ],
    examples: [
      "ripple edits impact shop/tax.py",
      "ripple edits impact main.go --language-server gopls",
    ],
    async run({ file, all }, cli) {
      const answer = await cli.call<ImpactAnswer>("lsp_ripple_impact", {
        file: located(file as string, cli),
        all,
      });
      cli.print(answer, render.impact);
      return isUnanswered(answer) ? 2 : 0;
    },
  },
  {
    name: "edits analyze",
    summary: "What the current change broke, and the edits that would finish it",
    arguments: FILES,
    options: [...CHANGE_OPTIONS, {
      flags: "--diff",
      description: "print only the diff, for `git apply`",
    }],
    examples: ["ripple edits analyze", "ripple edits analyze shop/tax.py --base main --diff"],
    async run(input, cli) {
      const { answer } = await planEdits(input, cli);
      if (input.diff && !cli.json) {
        cli.write(answer.diff);
        for (const file of answer.not_in_diff ?? []) cli.warn(render.notInDiff(file));
      } else cli.print(answer, render.analysis);
      return answer.breaks.length > 0
        ? 1
        : isUnanswered(answer)
        ? 2
        : answer.requirement_met
        ? 0
        : 1;
    },
  },
  {
    name: "edits apply",
    summary: "Make the edits that finish the current change, all or none",
    arguments: FILES,
    options: CHANGE_OPTIONS,
    examples: ["ripple edits apply", "ripple edits apply shop/tax.py"],
    async run(input, cli) {
      // A killed run may have left a file half written, which must be whole before it is read.
      await cli.apply([]);
      const { answer, rewrites } = await planEdits(input, cli);
      await cli.apply(rewrites.map(({ path, before, after }) => ({
        path,
        before: Uint8Array.fromBase64(before),
        after: Uint8Array.fromBase64(after),
      })));
      const { action, rename_map, refused, unfinished, unavailable, unchecked } = answer;
      const remaining = answer.suggestions.filter(({ action }) => action !== "fix");
      const applied = rewrites.map(({ path }) => path);
      cli.print(
        { action, applied, rename_map, remaining, refused, unfinished, unavailable, unchecked },
        render.applied,
      );
      const hasUnreadUsers = unchecked?.some(({ needs }) => needs === "files") ||
        (unavailable && Object.keys(rename_map).length > 0);
      const isLeftOpen = refused || unfinished || hasUnreadUsers ||
        remaining.some(({ action }) => action === "decide");
      return isUnanswered(answer) ? 2 : isLeftOpen ? 1 : 0;
    },
  },
  {
    name: "config show-ripple",
    summary: "The edit analysis: its state, caps, timeouts, mode and last runs",
    options: [{
      flags: "--format <format>",
      description: "how to print it",
      choices: ["text", "json"],
    }],
    examples: ["ripple config show-ripple", "ripple config show-ripple --format=json"],
    run: ({ format }, cli) => showStatus(cli, format === "json"),
  },
  {
    name: "status",
    summary: "How the last edit analyses went",
    options: [{ flags: "--line", description: "one line, for a host's status line; never fails" }],
    examples: ["ripple status", "ripple status --line"],
    neverFails: (words) => words.includes("--line"),
    async run({ line }, cli) {
      if (!line) return await showStatus(cli, false);
      const { EventLog, indicatorOf } = await import("@ripple/gate/internal/events");
      const log = await EventLog.of(userFolders(Deno.env.toObject()).state, cli.root);
      cli.print(
        { indicator: indicatorOf(log.recent()) },
        ({ indicator }) => [`Ripple: ${indicator}`],
      );
    },
  },
];

interface PlannedEdits {
  readonly answer: AnalyzeAnswer;
  /** The content is in base 64. */
  readonly rewrites: readonly { path: string; before: string; after: string }[];
}

function planEdits({ files = [], base, possible }: Input, cli: Cli): Promise<PlannedEdits> {
  return cli.call("plan_edits", {
    files: (files as string[]).map((file) => located(file, cli)),
    base,
    possible,
  });
}

/** A path is taken from the current folder where it names a file there, else from the root. */
function located(file: string, { root }: Cli): string {
  const here = realPath(resolve(file));
  return here && here !== root && isInside(root, here) ? here : file;
}

/** Nothing at all was looked at. */
function isUnanswered(answer: ImpactAnswer | AnalyzeAnswer): boolean {
  if (answer.action === "timed_out" || answer.action === "errored") return true;
  return "changes" in answer && answer.changes.length === 0 && answer.unavailable !== undefined;
}

async function showStatus(cli: Cli, asJson: boolean): Promise<void> {
  const { text, ...status } = await cli.call<Status & { text: string }>("status:ripple");
  if (asJson || cli.json) cli.write(`${JSON.stringify(status)}\n`);
  else cli.print(text.split("\n"), (lines) => lines);
}
