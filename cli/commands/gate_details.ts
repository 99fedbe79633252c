/**
 * The gate's other commands: more views of the decision, its records, and its views of a file.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type * as Answers from "@ripple/gate/internal/answers";
import type { Cli, Command, Input } from "../command.ts";
import * as view from "../gate/answers.ts";
import {
  ANNOTATIONS_OPTION,
  APPROVAL_GATE_OPTION,
  ask,
  fromHere,
  INTENT_OPTION,
  JUDGING_OPTIONS,
  requestOf,
  show,
  type View,
  VIEW_OPTIONS,
} from "../gate/views.ts";
import { count } from "../terminal/style.ts";

const INTENT_STATUS: Omit<Command, "name"> = {
  summary: "Whether a plan is active; `intent close` ends it",
  options: [INTENT_OPTION, ...VIEW_OPTIONS],
  examples: ["ripple intent", 'ripple intent close --reason "task dropped"'],
  run: async (input, cli) =>
    void await ask("ripple_get_intent_status", {}, view.intent, input, cli),
};

export const commands: readonly Command[] = [
  {
    name: "repair",
    summary: "The steps that open a closed gate",
    options: JUDGING_OPTIONS,
    examples: ["ripple repair"],
    async run(input, cli) {
      const { handoff } = await ask("ripple_repair_intent_drift", {}, view.repair, input, cli);
      return input.strict && handoff.mustStop ? 1 : 0;
    },
  },
  {
    name: "audit",
    summary: "The decision for a reviewer; with --full --json, its risk and a review packet",
    options: JUDGING_OPTIONS,
    examples: ["ripple audit", "ripple audit --full --json"],
    async run(input, cli) {
      const { canProceed } = await ask("ripple_audit_change", {}, view.audit, input, cli);
      return input.strict && !canProceed ? 1 : 0;
    },
  },
  {
    name: "verify",
    summary: "Record a check as evidence: run it, or report how it ended",
    description:
      "`ripple check` records its own runs. It exits 1 where a command given to --run fails.",
    options: [
      { flags: "--run <command>", description: "run this shell command, and record the result" },
      { flags: "--command <text>", description: "report a command that was run elsewhere" },
      {
        flags: "--status <status>",
        description: "how the reported command ended (default unknown)",
        choices: ["passed", "failed", "skipped", "unknown"],
      },
      { flags: "--note <text>", description: "a remark for the record" },
      INTENT_OPTION,
      ...VIEW_OPTIONS,
    ],
    examples: [
      'ripple verify --run "pytest tests/test_cart.py"',
      'ripple verify --command "tried it in a browser" --status passed',
    ],
    async run(input, cli) {
      const { run, command, status, note } = input;
      const isRun = run !== undefined;
      if (isRun ? command !== undefined || status !== undefined : command === undefined) {
        const cause = "give either --run, or --command with --status";
        throw new RippleError("usage", `Cannot run "ripple verify": ${cause}`);
      }
      const operation = isRun ? "gate_run" : "ripple_record_verification";
      const request = { run, command, status, note };
      const { evidence } = await ask(operation, request, view.evidence, input, cli);
      return isRun && evidence.status === "failed" ? 1 : 0;
    },
  },
  { name: "intent", ...INTENT_STATUS },
  { name: "intent status", ...INTENT_STATUS },
  {
    name: "intent close",
    summary: "End the active plan, and archive it. After drift, that needs a human",
    options: [
      { flags: "--reason <text>", description: "why, for the record", required: true },
      { flags: "--approved-by <name>", description: "who closes it" },
    ],
    examples: ['ripple intent close --reason "task dropped"'],
    async run(input, cli) {
      const { reason, approvedBy } = input;
      await ask("gate_close_intent", { reason, approvedBy }, view.closed, input, cli);
    },
  },
  {
    name: "approval",
    summary: "Whether the plan needs a human's approval, and has it",
    options: [APPROVAL_GATE_OPTION, INTENT_OPTION, ...VIEW_OPTIONS],
    examples: ["ripple approval"],
    async run(input, cli) {
      await ask("ripple_get_approval_status", { gate: input.gate }, view.approval, input, cli);
    },
  },
  {
    name: "ci",
    summary: "Hold a pull request against the plans that it commits and the base's policy",
    description: "It exits 1 on drift, and writes a step summary where GitHub Actions offers one.",
    options: [
      {
        flags: "--base <ref>",
        description: "default: origin/$GITHUB_BASE_REF, else the main branch",
      },
      { ...INTENT_OPTION, description: "only this plan (default: all that the branch brings)" },
      { flags: "--strict", description: "no effect: drift always fails" },
      ANNOTATIONS_OPTION,
      ...VIEW_OPTIONS,
    ],
    examples: ["ripple ci --base origin/main"],
    run: async (input, cli) => (await import("../gate/ci.ts")).runCi(input, cli),
  },
  {
    name: "history",
    summary: "The symbols that changed lately, or the trail of plans, approvals and decisions",
    options: [
      { flags: "--last <n>", description: "how many (default 10)", type: "count" },
      { flags: "--decisions", description: "list this work tree's audit trail" },
      ...VIEW_OPTIONS,
    ],
    examples: ["ripple history", "ripple history --decisions --last 30"],
    async run(input, cli) {
      const request = { limit: input.last };
      if (input.decisions) await ask("gate_trail", request, view.trail, input, cli);
      else await ask("ripple_get_recent_changes", request, view.history, input, cli);
    },
  },
  {
    name: "scan",
    summary: "Refresh the index, and add what changed to .ripple/history.json",
    arguments: { "[dir]": "the repository, as with --repo" },
    options: VIEW_OPTIONS,
    examples: ["ripple scan"],
    async run(input, cli) {
      const lines = ({ files, symbols, events }: Answers.ScanAnswer) => [
        `${count(files, "file")}, ${count(symbols, "symbol")}, ${count(events, "new event")}`,
      ];
      const there = input.dir === undefined ? cli : cli.at(input.dir as string);
      await ask("gate_scan", {}, { header: "RIPPLE_SCAN", lines }, input, there);
    },
  },
  ofFile("focus", "A file's imports, importers and symbols", async (request, input, cli) => {
    await ask("ripple_get_focus", request, view.focus, input, cli);
  }),
  ofFile(
    "blast",
    "The files that import a file, by their own reach",
    async (request, input, cli) => {
      await ask("ripple_get_blast_radius", request, view.blast, input, cli);
    },
  ),
  partOfFocus("imports", "The files that a file imports", "imports", ({ imports }) => imports),
  partOfFocus(
    "importers",
    "The files that import a file",
    "importedBy",
    ({ importedBy }) => importedBy.map(({ file }) => file),
  ),
  partOfFocus("symbols", "A file's symbols", "symbols", view.symbolLines),
];

function ofFile(
  name: string,
  summary: string,
  run: (request: Input, input: Input, cli: Cli) => Promise<void>,
): Command {
  return {
    name,
    summary,
    arguments: { "<file>": "a source file" },
    options: VIEW_OPTIONS,
    examples: [`ripple ${name} shop/cart.py`],
    run: (input, cli) => run({ filePath: fromHere(input.file as string, cli) }, input, cli),
  };
}

/** A list for a pipe, so it is never cut. */
function partOfFocus<Field extends "imports" | "importedBy" | "symbols">(
  name: string,
  summary: string,
  field: Field,
  lines: View<Pick<Answers.FocusAnswer, Field>>["lines"],
): Command {
  return ofFile(name, summary, async (request, input, cli) => {
    const whole = { ...requestOf({ full: true }), ...request };
    const focus = await cli.call<Answers.FocusAnswer>("ripple_get_focus", whole);
    const part = {
      projectPath: focus.projectPath,
      [field]: focus[field],
    } as unknown as typeof focus;
    show(part, { header: `RIPPLE_${name.toUpperCase()}`, lines }, input, cli);
  });
}
