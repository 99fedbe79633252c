/**
 * Where each host keeps its servers, hooks and instructions. Supporting another is a row here.
 * @module
 */

import { join } from "node:path";
import { homeFolder } from "@ripple/mcp/internal";
import type { JsonPath } from "./json_document.ts";

export const HOST_NAMES = [
  "claude-code",
  "cursor",
  "codex",
  "vscode",
  "gemini",
  "opencode",
] as const;
export type HostName = typeof HOST_NAMES[number];

/** `project` is for committing, `local` is this project in private, `user` is every project. */
export const SCOPES = ["project", "local", "user"] as const;
export type SetupScope = typeof SCOPES[number];

/** One host's files in one scope. Paths are absolute, or from the repository's root. */
export interface HostFiles {
  /** A `.json` or `.toml` file, and the place in it of the table of servers. */
  readonly server: { readonly file: string; readonly at: JsonPath };
  /** What follows `serve`. Without `--repo`, ripple goes by where the host starts it. */
  readonly serveFlags?: readonly string[];
  /** The file of hooks, where the host has them. */
  readonly hooks?: string;
  /** The script that stands in for hooks, where the host has only plugins. All of it is ripple's. */
  readonly plugin?: string;
  /** The Markdown file that the agent reads. */
  readonly instructions?: string;
  /** Where an earlier `setup` put the instructions. */
  readonly formerInstructions?: string;
  /** The file that lists the tools which need no prompt. */
  readonly permissions?: string;
  /** What this scope cannot do. */
  readonly caveat?: string;
  /** The files that git must not see. */
  readonly private?: readonly string[];
}

/** A hook, by the host's name for its event. */
export interface HookEntry {
  readonly event: string;
  readonly matcher?: string;
  /** The matcher that an earlier `setup` wrote. Any other is the user's choice, and stays. */
  readonly formerMatcher?: string;
  /** In seconds. ripple keeps to much less by itself. */
  readonly timeout: number;
}

/** What is the same in every scope. */
export interface Host {
  readonly title: string;
  /** What the user must still do. */
  readonly next: string;
  readonly hooks?: readonly HookEntry[];
  /** Its file of hooks has a `version`, and lists handlers with no group around them. */
  readonly hasFlatHooks?: boolean;
  /** How many of its units of time make a second, if not one. */
  readonly ticksPerSecond?: number;
  /** It starts a server from one list of words, and not from `command` and `args`. */
  readonly hasCommandList?: boolean;
  /** Where its settings list the tools that need no prompt, and what it puts before ripple's. */
  readonly allowList?: { readonly at: JsonPath; readonly prefix: string };
  /** Events that an earlier `setup` hooked, and that `hooks` now covers. */
  readonly formerEvents?: readonly string[];
  placements(root: string, env: Record<string, string>): Partial<Record<SetupScope, HostFiles>>;
}

const IN_WORKSPACE = ["--repo", "${workspaceFolder}"];

export const HOSTS: Readonly<Record<HostName, Host>> = {
  "claude-code": {
    title: "Claude Code",
    next: "Start Claude Code again, and allow the ripple server if it asks.",
    hooks: [
      { event: "SessionStart", timeout: 10 },
      {
        event: "PreToolUse",
        matcher: "^(Edit|Write|MultiEdit|NotebookEdit|mcp__(plugin_ripple_)?ripple__.*)$",
        formerMatcher: "Edit|Write|MultiEdit",
        timeout: 10,
      },
      // It comes once after all of a turn's calls, failed ones included.
      { event: "PostToolBatch", timeout: 10 },
      { event: "SubagentStop", timeout: 30 },
      { event: "Stop", timeout: 30 },
    ],
    formerEvents: ["PostToolUse"],
    allowList: { at: ["permissions", "allow"], prefix: "mcp__ripple__" },
    placements(root, env) {
      const own = env.CLAUDE_CONFIG_DIR || join(homeFolder(env), ".claude");
      const file = join(env.CLAUDE_CONFIG_DIR || homeFolder(env), ".claude.json");
      return {
        project: {
          server: { file: ".mcp.json", at: ["mcpServers"] },
          hooks: ".claude/settings.json",
          permissions: ".claude/settings.json",
          // A CLAUDE.md or CLAUDE.local.md would make Claude Code stop reading AGENTS.md.
          instructions: ".claude/rules/ripple.md",
          formerInstructions: "CLAUDE.md",
          caveat: "Started in a subfolder, Claude Code runs no hook of the project scope. " +
            "If you work that way, use `--scope local`, `--scope user` or ripple's plugin.",
        },
        local: {
          server: { file, at: ["projects", root.replaceAll("\\", "/"), "mcpServers"] },
          hooks: ".claude/settings.local.json",
          permissions: ".claude/settings.local.json",
          instructions: ".claude/rules/ripple.local.md",
          formerInstructions: "CLAUDE.local.md",
          private: [".claude/settings.local.json", ".claude/rules/ripple.local.md"],
        },
        user: {
          server: { file, at: ["mcpServers"] },
          hooks: join(own, "settings.json"),
          permissions: join(own, "settings.json"),
          instructions: join(own, "CLAUDE.md"),
        },
      };
    },
  },
  "cursor": {
    title: "Cursor",
    next: "Turn ripple on in Cursor's MCP settings.",
    hasFlatHooks: true,
    hooks: [
      { event: "sessionStart", timeout: 10 },
      { event: "preToolUse", matcher: "Write|Delete", timeout: 10 },
      { event: "postToolUse", matcher: "Write|Delete|Shell", timeout: 10 },
      { event: "stop", timeout: 30 },
    ],
    placements(_, env) {
      const under = (folder: string) => ({
        server: { file: join(folder, ".cursor/mcp.json"), at: ["mcpServers"] },
        serveFlags: IN_WORKSPACE,
        hooks: join(folder, ".cursor/hooks.json"),
      });
      return { project: { ...under(""), instructions: "AGENTS.md" }, user: under(homeFolder(env)) };
    },
  },
  "codex": {
    title: "Codex",
    next: "Start Codex again, and trust the project and ripple's hooks. " +
      "Until then, `codex exec` skips the hooks in silence.",
    hooks: [
      { event: "SessionStart", timeout: 10 },
      { event: "PreToolUse", matcher: "apply_patch", timeout: 10 },
      { event: "PostToolUse", matcher: "apply_patch|Bash", timeout: 10 },
      { event: "SubagentStop", timeout: 30 },
      { event: "Stop", timeout: 30 },
    ],
    placements(_, env) {
      const own = codexHome(env);
      const at = ["mcp_servers"];
      return {
        project: {
          server: { file: ".codex/config.toml", at },
          hooks: ".codex/hooks.json",
          instructions: "AGENTS.md",
        },
        user: {
          server: { file: join(own, "config.toml"), at },
          hooks: join(own, "hooks.json"),
          instructions: join(own, "AGENTS.md"),
        },
      };
    },
  },
  "vscode": {
    title: "VS Code",
    next: 'Run "MCP: List Servers" in VS Code, and start ripple.',
    hasFlatHooks: true,
    // Its own harness ignores matchers, so the hook itself tells the tools apart.
    hooks: [
      { event: "SessionStart", timeout: 10 },
      { event: "PreToolUse", timeout: 10 },
      { event: "PostToolUse", timeout: 10 },
      { event: "Stop", timeout: 30 },
    ],
    placements: () => ({
      project: {
        server: { file: ".vscode/mcp.json", at: ["servers"] },
        serveFlags: IN_WORKSPACE,
        hooks: ".github/hooks/ripple.json",
        instructions: ".github/copilot-instructions.md",
      },
    }),
  },
  "gemini": {
    title: "Gemini CLI",
    next: "Start Gemini CLI again, and trust the folder if it asks.",
    ticksPerSecond: 1000,
    hooks: [
      { event: "SessionStart", timeout: 10 },
      { event: "BeforeTool", matcher: "^(replace|write_file)$", timeout: 10 },
      { event: "AfterTool", matcher: "^(replace|write_file|run_shell_command)$", timeout: 10 },
      { event: "AfterAgent", timeout: 30 },
    ],
    allowList: { at: ["tools", "allowed"], prefix: "mcp_ripple_" },
    placements(_, env) {
      const own = join(env.GEMINI_CLI_HOME || homeFolder(env), ".gemini");
      const allIn = (file: string) => ({
        server: { file, at: ["mcpServers"] },
        hooks: file,
        permissions: file,
      });
      return {
        project: { ...allIn(".gemini/settings.json"), instructions: "GEMINI.md" },
        user: { ...allIn(join(own, "settings.json")), instructions: join(own, "GEMINI.md") },
      };
    },
  },
  "opencode": {
    title: "opencode",
    next: "Start opencode again.",
    hasCommandList: true,
    placements(_, env) {
      const own = join(env.XDG_CONFIG_HOME || join(homeFolder(env), ".config"), "opencode");
      // It gets no instructions: a new AGENTS.md would make it stop reading CLAUDE.md, so the plugin
      // passes them on.
      return {
        project: {
          server: { file: "opencode.json", at: ["mcp"] },
          plugin: ".opencode/plugins/ripple.js",
          caveat:
            "`opencode run` exits before a plugin can speak at the stop, so there a break is " +
            "named only after its edit.",
        },
        user: {
          server: { file: join(own, "opencode.json"), at: ["mcp"] },
          plugin: join(own, "plugins/ripple.js"),
        },
      };
    },
  },
};

/** The folder of Codex's own settings. */
export function codexHome(env: Record<string, string>): string {
  return env.CODEX_HOME || join(homeFolder(env), ".codex");
}
