/**
 * Tries the three edits of each seed, and holds ripple's answers against the oracle's.
 * @module
 */

import { join } from "node:path";
import { Repository } from "@ripple/analysis/repository";
import { analyzeEdits } from "@ripple/gate/edits";
import { type Place, placeOf, type Truth } from "../accuracy/model.ts";
import { cachedJson, fingerprint } from "../cache.ts";
import type { EditedPackage } from "./packages.ts";
import { drawSeeds, type Seed, SUFFIX } from "./seeds.ts";

/** What came of one seed. Each list holds places. */
export interface Trial {
  readonly seed: Seed;
  /** After the rename: the real calls that the diff left, and of those, the ones not listed either. */
  readonly unmended: readonly Place[];
  readonly unlisted: readonly Place[];
  /** Edited lines whose calls of that name really go elsewhere. */
  readonly wrong: readonly Place[];
  /** Whether ripple left places to decide or check, and what failed once its diff was applied. */
  readonly leftWork: boolean;
  readonly failures: readonly string[];
  /** After the new parameter: the real calls not named as breaks, and not as doubtful either. */
  readonly unproven: readonly Place[];
  readonly unnamed: readonly Place[];
  /** After the harmless edit: what was called a break. */
  readonly alarms: readonly Place[];
}

export async function trialsOf(edited: EditedPackage, verifies: boolean): Promise<Trial[]> {
  const scratch = await Deno.realPath(await Deno.makeTempDir({ prefix: "ripple-edits-" }));
  try {
    const root = join(scratch, "package");
    await Deno.mkdir(root);
    await edited.install(root);
    const truth = await edited.truth();
    const bench = new Workbench(edited, root, scratch, truth);
    const trials = [];
    for (const seed of drawSeeds(root, truth, edited.seeds)) {
      trials.push(await bench.trial(seed, verifies));
    }
    return trials;
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

class Workbench {
  readonly #repository: Repository;
  #verifier: ReturnType<EditedPackage["verifier"]> | undefined;

  constructor(
    readonly edited: EditedPackage,
    readonly root: string,
    readonly scratch: string,
    readonly truth: Truth,
  ) {
    this.#repository = new Repository(root, { cacheDir: join(scratch, "cache") });
  }

  async trial(seed: Seed, verifies: boolean): Promise<Trial> {
    const calls = seed.calls.map(placeOf);
    const except = (places: readonly { file: string; line: number }[], among = calls) =>
      among.filter((call) => !places.some((place) => placeOf(place) === call));
    const renaming = await this.#analyze(seed, seed.renamed);
    const texts = new Map([[seed.file, seed.renamed]]);
    for (const { path, after } of renaming.rewrites) {
      texts.set(path, new TextDecoder().decode(after));
    }
    const renamedLines = [...texts].flatMap(([file, text]) =>
      text.split("\n").flatMap((code, index) =>
        code.includes(seed.name + SUFFIX) ? { file, line: index + 1 } : []
      )
    );
    const unmended = except(renamedLines);
    const { answer: resigning } = await this.#analyze(seed, seed.resigned);
    return {
      seed,
      unmended,
      unlisted: except(renaming.answer.suggestions, unmended),
      wrong: this.#wronglyRenamed(seed, new Set(renamedLines.map(placeOf))),
      leftWork: renaming.answer.suggestions.some(({ action }) => action !== "fix"),
      failures: verifies ? await this.#failures(seed, texts) : [],
      unproven: except(resigning.breaks),
      unnamed: except(resigning.suggestions),
      alarms: (await this.#analyze(seed, seed.harmless)).answer.breaks.map(placeOf),
    };
  }

  #analyze({ file }: Seed, after: string) {
    const refuse = () => Promise.reject(new Error("The benchmark starts no program for ripple"));
    return analyzeEdits({ files: [file], after }, {
      root: this.root,
      repository: this.#repository,
      folders: { state: this.scratch },
      writeEvent: () => {},
      userConfig: {},
      trusted: {},
      launcher: { git: refuse },
      startLanguageServer: refuse,
    });
  }

  #wronglyRenamed({ name }: Seed, renamed: ReadonlySet<Place>): Place[] {
    const calls = this.truth.edges.filter((edge) =>
      edge.name === name && edge.explicit && renamed.has(placeOf(edge))
    );
    return [...Map.groupBy(calls, placeOf)]
      .filter(([, edges]) =>
        !edges.some(({ callee, confirms }) =>
          [callee, ...confirms].some((place) => renamed.has(place))
        )
      )
      .map(([place]) => place);
  }

  /** Cached by the edited texts, so a run repeats only what ripple now does differently. */
  #failures({ name }: Seed, texts: ReadonlyMap<string, string>): Promise<string[]> {
    return cachedJson(`edits/${this.edited.name}-${fingerprint([...texts].sort())}`, async () => {
      const verify = await (this.#verifier ??= this.edited.verifier(this.root));
      const write = (files: Iterable<readonly [string, string]>) => {
        for (const [file, text] of files) Deno.writeTextFileSync(join(this.root, file), text);
      };
      const originals = [...texts.keys()].map((file) =>
        [file, Deno.readTextFileSync(join(this.root, file))] as const
      );
      write(texts);
      try {
        return await verify(name);
      } finally {
        write(originals);
      }
    });
  }
}
