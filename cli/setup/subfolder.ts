/**
 * Started in a subfolder, Claude Code finds the project's server but none of its hooks, and does not
 * say so. The server is then the only part of ripple that runs, so it tells the agent.
 * @module
 */

import { join } from "node:path";
import { attempt } from "@ripple/analysis/internal/error";
import { realPath } from "@ripple/gate/internal/paths";
import { rootAbove } from "@ripple/mcp/internal";
import { Drafts } from "./drafts.ts";
import { enablesPlugin, handlersOf } from "./hook_entries.ts";
import { HOSTS } from "./hosts.ts";
import { JsonDocument } from "./json_document.ts";

/** What to say to a session that began in this folder; undefined where its hooks run. */
export function subfolderNotice(folder: string, env: Record<string, string>): string | undefined {
  const root = attempt(() => rootAbove(folder));
  if (!root || realPath(folder) === root || env.CLAUDE_PLUGIN_ROOT) return undefined;
  const { project, local, user } = HOSTS["claude-code"].placements(root, env);
  const drafts = new Drafts(root);
  const hasHooks = (file: string) =>
    attempt(() => {
      const document = new JsonDocument(file, drafts.read(file));
      return handlersOf(document, "Stop").length > 0 || enablesPlugin(document);
    });
  const running = [local!.hooks!, user!.hooks!, join(folder, project!.hooks!)];
  if (!hasHooks(project!.hooks!) || running.some(hasHooks)) return undefined;
  return "ripple's hooks are off in this session, so no edit is checked by itself: Claude Code was " +
    "started in a subfolder, where it runs no hook of the project scope. The user can start it in " +
    "the repository's root, or run `ripple setup claude-code --scope local`.";
}
