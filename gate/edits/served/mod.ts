/**
 * What ripple answers from a language server alone. None of it can reach the gate's records.
 * Unstable: it is exported for ripple's other packages.
 * @module
 */

export { askServer } from "./calls.ts";
export { reviewEdit, startServers } from "./edit.ts";
