/**
 * The rules that let a host call ripple's tools unasked. A headless run refuses any other tool.
 * @module
 */

import { GROUPS } from "@ripple/mcp/internal";
import type { Drafts } from "./drafts.ts";
import type { Host } from "./hosts.ts";
import { JsonDocument, type JsonPath } from "./json_document.ts";

type AllowList = NonNullable<Host["allowList"]>;

/** The tools that only read, and on request `check`, which runs the repository's code. */
export function allowedTools(allowCheck: boolean): string[] {
  return Object.values(GROUPS).flat()
    .filter(({ name, tool }) => tool?.effect === "reads" || (allowCheck && name === "check"))
    .map(({ name }) => name);
}

/** Takes no rule away, so `check` stays allowed once it is. */
export function addPermissions(
  drafts: Drafts,
  file: string,
  { at, prefix }: AllowList,
  allowCheck: boolean,
): void {
  const document = new JsonDocument(file, drafts.read(file));
  const present = rulesIn(document, at);
  for (const rule of allowedTools(allowCheck).map((tool) => prefix + tool)) {
    if (!present.includes(rule)) document.append(at, rule);
  }
  drafts.write(file, document.text);
}

export function removePermissions(drafts: Drafts, file: string, { at, prefix }: AllowList): void {
  const document = new JsonDocument(file, drafts.read(file));
  const ours: unknown[] = allowedTools(true).map((tool) => prefix + tool);
  const places = rulesIn(document, at).flatMap((rule, place) => ours.includes(rule) ? [place] : []);
  if (places.length === 0) return;
  for (const place of places.reverse()) document.remove([...at, place]);
  drafts.write(file, document.text.trim() === "{}" ? "" : document.text);
}

function rulesIn(document: JsonDocument, at: JsonPath): unknown[] {
  const rules = document.get(at);
  return Array.isArray(rules) ? rules : [];
}
