/**
 * Runs tests. The command, the interpreter and the timeout come from flags and settings: an agent
 * chooses only which tests.
 * @module
 */

import { defineOperation, type Operation } from "./operation.ts";

/** `check`, and what `doctor` asks about it. */
export const operations: readonly Operation[] = [
  defineOperation({
    name: "check",
    profile: "check",
    tool: {
      title: "Run tests",
      description: "The one tool that runs tests: those that your change can fail, and the type " +
        "checker (affected=true); the given ones; or else all. A pass says nothing of not_run.",
      effect: "runs",
    },
    input: (z) =>
      z.object({
        tests: z.array(z.string()).optional().describe("Test files or ids"),
        affected: z.boolean().optional(),
        base: z.string().optional().describe("Count the change from this branch's merge base"),
        fail_fast: z.boolean().optional(),
        types: z.boolean().optional().describe("false: skip the type checker"),
        trace: z.boolean().optional().describe("False: do not record what each test runs"),
      }),
    output: (z) =>
      z.object({
        passed: z.boolean().nullable(),
        summary: z.string(),
        failures: z.array(z.string()),
        not_run: z.array(z.object({ test: z.string(), reason: z.string() })).optional(),
        exit_code: z.number().nullable(),
        timed_out: z.boolean(),
        command: z.string(),
      }),
    async run(input, context) {
      const { check } = await import("@ripple/gate/internal/check");
      const { folders, trusted } = context;
      const { watchedCheck } = await import("@ripple/gate/internal/watch");
      return await watchedCheck(context, () =>
        check(
          { ...input, failFast: input.fail_fast, carried: trusted.carried as string | undefined },
          { ...context, temp: folders.temp!, cacheDir: folders.cache, flags: trusted },
        ));
    },
  }),
  defineOperation({
    name: "trace_file",
    profile: "graph",
    input: (z) => z.object({ carried: z.string().optional() }),
    async run({ carried }, { root, folders }) {
      const { traceFile } = await import("@ripple/gate/internal/check");
      return await traceFile(root, folders.cache, carried);
    },
  }),
  defineOperation({
    name: "test_projects",
    profile: "graph",
    input: (z) => z.object({}),
    run: async (_, { root }) => ({
      projects: (await import("@ripple/gate/internal/check")).testProjects(root),
    }),
  }),
  defineOperation({
    name: "type_checkers",
    profile: "git",
    input: (z) => z.object({}),
    run: async (_, context) => ({
      checkers: await (await import("@ripple/gate/internal/check")).typeCheckers(context),
    }),
  }),
];
