/**
 * jedi's answer about a Python package. It takes tens of milliseconds a call, so it is asked about a
 * sample of the lines.
 * @module
 */

import { join } from "node:path";
import { cachedFolder, fingerprint } from "../../cache.ts";
import { packageEnvironment, pypiSource, pythonEnvironment } from "../../corpus.ts";
import { run } from "../../process.ts";
import { type Answer, type Place, placeOf, type Truth } from "../model.ts";
import { ORACLE, type TestedPackage } from "./packages.ts";
import { PYTHON_ENV } from "./trace.ts";

/** The release that is measured. */
export const JEDI_VERSION = "0.20.2";

const SAMPLED_LINES = 1000;

/** Asks jedi once, and from then on reads the cache. */
export async function jediAnswer(tested: TestedPackage, truth: Truth): Promise<Answer> {
  const sample = sampleOf(truth);
  const key = `jedi/${tested.name}-${fingerprint(JEDI_VERSION, tested.version, sample)}`;
  const folder = await cachedFolder(key, async (folder) => {
    const python = await pythonEnvironment("jedi", [`jedi==${JEDI_VERSION}`]);
    const sites = join(folder, "sample.json");
    await Deno.writeTextFile(sites, JSON.stringify(sample));
    const { stdout } = await run(
      [python, join(ORACLE, "ask_jedi.py"), await packageEnvironment(tested), sites],
      { cwd: await pypiSource(tested), env: { ...PYTHON_ENV, XDG_CACHE_HOME: folder } },
    );
    await Deno.writeTextFile(join(folder, "answer.json"), stdout);
  });
  return { ...JSON.parse(await Deno.readTextFile(join(folder, "answer.json"))), sample };
}

/** The lines with a call whose places hash lowest: as good as random, and the same everywhere. */
function sampleOf(truth: Truth): Place[] {
  const places = new Set(truth.sites.filter((site) => site.written).map(placeOf));
  return [...places]
    .map((place) => ({ place, hash: fingerprint(place) }))
    .sort((a, b) => a.hash.localeCompare(b.hash))
    .slice(0, SAMPLED_LINES)
    .map(({ place }) => place);
}
