/**
 * Replaces the web's guess by what each test really ran, wherever a recording still fits the code.
 *
 * A test does the same as before until it first meets changed code. So a recording holds for a test
 * as long as nothing that it ran or read has changed; every other test is left to the web.
 * @module
 */

import type { Change } from "../../change/model.ts";
import { languageOf } from "../../languages/languages.ts";
import type { FileRules } from "../files.ts";
import { type Goal, goalsAfter } from "../goals.ts";
import type { WebBuilder } from "../web/builder.ts";
import type { TestRoot } from "../web/roots.ts";
import { driftSince } from "./drift.ts";
import type { Recording, Trace } from "./model.ts";
import { type Hits, RecordingReader, showsReadersOf } from "./reader.ts";

/** A test, or one case of it. */
export interface Chosen {
  readonly id: string;
  /** The id without the case's parameters. */
  readonly test: string;
  readonly distance: number;
}

/** The recordings of a trace that say something about the present code. */
export class Narrower {
  private constructor(
    private readonly present: WebBuilder,
    private readonly usable: readonly Usable[],
    /** Why the newest recording that was left aside no longer holds. */
    readonly staleReason: string | undefined,
  ) {}

  /** `known` has the keys of the removed symbols whose users an earlier web will be asked for. */
  static async of(
    present: WebBuilder,
    trace: Trace,
    rules: FileRules,
    known: ReadonlySet<string>,
  ): Promise<Narrower> {
    const usable: Usable[] = [];
    let staleReason: string | undefined;
    for (const recording of trace) {
      const drift = await driftSince(recording, present.graph.index);
      const { goals, everything } = goalsAfter(
        present,
        drift,
        rules,
        (path) => showsReadersOf(recording, path),
      );
      staleReason ??= everything;
      if (everything) continue;
      usable.push({
        recording,
        drift,
        stale: new RecordingReader(present, recording, drift).stale(goals, known),
      });
    }
    return new Narrower(present, usable, staleReason);
  }

  static none(present: WebBuilder): Narrower {
    return new Narrower(present, [], undefined);
  }

  get isUsable(): boolean {
    return this.usable.length > 0;
  }

  /** The tests for some goals, given those that their web chose. That web may be an earlier one. */
  narrow(
    builder: WebBuilder,
    goals: readonly Goal[],
    chosen: ReadonlyMap<TestRoot, number>,
  ): Chosen[] {
    const now = new Map(this.present.roots.all.map((root) => [root.id, root]));
    const hits = this.usable.map((one) =>
      new RecordingReader(builder, one.recording, one.drift).hits(goals)
    );
    const chosenFiles = new Set(chosen.keys().map(({ path }) => path));
    return builder.roots.all.flatMap((root) => {
      const key = keyFor(root);
      // Where the web chose some tests of a file that was traced whole, it tells them apart better.
      if (key !== root.id && chosenFiles.has(root.path) && !chosen.has(root)) return [];
      const at = this.usable.findIndex(({ recording }) => Object.hasOwn(recording.tests, key));
      const [isChosen, current] = [chosen.has(root), now.get(root.id)];
      const ids = at >= 0 && current
        ? casesOf(root, current, this.usable[at], hits[at], isChosen)
        : isChosen
        ? [root.id]
        : [];
      return ids.map((id) => ({ id, test: root.id, distance: chosen.get(root) ?? UNSEEN }));
    });
  }
}

/** The distance of a test that only the trace connects with the change. */
const UNSEEN = 1000;

interface Usable {
  readonly recording: Recording;
  readonly drift: Change;
  /** The tests of the present web that the recording no longer speaks for. */
  readonly stale: Hits;
}

function keyFor({ id, path }: TestRoot): string {
  return languageOf(path)?.testsAreBlocks ? path : id;
}

function casesOf(
  root: TestRoot,
  current: TestRoot,
  { recording, stale }: Usable,
  hits: Hits,
  isChosen: boolean,
): string[] {
  if (hits.whole(root) || (isChosen && stale.whole(current))) return [root.id];
  const cases = Object.entries(recording.tests[keyFor(root)]);
  // What only an earlier file ran can have left a result for this one, if this one can reach it.
  const own = isChosen ? undefined : recording.own?.[keyFor(root)];
  const kept = cases.filter(([, ran]) =>
    ran ? hits.one(root, own ?? ran) || (isChosen && stale.one(current, ran)) : isChosen
  );
  return kept.length === cases.length
    ? [root.id]
    : kept.map(([parameters]) => root.id + parameters);
}
