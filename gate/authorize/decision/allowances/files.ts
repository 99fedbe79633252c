/**
 * The allowances that go by a file's name: prose, the policy's own paths, and snapshots.
 * @module
 */

import { join, posix } from "node:path";
import { decode, type FileChange, languageOf } from "@ripple/analysis/internal";
import { attempt } from "@ripple/analysis/internal/error";
import { realPath } from "../../../workspace/paths.ts";
import { matches } from "../../policy/explain.ts";
import type { Allow } from "../../policy/policy.ts";
import { textOf } from "../boundary.ts";

/** Whether the policy lets any plan write this file. Moving or deleting it is not allowed. */
export function isAlwaysAllowed(file: FileChange, allow: Allow, root: string): boolean {
  const { path } = file;
  const isNamed = allow.paths?.some((pattern) => matches(pattern, path)) ||
    (allow.prose && PROSE.test(path) && !NOT_PROSE.test(path));
  return Boolean(isNamed) && isWritten(file) && !instructsAgents(path, root);
}

/** Whether it holds new snapshots of one of these test files, and lost none. */
export function isSnapshotUpdate(file: FileChange, tests: readonly string[]): boolean {
  if (!isWritten(file)) return false;
  const [old, now] = [file.before, file.after].map((version) => textOf(file.path, version));
  if (languageOf(file.path)) {
    return tests.includes(file.path) && old.replace(INLINE, "") === now.replace(INLINE, "");
  }
  const owns = (test: string) => {
    const { dir, base, name } = posix.parse(test);
    const folder = posix.join(dir, "__snapshots__");
    return [`${folder}/${base}.snap`, `${folder}/${name}.ambr`, `${test}.snapshot`]
      .includes(file.path) || file.path.startsWith(`${folder}/${name}/`);
  };
  const kept = new Set(now.match(ENTRY));
  return tests.some(owns) && (old.match(ENTRY) ?? []).every((entry) => kept.has(entry));
}

const PROSE =
  /\.(md|markdown|rst|adoc)$|(^|\/)(CHANGELOG|CHANGES|HISTORY|NEWS|README|AUTHORS)(\.txt)?$/i;
/** Programs and tests read these. Of the hidden folders, only Changesets' holds prose. */
const NOT_PROSE =
  /(^|\/)(\.(?!changeset\/)[^/]+|tests?|__\w+__|fixtures?|testdata|templates|prompts?)\//i;
const INSTRUCTIONS =
  /(^|\/)((AGENTS?|CLAUDE|GEMINI|QWEN|WARP|SKILL|CONVENTIONS|copilot-instructions)(\.\w+)?\.md$|\.\w+rules\b|(skills|agents|\.claude|\.cursor|\.codex|\.gemini|\.agents)\/)|\.(instructions|prompt|agent|chatmode)\.md$|\.md[xc]$/i;
/** The text of an inline snapshot. One that holds `${` would run code, and so is not matched. */
const INLINE = /(?<=InlineSnapshot\(\s*`)(?:[^`\\$]|\\[^]|\$(?!\{))*(?=`)/g;
/** The name of one snapshot, as Jest, Vitest, Deno, Node and syrupy write it. */
const ENTRY = /^(exports|snapshot)\[`.*`\]|^# name: .*\S/gm;

function isWritten({ status, before, after, doubt }: FileChange): boolean {
  return (status === "added" || status === "changed") && !doubt &&
    after!.mode === (before?.mode ?? "file") && after!.mode !== "symlink";
}

/** Also a file that an agent's instructions are a link to, or bring in with `@path`. */
function instructsAgents(path: string, root: string): boolean {
  if (INSTRUCTIONS.test(path)) return true;
  const files = new Set(["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md"]);
  for (const file of files) {
    const real = realPath(join(root, file));
    if (real === undefined) continue;
    if (real === join(root, path)) return true;
    const text = attempt(() => decode(real, Deno.readFileSync(real))?.text) ?? "";
    for (const [, name] of text.matchAll(/(?:^|\s)@([\w./-]*\w)/g)) {
      const imported = posix.join(posix.dirname(file), name);
      if (imported === path) return true;
      if (files.size < MAX_IMPORTED) files.add(imported);
    }
  }
  return false;
}

/** A link to a folder could make the imports endless. */
const MAX_IMPORTED = 200;
