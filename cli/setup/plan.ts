/**
 * Works out the edits that connect a host to ripple, or take it away again. It writes nothing.
 * @module
 */

import { join } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import { destination, workTreeAt } from "@ripple/mcp/internal";
import { Drafts, type TextEdit } from "./drafts.ts";
import { addHooks, removeHooks } from "./hook_entries.ts";
import { HOST_NAMES, type HostFiles, HOSTS, type SetupScope } from "./hosts.ts";
import { type Markers, withBlock } from "./marked_block.ts";
import { setOpencodePlugin } from "./opencode_plugin.ts";
import { addPermissions, removePermissions } from "./permissions.ts";
import {
  addServer,
  HASH_MARKERS,
  registeredCommand,
  removeServer,
  type ServerRequest,
} from "./server_entry.ts";

/** What to set up. */
export interface SetupRequest extends ServerRequest {
  readonly root: string;
  readonly scope: SetupScope;
  readonly remove?: boolean;
  readonly env: Record<string, string>;
}

const MARKDOWN_MARKERS: Markers = ["<!-- ripple setup: start -->", "<!-- ripple setup: end -->"];

/** Subagents never see a server's instructions, but they do read these. */
const INSTRUCTIONS = [
  "ripple knows this repository's call graph; use its MCP tools, or the same commands in a shell.",
  "- Before changing a function, method or class, run `ripple impact NAME` in place of a grep for callers (`--depth 1` is enough for a rename or a new signature).",
  "- Read its `mentions` and `possible_missed_callers` yourself: ripple could neither confirm nor rule them out.",
  "- After editing, run `ripple check --affected` for just the tests that can fail.",
];

/** The edits; none where all is as it should be. */
export function planSetup(request: SetupRequest): TextEdit[] {
  const { root, host, remove, launch, allowCheck = false } = request;
  const placement = placementOf(request);
  if (allowCheck && host !== "codex" && !placement.permissions) {
    const cause = `allow the check tool in ${HOSTS[host].title}'s own settings`;
    throw new RippleError("usage", `Cannot use "--allow-check" for ${host}: ${cause}`);
  }
  const drafts = new Drafts(root);
  const setBlock = (file: string, markers: Markers, lines: readonly string[] | undefined) =>
    drafts.write(file, withBlock(file, drafts.read(file), markers, lines));

  if (remove) removeServer(drafts, placement);
  else addServer(drafts, placement, request);
  if (placement.hooks && remove) removeHooks(drafts, placement.hooks);
  else if (placement.hooks) addHooks(drafts, placement.hooks, host, launch);
  const { plugin, permissions } = placement;
  if (plugin) {
    setOpencodePlugin(drafts, plugin, remove ? undefined : { launch, instructions: INSTRUCTIONS });
  }
  if (permissions && remove) removePermissions(drafts, permissions, HOSTS[host].allowList!);
  else if (permissions) addPermissions(drafts, permissions, HOSTS[host].allowList!, allowCheck);
  const { instructions, formerInstructions: former } = placement;
  if (instructions && !(remove && isReadByAnotherHost(drafts, instructions, request))) {
    setBlock(instructions, MARKDOWN_MARKERS, remove ? undefined : INSTRUCTIONS);
  }
  if (former && !isReadByAnotherHost(drafts, former, request)) {
    setBlock(former, MARKDOWN_MARKERS, undefined);
  }
  const { gitCommon } = workTreeAt(root);
  if (placement.private && gitCommon) {
    const exclude = join(gitCommon, "info/exclude");
    // What the user added to a file that was private must not come into git's sight.
    const kept = former && drafts.read(former) && drafts.read(exclude).includes(`**/${former}`);
    const patterns = [...placement.private, ...kept ? [former] : []].map((path) => `**/${path}`);
    setBlock(exclude, HASH_MARKERS, remove ? undefined : patterns);
  }
  return drafts.edits();
}

function placementOf({ root, host, scope, env }: SetupRequest): HostFiles {
  const placements = HOSTS[host].placements(root, env);
  if (placements[scope]) return placements[scope];
  const cause = `${HOSTS[host].title} has only ${Object.keys(placements).join(" and ")}`;
  throw new RippleError("usage", `Cannot use scope "${scope}": ${cause}`);
}

function isReadByAnotherHost(drafts: Drafts, file: string, request: SetupRequest): boolean {
  return HOST_NAMES.filter((name) => name !== request.host).some((name) => {
    const other = HOSTS[name].placements(request.root, request.env)[request.scope];
    // CLAUDE.md is often a link to AGENTS.md.
    return other?.instructions &&
      destination(request.root, other.instructions) === destination(request.root, file) &&
      registeredCommand(drafts, other);
  });
}
