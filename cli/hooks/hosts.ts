/**
 * How each host wants a hook's reply. No reply ever allows an edit: that would skip the prompt that
 * the user has asked for.
 * @module
 */

import type { HostName } from "../setup/hosts.ts";
import type { HookEvent } from "./events.ts";

/** What ripple has to say: a reason to refuse the edit, or a note. */
export interface HookReply {
  readonly denies?: boolean;
  readonly text: string;
  /** Other arguments for the tool. The user's permissions still hold. */
  readonly toolInput?: Record<string, unknown>;
}

export interface HookHost {
  readonly title: string;
  /** The JSON to print; undefined where the host has no way to pass this reply on. */
  render(event: HookEvent, reply: HookReply): object | undefined;
}

/** Codex has taken over Claude Code's shapes. */
const renderForClaudeCode: HookHost["render"] = (event, reply) => {
  const { text, toolInput } = reply;
  if (event.moment === "stop") {
    return event.isContinued ? { systemMessage: text } : { decision: "block", reason: text };
  }
  const fields = toolInput ? { updatedInput: toolInput } : editFields(reply);
  const hookEventName = event.name[0].toUpperCase() + event.name.slice(1);
  return { hookSpecificOutput: { hookEventName, ...fields } };
};

/**
 * An edit that may go on gets no output, which Cursor lets through unless the entry has `failClosed`.
 * Any JSON without a `permission` would block it. See https://cursor.com/docs/hooks.
 */
const renderForCursor: HookHost["render"] = ({ moment, isContinued }, { denies, text }) => {
  if (denies) return { permission: "deny", agent_message: text, user_message: text };
  if (moment === "stop") return isContinued ? undefined : { followup_message: text };
  return moment === "after_edit" ? { additional_context: text } : undefined;
};

/** VS Code's own harness reads the fields in `hookSpecificOutput`, and Copilot's those at the top. */
const renderForVsCode: HookHost["render"] = ({ moment, name, isContinued }, reply) => {
  if (moment === "stop" && isContinued) return { systemMessage: reply.text };
  const fields = moment === "stop" ? { decision: "block", reason: reply.text } : editFields(reply);
  return { ...fields, hookSpecificOutput: { hookEventName: name, ...fields } };
};

/** A refusal of an edit, or a note on it, in Claude Code's words. */
function editFields({ denies, text }: HookReply): object {
  return denies
    ? { permissionDecision: "deny", permissionDecisionReason: text }
    : { additionalContext: text };
}

export const HOOK_HOSTS: Readonly<Record<string, HookHost>> = {
  "claude-code": {
    title: "Claude Code",
    // Cursor runs Claude Code's hooks too.
    render: (event, reply) =>
      (event.isCursors ? renderForCursor : renderForClaudeCode)(event, reply),
  },
  "codex": { title: "Codex", render: renderForClaudeCode },
  "cursor": { title: "Cursor", render: renderForCursor },
  "vscode": { title: "VS Code", render: renderForVsCode },
  "gemini": {
    title: "Gemini CLI",
    render({ moment, name, isContinued }, { denies, text }) {
      if (moment === "stop" && isContinued) return { systemMessage: text };
      if (denies || moment === "stop") return { decision: "deny", reason: text };
      if (moment !== "after_edit") return undefined;
      return { hookSpecificOutput: { hookEventName: name, additionalContext: text } };
    },
  },
  // Only ripple's own plugin reads this.
  "opencode": { title: "opencode", render: (_, { denies, text }) => ({ denies, text }) },
} satisfies Record<HostName, HookHost>;
