/**
 * Puts the gate into git's hooks. Its block goes first, since a hook that is there may end in `exit`
 * or `exec`, and then nothing after it would run.
 * @module
 */

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import type { Survey } from "@ripple/gate/internal/answers";
import { Drafts, type TextEdit } from "../setup/drafts.ts";
import { shellLine } from "../setup/launch_command.ts";
import { type Markers, withBlock } from "../setup/marked_block.ts";

/** The edits after which both hooks start ripple by `launch`; none where they do. */
export function gitHookEdits(
  root: string,
  { hookFolders, prefix }: Survey,
  launch: readonly string[],
): (TextEdit & { executable: true })[] {
  const drafts = new Drafts(root);
  const paths = hookFolders.flatMap((folder) => HOOKS.map((hook) => join(folder, hook)));
  for (const path of paths) {
    const hook = basename(path);
    const markers: Markers = [`# >>> ripple ${hook} hook`, `# <<< ripple ${hook} hook`];
    const text = shellScriptAt(drafts, path);
    const [first] = /^#!.*\n/.exec(text) ?? [""];
    const rest = withBlock(path, text.slice(first.length), markers, undefined);
    drafts.write(path, first + withBlock(path, "", markers, blockFor(hook, launch, prefix)) + rest);
  }
  const edits = drafts.edits();
  // Git passes over a hook that may not be executed.
  const dormant = paths.filter((path) => !edits.some((edit) => edit.path === path) && !mayRun(path))
    .map((path) => ({ path, before: drafts.read(path), after: drafts.read(path) }));
  return [...edits, ...dormant].map((edit) => ({ ...edit, executable: true }));
}

const HOOKS = ["pre-commit", "post-commit"];
const SHELL = /^#!.*\b(sh|bash|dash|zsh|ksh|ash)\b/;

/** The hook as a shell script. One in another language is moved, and called. */
function shellScriptAt(drafts: Drafts, path: string): string {
  const text = drafts.read(path);
  if (!text.startsWith("#!")) return text || "#!/bin/sh\n";
  if (SHELL.test(text)) return text.includes("\n") ? text : `${text}\n`;
  const moved = `${path}.before-ripple`;
  if (existsSync(moved) && drafts.read(moved) !== text) {
    const cause = `it is no shell script, and ${basename(moved)} is taken; remove one of them`;
    throw new RippleError("exists", `Cannot add to "${path}": ${cause}`);
  }
  drafts.write(moved, text);
  return `#!/bin/sh\nexec "$0.before-ripple" "$@"\n`;
}

/**
 * A hook may be committed and run on a machine without ripple. There it blocks only a commit that
 * is made under a plan of that work tree's own.
 */
function blockFor(hook: string, launch: readonly string[], prefix: string): string[] {
  const words = ["hook", hook, ...prefix ? ["--repo", prefix] : []];
  const ending = hook === "pre-commit" ? "exit 1" : "true";
  const launches = launch[0] === "ripple" ? [launch] : [launch, ["ripple"]];
  const intent = shellLine([`${prefix}.ripple/intents/latest.json`]);
  const unchecked = [
    `elif grep -qs '^  "protocol": "ripple-change-intent"' ${intent} &&`,
    `  ! git cat-file blob HEAD:${intent} 2>/dev/null | cmp -s - ${intent}; then`,
    `  echo "A plan is active, but ripple is not on PATH to check this commit." >&2; exit 1`,
  ];
  return [
    ...launches.flatMap((start, at) => [
      `${at === 0 ? "if" : "elif"} command -v ${shellLine([start[0]])} >/dev/null 2>&1; then`,
      `  ${shellLine([...start, ...words])} || ${ending}`,
    ]),
    ...hook === "pre-commit" ? unchecked : [],
    "fi",
  ];
}

function mayRun(path: string): boolean {
  return Deno.build.os === "windows" || (Deno.statSync(path).mode! & 0o100) !== 0;
}
