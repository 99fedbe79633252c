/**
 * The call graph of a Python, TypeScript or JavaScript repository, and the questions that it
 * answers. Starts no process and runs none of the repository's code.
 * @module
 */

export { RippleError } from "./error.ts";
export { memorySnapshot, overlay } from "./snapshot/memory.ts";
export type { Listing, Skipped, Snapshot } from "./snapshot/snapshot.ts";
export { workTree } from "./snapshot/work_tree.ts";
