/**
 * Tries the three edits of each seed, and holds ripple's answers against the oracle's.
 * @module
 */

import { join } from "node:path";
import { Repository } from "@ripple/analysis/internal/repository";
import { analyzeEdits } from "@ripple/gate/internal/edits";
import { type Place, placeOf, type Truth } from "../accuracy/model.ts";
import type { EditedPackage } from "./packages.ts";
import { drawSeeds, type Seed, SUFFIX } from "./seeds.ts";
import { type Renamed, Verification } from "./verification.ts";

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
    const bench = new Workbench(root, scratch, truth);
    const tried = [];
    for (const seed of drawSeeds(root, truth, edited.seeds)) tried.push(await bench.trial(seed));
    const failures = verifies
      ? await new Verification(edited, root).failures(tried.map(({ renamed }) => renamed))
      : undefined;
    return tried.map(({ renamed, ...trial }) => (
      { ...trial, leftWork: renamed.leftWork, failures: failures?.get(renamed) ?? [] }
    ));
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

class Workbench {
  readonly #repository: Repository;

  constructor(
    readonly root: string,
    readonly scratch: string,
    readonly truth: Truth,
  ) {
    this.#repository = new Repository(root, { cacheDir: join(scratch, "cache") });
  }

  async trial(seed: Seed): Promise<Omit<Trial, "leftWork" | "failures"> & { renamed: Renamed }> {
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
      renamed: {
        name: seed.name,
        texts,
        leftWork: renaming.answer.suggestions.some(({ action }) => action !== "fix"),
      },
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
}
