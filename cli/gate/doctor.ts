/**
 * `ripple doctor`: the gate's readiness, and whether hosts and test runners really start.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { DoctorAnswer, PolicySync } from "@ripple/gate/internal/answers";
import type { Cli, Input } from "../command.ts";
import { diagnose, type Diagnosis, diagnosisLines } from "../setup/diagnosis.ts";
import { checkServers, type ServerCheck, serverLines } from "../setup/language_servers.ts";
import { requestOf, show, type View } from "./views.ts";

type Answer = DoctorAnswer & Diagnosis & {
  readonly policySync?: PolicySync;
  readonly languageServers: readonly ServerCheck[];
};

export async function runDoctor(input: Input, cli: Cli): Promise<number> {
  const answer: Answer = {
    ...await cli.call<DoctorAnswer>("ripple_doctor", requestOf(input)),
    ...await diagnose(cli),
    languageServers: await checkServers(cli.root, Deno.env.toObject()),
    // A policy that cannot be read is one of the answer's own findings.
    policySync: await cli.call<PolicySync>("gate_policy_sync").catch((error) => {
      if (!(error instanceof RippleError)) throw error;
      return undefined;
    }),
  };
  show(answer, view, input, cli);
  const isWell = answer.canContinue && answer.connections.every(({ ok }) => ok);
  return input.strict && !isWell ? 1 : 0;
}

const view: View<Answer> = {
  header: "RIPPLE_DOCTOR",
  *lines(answer, style) {
    const { latestIntent, ...checks } = answer.checks;
    for (
      const { ok, detail, fix } of [...Object.values(checks), answer.enforcement.explicitPolicy]
    ) {
      yield ok ? `${style.good("ok")}  ${detail}` : `${style.bad("no")}  ${detail}. ${fix}`;
    }
    yield* diagnosisLines(answer, style);
    yield* serverLines(answer.languageServers, style);
    if (answer.policySync?.status === "update-available" && answer.enforcement.explicitPolicy.ok) {
      yield style.doubt("The policy has no rule for some risky paths: `ripple policy sync`.");
    }
    const state = answer.canContinue ? style.good("ready") : style.doubt("not fully set up");
    yield `The gate is ${state}; ${latestIntent.detail}.`;
    if (!answer.canContinue) yield "`ripple init` sets it up. The graph's commands need no set-up.";
  },
};
