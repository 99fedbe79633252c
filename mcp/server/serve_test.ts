// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { testRepository } from "../../cli/testing.ts";
import { BUDGET } from "../runtime/operations/budget.ts";
import { GROUPS } from "../runtime/operations/table.ts";
import { describeTool, isTool } from "./tools.ts";
import { MAX_MESSAGE_BYTES } from "./transport.ts";

const SHOP = {
  "tax.py": "def rate(): ...\ndef save(): ...\n",
  "cart.py": "from tax import rate as vat\ndef total():\n    return vat()\ndef save(): ...\n",
  "test_cart.py": "from cart import total\ndef test_total():\n    total()\n",
};

Deno.test("all tools' names, descriptions and input schemas fit in 12 KB", () => {
  const tools = Object.values(GROUPS).flat().filter(isTool).map(describeTool);
  const read = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  assert.ok(JSON.stringify(read).length <= 12_000, `${JSON.stringify(read).length} bytes`);
  assert.equal(new Set(tools.map(({ name }) => name)).size, tools.length);
});

Deno.test("with auto, the gate's tools are listed once there is a policy or a plan", async () => {
  const { ToolListChangedNotificationSchema } = await import("@modelcontextprotocol/sdk/types.js");
  await using repo = await testRepository(SHOP, { git: true });
  const hasGate = async (client) =>
    (await client.listTools()).tools.some(({ name }) => name === "ripple_gate");
  const client = await repo.mcp(["--tools", "auto", "--compact"]);
  assert.equal(await hasGate(client), false);
  assert.equal(await hasGate(await repo.mcp(["--tools", "auto,gate"])), true);

  const impact = async (args) =>
    (await client.callTool({ name: "impact", arguments: { symbol: "rate", ...args } }))
      .structuredContent;
  assert.deepEqual((await impact({})).uses, {
    "cart.py": ["1 import", "3 call in total: return vat()"],
  });
  assert.deepEqual(await impact({}), await repo.json("impact", "rate", "--compact"));
  assert.deepEqual(await impact({ compact: false }), await repo.json("impact", "rate"));

  const told = Promise.withResolvers();
  client.setNotificationHandler(ToolListChangedNotificationSchema, told.resolve);
  await repo.json("plan", "--file", "tax.py", "--task", "Round", "--save");
  await told.promise;
  assert.equal(await hasGate(client), true);

  await using other = await testRepository({ ...SHOP, ".ripple/policy.json": "{}" }, { git: true });
  assert.equal(await hasGate(await other.mcp(["--tools", "auto"])), true);
});

Deno.test("the SDK's client asks the graph", async (t) => {
  await using repo = await testRepository(SHOP, { git: true });
  const client = await repo.mcp(["--tools", "graph"]);
  const call = (name: string, args?: any): Promise<any> =>
    client.callTool({ name, arguments: args });

  await t.step("only check is not read-only", async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(
      Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations!.readOnlyHint])),
      { impact: true, callers: true, callees: true, path: true, tests: true, check: false },
    );
  });

  await t.step("an answer is the command line's JSON, twice", async () => {
    const { structuredContent, content } = await call("impact", { symbol: "rate", depth: null });
    assert.deepEqual(structuredContent.tests, ["test_cart.py::test_total"]);
    assert.deepEqual(structuredContent, await repo.json("impact", "rate"));
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
    assert.equal(
      (await call("path", { source: "test_total", target: "rate" })).structuredContent.found,
      true,
    );
    assert.equal(
      (await call("callees", { symbol: "total" })).structuredContent.callees[0].symbol,
      "tax.rate",
    );
  });

  await t.step("an unclear symbol is an ordinary result, and a bad argument an error", async () => {
    const ambiguous = await call("callers", { symbol: "save" });
    assert.equal(ambiguous.isError, undefined);
    assert.deepEqual(ambiguous.structuredContent.error.candidates, ["cart.save", "tax.save"]);
    assert.equal((await call("callers", { symbol: "nope" })).isError, undefined);
    for (const args of [undefined, { symbol: 1 }, { symbol: "rate", limit: 1001 }]) {
      const { isError, structuredContent } = await call("callers", args);
      assert.deepEqual([isError, structuredContent.error.code], [true, "usage"]);
    }
    await assert.rejects(call("apply_edits", { edits: [] }), { code: -32602 });
  });

  await t.step("a linked worktree has its own answers", async () => {
    repo.git("worktree", "add", "-q", "../linked");
    repo.write({ "../linked/more.py": "import tax\ntax.rate()\n" });
    const files = async (worktree?: string) =>
      (await call("callers", { symbol: "rate", worktree })).structuredContent.callers
        .map((site: any) => site.file);
    assert.deepEqual(await files(join(repo.scratch, "linked")), ["cart.py", "more.py"]);
    assert.deepEqual(await files(), ["cart.py"]);
    assert.equal((await call("callers", { symbol: "rate", worktree: repo.scratch })).isError, true);
  });

  await t.step("a long answer fits, and says where to go on", async () => {
    const caller = (at: number) => `def ${"long_".repeat(30)}${at}(): rate("${"x".repeat(90)}")\n`;
    const callers = Array.from({ length: 150 }, (_, at) => caller(at)).join("");
    repo.write({ "many.py": `from tax import rate\n${callers}` });
    const { structuredContent: answer, content } = await call("callers", { symbol: "rate" });
    assert.ok(content[0].text.length <= BUDGET);
    assert.equal(answer.callers.length + answer.omitted_callers, 151);
    assert.equal(answer.next_offset, answer.callers.length);
    const all = await call("callers", { symbol: "rate", limit: 1000 });
    assert.equal(all.structuredContent.callers.length, 151);
  });
});

Deno.test("malformed messages are answered, and requests before the input's end too", async () => {
  await using repo = await testRepository(SHOP);
  const request = (id: number, method: string, params?: object) =>
    JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const clientInfo = { name: "test", version: "0" };
  const stdin = [
    request(1, "server/discover"),
    "{not json",
    "[1]",
    "\r",
    "x".repeat(MAX_MESSAGE_BYTES + 1),
    '{"jsonrpc": "2.0", "id": 4, "method": "tools/call", "params": 7}',
    "\ufeff" +
    request(2, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo }),
    request(3, "tools/call", { name: "callers", arguments: { symbol: "rate" } }),
  ].join("\n");
  const { code, stdout } = await repo.run(["serve"], { stdin });
  const replies = stdout.trim().split("\n").map((line) => JSON.parse(line));
  const to = (id?: number) => replies.filter((reply) => reply.id === id);
  assert.equal(code, 0);
  assert.deepEqual(to(undefined).map(({ error }) => error.code), [-32700, -32600, -32600]);
  assert.equal(to(4)[0].error.code, -32600);
  assert.equal(to(1)[0].error.code, -32601);
  assert.equal(to(2)[0].result.protocolVersion, "2025-06-18");
  assert.equal(to(3)[0].result.structuredContent.callers[0].symbol, "cart.total");
});
