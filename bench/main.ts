/**
 * `deno task bench [BENCHMARK] [ARGUMENT…]`. Without a name it runs the ratchet on the fixture apps.
 * @module
 */

import { BenchError } from "./process.ts";

/** A benchmark's module. `main` prints its figures and returns the exit status. */
interface Benchmark {
  main(args: string[]): Promise<number>;
}

const BENCHMARKS: Record<string, () => Promise<Benchmark>> = {
  fixtures: () => import("./fixtures/main.ts"),
  accuracy: () => import("./accuracy/main.ts"),
  speed: () => import("./speed/main.ts"),
  selection: () => import("./selection/main.ts"),
  edits: () => import("./edits/main.ts"),
  mentions: () => import("./mentions/main.ts"),
  frameworks: () => import("./frameworks/main.ts"),
  history: () => import("./history/main.ts"),
  growth: () => import("./history/growth.ts"),
  check: () => import("./check/main.ts"),
  runners: () => import("./runners/main.ts"),
  components: () => import("./components/main.ts"),
  gate: () => import("./gate/main.ts"),
};

async function main(args: string[]): Promise<number> {
  const isNamed = args.length > 0 && !args[0].startsWith("-");
  const [name, ...rest] = isNamed ? args : ["fixtures", ...args];
  if (!Object.hasOwn(BENCHMARKS, name)) {
    const names = Object.keys(BENCHMARKS).join(", ");
    throw new BenchError(`Cannot run benchmark "${name}": expected one of ${names}`);
  }
  return (await BENCHMARKS[name]()).main(rest);
}

try {
  Deno.exitCode = await main(Deno.args);
} catch (error) {
  const isBadOption = error instanceof TypeError && "code" in error &&
    String(error.code).startsWith("ERR_PARSE_ARGS");
  if (!(error instanceof BenchError || isBadOption)) throw error;
  console.error(error.message);
  Deno.exitCode = 2;
}
