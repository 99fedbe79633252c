/**
 * The command that describes a branch.
 * @module
 */

import type { Command } from "../command.ts";
import { type Report, reportHtml, reportMarkdown } from "../report/report.ts";
import { safeJson } from "../terminal/safe_text.ts";
import { formatOf, OUT_OPTION } from "./options.ts";

const ENDINGS = {
  json: "json",
  html: "html",
  htm: "html",
  md: "markdown",
  markdown: "markdown",
  txt: "markdown",
};

export const commands: readonly Command[] = [{
  name: "report",
  summary: "Describe a branch for its reviewer",
  description:
    "It lists changed symbols, breaks, callers and their owners, tests to run, changed " +
    "code that no test reaches, and the gate's decision, with a diagram. It runs no test.",
  options: [
    { flags: "--base <ref>", description: "count the change from the merge base with this ref" },
    {
      flags: "--format <format>",
      description: "by default --out's, else markdown",
      choices: ["markdown", "html"],
    },
    OUT_OPTION,
  ],
  examples: [
    "ripple report --base main",
    "ripple report --base main --format html --out report.html",
  ],
  async run({ base, format, out }, cli) {
    const file = out as string | undefined;
    const chosen = cli.json ? "json" : format ?? formatOf(file, ENDINGS);
    const report = await cli.call<Report>("review", { base });
    if (chosen === "json") cli.write(`${safeJson(report)}\n`, file);
    else cli.write(chosen === "html" ? await reportHtml(report) : reportMarkdown(report), file);
  },
}];
