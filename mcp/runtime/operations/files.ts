/**
 * The operations by which commands change files outside `.ripple/`. None is a tool.
 * @module
 */

import type { PreparedEdit } from "../file_edits.ts";
import { defineOperation, type Operation } from "./operation.ts";

/** Applying edits, and emptying the cache. */
export const operations: readonly Operation[] = [
  defineOperation({
    name: "apply_edits",
    profile: "apply",
    input: (z) => z.object({ edits: z.custom<readonly PreparedEdit[]>() }),
    async run({ edits }) {
      (await import("../file_edits.ts")).applyEdits(edits);
      return {};
    },
  }),
  defineOperation({
    name: "clear_cache",
    profile: "git",
    input: (z) => z.object({}),
    async run(_, { folders }) {
      const { clearCache } = await import("@ripple/analysis/internal/repository");
      return { folder: folders.cache, ...clearCache(folders.cache) };
    },
  }),
];
