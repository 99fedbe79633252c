/**
 * Reads a Python project's TOML and INI files as plain data. One that cannot be read counts as
 * empty, with a warning.
 * @module
 */

import { parse as parseToml, TomlError } from "smol-toml";
import { memo } from "../../base/maps.ts";
import type { ProjectFiles } from "../module_resolver.ts";

export class ConfigFiles {
  readonly #parsed = new Map<string, object>();
  readonly #warnings = new Map<string, string>();

  constructor(readonly index: ProjectFiles) {}

  /** For the files that were read so far. */
  get warnings(): readonly string[] {
    return [...this.#warnings.values()].sort();
  }

  /** Why this file cannot be read, if it is there and cannot. */
  warningOf(path: string): string | undefined {
    this.get(path);
    return this.#warnings.get(path);
  }

  /** The value under a chain of keys; in an INI file, under a section and an option. */
  get(path: string, ...keys: string[]): unknown {
    if (!this.index.has(path)) return undefined;
    return keys.reduce<unknown>(fieldOf, memo(this.#parsed, path, () => this.#parse(path)));
  }

  #parse(path: string): object {
    const text = this.index.text(path);
    if (text === undefined) return this.#fail(path, "it is unreadable, or is not text");
    if (!path.endsWith(".toml")) return parseIni(text);
    try {
      return parseToml(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      return this.#fail(path, `line ${error.line} is not valid TOML`);
    }
  }

  #fail(path: string, cause: string): object {
    this.#warnings.set(
      path,
      `Cannot read "${path}": ${cause}; its import roots and test settings are ignored`,
    );
    return {};
  }
}

/** A table's entry; undefined for anything that is no table. */
export function fieldOf(table: unknown, key: string): unknown {
  return isTable(table) && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** A table's entries, or a list's by position. */
export function entriesOf(table: unknown): [string, unknown][] {
  return isTable(table) ? Object.entries(table) : [];
}

/** A list's strings, or the words of one string as a shell would split them. */
export function wordsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.filter((item) => typeof item === "string");
  if (typeof value !== "string") return [];
  const words = value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Python's dialect, in which an indented line continues the value above it. */
function parseIni(text: string): object {
  const sections: Record<string, Record<string, string>> = Object.create(null);
  let section: Record<string, string> = {};
  let option: string | undefined;
  for (const line of text.split("\n")) {
    if (/^\s*(?:[#;]|$)/.test(line)) continue;
    const header = /^\[([^\]]+)\]/.exec(line);
    const assignment = /^([^\s=:][^=:]*)[=:](.*)$/.exec(line);
    if (header) {
      section = sections[header[1].trim()] ??= Object.create(null);
      option = undefined;
    } else if (assignment) {
      option = assignment[1].trim();
      section[option] = assignment[2].trim();
    } else if (option !== undefined) section[option] += `\n${line.trim()}`;
  }
  return sections;
}
