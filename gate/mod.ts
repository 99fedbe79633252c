/**
 * ripple's authorization gate. Its decisions need git and a sandbox, which the tools of
 * `@ripple/mcp` bring; what a policy says of a file needs neither.
 * @module
 */

export { type FilePolicy, policyFor } from "./policy_for.ts";
