/**
 * ripple's entries among a host's hooks. Most hosts group handlers under a matcher; Cursor and VS Code
 * list them flat.
 * @module
 */

import type { Drafts } from "./drafts.ts";
import { type HostName, HOSTS } from "./hosts.ts";
import { JsonDocument, type JsonPath } from "./json_document.ts";
import { shellLine } from "./launch_command.ts";

/** However ripple was installed, and wherever it has been moved since. */
const OUR_COMMAND = /(ripple|cli\/mod\.ts)\S* hook (claude-code|codex|cursor|gemini|vscode)\b/;

/** Adds a handler for each event that has none of ripple's, and brings the others up to date. */
export function addHooks(
  drafts: Drafts,
  file: string,
  host: HostName,
  launch: readonly string[],
): void {
  const document = new JsonDocument(file, drafts.read(file));
  const { hasFlatHooks, ticksPerSecond = 1 } = HOSTS[host];
  if (hasFlatHooks && document.get(["version"]) === undefined) document.set(["version"], 1);
  for (const { event, matcher, formerMatcher, timeout } of HOSTS[host].hooks ?? []) {
    const commands = commandsFor(host, event, launch);
    for (const path of formerMatcher ? handlersOf(document, event).reverse() : []) {
      const place = [...path.slice(0, 3), "matcher"];
      if (document.get(place) !== formerMatcher) continue;
      // The other handlers of a shared group keep their matcher.
      if (isAloneInGroup(document, path)) document.set(place, matcher);
      else document.remove(path);
    }
    const ours = handlersOf(document, event);
    for (const path of ours) {
      for (const [key, line] of Object.entries(commands)) document.set([...path, key], line);
    }
    if (ours.length > 0) continue;
    const handler = { type: "command", ...commands, timeout: timeout * ticksPerSecond };
    document.append(
      ["hooks", event],
      hasFlatHooks ? { ...handler, matcher } : { matcher, hooks: [handler] },
    );
  }
  const former = HOSTS[host].formerEvents ?? [];
  removeHandlers(document, former.flatMap((event) => handlersOf(document, event)));
  drafts.write(file, document.text);
}

/** All that a teammate without ripple is told. It holds no character that a shell would read. */
export const NOT_INSTALLED = "This project uses ripple, which is not on your PATH. " +
  "Its tools and hooks are off until you install it.";

/** A handler's command lines, by key. Where ripple is missing, only the session's start says so. */
function commandsFor(host: HostName, event: string, launch: readonly string[]) {
  const command = shellLine([...launch, "hook", host]);
  // Cursor shows the user nothing from that hook, so the agent is told.
  const key = host === "cursor" ? "additional_context" : "systemMessage";
  const notice = /^sessionStart$/i.test(event) &&
    `echo '${JSON.stringify({ [key]: NOT_INSTALLED })}'`;
  // These hosts pass a forecast on only with the edit's result, where it is stale or said twice.
  const forecast = event === "PreToolUse" ? "RIPPLE_HOOK_FORECAST=0 " : "";
  const posix = `command -v ${shellLine([launch[0]])} >/dev/null || ` +
    `${notice ? `{ ${notice}; exit 0; }` : "exit 0"}; RIPPLE_LOG_EVENTS=0 ${forecast}${command}`;
  if (host !== "vscode") return { command: Deno.build.os === "windows" ? command : posix };
  // Copilot refuses an edit whose hook fails, so Windows must never be given the line for `sh`.
  const words = [...launch, "hook", host].map((word) => `'${word.replaceAll("'", "''")}'`);
  const windows = `if (Get-Command ${words[0]} -ErrorAction Ignore) ` +
    `{ $env:RIPPLE_LOG_EVENTS = 0; & ${words.join(" ")} }${
      notice ? ` else { ${notice} }` : ""
    }; exit 0`;
  return { command: posix, windows, powershell: windows };
}

export function removeHooks(drafts: Drafts, file: string): void {
  const document = new JsonDocument(file, drafts.read(file));
  const ours = Object.keys(document.get(["hooks"]) ?? {})
    .flatMap((event) => handlersOf(document, event));
  if (ours.length === 0) return;
  removeHandlers(document, ours);
  drafts.write(file, /^\s*\{\s*("version": 1)?\s*\}\s*$/.test(document.text) ? "" : document.text);
}

/** Whether these settings of Claude Code turn ripple's plugin on, which brings hooks of its own. */
export function enablesPlugin(settings: JsonDocument): boolean {
  return Object.entries(settings.get(["enabledPlugins"]) ?? {})
    .some(([name, isOn]) => name.startsWith("ripple@") && isOn);
}

function removeHandlers(document: JsonDocument, paths: readonly JsonPath[]): void {
  for (const path of paths.toReversed()) {
    document.remove(isAloneInGroup(document, path) ? path.slice(0, 3) : path);
  }
}

function isAloneInGroup(document: JsonDocument, path: JsonPath): boolean {
  return path.length > 3 && listAt(document, path.slice(0, -1)).length === 1;
}

/** The places of ripple's handlers for an event. */
export function handlersOf(document: JsonDocument, event: string): JsonPath[] {
  const within = (path: JsonPath): JsonPath[] =>
    listAt(document, path).flatMap((entry, at) =>
      OUR_COMMAND.test(String(entry?.command)) ? [[...path, at]] : within([...path, at, "hooks"])
    );
  return within(["hooks", event]);
}

function listAt(document: JsonDocument, path: JsonPath): ({ command?: unknown } | null)[] {
  const value = document.get(path);
  return Array.isArray(value) ? value : [];
}
