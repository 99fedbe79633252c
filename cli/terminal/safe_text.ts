/**
 * Keeps a repository's text from acting on the terminal. Control characters, and those that reorder
 * text, are spelled out as escapes.
 * @module
 */

const UNSAFE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** Fields that name one thing, where a line break could pass for a line of ripple's own. */
const ONE_LINE_FIELD = /^(file|path|symbol|id|name|tests|defined_at|candidates)$|Files?$/;

/** Text that only prints. Tabs and line breaks stay. */
export function safeText(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, escape);
}

/** A copy of a JSON value in which every text is safe. */
export function safeCopy<Value>(value: Value, field = ""): Value {
  if (typeof value === "string") {
    const text = safeText(value);
    return (ONE_LINE_FIELD.test(field) ? text.replaceAll("\n", "\\n") : text) as Value;
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((entry) => safeCopy(entry, field)) as Value;
  const entries = Object.entries(value).map(([key, each]) => [safeText(key), safeCopy(each, key)]);
  return Object.fromEntries(entries);
}

/** JSON that only prints, and parses back to the same value. */
export function safeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNSAFE, escape);
}

function escape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
