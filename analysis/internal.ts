/**
 * What ripple's other packages need of this one. Unstable: it may change in any release.
 * @module
 */

export { decode, type Decoded } from "./snapshot/decode.ts";
export { encode, restoreLineEnds } from "./snapshot/encode.ts";
export type { Index, IndexReport } from "./store/index.ts";
export { memoryIndex } from "./store/memory_index.ts";
export { exclusionsOf } from "./snapshot/exclusions.ts";
