/**
 * Finds out which finished renames leave a package working. Running a suite for each would take
 * most of the benchmark's time, so those that should work are tried together first.
 * @module
 */

import { join } from "node:path";
import { cachedJson, fingerprint } from "../cache.ts";
import type { EditedPackage } from "./packages.ts";

/** The files that one rename edited, with their new text. */
export type Texts = ReadonlyMap<string, string>;

export interface Renamed {
  readonly name: string;
  readonly texts: Texts;
  /** Whether ripple left places to decide or check. */
  readonly leftWork: boolean;
}

export class Verification {
  #verifier: ReturnType<EditedPackage["verifier"]> | undefined;

  constructor(readonly edited: EditedPackage, readonly root: string) {}

  /** What fails after each rename. */
  async failures(renames: readonly Renamed[]): Promise<Map<Renamed, string[]>> {
    const finished = renames.filter(({ leftWork }) => !leftWork);
    const groups = [finished, ...renames.filter(({ leftWork }) => leftWork).map((one) => [one])];
    const found = new Map<Renamed, string[]>();
    for (const group of groups) {
      const texts = group.length > 0 ? this.#merged(group) : undefined;
      const failures = texts && await this.#run(group.map(({ name }) => name), texts);
      if (failures && (failures.length === 0 || group.length === 1)) {
        for (const rename of group) found.set(rename, failures);
      } else if (group.length > 1) {
        groups.push(group.slice(0, group.length >> 1), group.slice(group.length >> 1));
      }
    }
    return found;
  }

  /** Undefined where two of them edit one line, or one of several adds a line. */
  #merged(group: readonly Renamed[]): Texts | undefined {
    if (group.length === 1) return group[0].texts;
    const merged = new Map<string, string>();
    for (const [file, text] of group.flatMap(({ texts }) => [...texts])) {
      const original = this.#read(file).split("\n");
      const [ours, theirs] = [merged.get(file)?.split("\n") ?? original, text.split("\n")];
      const clashes = theirs.length !== original.length ||
        original.some((line, i) => ours[i] !== line && theirs[i] !== line);
      if (clashes) return undefined;
      merged.set(file, ours.map((line, i) => line === original[i] ? theirs[i] : line).join("\n"));
    }
    return merged;
  }

  /** Cached by the edited texts, so a run repeats only what ripple now does differently. */
  #run(names: readonly string[], texts: Texts): Promise<string[]> {
    return cachedJson(`edits/${this.edited.name}-${fingerprint([...texts].sort())}`, async () => {
      const verify = await (this.#verifier ??= this.edited.verifier(this.root));
      const write = (files: Iterable<readonly [string, string]>) => {
        for (const [file, text] of files) Deno.writeTextFileSync(join(this.root, file), text);
      };
      const originals = [...texts.keys()].map((file) => [file, this.#read(file)] as const);
      write(texts);
      try {
        return await verify(names);
      } finally {
        write(originals);
      }
    });
  }

  #read(file: string): string {
    return Deno.readTextFileSync(join(this.root, file));
  }
}
