/**
 * The Claude Code plugin in `plugin/`, and the marketplace that lists it. Its server and hooks are those
 * that `ripple setup claude-code` writes, so they are generated: `deno task plugin`.
 * @module
 */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { VERSION } from "@ripple/mcp/internal";
import { Drafts } from "../cli/setup/drafts.ts";
import { addHooks } from "../cli/setup/hook_entries.ts";
import { allowedTools } from "../cli/setup/permissions.ts";
import { NEW_ENTRY_FLAGS } from "../cli/setup/server_entry.ts";
import { ROOT } from "./project.ts";

const ABOUT = "Know what breaks before you change it: callers, broken places and affected tests " +
  "for Python, TypeScript and JavaScript. Needs the ripple command on PATH.";

const SKILL = `---
name: ripple
description: Find every use of a function, class or field before renaming, removing or changing its signature, and run only the tests that a change can fail. For Python, TypeScript and JavaScript.
allowed-tools: ${allowedTools(false).map((tool) => `mcp__plugin_ripple_ripple__${tool}`).join(" ")}
---

1. Before the change, call \`impact\` with the symbol. \`depth: 1\` is enough for a rename or a new
   signature. It has searched every text file, templates included, so no grep is needed.
2. Read its \`mentions\` and \`possible_missed_callers\` yourself: ripple could neither confirm nor rule
   them out.
3. Edit. A hook lists the places that an edit broke, and is silent otherwise. \`ripple edits apply\`
   mends those that follow from a rename.
4. Call \`check\` with \`affected: true\`.
5. Where \`.ripple/policy.json\` exists, save a plan with \`ripple_plan_context\` before step 3, and end
   with \`ripple_gate\`.
`;

/** The text of each file, by its path in the checkout. */
export function pluginFiles(): Record<string, string> {
  const drafts = new Drafts(ROOT);
  const hooks = "plugin/hooks/hooks.json";
  drafts.write(hooks, "");
  addHooks(drafts, hooks, "claude-code", ["ripple"]);
  const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  const author = { name: "ripple" };
  const ripple = { command: "ripple", args: ["serve", ...NEW_ENTRY_FLAGS] };
  return {
    ".claude-plugin/marketplace.json": json({
      name: "ripple",
      description: ABOUT,
      owner: author,
      plugins: [{ name: "ripple", source: "./plugin", description: ABOUT }],
    }),
    "plugin/.claude-plugin/plugin.json": json({
      name: "ripple",
      version: VERSION,
      description: ABOUT,
      author,
    }),
    "plugin/.mcp.json": json({ mcpServers: { ripple } }),
    [hooks]: drafts.read(hooks),
    "plugin/skills/ripple/SKILL.md": SKILL,
  };
}

if (import.meta.main) {
  for (const [path, text] of Object.entries(pluginFiles())) {
    mkdirSync(dirname(join(ROOT, path)), { recursive: true });
    writeFileSync(join(ROOT, path), text);
  }
}
