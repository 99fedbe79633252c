/**
 * The commands that ask the call graph.
 * @module
 */

import type { IndexReport } from "@ripple/analysis/internal";
import type { Command, Option } from "../command.ts";
import * as render from "../terminal/graph_answers.ts";
import type { Style } from "../terminal/style.ts";
import { LANGUAGE_SERVER_OPTION, PAGE_OPTIONS } from "./options.ts";

const SYMBOL = "a name, Class.method, a full id, file::name or file:line";

const NAMESAKES_OPTION: Option = {
  flags: "--namesakes",
  description: "also list the lines on which the name is proved to mean something else",
};

const THOROUGH_OPTION: Option = {
  flags: "--thorough",
  description: "search further for calls through parameters, where an answer says that it stopped",
};

export const commands: readonly Command[] = [
  {
    name: "impact",
    summary: "Everything that calls a symbol, and the tests that reach it",
    arguments: { "<symbol>": SYMBOL },
    options: [
      { flags: "--depth <n>", description: "calls to follow backwards (default 5)", type: "count" },
      NAMESAKES_OPTION,
      THOROUGH_OPTION,
      {
        flags: "--compact",
        description: "with --json: each path once, and a short row for a line",
      },
      ...PAGE_OPTIONS,
      LANGUAGE_SERVER_OPTION,
    ],
    examples: ["ripple impact tax_for", "ripple impact src/auth.ts::Session.refresh --depth 2"],
    run: (input, cli) =>
      query("impact", render.impact)({ ...input, compact: cli.json && input.compact }, cli),
  },
  {
    name: "callers",
    summary: "Who calls a symbol directly, and its other uses",
    arguments: { "<symbol>": SYMBOL },
    options: [NAMESAKES_OPTION, THOROUGH_OPTION, ...PAGE_OPTIONS, LANGUAGE_SERVER_OPTION],
    examples: ["ripple callers OrderService.place_order", "ripple callers shop/tax.py:3 --json"],
    run: query("callers", render.callers),
  },
  {
    name: "callees",
    summary: "What a symbol calls, and which of its calls are unresolved",
    arguments: { "<symbol>": SYMBOL },
    options: [...PAGE_OPTIONS, LANGUAGE_SERVER_OPTION],
    examples: ["ripple callees price_order"],
    run: query("callees", render.callees),
  },
  {
    name: "path",
    summary: "The shortest chain of calls from one symbol to another",
    arguments: { "<source>": SYMBOL, "<target>": "the symbol to reach" },
    examples: ["ripple path place_order tax_for"],
    run: query("path", render.path),
  },
  {
    name: "explain",
    summary: "How each call on a line was resolved, or why it was not",
    arguments: { "<location>": "file:line" },
    options: [{
      flags: "--limit <n>",
      description: "targets of each call (default 20)",
      type: "count",
    }],
    examples: ["ripple explain shop/pricing.py:8"],
    run: query("explain", render.explain),
  },
  {
    name: "index",
    summary: "Index a repository, and say what was skipped or did not parse",
    description: "Every query refreshes the index by itself, so this is never required.",
    arguments: { "[dir]": "the repository, as with --repo" },
    examples: ["ripple index", "ripple index ../shop --json"],
    async run({ dir }, cli) {
      const there = dir === undefined ? cli : cli.at(dir as string);
      cli.print(await there.call<IndexReport>("index"), render.index);
    },
  },
];

function query<Answer>(
  operation: string,
  lines: (answer: Answer, style: Style) => Iterable<string>,
): Command["run"] {
  return async (input, cli) => cli.print(await cli.call<Answer>(operation, input), lines);
}
