/**
 * The command that connects ripple to a host.
 * @module
 */

import { dirname, isAbsolute, join } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { realPath } from "@ripple/gate/internal/paths";
import type { Command } from "../command.ts";
import type { TextEdit } from "../setup/drafts.ts";
import { HOST_NAMES, type HostName, HOSTS, SCOPES, type SetupScope } from "../setup/hosts.ts";
import { launchCommand } from "../setup/launch_command.ts";
import { allowedTools } from "../setup/permissions.ts";
import { planSetup } from "../setup/plan.ts";
import type { Style } from "../terminal/style.ts";

interface SetupAnswer {
  readonly host: HostName;
  readonly written: boolean;
  readonly files: readonly { path: string; action: string; diff?: string }[];
  readonly notes: readonly string[];
}

export const commands: readonly Command[] = [{
  name: "setup",
  summary: "Connect an agent: register the server and hooks, and add four lines of instructions",
  description: "It merges with what is there, and running it twice changes nothing.",
  arguments: { "<host>": "the agent's host" },
  choices: HOST_NAMES,
  options: [
    {
      flags: "--scope <scope>",
      description:
        "project: files to commit (default); local: only you, here; user: all your projects",
      choices: SCOPES,
    },
    {
      flags: "--allow-check",
      description:
        "let Claude Code, Codex or Gemini CLI call `check`, which runs your tests, without asking",
    },
    {
      flags: "--gate",
      description: "offer the gate's tools even before the repository has a policy or a plan",
    },
    { flags: "--dry-run", description: "show the changes, and make none" },
    { flags: "--remove", description: "undo the set-up" },
  ],
  examples: [
    "ripple setup claude-code",
    "ripple setup cursor --dry-run",
    "ripple setup codex --scope user --remove",
  ],
  async run(input, cli) {
    const { host, scope = "project", remove = false, dryRun = false, allowCheck = false, gate } =
      input as {
        host: HostName;
        scope?: SetupScope;
        remove?: boolean;
        dryRun?: boolean;
        allowCheck?: boolean;
        gate?: boolean;
      };
    const env = Deno.env.toObject();
    const launch = launchCommand(env);
    const edits = planSetup({
      root: cli.root,
      host,
      scope,
      remove,
      allowCheck,
      withGate: gate,
      launch,
      env,
    });
    if (!dryRun) {
      await cli.apply(edits);
      removeEmptiedFolders(cli.root, edits);
    }
    const isMachineBound = scope === "project" && launch[0] !== "ripple";
    const { permissions, caveat } = HOSTS[host].placements(cli.root, env)[scope]!;
    const notes = remove || edits.length === 0 ? [] : [
      ...isMachineBound ? [MACHINE_BOUND] : [],
      ...permissions ? [permissionsNote(allowCheck)] : [],
      ...host === "codex" ? [allowCheck ? CODEX_RUNS_CHECK : CODEX_ASKS] : [],
      ...caveat ? [caveat] : [],
      ...dryRun ? [] : [HOSTS[host].next],
    ];
    const files = edits.map((edit) => described(edit, dryRun));
    cli.print({ host, written: !dryRun, files, notes }, render);
  },
}];

const MACHINE_BOUND = "This ripple is not on PATH, so these files name it by a path of this " +
  "machine. Before you commit them, install it and run this again.";

const CODEX_ASKS = "Codex asks before check, which runs your tests, and `codex exec` cancels it. " +
  "`--allow-check` allows it.";
const CODEX_RUNS_CHECK =
  "Allowed without asking: check. It runs your tests outside Codex's sandbox.";

function permissionsNote(allowCheck: boolean): string {
  const rest = allowCheck ? "" : " `--allow-check` adds check, which runs your tests.";
  return `Allowed without asking: ${allowedTools(allowCheck).join(", ")}.${rest}`;
}

/** Such as the `.cursor/` that held nothing but ripple's files. The user's own folders stay. */
function removeEmptiedFolders(root: string, edits: readonly TextEdit[]): void {
  for (const { path, after } of edits) {
    if (after !== null || isAbsolute(path)) continue;
    for (let above = dirname(path); above !== "."; above = dirname(above)) {
      const folder = join(root, above);
      const isFolder = realPath(folder) === folder;
      if (isFolder && [...Deno.readDirSync(folder)].length === 0) Deno.removeSync(folder);
    }
  }
}

function described({ path, before, after }: TextEdit, withDiff: boolean) {
  const action = before === null ? "create" : after === null ? "delete" : "update";
  if (!withDiff) return { path, action };
  // The lines around a change may hold another server's keys, so none is shown.
  const options = { context: 0, headerOptions: FILE_HEADERS_ONLY };
  const [from, to] = [before ?? "", after ?? ""];
  return {
    path,
    action,
    diff: createTwoFilesPatch(path, path, from, to, undefined, undefined, options),
  };
}

function* render({ written, files, notes }: SetupAnswer, style: Style): Iterable<string> {
  if (files.length === 0) yield "Nothing to change.";
  for (const { path, action, diff = "" } of files) {
    yield `${written ? `${action}d` : `would ${action}`} ${style.path(path)}`;
    for (const line of diff.split("\n").slice(2, -1)) {
      yield `  ${(line[0] === "+" ? style.good : line[0] === "-" ? style.bad : style.dim)(line)}`;
    }
  }
  yield* notes;
}
