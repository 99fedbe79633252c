/**
 * The gate's operations. Each takes its input and a context, and answers with plain JSON. Unstable:
 * it is exported for ripple's other packages.
 * @module
 */

export type { Approval } from "../approval/approval.ts";
export { approvalStatus, approve } from "../approval/approve.ts";
export { ci } from "../ci/ci.ts";
export { recordReport } from "../evidence/record.ts";
export { recordRun } from "../evidence/run.ts";
export { recentChanges, scan } from "../history/history.ts";
export { afterCommit, closeIntent } from "../intent/close.ts";
export { plan } from "../plan/plan.ts";
export { policySync, survey } from "../policy/starter.ts";
export { doctor } from "../readiness/doctor.ts";
export type { AuditEvent } from "../state/vault.ts";
export { checkChange } from "./check.ts";
export { blastRadius, focus } from "./files.ts";
export { auditTrail, intentStatus } from "./intent.ts";
export type * from "./model.ts";
export { policyFor } from "./policy.ts";
export { agentWorkflow, type Workflow } from "./workflow.ts";
