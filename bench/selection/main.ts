/**
 * `deno task bench selection [PACKAGE…] [--misses] [--cost]`: seeds faults in real packages, and
 * compares the tests that ripple and its peers choose with the tests that really fail. `--cost`
 * also times each suite with and without tracing. `--faults N` seeds fewer, `--runs N` runs
 * the suite on the first N only, and `--verbose` prints each fault's shares.
 *
 * `--app FOLDER --source FOLDER [--sample N] [--faults N] [--commits N] [--pairs N] [--prepare]
 * [--verbose] [TEST…]` measures an installed application instead.
 * @module
 */

import { parseArgs } from "node:util";
import { Sandbox } from "@ripple/mcp/internal";
import { BenchError } from "../process.ts";
import { withEmptyIndex } from "../ripple.ts";
import { formatRatio, table } from "../table.ts";
import { costOfTracing } from "./applications/cost.ts";
import { measureApplication } from "./applications/measure.ts";
import { JAVASCRIPT_SUITES } from "./javascript_suites.ts";
import type { Suite } from "./model.ts";
import { PYTHON_SUITES } from "./python_suites.ts";
import { type Mark, mark, score } from "./score.ts";
import { truthOf, withFault, withFreshCopy } from "./truth.ts";

/** Prints the table. */
export async function main(args: string[]): Promise<number> {
  const options = {
    misses: { type: "boolean" },
    cost: { type: "boolean" },
    app: { type: "string" },
    sample: { type: "string", default: "100" },
    source: { type: "string", default: "src" },
    faults: { type: "string" },
    runs: { type: "string", default: "Infinity" },
    commits: { type: "string", default: "0" },
    pairs: { type: "string", default: "0" },
    verbose: { type: "boolean" },
    prepare: { type: "boolean" },
  } as const;
  const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
  if (values.app) {
    const { app, source, sample, faults = 0, commits, pairs, prepare, verbose } = values;
    await measureApplication({ root: Deno.realPathSync(app), source, tests: positionals }, {
      ...{ functions: Number(sample), faults: Number(faults), commits: Number(commits) },
      ...{ pairs: Number(pairs), prepare, verbose },
    });
    return 0;
  }
  const results: Result[] = [];
  for (const whole of positionals.length > 0 ? positionals.map(suiteNamed) : SUITES) {
    const suite = { ...whole, faults: Number(values.faults ?? whole.faults) };
    const runs = Number(values.runs);
    results.push(...await withFreshCopy(suite, (root) => measure(suite, root, runs, values.cost)));
  }
  if (values.verbose) printShares(results);
  if (values.misses) printMisses(results);
  console.log(table([
    [
      ...["package", "selector", "faults run", "failing tests chosen", "faults fully caught"],
      ...["mean share", "faults seeded", "mean share"],
    ],
    ...rows(
      results,
      ({ suite, selector }) => [suite.name, selector === "peer" ? suite.peer : selector],
    ),
    ...rows(results, ({ suite, selector }) => [`all ${suite.language}`, selector]),
  ]));
  return 0;
}

const SUITES = [...PYTHON_SUITES, ...JAVASCRIPT_SUITES];

const PAIRS = 4;
const PATIENT = { trusted: { timeout: 3600 } };

interface Result extends Mark {
  readonly suite: Suite;
  readonly selector: "static" | "traced" | "peer" | "ideal";
  readonly fault: string;
  /** Whether the suite was run on the fault. */
  readonly isTried: boolean;
}

function suiteNamed(name: string): Suite {
  const suite = SUITES.find((one) => one.name === name);
  if (suite) return suite;
  const names = SUITES.map((one) => one.name).join(", ");
  throw new BenchError(`Cannot measure "${name}": expected one of ${names}`);
}

async function measure(
  suite: Suite,
  root: string,
  runs: number,
  withCost = false,
): Promise<Result[]> {
  const { tests, trials, untried } = await truthOf(suite, root, runs);
  console.error(`Asking ripple about ${suite.name}`);
  return withEmptyIndex(async ({ env }) => {
    // The command line's own operations, in Workers that last from one fault to the next.
    await using ripple = new Sandbox(root, { ...Deno.env.toObject(), ...env });
    const isTraced = suite.language === "python";
    const check = (trace: boolean) => ripple.call("check", { trace }, PATIENT);
    if (withCost) console.log(`${suite.name}: ${await costOfTracing(check, PAIRS)}`);
    else if (isTraced) await check(true);
    const ask = async (input: object) =>
      (await ripple.call<{ tests: string[] }>("tests", input)).tests;
    const results: Result[] = [];
    const rest = untried.map((fault) => ({ fault, failing: [], peer: undefined }));
    for (const { fault, failing, peer } of [...trials, ...rest]) {
      const add = (selector: Result["selector"], chosen: readonly string[]) =>
        results.push({
          suite,
          selector,
          fault: `${fault.kind} of ${fault.symbol} in ${fault.file}`,
          isTried: peer !== undefined,
          ...mark(chosen, failing, tests),
        });
      await withFault(root, fault, async () => {
        add("static", await ask({ static: true }));
        if (isTraced) add("traced", await ask({}));
      });
      if (!peer) continue;
      add("peer", peer);
      add("ideal", failing);
    }
    return results;
  });
}

function rows(results: readonly Result[], headOf: (result: Result) => string[]): string[][] {
  return [...Map.groupBy(results, (result) => headOf(result).join()).values()].map((group) => {
    const tried = group.filter(({ isTried }) => isTried);
    const { caught, complete, meanShare } = score(tried);
    const counts = [
      String(tried.length),
      formatRatio(caught, 4),
      `${complete.part}/${complete.whole}`,
    ];
    const overAll = [String(group.length), score(group).meanShare.toFixed(3)];
    return [...headOf(group[0]), ...counts, meanShare.toFixed(3), ...overAll];
  });
}

function printShares(results: readonly Result[]): void {
  for (const [name, own] of Map.groupBy(results, ({ suite, fault }) => `${suite.name}: ${fault}`)) {
    const shares = own.map(({ selector, share }) => `${selector} ${share.toFixed(2)}`);
    console.log(`${name}: ${shares.join(", ")}`);
  }
}

function printMisses(results: readonly Result[]): void {
  for (const { suite, selector, fault, missed } of results) {
    if (selector === "peer" || missed.length === 0) continue;
    console.log(
      `${suite.name}, ${selector}: ${fault} misses ${missed.length}, such as ${missed[0]}`,
    );
  }
}
