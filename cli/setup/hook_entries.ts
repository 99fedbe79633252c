/**
 * ripple's entries among a host's hooks. Claude Code groups handlers under a matcher; Cursor lists
 * them flat.
 * @module
 */

import type { Drafts } from "./drafts.ts";
import { type HostName, HOSTS } from "./hosts.ts";
import { JsonDocument, type JsonPath } from "./json_document.ts";

/** However ripple was installed, and wherever it has been moved since. */
const OUR_COMMAND = /(ripple|cli\/mod\.ts)\S* hook (claude-code|cursor)\b/;

/** Adds a handler for each event that has none of ripple's, and brings the others' command up to date. */
export function addHooks(drafts: Drafts, file: string, host: HostName, launch: string): void {
  const document = new JsonDocument(file, drafts.read(file));
  const command = `${launch} hook ${host}`;
  if (host === "cursor" && document.get(["version"]) === undefined) document.set(["version"], 1);
  for (const { event, matcher, timeout } of HOSTS[host].hooks ?? []) {
    const ours = handlersOf(document, event);
    for (const path of ours) document.set([...path, "command"], command);
    if (ours.length > 0) continue;
    document.append(
      ["hooks", event],
      host === "cursor"
        ? { command, matcher, timeout }
        : { matcher, hooks: [{ type: "command", command, timeout }] },
    );
  }
  drafts.write(file, document.text);
}

export function removeHooks(drafts: Drafts, file: string): void {
  const document = new JsonDocument(file, drafts.read(file));
  const ours = Object.keys(document.get(["hooks"]) ?? {})
    .flatMap((event) => handlersOf(document, event));
  if (ours.length === 0) return;
  for (const path of ours.reverse()) {
    const isAloneInGroup = path.length > 3 && listAt(document, path.slice(0, -1)).length === 1;
    document.remove(isAloneInGroup ? path.slice(0, 3) : path);
  }
  drafts.write(file, /^\s*\{\s*("version": 1)?\s*\}\s*$/.test(document.text) ? "" : document.text);
}

function handlersOf(document: JsonDocument, event: string): JsonPath[] {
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
