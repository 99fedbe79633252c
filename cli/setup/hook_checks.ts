/**
 * Whether the hosts that are set up will really run ripple's hooks. A host that skips one says nothing,
 * so this reads its settings. It starts no host.
 * @module
 */

import { createHash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import { attempt, RippleError } from "@ripple/analysis/internal/error";
import { programOnPath, workTreeAt } from "@ripple/mcp/internal";
import { Drafts } from "./drafts.ts";
import { type HostCheck, setupAdvice } from "./handshake.ts";
import { enablesPlugin, handlersOf } from "./hook_entries.ts";
import { codexHome, HOST_NAMES, type HostName, HOSTS } from "./hosts.ts";
import { JsonDocument, type JsonPath } from "./json_document.ts";
import { registeredCommand, tomlIn } from "./server_entry.ts";

type Problem = Pick<HostCheck, "detail" | "fix">;

/** One check for each scope in which a host has ripple's server, or its plugin. */
export function checkHooks(root: string, env: Record<string, string>): HostCheck[] {
  const drafts = new Drafts(root);
  // In a linked work tree, Codex goes by the hooks of the main checkout, and by their trust.
  const { git, gitCommon } = workTreeAt(root);
  const main = gitCommon && git !== gitCommon ? new Drafts(dirname(gitCommon)) : drafts;
  return HOST_NAMES.flatMap((host) =>
    Object.entries(HOSTS[host].placements(root, env)).flatMap(([scope, placement]) => {
      const file = placement.hooks ?? placement.plugin;
      const hasPlugin = host === "claude-code" &&
        attempt(() => enablesPlugin(new JsonDocument(file!, drafts.read(file!))));
      if (hasPlugin) return { host, file: file!, ...pluginState(env) };
      // The handshake reports a server's file that cannot be read.
      if (!file || !attempt(() => registeredCommand(drafts, placement))) return [];
      let problem: Problem | undefined;
      try {
        if (placement.hooks) {
          problem = problemWith(host, file, host === "codex" ? main : drafts, env);
        } else if (!drafts.read(file)) problem = { detail: "ripple's plugin is missing" };
      } catch (error) {
        if (!(error instanceof RippleError)) throw error;
        problem = { detail: error.message };
      }
      const found = problem && { fix: setupAdvice(host, scope), ...problem };
      return { host, file, ok: !problem, detail: "ripple's hooks are on", ...found };
    })
  );
}

function pluginState(env: Record<string, string>): Problem & { ok: boolean } {
  if (programOnPath("ripple", env)) return { ok: true, detail: "ripple's plugin is on" };
  return { ok: false, detail: "the plugin needs ripple on PATH", fix: "Install it there." };
}

function problemWith(
  host: HostName,
  file: string,
  drafts: Drafts,
  env: Record<string, string>,
): Problem | undefined {
  const document = new JsonDocument(file, drafts.read(file));
  const events = HOSTS[host].hooks!.map(({ event }) => event);
  const missing = events.filter((event) => handlersOf(document, event).length === 0);
  if (missing.length > 0) return { detail: `ripple has no hook for ${missing.join(", ")}` };
  if (document.get(["disableAllHooks"]) === true) {
    return { detail: "disableAllHooks turns ripple's hooks off", fix: "Remove that setting." };
  }
  const handlers = events.flatMap((event) => handlersOf(document, event));
  if (handlers.some((path) => document.get([...path, "failClosed"]) === true)) {
    const detail = "with failClosed, Cursor blocks each edit that ripple lets through in silence";
    return { detail, fix: "Remove it from ripple's hooks." };
  }
  return host === "codex" ? codexDistrust(file, document, handlers, drafts, env) : undefined;
}

interface CodexSettings {
  readonly hooks?: { state?: Record<string, { trusted_hash?: string; enabled?: boolean }> };
}

/** Codex runs a hook only while the user's config holds the hash that it had when it was trusted. */
function codexDistrust(
  file: string,
  document: JsonDocument,
  handlers: readonly JsonPath[],
  drafts: Drafts,
  env: Record<string, string>,
): Problem | undefined {
  const { hooks }: CodexSettings = tomlIn(drafts, join(codexHome(env), "config.toml"));
  const skipped = handlers.filter((path) => {
    const [, event, group, , place] = path;
    const label = String(event).replace(/\B[A-Z]/g, "_$&").toLowerCase();
    const state = hooks?.state?.[[resolve(drafts.root, file), label, group, place].join(":")];
    return state?.enabled === false || state?.trusted_hash !== codexHash(label, document, path);
  });
  if (skipped.length === 0) return undefined;
  const events = skipped.map(([, event]) => event).join(", ");
  return {
    detail: `untrusted or disabled, so Codex skips ripple's hooks for ${events}`,
    fix: "Start Codex here, and trust them in /hooks.",
  };
}

/** The hash is of JSON with sorted keys, as `codex-rs/hooks/src/engine/discovery.rs` makes it. */
function codexHash(event_name: string, document: JsonDocument, path: JsonPath): string {
  const handler = document.get(path) as Record<string, unknown>;
  const { async = false, command, statusMessage, timeout = 600, type } = handler;
  const identity = {
    event_name,
    hooks: [{ async, command, statusMessage, timeout, type }],
    matcher: document.get([...path.slice(0, 3), "matcher"]),
  };
  return `sha256:${createHash("sha256").update(JSON.stringify(identity)).digest("hex")}`;
}
