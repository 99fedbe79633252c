/**
 * The three conditions that are compared, and all that differs between them.
 * @module
 */

import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { NEW_ENTRY_FLAGS } from "../../cli/setup/server_entry.ts";
import type { Request } from "../agents/agent.ts";
import { installRipple, saveBoundary } from "../private_ripple.ts";
import type { Task } from "../task.ts";
import type { Workspace } from "../workspace.ts";

/** No ripple; its MCP server; its server and its hooks. */
export const ARMS = ["without", "server", "hooks"] as const;
export type Arm = typeof ARMS[number];

export interface Equipment extends Pick<Request, "server" | "hooks"> {
  readonly path: string;
}

export async function equip(arm: Arm, task: Task, workspace: Workspace): Promise<Equipment> {
  const path = pathWithoutRipple(workspace.env.PATH, workspace.scratch);
  if (arm === "without") return { path };
  const ripple = await installRipple(workspace);
  await saveBoundary(ripple, workspace.root, task);
  return {
    path: dirname(ripple) + delimiter + path,
    server: [ripple, "serve", "--repo", workspace.root, ...NEW_ENTRY_FLAGS],
    hooks: arm === "hooks" ? [ripple] : undefined,
  };
}

/** A folder that holds ripple may hold the agent too, so links to the rest take its place. */
export function pathWithoutRipple(path: string, scratch: string): string {
  return path.split(delimiter).map((folder, position) => {
    if (!existsSync(join(folder, "ripple"))) return folder;
    const substitute = join(scratch, `path-${position}`);
    mkdirSync(substitute);
    for (const name of readdirSync(folder).filter((name) => !name.startsWith("ripple"))) {
      symlinkSync(join(folder, name), join(substitute, name));
    }
    return substitute;
  }).join(delimiter);
}
