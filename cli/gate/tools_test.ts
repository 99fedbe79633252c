import assert from "node:assert/strict";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { DRIFTING_EDIT, HONEST_EDIT, PYTHON } from "../../gate/testing.ts";
import { VENV } from "../../scripts/test_tools.ts";
import { testRepository } from "../testing.ts";

const { auth, files, test } = PYTHON;
const PLAN = { task: "retry", targetFile: auth, controlMode: "function", symbol: "refreshToken" };
const HANDOFF = "decision canContinue mustStop needsHuman why fixNow askHuman";
const CHECK =
  "requiresAttention highestRisk skippedFiles missingFiles files.0.verificationTargets " +
  "changedSymbols.0.contractRisk intentValidation.verdict intentValidation.handoff.decision " +
  "intentValidation.unplannedSymbols intentValidation.protectedContractChanges " +
  "intentValidation.driftVerdict.status intentValidation.verificationVerdict.status";

/** For each tool that only reads: its arguments, essential fields, and fields of a full answer. */
const FIELDS: Record<string, [object, string, string]> = {
  doctor: [{}, "status decision fixNow checks.graph.ok enforcement.level", "why sourceFiles"],
  plan_context: [
    { ...PLAN, tokenBudget: 2000 },
    "targetFile risk readFirst.0.reason readIfNeeded avoidInitially allowedFiles allowedSymbols " +
    "editableFiles verificationTargets policyExplanation.humanRequired",
    "readFirst.0.role symbolFocus.0 tokenBudget estimatedTokens doNotReadFirst",
  ],
  gate: [
    { mode: "changed", baseRef: "HEAD", intentPath: null },
    `protocol version status ${HANDOFF} nextRequiredAction allowedFiles allowedSymbols ` +
    "changedOutsideBoundaryFiles changedOutsideBoundarySymbols verificationTargets approvalStatus",
    "summary intent.id auditStatus changedFiles commands.unstage risk.score reviewPacket.decision",
  ],
  audit_change: [
    {},
    "status decision canProceed blockingReasons handoff.source approvalStatus.status",
    "stagedCheck.intentValidation repairPlan.fixActions currentPolicyExplanation risk.level",
  ],
  check_staged: [{ intentPath: "latest" }, CHECK, "changeFingerprint stagedFiles agentActions"],
  check_changed: [{ intentPath: "" }, CHECK, "baseRef contractRisks reviewPacket"],
  repair_intent_drift: [
    {},
    "status verdict fixActions.0.type fixActions.0.priority unstageFiles reviewContracts handoff",
    "intentId driftVerdict fixActions.0.reason commands.replan blockingReasons",
  ],
  get_intent_status: [{}, "state canSaveNewIntent mustAskHuman intent.createdAt", "intentPath"],
  get_approval_status: [{}, "required approved status decision gate nextSteps", "approval.id"],
  explain_policy: [{ targetFile: auth }, "effectiveMode policyRisk matchedRules", "nextSteps"],
  get_focus: [{ filePath: auth }, "projectPath imports symbols.0.callerCount", "filePath"],
  get_blast_radius: [{ filePath: auth }, "affectedCount directImporters.0.file", "filePath"],
  get_recent_changes: [{ limit: 5 }, "groups.0.changedAt groups.0.filesChanged", "groups.0.events"],
  get_agent_workflow: [{}, "protocol loop controlModes mcpTools rules", "outputContracts"],
};

Deno.test("an MCP client walks the seven steps, drifts, and is brought back", async () => {
  await using repo = await testRepository({ ...files, ".gitignore": ".venv\n" }, { git: true });
  Deno.symlinkSync(VENV, `${repo.root}/.venv`);
  const client = await repo.mcp([], { elicitation: { form: {} } });
  let agree = false;
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { agree } }));
  // deno-lint-ignore no-explicit-any
  const call = async (name: string, input: object = {}): Promise<any> =>
    (await client.callTool({ name, arguments: { ...input } })).structuredContent;
  const edit = (from: string, to: string) =>
    repo.write({ [auth]: repo.read(auth).replace(from, to) });

  assert.equal((await call("ripple_doctor")).enforcement.level, "drift-check-ready");
  assert.equal((await call("ripple_gate")).intentState, "missing");
  const plan = await call("ripple_plan_context", { ...PLAN, saveIntent: true });
  assert.deepEqual(plan.verificationTargets, [`${test}::test_refresh`]);
  assert.equal(plan.approvalStatus, "missing");
  agree = true;
  assert.equal((await call("ripple_get_approval_status", { request: true })).status, "approved");
  agree = false;

  edit(...HONEST_EDIT);
  edit(...DRIFTING_EDIT);
  repo.git("add", auth);
  const closed = await call("ripple_gate");
  assert.deepEqual(closed.changedOutsideBoundarySymbols, [`${auth}::login`]);
  const wider = { ...PLAN, controlMode: "file", saveIntent: true };
  assert.ok((await client.callTool({ name: "ripple_plan_context", arguments: wider })).isError);

  const state = () => repo.git("status", "--porcelain", "-uall") + repo.read(plan.changeIntentPath);
  const before = state();
  const at = (answer: object, path: string) =>
    path.split(".").reduce((value, key) => value?.[key as never], answer);
  for (const [name, [input, essential, bulk]] of Object.entries(FIELDS)) {
    const compact = await call(`ripple_${name}`, input);
    const full = await call(`ripple_${name}`, { ...input, detail: "full" });
    assert.deepEqual(essential.split(" ").filter((path) => at(compact, path) === undefined), []);
    assert.deepEqual(bulk.split(" ").filter((path) => at(compact, path) !== undefined), []);
    assert.deepEqual(bulk.split(" ").filter((path) => at(full, path) === undefined), []);
    assert.equal(full.workspace, repo.root);
    assert.ok(JSON.stringify(compact).length < 4000, name);
  }
  assert.equal(state(), before);

  edit(DRIFTING_EDIT[1], DRIFTING_EDIT[0]);
  repo.git("add", auth);
  assert.equal((await call("check", { affected: true })).passed, true);
  const report = { command: "mypy src", status: "passed", note: "clean" };
  const [recorded, audit] = await Promise.all([
    call("ripple_record_verification", report),
    call("ripple_audit_change", { detail: "full" }),
  ]);
  assert.deepEqual([recorded.totalEvidence, audit.reviewPacket.verification.evidence.length], [
    2,
    2,
  ]);
  const open = await call("ripple_gate");
  assert.deepEqual([open.status, open.canContinue], ["open", true]);
  assert.ok(JSON.stringify(open).length < 1500);
  edit('"-" + "fresh"', '"-f" + "resh"');
  assert.equal((await call("ripple_gate")).decision, "repair");
});
