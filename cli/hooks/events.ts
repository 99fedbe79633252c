/**
 * Reads a hook's event. One reader serves every host, since Cursor and VS Code also run the hooks that
 * were written for Claude Code.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { FileEditing } from "@ripple/gate/internal/hooks";
import { editsOfPatch } from "./apply_patch.ts";

/** What happened, in no host's terms. */
export interface HookEvent {
  readonly moment: "start" | "before_edit" | "after_edit" | "stop" | "before_tool";
  /** The host's own name for the event, which a reply repeats. */
  readonly name: string;
  readonly session: string;
  /** The subagent that it happened in, if any. */
  readonly subagent: string | undefined;
  readonly folder: string | undefined;
  /** Each `file` is as the host gave it. Undefined stands for a shell command, or for no tool. */
  readonly edits: readonly (FileEditing | undefined)[];
  /** The arguments of one of ripple's own tools, at `before_tool`. */
  readonly toolInput?: Record<string, unknown>;
  /** The agent is only still working because a stop hook made it. */
  readonly isContinued: boolean;
  readonly isCursors: boolean;
}

type Fields = Record<string, unknown>;

/** Undefined for an event that ripple has nothing to do with. */
export function parseEvent(json: string): HookEvent | undefined {
  const event = fieldsOf(parse(json));
  const name = textAt(event, "hook_event_name", "hookEventName") ?? "";
  const moment = MOMENTS.get(name.toLowerCase());
  if (!moment) return undefined;
  const common = {
    name,
    session: textAt(event, "conversation_id", "session_id", "sessionId") ?? "",
    subagent: textAt(event, "agent_id") ?? (/^subagent/i.test(name) ? "unnamed" : undefined),
    folder: textAt(event, "cwd") || listOf(event.workspace_roots).find(isText),
    isContinued: event.stop_hook_active === true || Number(event.loop_count) > 0,
    isCursors: "cursor_version" in event,
  };
  if (moment === "before_edit" && OWN_TOOLS.test(toolOf(event))) {
    return { ...common, moment: "before_tool", edits: [], toolInput: fieldsOf(event.tool_input) };
  }
  const calls = Array.isArray(event.tool_calls)
    ? event.tool_calls.map(fieldsOf).filter((call) => WRITING_TOOLS.test(toolOf(call)))
    : [event];
  const edits = calls.filter((call) => !READING_TOOLS.has(toolOf(call)))
    .flatMap((call): (FileEditing | undefined)[] => {
      // No file can have such a name, so the host's own edit will fail.
      const known = editsOf(call).filter(({ file }) => file && !file.includes("\0"));
      return known.length > 0 || moment === "before_edit" ? known : [undefined];
    });
  return edits.length > 0 ? { ...common, moment, edits } : undefined;
}

const MOMENTS = new Map<string, HookEvent["moment"]>([
  ["sessionstart", "start"],
  ["pretooluse", "before_edit"],
  ["beforetool", "before_edit"],
  ["posttooluse", "after_edit"],
  ["posttoolusefailure", "after_edit"],
  ["posttoolbatch", "after_edit"],
  ["aftertool", "after_edit"],
  ["stop", "stop"],
  ["subagentstop", "stop"],
  ["afteragent", "stop"],
]);

const OWN_TOOLS = /^mcp__(plugin_ripple_)?ripple__/;

/** A hook without a matcher gets these too. After any other tool, the files are looked at. */
const READING_TOOLS = new Set([
  ["Read", "Grep", "Glob", "LS", "NotebookRead"],
  ["read_file", "list_dir", "file_search", "grep_search", "semantic_search", "get_errors"],
].flat());

/** Claude Code's batch has no matcher, so its calls are chosen here. */
const WRITING_TOOLS = /^((Multi|Notebook)?Edit|Write|Bash|PowerShell)$/;

/** The tools that change the one file that they name. */
const FILE_TOOLS = new Set([
  // Claude Code and Cursor
  ["Edit", "MultiEdit", "NotebookEdit", "Write", "Delete", "StrReplace"],
  // Gemini CLI
  ["replace", "write_file"],
  // opencode and Copilot
  ["edit", "multiedit", "write", "create"],
  // VS Code
  ["create_file", "replace_string_in_file", "insert_edit_into_file", "edit_notebook_file"],
].flat());

function editsOf(call: Fields): FileEditing[] {
  const [tool, input] = [toolOf(call), fieldsOf(call.tool_input)];
  const patch = isText(call.tool_input)
    ? call.tool_input
    : textAt(input, "patchText", "patch", "input", "command");
  // Copilot calls its patch tool Edit.
  if (tool === "apply_patch" || tool === "Edit" && patch?.includes("*** Begin Patch")) {
    return editsOfPatch(patch ?? "");
  }
  if (tool === "editFiles") return listOf(input.files).filter(isText).map((file) => ({ file }));
  if (tool === "multi_replace_string_in_file") {
    return [...Map.groupBy(listOf(input.replacements).map(fieldsOf), fileIn)]
      .map(([file, parts]) => ({ file, replacements: replacementsIn(parts) }));
  }
  if (!FILE_TOOLS.has(tool) || input.command === "view") return [];
  return [{
    file: fileIn(input),
    content: tool === "Delete" ? null : textAt(input, "content", "contents", "file_text"),
    replacements: replacementsIn(Array.isArray(input.edits) ? input.edits.map(fieldsOf) : [input]),
    original: textAt(fieldsOf(call.tool_response), "originalFile"),
  }];
}

function fileIn(input: Fields): string {
  return textAt(input, "file_path", "notebook_path", "filePath", "path") ?? "";
}

/** Undefined unless every part is one. */
function replacementsIn(parts: readonly Fields[]): FileEditing["replacements"] {
  const replacements = [];
  for (const part of parts) {
    const old = textAt(part, "old_string", "oldString", "old_str");
    const now = textAt(part, "new_string", "newString", "new_str");
    if (old === undefined || now === undefined) return undefined;
    const all = [part.replace_all, part.replaceAll, part.allow_multiple].includes(true);
    replacements.push({ old, new: now, all });
  }
  return replacements;
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new RippleError(
      "usage",
      `Cannot read the hook's event "${json.trim().slice(0, 40)}": expected JSON on standard input`,
    );
  }
}

function toolOf(call: Fields): string {
  return textAt(call, "tool_name") ?? "";
}

/** The text under the first of these keys that has one. */
function textAt(fields: Fields, ...keys: string[]): string | undefined {
  return keys.map((key) => fields[key]).find(isText);
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? value as Fields : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
