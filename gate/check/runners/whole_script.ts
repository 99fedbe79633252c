/**
 * A package's `test` script, for tests whose runner ripple does not know. It is run whole, so its
 * exit status is the project's own verdict. It leaves no report, and so proves no single test.
 * @module
 */

import type { Runner } from "./runner.ts";
import { withinWorkspace } from "./scripts/chain.ts";
import { packageOf, scriptLaunchesOf } from "./scripts/package.ts";

export const wholeScript: Runner = {
  prepare: (job) =>
    scriptLaunchesOf(job, packageOf(job), "test")
      .map((launch) => ({ ...withinWorkspace(job, launch), mayNotReport: true })),
  read: () => undefined,
};
