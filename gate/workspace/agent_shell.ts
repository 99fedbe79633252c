/**
 * Tells an agent's shell from a person's, by what its host sets there.
 * @module
 */

/** Those of Claude Code, Codex, Gemini CLI, opencode, Cursor, and the two harnesses of VS Code. */
const AGENT_MARKS = [
  "CLAUDECODE",
  "CODEX_THREAD_ID",
  "GEMINI_CLI",
  "OPENCODE",
  "CURSOR_AGENT",
  "COPILOT_AGENT",
  "COPILOT_CLI",
];

/** It chooses only how ripple speaks, never what is allowed: an agent can unset a variable. */
export function isAgentsShell(): boolean {
  return AGENT_MARKS.some((name) => Deno.env.get(name));
}
