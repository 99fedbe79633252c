/**
 * What language servers answer: calls in the languages that the graph lacks, and the hooks' review
 * of an edit. None is a tool of its own. Their profile can read neither the key nor the gate's records.
 * @module
 */

import type { ServerQuestion } from "@ripple/gate/internal/hooks";
import { defineOperation, type Operation } from "./operation.ts";

/** The operations of the `servers` profile. */
export const operations: readonly Operation[] = [
  defineOperation({
    name: "server_calls",
    profile: "servers",
    input: (z) =>
      z.looseObject({
        question: z.enum(["callers", "callees", "impact"]),
        symbol: z.string(),
        compact: z.boolean().optional(),
      }),
    async run({ compact, ...input }, context) {
      const { answer } = await (await served()).askServer(input, context);
      const isCompact = input.question === "impact" &&
        (compact ?? context.trusted.compact === true);
      if (!answer || !isCompact) return { answer };
      const { compactImpact } = await import("@ripple/analysis/internal/query");
      return { answer: compactImpact(answer as never, "limit" in input || "offset" in input) };
    },
  }),
  defineOperation({
    name: "hook_servers",
    profile: "servers",
    input: (z) =>
      z.object({
        files: z.custom<ServerQuestion["files"]>(),
        users: z.custom<ServerQuestion["users"]>(),
        deadline: z.number(),
      }),
    run: async (question, context) => await (await served()).reviewEdit(question, context),
  }),
  defineOperation({
    name: "start_servers",
    profile: "servers",
    input: (z) => z.object({}),
    run: async (_, context) => await (await served()).startServers(context),
  }),
];

function served() {
  return import("@ripple/gate/internal/served");
}
