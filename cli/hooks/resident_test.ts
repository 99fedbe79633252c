/** Hooks and commands give the same answers through a server, without one, and as one dies. */

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import * as fc from "fast-check";
import { Sandbox } from "@ripple/mcp/internal";
import { runs } from "../../analysis/property_testing.ts";
import { Channel } from "../../mcp/runtime/sandbox/channel.ts";
import { testRepository } from "../testing.ts";
import { hookSession } from "./run_hook.ts";

const HOMES = [
  "def rate(region):\n    return TABLE[region]\n",
  "def tax_rate(region):\n    return TABLE[region]\n",
  "def rate(region, year):\n    return TABLE[region]\n",
  "",
];
const USERS = [
  "from tax import rate\n\ndef total():\n    return rate(1)\n",
  "import tax\n\ndef total():\n    return tax.rate(1, 2) + tax.tax_rate(3)\n",
  "def total(): ...\n",
];
const FILES = { "tax.py": HOMES[0], "cart.py": USERS[0], "notes.md": "Nothing yet.\n" };
const NEVER = new AbortController().signal;

const stateOf = (repo) => `${repo.scratch}/state/ripple`;

async function serverFor(repo): Promise<Sandbox> {
  const server = new Sandbox(repo.root, repo.env);
  server.share();
  await served(repo);
  return server;
}

async function served(repo): Promise<Channel> {
  const channel = await Channel.of(stateOf(repo), repo.root);
  while (!channel.isServed) await delay(10);
  return channel;
}

Deno.test("a hook's report does not depend on stamps, on the hook before it, or on a server", async () => {
  await using repo = await testRepository(FILES, { git: true });
  let server = await serverFor(repo);
  const apart = `${repo.scratch}/apart`;
  await using alone = new Sandbox(repo.root, { ...repo.env, XDG_STATE_HOME: apart });
  const warm = () => hookSession(repo.sandbox, stateOf(repo), "s", NEVER);
  const cold = () => {
    for (const file of existsSync(apart) ? readdirSync(apart, { recursive: true }) : []) {
      if (String(file).endsWith("stamps")) rmSync(`${apart}/${file}`);
    }
    return hookSession(alone, `${apart}/ripple`, "s", NEVER);
  };
  const steps = await fc.sample(
    fc.record({
      home: fc.constantFrom(...HOMES),
      isForetold: fc.boolean(),
      // An edit between the two hooks of another.
      racing: fc.constantFrom({}, {}, ...USERS.map((text) => ({ "cart.py": text })), {
        "cart.py": null,
      }),
    }),
    { seed: 7, numRuns: 16 * Number(Deno.env.get("PROPERTY_SCALE") ?? 1) },
  );
  let broken = 0;
  try {
    await Promise.all([(await warm()).begin(), (await cold()).begin()]);
    for (const [at, { home, isForetold, racing }] of steps.entries()) {
      const edit = { file: "tax.py", content: home };
      if (isForetold) await (await warm()).beforeEdit(edit);
      if (racing["cart.py"] === null) repo.write({ "cart.py": "" });
      repo.write({ "tax.py": home, ...racing });
      const ending = at % 8 === 5 && delay(at).then(() => server.close());
      const report = await (await warm()).afterEdit(edit);
      const plain = ({ causes: _, ...rest }) => rest;
      assert.deepEqual(plain(report), plain(await (await cold()).afterEdit(edit)), `step ${at}`);
      broken += report.breaks.length;
      if (ending) server = await ending.then(() => serverFor(repo));
    }
  } finally {
    await server.close();
  }
  assert.ok(broken > 0);
});

Deno.test("the channel serves only queries, and a second server takes over from the first", async () => {
  await using repo = await testRepository(FILES, { git: true });
  await using first = await serverFor(repo);
  await using second = await serverFor(repo);
  const channel = await served(repo);
  const question = { operation: "callers", input: { symbol: "rate" } };
  const ask = async () => {
    // A server that is short of time may be passed over.
    for (let tries = 0; tries < 20; tries++) {
      const outcome = await channel.ask(question);
      if (outcome) return outcome.value.callers.map(({ file }) => file);
    }
  };
  assert.deepEqual(await ask(), ["cart.py"]);
  for (const operation of ["check", "gate_approve", "apply_edits", "hook_gate", "ripple_gate"]) {
    assert.equal(await channel.ask({ operation, input: {} }), undefined);
  }
  await first.close();
  await served(repo);
  repo.write({ "more.py": USERS[0] });
  assert.deepEqual(await ask(), ["cart.py", "more.py"]);
  await second.close();
  assert.equal(await channel.ask(question), undefined);
});

Deno.test("a question or a hook whose server is killed at any moment is answered all the same", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const [program, ...args] = [...repo.command, "serve", "--repo", repo.root];
  const session = () => hookSession(repo.sandbox, stateOf(repo), "s", NEVER);
  await (await session()).begin();
  // From before the server takes the question, through its parsing and saving, to its answer.
  const moments = await fc.sample(fc.nat(600), runs(2));
  for (const [at, moment] of [0, ...moments].entries()) {
    const options = { args, env: repo.env, stdin: "piped", stdout: "null" };
    const server = new Deno.Command(program, options).spawn();
    const input = server.stdin.getWriter();
    const hello = { jsonrpc: "2.0", method: "notifications/initialized" };
    await input.write(new TextEncoder().encode(`${JSON.stringify(hello)}\n`));
    await served(repo);
    repo.write({ [`user${at}.py`]: `${USERS[0]}# ${at}\n` });
    const edit = { file: "tax.py", content: `${HOMES[1]}# ${at}\n` };
    const asked = Promise.all([
      repo.call("callers", { symbol: "rate" }),
      session().then((hooks) => hooks.beforeEdit(edit)),
    ]);
    await delay(moment);
    server.kill("SIGKILL");
    await Promise.all([server.status, input.close().catch(() => {})]);
    const [{ callers }, { breaks }] = await asked;
    const users = ["cart.py", ...Array.from({ length: at + 1 }, (_, each) => `user${each}.py`)];
    for (const found of [callers, breaks]) {
      assert.deepEqual([...new Set(found.map(({ file }) => file))], users, `after ${moment} ms`);
    }
  }
});

Deno.test("the gate reads no facts from the index that every repository shares", async () => {
  await using repo = await testRepository(FILES, { git: true });
  await repo.call("index");
  const cache = repo.env.RIPPLE_CACHE_DIR;
  const shared = readFileSync(`${cache}/index-1.sqlite`);
  repo.write({ "more.py": USERS[1] });
  await repo.call("ripple_plan_context", { filePath: "tax.py", task: "Round" });
  assert.deepEqual(readFileSync(`${cache}/index-1.sqlite`), shared);
  assert.equal(readdirSync(cache).filter((name) => name.startsWith("gate-")).length, 1);
  await repo.call("clear_cache");
  assert.deepEqual(readdirSync(cache), []);
});
