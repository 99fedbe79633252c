/**
 * The questions that the call graph answers.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { Graph } from "@ripple/analysis/internal";
import { fitByPaging, withFewerTails } from "./budget.ts";
import { type Context, defineOperation, type Operation, type Zod } from "./operation.ts";
import { pageFields } from "./schemas.ts";

/** The graph's operations. */
export const operations: readonly Operation[] = [
  defineOperation({
    name: "impact",
    profile: "graph",
    asksServers: true,
    tool: {
      title: "Impact of a change",
      description:
        "BEFORE you change a function, class, field or route: each use with its source " +
        "line, the indirect callers, the tests, and every other line that holds its name and " +
        "could not be ruled out. Follows aliases, overrides, callbacks and templates that grep misses.",
      effect: "reads",
      // Hosts that load tools on demand would otherwise spend a turn on finding this one.
      meta: { "anthropic/alwaysLoad": true },
    },
    input: (z) =>
      z.object({
        symbol: z.string().describe("name, Class.method, full id or file:line"),
        depth: z.int().min(1).optional().describe("default 5; 1 for a rename or new signature"),
        namesakes: namesakes(z),
        thorough: z.boolean().optional(),
        compact: z.boolean().optional(),
        ...pageFields(z),
      }),
    output: (z) =>
      z.object({
        symbol: z.string(),
        files: z.array(z.looseObject({ file: z.string(), callers: sites(z) })),
        tests: z.array(z.string()),
        possible_missed_callers: sites(z),
        mentions: lines(z),
        truncated: z.boolean(),
        omitted_callers: z.int(),
        omitted_tests: z.int(),
        depth_reached: z.boolean(),
      }),
    run(input, context) {
      const compact = input.compact ?? context.trusted.compact === true;
      return ask("impact", { ...input, compact }, context, async (graph) => {
        const { impact, compactImpact } = await queries();
        await prepareTests(graph, input, context);
        return (page) => {
          const answer = impact(graph, { ...input, ...page });
          return compact ? compactImpact(answer, "limit" in input || "offset" in input) : answer;
        };
      });
    },
  }),
  defineOperation({
    name: "callers",
    profile: "graph",
    asksServers: true,
    tool: {
      title: "Callers",
      description:
        "Direct calls of a symbol, its other uses (imports, references), and the calls " +
        "and mentions of its name that could not be ruled out.",
      effect: "reads",
    },
    input: (z) =>
      z.object({
        symbol: z.string(),
        namesakes: namesakes(z),
        thorough: z.boolean().optional(),
        ...pageFields(z),
      }),
    output: (z) =>
      z.object({
        symbol: z.string(),
        callers: sites(z),
        possible_missed_callers: sites(z),
        references: sites(z),
        mentions: lines(z),
      }),
    run: (input, context) =>
      ask("callers", input, context, async (graph) => {
        // The commonest question needs none of test selection's code.
        const { callers } = await import("@ripple/analysis/internal/callers");
        return (page) => callers(graph, { ...input, ...page });
      }),
  }),
  defineOperation({
    name: "callees",
    profile: "graph",
    asksServers: true,
    tool: {
      title: "Callees",
      description: "What a symbol calls, and which of its calls are unresolved and why.",
      effect: "reads",
    },
    input: (z) => z.object({ symbol: z.string(), ...pageFields(z) }),
    output: (z) =>
      z.object({
        symbol: z.string(),
        callees: sites(z),
        external: z.array(z.string()),
        unresolved: sites(z),
      }),
    run: (input, context) =>
      ask("callees", input, context, async (graph) => {
        const { callees } = await queries();
        return (page) => callees(graph, { ...input, ...page });
      }),
  }),
  defineOperation({
    name: "path",
    profile: "graph",
    tool: {
      title: "Call path",
      description: "The shortest chain of calls from one symbol to another.",
      effect: "reads",
    },
    input: (z) => z.object({ source: z.string(), target: z.string() }),
    output: (z) => z.object({ found: z.boolean(), path: sites(z) }),
    run: (input, context) =>
      ask("path", input, context, async (graph) => {
        const answer = (await queries()).path(graph, input);
        return () => answer;
      }),
  }),
  defineOperation({
    name: "explain",
    profile: "graph",
    input: (z) => z.object({ location: z.string(), limit: z.int().optional() }),
    run: (input, context) =>
      ask("explain", input, context, async (graph) => {
        const { explain } = await queries();
        return (page) => explain(graph, { ...input, ...page });
      }),
  }),
  defineOperation({
    name: "index",
    profile: "graph",
    input: (z) => z.object({}),
    run: async (_, { repository }) => (await queries()).indexReport(await repository.graph()),
  }),
  defineOperation({
    name: "graph",
    profile: "graph",
    input: part,
    run: async (input, { repository }) => ({
      lines: [...(await queries()).graphLines(await repository.graph(), input)],
    }),
  }),
  defineOperation({
    name: "graph_jsonl",
    profile: "graph",
    input: part,
    async run(input, { repository, output }) {
      const batch: string[] = [];
      const flush = () => output(batch.splice(0).join(""));
      for (const line of (await queries()).graphLines(await repository.graph(), input)) {
        if (batch.push(`${JSON.stringify(line)}\n`) === LINES_AT_ONCE) flush();
      }
      flush();
      return {};
    },
  }),
  defineOperation({
    name: "picture",
    profile: "graph",
    input: part,
    async run(input, context) {
      const graph = await context.repository.graph();
      await prepareTests(graph, input, context);
      return (await queries()).picture(graph, input);
    },
  }),
];

const LINES_AT_ONCE = 2000;

function queries() {
  return import("@ripple/analysis/internal/query");
}

/** Gives the answer for a page. */
type Query = (page: { limit?: number }) => object;

/** Goes through the cache of answers, so that a repeated question does not even load the solver. */
function ask(
  name: string,
  input: object,
  { repository, caller }: Context,
  queryOn: (graph: Graph) => Promise<Query>,
): Promise<object> {
  const key = JSON.stringify([name, caller, Object.entries(input).sort()]);
  return repository.answer(key, async (graph) => {
    const query = await queryOn(graph);
    // The server would do this too, but with another look at every file for each try.
    if (caller !== "mcp" || "limit" in input) return query({});
    const forModel = (page = {}) => withFewerTails({ ...query(page) });
    return await fitByPaging(forModel(), (limit) => forModel({ limit }));
  });
}

interface TestsQuestion {
  readonly symbol?: string;
  readonly thorough?: boolean;
}

/** Has the answer list its tests under the work tree's settings and trace, as `tests` does. */
async function prepareTests(
  graph: Graph,
  question: TestsQuestion,
  { root, folders }: Context,
): Promise<void> {
  const { selectOptions } = await import("@ripple/gate/internal/affected");
  await (await queries()).prepareTests(graph, question, () => {
    try {
      return selectOptions(root, folders.cache);
    } catch (error) {
      // Faulty settings are for `check` to report. Without them, the list is only longer.
      if (error instanceof RippleError) return {};
      throw error;
    }
  });
}

function namesakes(z: Zod) {
  return z.boolean().optional().describe("also the lines that were ruled out");
}

function lines(z: Zod) {
  return z.array(z.looseObject({ file: z.string(), line: z.int() }));
}

function part(z: Zod) {
  return z.object({ symbol: z.string(), depth: z.int(), path: z.string() }).partial();
}

function sites(z: Zod) {
  return z.array(z.looseObject({ symbol: z.string(), file: z.string(), line: z.int() }));
}
