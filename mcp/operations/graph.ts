/**
 * The questions that the call graph answers.
 * @module
 */

import { defineOperation, type Operation } from "./operation.ts";

const queries = () => import("@ripple/analysis/query");

/** The graph's operations. */
export const operations: readonly Operation[] = [
  defineOperation({
    name: "callers",
    profile: "graph",
    tool: { title: "Callers", description: "Who calls a symbol directly.", effect: "reads" },
    input: (z) => z.object({ symbol: z.string() }),
    output: (z) => z.object({ symbol: z.string() }),
    run: async (input, { repository }) =>
      (await queries()).callers(await repository.graph(), input),
  }),
];
