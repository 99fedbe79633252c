/**
 * Snapshots that live in memory: a made-up repository, and unsaved edits over another snapshot.
 * @module
 */

import type { Listing, Snapshot } from "./snapshot.ts";

/** A snapshot of exactly these files. Strings are saved as UTF-8. */
export function memorySnapshot(files: Record<string, string | Uint8Array>): Snapshot {
  const encoder = new TextEncoder();
  const contents = new Map(
    Object.entries(files).map((
      [path, content],
    ) => [path, typeof content === "string" ? encoder.encode(content) : content]),
  );
  const listing: Listing = {
    paths: [...contents.keys()].sort(),
    skipped: [],
    stamp: () => undefined,
  };
  return { list: () => listing, read: (path) => contents.get(path) };
}

/** `base` with some files replaced or added, and those that map to undefined removed. */
export function overlay(
  base: Snapshot,
  changes: ReadonlyMap<string, Uint8Array | undefined>,
): Snapshot {
  let listing: Listing | undefined;
  return {
    list: () => listing ??= overlayListing(base.list(), changes),
    read: (path) => changes.has(path) ? changes.get(path) : base.read(path),
  };
}

const FEW = 20;

function overlayListing(
  base: Listing,
  changes: ReadonlyMap<string, Uint8Array | undefined>,
): Listing {
  const written = [...changes.keys()].filter((path) => changes.get(path) !== undefined);
  // Whoever has worked something out for a list knows it again by its identity.
  const listsSame = written.length === changes.size && changes.size <= FEW &&
    written.every((path) => base.paths.includes(path));
  return {
    paths: listsSame
      ? base.paths
      : [...base.paths.filter((path) => !changes.has(path)), ...written].sort(),
    skipped: base.skipped.filter(({ path }) => !changes.has(path)),
    stamp: (path) => changes.has(path) ? undefined : base.stamp(path),
    size: (path) => changes.has(path) ? changes.get(path)?.length : base.size?.(path),
    head: (path) => changes.has(path) ? undefined : base.head?.(path),
  };
}
