/**
 * What git does to a file's bytes on their way into the repository, as its attributes ask. No
 * program is started: of all filters, only Git LFS is known.
 * @module
 */

import { Buffer } from "node:buffer";
import { attempt } from "@ripple/analysis/internal/error";
import type { Git } from "./git.ts";

const NAMES = ["text", "eol", "filter", "ident", "working-tree-encoding"] as const;

/** Each is `set`, `unset`, `unspecified` or a value. */
export type Attributes = Readonly<Record<typeof NAMES[number], string>>;

export async function attributesOf(git: Git, paths: readonly string[]): Promise<Attributes[]> {
  if (paths.length === 0) return [];
  const records = await git.records(
    ["check-attr", "-z", "--stdin", ...NAMES],
    paths.join("\0") + "\0",
  );
  // Each answer is three records: the path, the attribute and its value.
  return paths.map((_, position) =>
    Object.fromEntries(
      NAMES.map((name, at) => [name, records[(position * NAMES.length + at) * 3 + 2]]),
    ) as Attributes
  );
}

/** Those of the paths that pass through a filter which ripple cannot follow, each with its name. */
export async function unknownFilters(
  git: Git,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const known = ["unspecified", "unset", "set", "lfs"];
  return new Map(
    (await attributesOf(git, paths))
      .flatMap(({ filter }, at) => known.includes(filter) ? [] : [[paths[at], filter] as const]),
  );
}

/** The bytes as git would store them, in git's own order of conversions. */
export function asStored(bytes: Uint8Array, attributes: Attributes, autoCrlf: boolean): Uint8Array {
  const { text, eol, ident } = attributes;
  const stored = Buffer.from(inUtf8(bytes, attributes["working-tree-encoding"]));
  const isText = text !== "unset" &&
    (autoCrlf || text !== "unspecified" || eol !== "unspecified") &&
    !stored.includes(0);
  let content = stored.toString("latin1");
  if (isText) content = content.replaceAll("\r\n", "\n");
  if (ident === "set") content = content.replace(/\$Id:[^$\n]*\$/g, "$$Id$$");
  return Buffer.from(content, "latin1");
}

export function lfsPointer(sha256: string, size: number): Uint8Array {
  return Buffer.from(
    `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256}\nsize ${size}\n`,
  );
}

/** Bytes that are not in that encoding stay as they are, and so count as changed. */
function inUtf8(bytes: Uint8Array, encoding: string): Uint8Array {
  if (["unspecified", "unset", "set"].includes(encoding)) return bytes;
  const label = /^utf-?16$/i.test(encoding)
    ? bytes[0] === 0xfe ? "utf-16be" : "utf-16le"
    : encoding.replace(/-bom$/i, "");
  return attempt(() => Buffer.from(new TextDecoder(label, { fatal: true }).decode(bytes))) ?? bytes;
}
