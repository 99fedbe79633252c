/**
 * Puts the tests that are likeliest to fail first.
 * @module
 */

import { posix } from "node:path";
import type { Goal } from "./goals.ts";

/** The nearest first. A file or a test that is named after what changed counts as nearer. */
export function ranked(distances: ReadonlyMap<string, number>, goals: readonly Goal[]): string[] {
  const names = new Set(
    goals.filter(({ isGuess }) => !isGuess).flatMap(({ name, node }) => {
      const { file, fact, parent } = node.definition ?? {};
      return [stemOf(file?.path ?? name), plain(fact?.name ?? ""), plain(parent?.fact.name ?? "")];
    }),
  );
  const folders = goals.flatMap(({ node }) => node.definition?.file.path ?? [])
    .map((path) => `${posix.dirname(path)}/`);
  const paths = new Set([...distances.keys()].map((id) => id.split("::", 1)[0]));
  const weights = new Map([...paths].map((path) => {
    const isBeside = folders.some((folder) => path.startsWith(folder));
    return [path, (stemOf(path) && names.has(stemOf(path)) ? 0.4 : 1) * (isBeside ? 0.6 : 1)];
  }));
  const words = new Set(
    goals.flatMap(({ node, isGuess }) => isGuess ? [] : wordsOf(node.definition?.name ?? "")),
  );
  const mayShare = new RegExp([...words].join("|"), "i");
  const sharedWords = (id: string) =>
    mayShare.test(id) ? new Set(wordsOf(id.split("::").at(-1)!)).intersection(words).size : 0;
  return [...distances].map(([id, distance]) => ({
    id,
    rank: distance * weights.get(id.split("::", 1)[0])! * 0.7 ** sharedWords(id),
  }))
    .sort((a, b) => a.rank - b.rank).map(({ id }) => id);
}

/** `cart` of `cart.py`, `test_cart.py` and `cart.spec.ts`. */
function stemOf(path: string): string {
  return plain(posix.basename(path).replace(/^test_|([_.](test|spec))?\.\w+$/g, ""));
}

/** `send` and `alert` of `sendAlert` and `test_send_an_alert`. */
function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}/g) ?? []).map((word) => word.toLowerCase())
    .filter((word) => word !== "test" && word !== "init");
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, "");
}
