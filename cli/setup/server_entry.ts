/**
 * ripple's entry among a host's MCP servers, in JSON or in TOML.
 * @module
 */

import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { RippleError } from "@ripple/analysis/internal/error";
import type { Drafts } from "./drafts.ts";
import { type HostFiles, type HostName, HOSTS } from "./hosts.ts";
import { JsonDocument } from "./json_document.ts";
import { type Markers, withBlock } from "./marked_block.ts";

/** Comment markers, for TOML and for git's ignore files. */
export const HASH_MARKERS: Markers = ["# ripple setup: start", "# ripple setup: end"];

/** Codex would otherwise give up on `check` after a minute. */
const CODEX_TIMEOUTS = { startup_timeout_sec: 30, tool_timeout_sec: 1800 };

/** What to register. */
export interface ServerRequest {
  readonly host: HostName;
  /** The program and arguments that start ripple. */
  readonly launch: readonly string[];
  /** Lets the host call `check`, which runs the repository's tests, without asking. */
  readonly allowCheck?: boolean;
  /** Offers the gate's tools even where the repository has no policy and no plan. */
  readonly withGate?: boolean;
}

/** How a new entry serves: the tools that are of use here, and answers cut to what is read. */
export const NEW_ENTRY_FLAGS = ["--tools", "auto", "--compact"];

/**
 * Codex gives a server few variables but those named. Without the first four, the server would keep its
 * key and records apart from the hooks'; without the rest, `check` would miss the active environment.
 */
const CODEX_VARIABLES = [
  ["XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "RIPPLE_CACHE_DIR"],
  ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "PYTHONPATH"],
].flat();

/** The command line that is registered, if any. */
export function registeredCommand(drafts: Drafts, placement: HostFiles): string[] | undefined {
  const entry = entryIn(drafts, placement);
  return entry && [entry.command ?? "", entry.args ?? []].flat().map(String);
}

/** Registers `launch serve`. What the user added to an earlier entry, flags included, stays. */
export function addServer(
  drafts: Drafts,
  placement: HostFiles,
  { host, launch, allowCheck, withGate }: ServerRequest,
): void {
  const { file, at } = placement.server;
  const earlier = registeredCommand(drafts, placement) ?? [];
  const serve = earlier.includes("serve")
    ? earlier.slice(earlier.indexOf("serve"))
    : ["serve", ...placement.serveFlags ?? [], ...earlier.length > 0 ? [] : NEW_ENTRY_FLAGS];
  const [command, ...args] = [...launch, ...withGate ? withGateTools(serve) : serve];
  const text = drafts.read(file);
  if (file.endsWith(".json")) {
    const document = new JsonDocument(file, text);
    const { hasCommandList } = HOSTS[host];
    const type = hasCommandList ? "local" : "stdio";
    if (!document.get([...at, "ripple"])) document.set([...at, "ripple"], { type });
    document.set([...at, "ripple", "command"], hasCommandList ? [command, ...args] : command);
    if (!hasCommandList) document.set([...at, "ripple", "args"], args);
    return drafts.write(file, document.text);
  }
  // A table that the user wrote is theirs, and TOML forbids a second.
  if (earlier.length > 0 && !text.includes(HASH_MARKERS[0])) {
    if (!allowCheck && isDeepStrictEqual(withGate ? withGateTools(serve) : serve, serve)) return;
    const missing = allowCheck ? 'tools.check.approval_mode = "approve"' : "the gate's tools";
    const cause =
      `ripple did not write its [mcp_servers.ripple] table; add ${missing} to that yourself`;
    throw new RippleError("invalid_config", `Cannot update "${file}": ${cause}`);
  }
  const ripple: ServerEntry = { command, args, ...CODEX_TIMEOUTS, ...entryIn(drafts, placement) };
  ripple.env_vars = [...new Set([ripple.env_vars ?? [], CODEX_VARIABLES].flat())];
  if (allowCheck) {
    const tools = ripple.tools as Record<string, object> | undefined;
    ripple.tools = { ...tools, check: { ...tools?.check, approval_mode: "approve" } };
  }
  const table = stringify({ [at[0]]: { ripple: { ...ripple, command, args } } });
  drafts.write(file, withBlock(file, text, HASH_MARKERS, table.trim().split("\n")));
  entryIn(drafts, placement);
}

/** Without `--tools`, a server offers every group already. */
function withGateTools(serve: readonly string[]): string[] {
  return serve.map((word, at) => {
    const listsGroups = serve[at - 1] === "--tools" || word.startsWith("--tools=");
    return listsGroups && !/\bgate\b/.test(word) ? `${word},gate` : word;
  });
}

export function removeServer(drafts: Drafts, placement: HostFiles): void {
  const { file, at } = placement.server;
  if (!entryIn(drafts, placement)) return;
  if (file.endsWith(".json")) {
    const document = new JsonDocument(file, drafts.read(file));
    document.remove([...at, "ripple"]);
    // opencode adds its schema's address to each file that it reads.
    const isEmpty = /^\s*\{\s*("\$schema": "https:\/\/opencode[^"]*",?)?\s*\}\s*$/.test(
      document.text,
    );
    return drafts.write(file, isEmpty ? "" : document.text);
  }
  drafts.write(file, withBlock(file, drafts.read(file), HASH_MARKERS, undefined));
  if (entryIn(drafts, placement)) {
    const cause = "ripple did not write its [mcp_servers.ripple] table; delete that yourself";
    throw new RippleError("invalid_config", `Cannot update "${file}": ${cause}`);
  }
}

type ServerEntry = Record<string, unknown>;

/** Throws where the file is not valid. */
function entryIn(drafts: Drafts, { server: { file, at } }: HostFiles): ServerEntry | undefined {
  if (file.endsWith(".json")) {
    return new JsonDocument(file, drafts.read(file)).get([...at, "ripple"]) as ServerEntry;
  }
  return (tomlIn(drafts, file)[at[0]] as ServerEntry | undefined)?.ripple as
    | ServerEntry
    | undefined;
}

/** Throws where the file is not valid. */
export function tomlIn(drafts: Drafts, file: string): Record<string, unknown> {
  try {
    return parse(drafts.read(file));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = `line ${error.line}: ${error.message.split("\n")[0]}; mend it first`;
    throw new RippleError("invalid_config", `Cannot update "${file}": ${cause}`);
  }
}
