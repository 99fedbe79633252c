/**
 * What tracing adds to `check`, in CPU time, which other work on the machine alters little.
 * @module
 */

/** Times pairs of runs, which take turns to go first. One run before them fills the caches. */
export async function costOfTracing(
  check: (trace: boolean) => Promise<unknown>,
  pairs: number,
): Promise<string> {
  await check(true);
  const [plain, traced]: number[][] = [[], []];
  for (let pair = 0; pair < pairs; pair++) {
    for (const trace of pair % 2 === 0 ? [false, true] : [true, false]) {
      const before = cpuSeconds();
      await check(trace);
      (trace ? traced : plain).push(cpuSeconds() - before);
    }
  }
  const sum = (all: number[]) => all.reduce((a, b) => a + b);
  const list = (all: number[]) => all.map((one) => one.toFixed(1)).join(", ");
  const ratio = (sum(traced) / sum(plain)).toFixed(2);
  return `check takes ${list(plain)} CPU s, and with tracing ${list(traced)}: ${ratio} times`;
}

/** Of this process and its finished children. Only Linux tells it so; see proc_pid_stat(5). */
function cpuSeconds(): number {
  const fields = Deno.readTextFileSync("/proc/self/stat").replace(/.*\) /s, "").split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}
