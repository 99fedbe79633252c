/**
 * What ripple's command line needs of this package. Unstable: it may change in any release.
 * @module
 */

export type { Progress, Question, Reply } from "./runtime/operations/operation.ts";
export { GROUPS } from "./runtime/operations/table.ts";
export { destination, type FileEdit } from "./runtime/file_edits.ts";
export { PERMISSION_FLAGS, VERSION } from "./runtime/sandbox/installation.ts";
export { homeFolder, rootAbove, userFolders, workTreeAt } from "./runtime/places.ts";
export { userServers } from "./runtime/user_config.ts";
export { programOnPath } from "./runtime/sandbox/programs.ts";
export { asRippleError, errorJson } from "./runtime/sandbox/protocol.ts";
export { type CallOptions, Sandbox } from "./runtime/sandbox/sandbox.ts";
