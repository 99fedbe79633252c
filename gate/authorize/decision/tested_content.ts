/**
 * Says which evidence speaks for the content being judged, and which changed files that are not
 * source need any. Tests run on the work tree, which may hold more than a commit would.
 * @module
 */

import { compareFiles, type FilePair, languageOf } from "@ripple/analysis/internal";
import type { Selection } from "../../check/affected/affected.ts";
import { fileOf } from "../../check/projects/targets.ts";
import type { GateContext } from "../../workspace/context.ts";
import type { Checkout } from "../../workspace/git/checkout.ts";
import { type Baseline, syntaxKey, workSince } from "../../workspace/state/baseline.ts";
import { digest } from "../../workspace/state/vault.ts";
import type { Intent } from "../intent/intent.ts";
import type { IntentStart } from "../intent/start.ts";
import type { Policy } from "../policy/policy.ts";
import { assessEvidence } from "./evidence_assessment.ts";
import { fingerprintOf, type Observation } from "./observe.ts";

export interface TestedContent {
  /** What evidence must carry to hold for this content. */
  readonly fingerprints: readonly string[];
  /** Changed files that the commit leaves out, and that its own tests reach. */
  readonly leftOut: readonly string[];
  /** Changed data files, templates and settings that a test reaches. Empty once a run has passed. */
  readonly reachedData: readonly string[];
}

export async function testedContentOf(
  context: GateContext,
  checkout: Checkout,
  start: IntentStart,
  { intent, policy }: { intent: Intent; policy: Policy | undefined },
  observation: Observation,
): Promise<TestedContent> {
  const { pairs } = await workSince(checkout, start);
  const whole = fingerprintOf(start, pairs);
  const evidence = intent.verificationEvidence;
  const leftOut = evidence.length > 0 ? await sharedWithCommit(context, observation, pairs) : [];
  const fingerprints = observation.fingerprints.filter((one) => one !== whole || !leftOut.length);
  const others = evidence.filter((one) => one.syntaxFingerprint && one.changeFingerprint !== whole);
  if (others.length > 0 && fingerprints.includes(whole)) {
    const syntax = await syntaxFingerprintOf(start, pairs);
    const same = others.filter(({ syntaxFingerprint }) => syntaxFingerprint === syntax);
    fingerprints.splice(1, 0, ...same.map(({ changeFingerprint }) => changeFingerprint!));
  }
  const { proof } = assessEvidence(intent, policy, fingerprints);
  const reached = proof ? [] : await reachedData(context, start, observation);
  return { fingerprints, leftOut, reachedData: reached };
}

/** Stands for a state's content, but for what a formatter or a new comment changes. */
export async function syntaxFingerprintOf(
  { commit }: Baseline,
  pairs: readonly FilePair[],
): Promise<string> {
  const entries: string[] = [];
  for (const { path, before, after } of pairs) {
    const key = await syntaxKey(path, after);
    if (key !== await syntaxKey(path, before)) entries.push(`${path} ${key}`);
  }
  return digest([commit, entries.sort()]);
}

/** The tests that the change since an intent's start can fail. */
export async function testsSince(context: GateContext, start: IntentStart): Promise<Selection> {
  const { selectTests } = await import("../../check/affected/affected.ts");
  const base = start.commit === start.head ? undefined : start.commit;
  return await selectTests({ base }, { ...context, cacheDir: context.folders.cache });
}

/** The unstaged changes that some test reaches together with the staged ones. */
async function sharedWithCommit(
  { repository }: GateContext,
  { change, unstaged, graphs }: Observation,
  pairs: readonly FilePair[],
): Promise<string[]> {
  const staged = new Set(change.files.map(({ path }) => path));
  // A new file that is no source, such as a log, would seem to bear on every test.
  const rest = pairs.filter(({ path, before }) =>
    unstaged.includes(path) && !staged.has(path) && (before || languageOf(path))
  );
  if (rest.length === 0 || staged.size === 0) return [];
  const { testsForChange } = await import("@ripple/analysis/internal/select");
  const graph = await repository.graph();
  const before = async () => (await graphs()).before;
  const left = await compareFiles(rest);
  const theirs = (await testsForChange(graph, left, before)).tests.flatMap(withFile);
  const now = await compareFiles(pairs.filter(({ path }) => staged.has(path)));
  const ours = (await testsForChange(graph, now, before)).tests;
  const [theirIds, theirFiles] = [
    new Set(theirs.map(({ id }) => id)),
    new Set(theirs.map(({ file }) => file)),
  ];
  // A file's path stands for all of its tests.
  const isShared = ours.flatMap(withFile).some(({ id, file }) =>
    theirIds.has(id) || theirIds.has(file) || theirFiles.has(id)
  );
  return isShared ? left.files.filter(({ formatOnly }) => !formatOnly).map(({ path }) => path) : [];
}

function withFile(id: string): { id: string; file: string } {
  return { id, file: fileOf(id) };
}

/** The changed files that a test reaches. None where source changed too: that needs evidence anyway. */
async function reachedData(
  context: GateContext,
  start: IntentStart,
  { change: { files } }: Observation,
): Promise<string[]> {
  const changed = files.filter(({ formatOnly, path }) =>
    !formatOnly && !path.startsWith(".ripple/")
  );
  if (changed.length === 0 || changed.some(({ path }) => languageOf(path))) return [];
  const selection = await testsSince(context, start);
  if (selection.tests.length === 0) return [];
  return changed.map(({ path }) => path)
    .filter((path) => selection.changed.includes(path) && !selection.unreached.includes(path));
}
