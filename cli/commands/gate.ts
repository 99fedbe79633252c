/**
 * The gate's commands for every day.
 * @module
 */

import type { Command } from "../command.ts";
import * as view from "../gate/answers.ts";
import {
  APPROVAL_GATE_OPTION,
  ask,
  BUDGET_OPTION,
  fromHere,
  INTENT_OPTION,
  JUDGING_OPTIONS,
  requestOf,
  SET_UP_OPTIONS,
  show,
  STRICT_OPTION,
  VIEW_OPTIONS,
} from "../gate/views.ts";

export const commands: readonly Command[] = [{
  name: "init",
  summary: "Set up the gate: a policy, git hooks, a CI workflow and agent instructions",
  description: "It keeps what is there, and running it twice changes nothing.",
  options: SET_UP_OPTIONS,
  examples: ["ripple init", "ripple init --print"],
  async run(input, cli) {
    const { ALL_PARTS, setUp } = await import("../gate/init.ts");
    await setUp(ALL_PARTS, input, cli);
  },
}, {
  name: "plan",
  summary: "Say what may change for a task, and get what to read and test",
  description: "Saving over an active plan keeps its base commit. A wider one needs a human.",
  options: [
    {
      flags: "--file <path>",
      description: "the file to edit; repeat it in task and pr modes",
      type: "list",
      required: true,
    },
    { flags: "--task <text>", description: "what the change is for" },
    {
      flags: "--mode <mode>",
      description: "how much may change (default: the policy's, else file)",
      choices: ["brainstorm", "function", "file", "task", "pr"],
    },
    {
      flags: "--symbol <name>",
      description: "in function mode, a symbol to edit; may be repeated",
      type: "list",
    },
    { flags: "--new", description: "a symbol is yet to be written" },
    { flags: "--quick", description: "do not look for what to read and test" },
    { flags: "--save", description: "save it as the intent that the gate enforces" },
    INTENT_OPTION,
    BUDGET_OPTION,
    ...VIEW_OPTIONS,
  ],
  examples: [
    'ripple plan --file shop/cart.py --mode function --symbol total --task "round to cents" --save',
    'ripple plan --file src/a.ts --file src/b.ts --mode task --task "split the parser" --save',
  ],
  async run(input, cli) {
    const [targetFile, ...files] = (input.file as string[]).map((file) => fromHere(file, cli));
    const { task, mode, symbol: allowedSymbols, new: isNew, quick, save: saveIntent } = input;
    const request = { targetFile, files, task, mode, allowedSymbols, isNew, quick, saveIntent };
    await ask("ripple_plan_context", request, view.plan, input, cli);
  },
}, {
  name: "gate",
  summary: "Decide: is all that changed since the plan inside it, and tested?",
  description: "It exits 1 where no plan is active, and with --strict whenever it is closed.",
  options: JUDGING_OPTIONS,
  examples: ["ripple gate", "ripple gate --staged --strict"],
  async run(input, cli) {
    const answer = await cli.call<view.GateDecision>("ripple_gate", requestOf(input));
    show(answer, view.gateView(answer), input, cli);
    const exitsZero = answer.protocol === "ripple-gate" && answer.mustStop && !input.strict;
    if (exitsZero && Deno.stderr.isTerminal()) cli.warn("With --strict, a closed gate exits 1.");
    return answer.protocol !== "ripple-gate" || (input.strict && answer.mustStop) ? 1 : 0;
  },
}, {
  name: "approve",
  summary: "As a human at a terminal, approve the plan, or accept what the gate holds for review",
  options: [
    { flags: "--reason <text>", description: "why, for the record", required: true },
    { flags: "--approved-by <name>", description: "who (default: your user name)" },
    { flags: "--accept-failures", description: "also accept the tests that fail" },
    APPROVAL_GATE_OPTION,
    INTENT_OPTION,
    ...VIEW_OPTIONS,
  ],
  examples: ['ripple approve --reason "only the retry count changes"'],
  async run(input, cli) {
    const { reason, approvedBy, acceptFailures, gate } = input;
    const request = { reason, approvedBy, acceptFailures, gate };
    await ask("gate_approve", request, view.approved, input, cli);
  },
}, {
  name: "doctor",
  summary: "Check the gate's set-up, the agents' connections and the test runners",
  options: [STRICT_OPTION, ...VIEW_OPTIONS],
  examples: ["ripple doctor"],
  run: async (input, cli) => (await import("../gate/doctor.ts")).runDoctor(input, cli),
}];
