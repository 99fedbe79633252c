/**
 * Makes ripple's tools follow an agent into another work tree. Claude Code does not tell a server of
 * that move, so the tools would go on answering for the checkout where the session began.
 * @module
 */

import { workTreeAt } from "@ripple/mcp/internal";
import type { HookEvent } from "./events.ts";
import type { HookReply } from "./hosts.ts";

/** The call's arguments with the agent's work tree; undefined where they are right as they are. */
export function inAgentsWorkTree(
  { folder, toolInput }: HookEvent,
  projectFolder: string | undefined,
): HookReply | undefined {
  if (!folder || toolInput?.worktree) return undefined;
  const here = workTreeAt(folder);
  const project = projectFolder ? workTreeAt(projectFolder) : here;
  if (!here.git || here.gitCommon !== project.gitCommon) return undefined;
  if (here.git === here.gitCommon && here.git === project.git) return undefined;
  return { text: "", toolInput: { ...toolInput, worktree: here.root } };
}
