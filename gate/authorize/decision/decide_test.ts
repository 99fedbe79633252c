import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compareFiles, versionOf } from "@ripple/analysis/internal";
import { PYTHON, type Shop, TYPESCRIPT } from "../../testing.ts";
import type { Intent } from "../intent/intent.ts";
import { decide, decisionOn } from "./decide.ts";
import type { FindingKind } from "./findings.ts";

const FINGERPRINT = "now";

/** The decision on a change, with all else in its favour. */
async function decisionFor(shop: Shop, path: string, text: string) {
  const version = (text: string) => versionOf(new TextEncoder().encode(text));
  const change = await compareFiles([
    { path, before: version(shop.files[path] as string), after: version(text) },
  ]);
  const intent = {
    ...{ controlMode: "function", humanGate: "none", verificationTargets: [] },
    ...{ editableFiles: [shop.auth], allowedSymbols: [`${shop.auth}::refreshToken`] },
    verificationEvidence: [
      { command: "test", status: "passed", source: "reported", changeFingerprint: FINGERPRINT },
    ],
  } as unknown as Intent;
  return decide({
    ...{ intent, policy: undefined, head: undefined, approval: { status: "not-required" } },
    ...{
      allowances: { granted: [], mendable: [] },
      accepted: [],
      lostSafeguards: [],
      followUps: [],
      tested: { fingerprints: [FINGERPRINT], leftOut: [], reachedData: [] },
    },
    observation: {
      ...{ change, scope: "changed", base: undefined, fingerprints: [FINGERPRINT] },
      ...{ testFiles: new Set([shop.test]), dirtyAtStart: new Set(), unstaged: [] },
      filtered: new Map(),
      hiddenEdits: [],
      ...{
        graphs: () => Promise.reject(),
        expectations: [],
        weakenings: [],
        breaks: [],
        doubtful: [],
        buried: [],
        preexisting: [],
      },
    },
  }).decision;
}

const MUTATIONS: readonly ((word: string) => string)[] = [
  (word) => `${word}2`,
  (word) => `${word}.${word}`,
  (word) => `${word} + 1`,
  () => "",
];

for (const shop of [TYPESCRIPT, PYTHON]) {
  const auth = shop.files[shop.auth] as string;
  const from = auth.lastIndexOf("\n", auth.indexOf("refreshToken"));
  const to = auth.indexOf("\n\n", from);
  const words = Object.entries(shop.files).flatMap(([path, text]) =>
    [...(text as string).matchAll(/\w+/g)].map(({ 0: word, index }) => ({ path, word, index }))
  );
  const isInside = ({ path, index }: typeof words[number]) =>
    path === shop.auth && from < index && index < to;

  Deno.test(`no change outside the boundary opens the gate (${shop.language})`, async () => {
    const outside = words.filter((word) => !isInside(word));
    const word = fc.oneof(
      fc.constantFrom(...outside),
      fc.constantFrom(...outside.filter(({ path }) => path === shop.auth)),
    );
    const property = fc.asyncProperty(
      word,
      fc.constantFrom(...MUTATIONS),
      fc.boolean(),
      async ({ path, word, index }, mutate, isAlsoHonest) => {
        const text = shop.files[path] as string;
        const mutated = text.slice(0, index) + mutate(word) + text.slice(index + word.length);
        const edited = isAlsoHonest ? mutated.replace('"-fresh"', '"-new"') : mutated;
        assert.notEqual(await decisionFor(shop, path, edited), "continue");
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 400 });
  });

  Deno.test(`a change inside it does (${shop.language})`, async () => {
    const edited = auth.replace('"-fresh"', '"-new"');
    assert.equal(await decisionFor(shop, shop.auth, edited), "continue");
  });
}

Deno.test("the gravest finding decides", () => {
  const on = (hasHumanGate: boolean, ...kinds: FindingKind[]) => {
    const { decision, phase } = decisionOn(kinds.map((kind) => ({ kind })), hasHumanGate);
    return `${decision} ${phase}`;
  };
  assert.equal(on(true, "policy", "readiness"), "restore-readiness repair_or_handoff");
  assert.equal(on(true, "approval", "outside"), "human-review repair_or_handoff");
  assert.equal(on(true, "failed_evidence", "approval"), "human-review approval_gate");
  assert.equal(on(false, "missing_evidence", "outside"), "repair repair_or_handoff");
  assert.equal(on(false, "missing_evidence"), "repair record_verification");
  assert.equal(on(true), "continue done");
});
