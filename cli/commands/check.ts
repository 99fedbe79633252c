/**
 * `ripple check`: runs tests.
 * @module
 */

import type { CheckAnswer } from "@ripple/gate/internal/check";
import type { Command } from "../command.ts";
import { CHANGE_CHECK_OPTIONS, checkChange, isChangeCheck } from "../gate/check_change.ts";
import { count, type Style } from "../terminal/style.ts";
import { describeSelection } from "../terminal/selection.ts";
import { readTraceFile, writeTraceFile } from "./trace_file.ts";
import { RUNNER_OPTIONS } from "./runner_options.ts";

/** The `check` command. */
export const commands: readonly Command[] = [{
  name: "check",
  summary: "Run some tests, those that your change can fail, or the whole suite",
  description: "Each test runs with its own project's runner: pytest, Django's, unittest, " +
    "vitest, jest, mocha, node:test, bun:test or Deno.test. Exits 1 where a test fails or none ran.",
  arguments: { "[tests...]": "test files, folders or ids, from the repository's root" },
  options: [
    { flags: "--affected", description: "run the tests that the current change can fail" },
    { flags: "--base <ref>", description: "count the change from the merge base with this ref" },
    { flags: "--no-types", description: "with --affected: leave the project's type checker out" },
    { flags: "-x, --fail-fast", description: "stop at the first failure" },
    { flags: "--trace", description: "record what each test runs, whatever the settings say" },
    { flags: "--no-trace", description: "record nothing" },
    {
      flags: "--trace-file <file>",
      description: "choose with the trace in this file too, then bring it up to date",
    },
    ...RUNNER_OPTIONS,
    ...CHANGE_CHECK_OPTIONS,
  ],
  examples: [
    "ripple check --affected",
    "ripple check --affected --base main --fail-fast",
    "ripple check tests/test_pricing.py::test_discount src/cart.test.ts",
    "ripple check --affected --base main --trace-file ../trace.json",
    'ripple check --test-command "uv run pytest"',
    "ripple check --staged --intent latest",
  ],
  async run(given, cli) {
    if (isChangeCheck(given)) return await checkChange(given, cli);
    const { failFast, traceFile, ...input } = given;
    const file = traceFile as string | undefined;
    const carried = file === undefined ? undefined : readTraceFile(file);
    const answer = await cli.call<CheckAnswer>("check", { ...input, fail_fast: failFast }, {
      trusted: { ...cli.trusted, carried },
    });
    if (file !== undefined) await writeTraceFile(cli, file, carried);
    cli.print(answer, render);
    return answer.passed === false ? 1 : 0;
  },
}];

function* render(answer: CheckAnswer, style: Style): Iterable<string> {
  if (answer.selection) yield* describeSelection(answer.selection, style);
  if (answer.command) yield style.dim(`$ ${answer.command}`);
  for (const line of answer.output ?? []) yield style.dim(`  ${line}`);
  yield* answer.failures;
  if (answer.omitted_failures) yield `… and ${count(answer.omitted_failures, "more failure")}`;
  for (const { file, line, message } of answer.type_errors ?? []) {
    yield `TYPE ${file}:${line} - ${message}`;
  }
  if (answer.omitted_type_errors) {
    yield `… and ${count(answer.omitted_type_errors, "more type error")}`;
  }
  for (const { test, reason } of answer.not_run ?? []) {
    yield style.doubt(`NOT RUN ${test} - ${reason}`);
  }
  if (answer.omitted_not_run) yield style.doubt(`… and ${answer.omitted_not_run} more not run`);
  for (const note of answer.notes ?? []) yield style.doubt(note);
  if (answer.passed === null) yield style.doubt(answer.summary);
  else if (!answer.passed) yield `${style.bad("FAIL")} ${answer.summary}`;
  else if (answer.not_run) yield `${style.doubt("PASS (incomplete)")} ${answer.summary}`;
  else yield `${style.good("PASS")} ${answer.summary}`;
}
