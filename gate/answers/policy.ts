/**
 * What the binding policy says of a file.
 * @module
 */

import { RippleError } from "@ripple/analysis/error";
import type { GateContext } from "../context.ts";
import { Git } from "../git/git.ts";
import { policyCommit } from "../intent/start.ts";
import { IntentStore } from "../intent/store.ts";
import { repositoryPath } from "../paths.ts";
import { explainPolicy, isHigh, pathRisk, type PolicyExplanation } from "../policy/explain.ts";
import { bindingPolicy, EDITED_POLICY } from "../policy/policy.ts";
import { Lists } from "./lists.ts";

export async function policyFor(
  input: { filePath?: string; targetFile?: string; detail?: string },
  context: GateContext,
) {
  const typed = input.filePath || input.targetFile;
  if (!typed) throw new RippleError("usage", `Cannot explain the policy for "": give filePath`);
  const path = repositoryPath(context.root, typed);
  const store = new IntentStore(context);
  const { binding } = store.load();
  const git = await Git.find(context.launcher, context.root);
  const commit = await policyCommit(git, store.vault, binding);
  const { policy, isEdited } = await bindingPolicy(context.root, git, commit, binding);
  const explanation = explainPolicy(policy, path);
  const { protocol, version, policySource, allowPrMode } = explanation;
  const byPath = `whatever the policy, a plan needs approval: the path suggests ${
    pathRisk(path)
  } risk`;
  return {
    protocol,
    version,
    targetFile: path,
    policySource,
    ...briefExplanation(explanation),
    allowPrMode,
    ...new Lists(input.detail).bulk(explanation),
    why: [
      ...explanation.why,
      ...isHigh(pathRisk(path)) ? [byPath] : [],
      ...isEdited ? [EDITED_POLICY] : [],
    ],
  };
}

export function briefExplanation(explanation: PolicyExplanation) {
  const { effectiveMode, policyRisk, humanGate, humanRequired, matchedRules } = explanation;
  return { effectiveMode, policyRisk, humanGate, humanRequired, matchedRules };
}
