import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import * as fc from "fast-check";
import { EventLog, Store } from "./events.ts";

const ADVISORY = /^(capped|phase_error)$/;

Deno.test("each firing has exactly one terminal action, last, and the ring keeps sixteen", async () => {
  const folder = Deno.makeTempDirSync();
  const job = fc.record({
    steps: fc.array(fc.constantFrom("cap", "fail", "wait"), { maxLength: 4 }),
    end: fc.constantFrom("answer", "throw", "hang"),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(job, { minLength: 1, maxLength: 6 }), async (jobs) => {
      const lines: Record<string, string>[] = [];
      const log = new EventLog(new Store(folder), (line) => lines.push(JSON.parse(line)));
      const works: Promise<unknown>[] = [];
      await Promise.allSettled(
        jobs.map(({ steps, end }) =>
          log.observe({ session_id: "s", source_file: "f", trigger: "tool" }, 3, async (run) => {
            const work = (async () => {
              for (const step of steps) {
                if (step === "cap") run.capped("affected_files", new Array(101));
                if (step === "fail") run.failed("find_references", new Error("no"));
                if (step === "wait") await delay(2);
              }
            })();
            works.push(work);
            await work;
            if (end === "throw") throw new Error("no");
            return end === "hang" ? new Promise(() => {}) : { action: "analyzed", answer: 1 };
          })
        ),
      );
      await Promise.all(works);
      const runs = Map.groupBy(lines, (line) => line.invocation_id);
      assert.equal(runs.size, jobs.length);
      for (const [fired, ...actions] of runs.values()) {
        assert.equal(fired.event, "ripple.fired");
        assert.deepEqual(actions.filter(({ action }) => !ADVISORY.test(action)), [actions.at(-1)]);
        for (const { action, level } of actions) {
          assert.equal(level, action === "analyzed" ? "info" : "warn");
        }
      }
    }),
    { seed: 7, numRuns: 30 },
  );
  assert.deepEqual([
    new EventLog(new Store(folder)).recent().length,
    new Store(folder).names().length,
  ], [16, 16]);
  Deno.removeSync(folder, { recursive: true });
});
