/**
 * What an edit affects, what it broke and how to finish it; and what the hosts' hooks ask.
 * @module
 */

import type { AnalyzeAnswer } from "@ripple/gate/internal/edits";
import type { EditQuestion, FileEditing } from "@ripple/gate/internal/hooks";
import { BUDGET } from "./budget.ts";
import { defineOperation, type Operation } from "./operation.ts";

/** The operations of the `edits` group. */
export const operations: readonly Operation[] = [
  defineOperation({
    name: "lsp_ripple_impact",
    profile: "lsp",
    tool: {
      title: "Files that depend on a file",
      description:
        "For a whole file, or another language: the files that use its changed symbols, with " +
        "CODEOWNERS. For one symbol use `impact`.",
      effect: "reads",
    },
    input: (z) => z.object({ file: z.string(), all: z.boolean().optional() }),
    output: (z) =>
      z.object({
        action: z.string(),
        symbol_count: z.int(),
        affected_files: z.array(
          z.looseObject({
            file: z.string(),
            symbols: z.array(z.string()),
            owners: z.array(z.string()),
          }),
        ),
      }),
    run: async (input, context) => (await edits()).fileImpact(input, context),
  }),
  defineOperation({
    name: "analyze_ripple_impact",
    profile: "lsp",
    tool: {
      title: "Breaks and follow-up edits",
      description:
        "AFTER you edit: what the change broke or left unchecked, and one diff that finishes it. " +
        "Default: uncommitted changes. before/after: the file's text.",
      effect: "reads",
    },
    input: (z) =>
      z.object({
        file: z.string().optional(),
        before: z.string().optional(),
        after: z.string().optional(),
        base: z.string().optional(),
      }),
    output: (z) =>
      z.object({
        action: z.string(),
        requirement_met: z.boolean(),
        breaks: z.array(z.looseObject({ file: z.string(), line: z.int(), message: z.string() })),
        rename_map: z.record(z.string(), z.string()),
        suggestions: z.array(
          z.looseObject({ action: z.string(), file: z.string(), line: z.int() }),
        ),
        diff: z.string(),
      }),
    async run({ file, ...input }, context) {
      const files = file === undefined ? [] : [file];
      return withWholeDiff(
        (await (await edits()).analyzeEdits({ ...input, files }, context)).answer,
      );
    },
  }),
  defineOperation({
    name: "plan_edits",
    profile: "lsp",
    input: (z) =>
      z.object({
        files: z.array(z.string()).optional(),
        base: z.string().optional(),
        possible: z.boolean().optional(),
      }),
    async run(input, context) {
      const { answer, rewrites } = await (await edits()).analyzeEdits(input, context);
      const encoded = rewrites.map(({ path, before, after }) => ({
        path,
        before: before.toBase64(),
        after: after.toBase64(),
      }));
      return { answer, rewrites: encoded };
    },
  }),
  ...["ripple", "ripple-status", "rip"].map((name, position) =>
    defineOperation({
      name: `status:${name}`,
      profile: "lsp",
      prompt: {
        name,
        description: position === 0
          ? "The edit analysis: its state, limits, mode and last runs"
          : "The same as ripple",
      },
      input: (z) => z.object({}),
      async run(_, context) {
        const { editStatus, statusLines } = await edits();
        const status = await editStatus(context);
        return { ...status, text: statusLines(status).join("\n") };
      },
    })
  ),
  defineOperation({
    name: "hook_analyze",
    profile: "graph",
    input: (z) =>
      z.object({ files: z.custom<EditQuestion["files"]>(), afterIs: z.enum(["saved", "unsaved"]) }),
    async run(question, { repository }) {
      const { analyzeEdit } = await import("@ripple/gate/internal/hook_analysis");
      // A question about no file is asked only to make the graph ready.
      if (question.files.length === 0) return await analyzeEdit(question, { repository });
      return await repository.sparsely((repository) => analyzeEdit(question, { repository }));
    },
  }),
  defineOperation({
    name: "hook_gate",
    profile: "git",
    input: (z) => z.object({ edit: z.custom<FileEditing>().optional() }),
    async run({ edit }, context) {
      const { closedGate, refusal } = await import("@ripple/gate/internal/hook_gate");
      return edit
        ? { refusal: await refusal(edit, context) }
        : { closed: await closedGate(context) };
    },
  }),
];

function edits() {
  return import("@ripple/gate/internal/edits");
}

/** The server would cut a long diff short, and half a diff leaves a tree half renamed. */
function withWholeDiff(answer: AnalyzeAnswer): object {
  const fits = (value: object) => JSON.stringify(value).length <= BUDGET;
  if (fits(answer)) return answer;
  const suggestions = answer.suggestions.filter(({ action }) => action !== "fix");
  const brief = {
    ...answer,
    suggestions,
    omitted_fixes: answer.suggestions.length - suggestions.length,
  };
  if (fits(brief) || answer.diff === "") return brief;
  return {
    ...brief,
    diff: "",
    omitted_diff: "It is too long to send; `ripple edits apply` applies it",
  };
}
