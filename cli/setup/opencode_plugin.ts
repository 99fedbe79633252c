/**
 * opencode has plugins where other hosts have hooks. This writes the one that passes its events on to
 * `ripple hook opencode`.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { Drafts } from "./drafts.ts";
import { NOT_INSTALLED } from "./hook_entries.ts";

const HEADER =
  "// Written by `ripple setup opencode`, which replaces this file when it is run again.";

interface PluginParts {
  readonly launch: readonly string[];
  readonly instructions: readonly string[];
}

/** Writes the plugin, or, given no parts, deletes it. A file that is the user's own is left alone. */
export function setOpencodePlugin(drafts: Drafts, file: string, parts?: PluginParts): void {
  const present = drafts.read(file);
  if (present === "" || present.startsWith(HEADER)) {
    const text = parts ? pluginText(parts) : "";
    // A checkout may have given it other line ends.
    if (text !== present.replaceAll("\r\n", "\n")) drafts.write(file, text);
  } else if (parts) {
    const cause = "ripple did not write it; move it away first";
    throw new RippleError("invalid_config", `Cannot update "${file}": ${cause}`);
  }
}

function pluginText({ launch, instructions }: PluginParts): string {
  return `${HEADER}
import { execFile } from "node:child_process";

const [PROGRAM, ...ARGS] = ${JSON.stringify([...launch, "hook", "opencode"])};
const INSTRUCTIONS = ${JSON.stringify(instructions, null, 2)};
const NOT_INSTALLED = ${JSON.stringify(NOT_INSTALLED)};
const EDITING = ["edit", "multiedit", "write", "apply_patch"];

export const Ripple = async ({ client, directory }) => {
  let isMissing = false;
  const parents = new Map();
  const interrupted = new Set();

  /** A subagent's edits count as those of the session that started it. */
  const mainSession = (id) => parents.has(id) ? mainSession(parents.get(id)) : id;

  /** ripple's reply. Whatever goes wrong, there is none, and the agent's work goes on. */
  const hook = (hook_event_name, id, fields) =>
    new Promise((resolve) => {
      if (isMissing) return resolve({});
      const session_id = mainSession(id);
      const env = { ...process.env, RIPPLE_LOG_EVENTS: "0" };
      const options = { cwd: directory, env, timeout: 60_000, shell: process.platform === "win32" };
      const child = execFile(PROGRAM, ARGS, options, (error, stdout) => {
        if (error?.code === "ENOENT" && !isMissing) {
          isMissing = true;
          client.tui.showToast({ body: { message: NOT_INSTALLED, variant: "warning" } }).catch(() => {});
        }
        try {
          resolve(JSON.parse(stdout));
        } catch {
          resolve({});
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }));
    });

  return {
    "chat.message": async ({ sessionID }) => {
      interrupted.delete(sessionID);
      await hook("SessionStart", sessionID);
    },
    "experimental.chat.system.transform": async (_, { system }) => {
      system.push(isMissing ? NOT_INSTALLED : INSTRUCTIONS.join("\\n"));
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!EDITING.includes(tool)) return;
      const reply = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (reply.denies) throw new Error(reply.text);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!EDITING.includes(tool) && tool !== "bash") return;
      const { text } = await hook("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (text) result.output += "\\n\\n" + text;
    },
    event: async ({ event }) => {
      const { info, sessionID: id } = event.properties;
      if (event.type === "session.created" && info.parentID) parents.set(info.id, info.parentID);
      // The user's Escape is such an error, and must not set the agent going again.
      if (event.type === "session.error") interrupted.add(id);
      if (event.type !== "session.idle" || parents.has(id) || interrupted.has(id)) return;
      // ripple names each open break once, so this cannot go on for ever.
      const { text } = await hook("Stop", id);
      if (text) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text }] } });
    },
  };
};
`;
}
