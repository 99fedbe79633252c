/**
 * The command that hosts run.
 * @module
 */

import type { Command } from "../command.ts";
import { LANGUAGE_SERVER_OPTION } from "./options.ts";
import { RUNNER_OPTIONS } from "./runner_options.ts";

export const commands: readonly Command[] = [{
  name: "serve",
  summary: "Run the MCP server on standard input and output",
  options: [
    {
      flags: "--tools <groups>",
      description: "any of graph,edits,gate (default: all); auto holds back the gate's " +
        "until the repository has a policy or a plan",
    },
    {
      flags: "--compact",
      description: "give impact in its compact form, unless a call says otherwise",
      trusted: true,
    },
    ...RUNNER_OPTIONS,
    LANGUAGE_SERVER_OPTION,
  ],
  examples: ['claude mcp add ripple -- ripple serve --repo "$PWD"', "ripple serve --tools graph"],
  async run({ tools }, cli) {
    const { repo, trusted, signal } = cli;
    const { serve } = await import("@ripple/mcp/internal/server");
    const env = Deno.env.toObject();
    const notice = env.CLAUDE_PROJECT_DIR &&
      (await import("../setup/subfolder.ts")).subfolderNotice(env.CLAUDE_PROJECT_DIR, env);
    if (notice) cli.warn(notice);
    await serve({
      notice,
      root: repo ?? (Deno.env.get("RIPPLE_WORKSPACE_ROOT") || undefined),
      tools: (tools as string | undefined)?.split(",").map((group) => group.trim()),
      trusted,
      signal,
    });
  },
}];
