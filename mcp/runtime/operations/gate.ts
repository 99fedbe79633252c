/**
 * The gate's 15 tools. Their names and arguments are those of @getripple/mcp 1.0.9, on which clients
 * rely. Only a plan has a reading list for `tokenBudget` to size; other tools merely accept it.
 * @module
 */

import { defineOperation, type Operation, type Tool, type Zod } from "./operation.ts";

const answers = () => import("@ripple/gate/internal/answers");
/** Apart from the rest, since most decisions need no solver. */
const verdict = () => import("@ripple/gate/internal/verdict");

const reads = (title: string, description: string): Tool => ({
  title,
  description,
  effect: "reads",
});
const records = (title: string, description: string): Tool => ({
  title,
  description,
  effect: "records",
});

const detail = (z: Zod) => ({ detail: z.enum(["compact", "full"]).optional() });
const ofIntent = (z: Zod) => ({ intentPath: z.string().optional(), ...detail(z) });
const ofCheck = (z: Zod) => ({ ...ofIntent(z), tokenBudget: z.int().min(1).optional() });
const ofFile = (z: Zod) => z.object({ filePath: z.string(), ...detail(z) });
const ofChange = (z: Zod) =>
  z.object({
    mode: z.enum(["staged", "changed"]).optional(),
    baseRef: z.string().optional(),
    ...ofCheck(z),
  });
const controlMode = (z: Zod) => z.enum(["brainstorm", "function", "file", "task", "pr"]).optional();

/** In the order of an agent's loop. */
export const operations: readonly Operation[] = [
  defineOperation({
    name: "ripple_get_agent_workflow",
    profile: "graph",
    tool: reads("Gate guide", "How to work under the gate."),
    input: (z) => z.object(detail(z)),
    run: async (input) => (await answers()).agentWorkflow(input),
  }),
  defineOperation({
    name: "ripple_doctor",
    profile: "git",
    tool: reads("Readiness", "Whether the gate is set up here."),
    input: (z) => z.object(detail(z)),
    run: async (input, context) => (await answers()).doctor(input, context),
  }),
  defineOperation({
    name: "ripple_get_intent_status",
    profile: "git",
    tool: reads("Plan status", "Whether a saved plan is active."),
    input: (z) => z.object(ofIntent(z)),
    run: async (input, context) => (await answers()).intentStatus(input, context),
  }),
  defineOperation({
    name: "ripple_plan_context",
    profile: "git",
    tool: records(
      "Plan an edit",
      "Before editing: what to read and test, and the risk. saveIntent saves the boundary that " +
        "ripple_gate enforces. function mode needs symbol; task and pr take more files.",
    ),
    input: (z) =>
      z.object({
        task: z.string().optional(),
        targetFile: z.string().optional(),
        filePath: z.string().optional(),
        files: z.array(z.string()).optional(),
        controlMode: controlMode(z),
        mode: controlMode(z),
        symbol: z.string().optional(),
        allowedSymbols: z.array(z.string()).optional(),
        isNew: z.boolean().optional().describe("a symbol is yet to be written"),
        quick: z.boolean().optional().describe("find nothing to read or test"),
        saveIntent: z.boolean().optional(),
        ...ofCheck(z),
      }),
    run: async (input, context) => (await answers()).plan(input, context),
  }),
  defineOperation({
    name: "ripple_check_staged",
    profile: "git",
    tool: reads(
      "Staged change",
      `Runs no test. Lists staged symbols; drift with intentPath "latest".`,
    ),
    input: (z) => z.object(ofCheck(z)),
    run: async (input, context) =>
      (await answers()).checkChange({ ...input, mode: "staged" }, context),
  }),
  defineOperation({
    name: "ripple_check_changed",
    profile: "git",
    tool: reads(
      "Whole change",
      "As ripple_check_staged, for the work tree against baseRef. Runs no test.",
    ),
    input: (z) => z.object({ baseRef: z.string().optional(), ...ofCheck(z) }),
    run: async (input, context) =>
      (await answers()).checkChange({ mode: "changed", ...input }, context),
  }),
  defineOperation({
    name: "ripple_record_verification",
    profile: "git",
    tool: records(
      "Report a check",
      "Reports a check that you ran. The check tool records its own.",
    ),
    input: (z) =>
      z.object({
        command: z.string(),
        status: z.enum(["passed", "failed", "skipped", "unknown"]),
        note: z.string().optional(),
        intentPath: z.string().optional(),
      }),
    run: async (input, context) => (await answers()).recordReport(input, context),
  }),
  defineOperation({
    name: "ripple_gate",
    profile: "git",
    tool: reads(
      "Gate",
      "Call last: is all that changed since the plan inside its boundary, and tested? " +
        "On mustStop follow fixNow; on needsHuman ask the user.",
    ),
    input: ofChange,
    run: async (input, context) => (await verdict()).gate(input, context),
  }),
  defineOperation({
    name: "ripple_audit_change",
    profile: "git",
    tool: reads("Audit", "The gate's decision; in full, with risk and a review packet."),
    input: ofChange,
    run: async (input, context) => (await verdict()).audit(input, context),
  }),
  defineOperation({
    name: "ripple_repair_intent_drift",
    profile: "git",
    tool: reads("Repair plan", "The steps that open a closed gate."),
    input: (z) => z.object(ofCheck(z)),
    run: async (input, context) => (await verdict()).repair(input, context),
  }),
  defineOperation({
    name: "ripple_get_approval_status",
    profile: "git",
    tool: records("Approval", "Whether a human approved the plan. request prompts the user."),
    input: (z) =>
      z.object({
        gate: z.enum(["before-risky-edit", "before-merge"]).optional(),
        request: z.boolean().optional(),
        ...ofIntent(z),
      }),
    run: async (input, context) => (await answers()).approvalStatus(input, context),
  }),
  defineOperation({
    name: "ripple_get_focus",
    profile: "git",
    tool: reads("File overview", "A file's symbols, imports and importers."),
    input: ofFile,
    run: async (input, context) => (await answers()).focus(input, context),
  }),
  defineOperation({
    name: "ripple_get_blast_radius",
    profile: "git",
    tool: reads("File importers", "The files that import a file."),
    input: ofFile,
    run: async (input, context) => (await answers()).blastRadius(input, context),
  }),
  defineOperation({
    name: "ripple_explain_policy",
    profile: "git",
    tool: reads("Policy", "What the policy asks for a file."),
    input: (z) =>
      z.object({
        filePath: z.string().optional(),
        targetFile: z.string().optional(),
        ...detail(z),
      }),
    run: async (input, context) => (await answers()).policyAnswer(input, context),
  }),
  defineOperation({
    name: "ripple_get_recent_changes",
    profile: "git",
    tool: reads("Recent changes", "The files and symbols that changed lately."),
    input: (z) => z.object({ limit: z.int().min(1).optional(), ...detail(z) }),
    run: async (input, context) => (await answers()).recentChanges(input, context),
  }),
].map(withWorkspace);

/** Every full answer names the repository that it is about. */
function withWorkspace(operation: Operation): Operation {
  return {
    ...operation,
    run: async (input, context) => ({
      ...await operation.run(input, context),
      ...input.detail === "full" && { workspace: context.root },
    }),
  };
}
