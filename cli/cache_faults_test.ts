import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { testRepository } from "./testing.ts";

const COUNT = 60;
const FILES = {
  "tax.py": "def rate(): ...\n",
  ...Object.fromEntries(Array.from({ length: COUNT }, (_, i) => [
    `m${i}.py`,
    `from tax import rate\nrate()\n${`def f${i}(x):\n    return x.y(${i})\n`.repeat(100)}`,
  ])),
};

async function assertRight(repo) {
  const { callers } = await repo.json("callers", "rate");
  assert.equal(new Set(callers.map(({ file }) => file)).size, COUNT);
}

Deno.test("eight processes that fill one cache all answer right, and leave it whole", async () => {
  await using repo = await testRepository(FILES);
  await Promise.all(Array.from({ length: 8 }, () => assertRight(repo)));
  assert.partialDeepStrictEqual(await repo.json("index"), { parsed: 0, warnings: [] });
});

Deno.test("a process killed while it writes the cache leaves right answers", async () => {
  await using repo = await testRepository(FILES);
  const child = repo.spawn(["index"]);
  let isRunning = true;
  const ended = child.output().finally(() => isRunning = false);
  while (isRunning && !existsSync(`${repo.env.RIPPLE_CACHE_DIR}/index-1.sqlite`)) {
    await new Promise((resolve) => setTimeout(resolve));
  }
  if (isRunning) child.kill("SIGKILL");
  await Promise.all([ended, child.stdin.close()]);
  await assertRight(repo);
  assert.partialDeepStrictEqual(await repo.json("index"), { parsed: 0, warnings: [] });
});

Deno.test("a full disk costs only speed, and index says so", async () => {
  await using repo = await testRepository(FILES);
  const usual = repo.command;
  // Deno's own caches are written by this first run, and stay as they are under the limit.
  await repo.json("index");
  await repo.cli("cache", "clear");
  repo.command = ["sh", "-c", `trap '' XFSZ; ulimit -f 64; exec "$@"`, "sh", ...usual];
  await assertRight(repo);
  assert.match((await repo.json("index")).warnings[0], /cannot be written/);
  repo.command = usual;
  await assertRight(repo);
});
