/**
 * The real hosts at their pinned releases: how each is installed, and how it is pointed at the
 * scripted model with a made-up key. Each has a folder of its own, so none slows the other tests.
 * @module
 */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { arch } from "node:process";
import { stringify } from "smol-toml";
import { installNodeTools } from "../../scripts/test_deps.ts";
import { TOOLS } from "../../scripts/test_tools.ts";
import { MODEL_URL } from "./model.ts";

export const REAL_HOSTS = ["claude-code", "codex", "gemini", "opencode"] as const;
export type RealHost = typeof REAL_HOSTS[number];

interface HostProgram {
  readonly pins: Record<string, string>;
  /** The executable, within `node_modules`. */
  readonly file: string;
  /** The arguments for one headless run. */
  headless(prompt: string): string[];
  readonly env: Record<string, string>;
  /** The files in the home folder of a user who trusts this repository. */
  home(root: string): Record<string, string>;
}

const KEY = "made-up";

export const PROGRAMS: Readonly<Record<RealHost, HostProgram>> = {
  "claude-code": {
    pins: { [`@anthropic-ai/claude-code-linux-${arch}`]: "2.1.358" },
    file: `@anthropic-ai/claude-code-linux-${arch}/claude`,
    headless: (prompt) =>
      [
        ["--print", prompt, "--verbose", "--include-hook-events"],
        ["--output-format", "stream-json"],
        ["--permission-mode", "acceptEdits"],
      ].flat(),
    env: {
      ANTHROPIC_BASE_URL: MODEL_URL,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // On a busy machine, the first turn would otherwise begin without the server.
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "120000",
      MCP_TIMEOUT: "120000",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
    },
    home: (root) => ({
      ".claude.json": JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: true } } }),
    }),
  },
  "codex": {
    pins: { [`@openai/codex-linux-${arch}`]: `npm:@openai/codex@0.177.3-linux-${arch}` },
    file: `@openai/codex-linux-${arch}/vendor/${Deno.build.arch}-unknown-linux-musl/bin/codex`,
    headless: (prompt) => ["exec", "--json", prompt],
    env: { SCRIPTED_KEY: KEY },
    home: (root) => ({
      ".codex/config.toml": stringify({
        model_provider: "scripted",
        sandbox_mode: "workspace-write",
        check_for_update_on_startup: false,
        model_providers: {
          scripted: {
            name: "scripted",
            base_url: `${MODEL_URL}/v1`,
            env_key: "SCRIPTED_KEY",
            wire_api: "responses",
          },
        },
        projects: { [root]: { trust_level: "trusted" } },
        analytics: { enabled: false },
        feedback: { enabled: false },
        // The scratch home is in /tmp, and must be as read-only as a real one.
        sandbox_workspace_write: { exclude_slash_tmp: true },
      }),
    }),
  },
  "gemini": {
    pins: { "@google/gemini-cli": "0.72.0" },
    file: "@google/gemini-cli/bundle/gemini.js",
    headless: (prompt) =>
      [
        ["--prompt", prompt],
        ["--output-format", "stream-json"],
        ["--approval-mode", "auto_edit"],
        // Otherwise it first asks one model which other to use.
        ["--model", "gemini-2.5-pro"],
      ].flat(),
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: MODEL_URL },
    home: (root) => ({
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      }),
      ".gemini/trustedFolders.json": JSON.stringify({ [root]: "TRUST_FOLDER" }),
    }),
  },
  "opencode": {
    pins: { [`opencode-linux-${arch}`]: "1.19.5" },
    file: `opencode-linux-${arch}/bin/opencode`,
    headless: (prompt) => ["run", "--format", "json", prompt],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      // It tries to install its plugin library, and would wait a minute for the network.
      npm_config_offline: "true",
    },
    home: () => ({
      ".config/opencode/opencode.json": JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        provider: { anthropic: { options: { baseURL: `${MODEL_URL}/v1`, apiKey: KEY } } },
      }),
    }),
  },
};

/** Installs a host, unless it is there, and gives its executable. Start that only `isolated`. */
export function installHost(host: RealHost): string {
  const folder = join(TOOLS, "hosts", host);
  installNodeTools(folder, PROGRAMS[host].pins);
  return join(folder, "node_modules", PROGRAMS[host].file);
}

/** Fills a scratch home folder for a host, and gives the variables that lead it there. */
export function prepareHome(host: RealHost, root: string, scratch: string): Record<string, string> {
  const [home, temporary] = [join(scratch, "home"), join(scratch, "tmp")];
  mkdirSync(temporary, { recursive: true });
  for (const [name, text] of Object.entries(PROGRAMS[host].home(root))) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  return { ...PROGRAMS[host].env, HOME: home, TMPDIR: temporary, CLAUDE_CODE_TMPDIR: temporary };
}
