/**
 * Describes a branch for `ripple report`.
 * @module
 */

import { defineOperation, type Operation } from "./operation.ts";

/** The `review` operation. */
export const operations: readonly Operation[] = [
  defineOperation({
    name: "review",
    profile: "git",
    input: (z) => z.object({ base: z.string().optional() }),
    async run({ base }, { root, repository, launcher, folders }) {
      const { review } = await import("@ripple/gate/review");
      return await review(base, { root, repository, launcher, cacheDir: folders.cache });
    },
  }),
];
