/**
 * What ripple's command line needs of this package. Unstable: it may change in any release.
 * @module
 */

export type { Progress, Question, Reply } from "./operations/operation.ts";
export { type Group, GROUPS } from "./operations/table.ts";
export type { Listener } from "./sandbox/cell.ts";
export { destination, type FileEdit } from "./sandbox/file_edits.ts";
export { PERMISSION_FLAGS, VERSION } from "./sandbox/installation.ts";
export { homeFolder, realPath, rootAbove, userFolders, workTreeAt } from "./sandbox/places.ts";
export { programOnPath } from "./sandbox/programs.ts";
export { asRippleError, errorJson } from "./sandbox/protocol.ts";
export { type CallOptions, Sandbox } from "./sandbox/sandbox.ts";
