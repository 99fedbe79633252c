// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { testRepository } from "../../cli/testing.ts";
import { instructionsFor } from "./instructions.ts";
import { RippleServer } from "./server.ts";

const INFO = { name: "test", version: "0" };
const PINNED = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
const CALLERS = { name: "callers", arguments: { symbol: "f" } };
const callerNamed = (name: string) => ({ "a.py": `def f(): ...\ndef ${name}(): f()\n` });

Deno.test("the first 250 characters of the instructions name a tool of each group", () => {
  const opening = instructionsFor(["graph", "edits", "gate"]).slice(0, 250);
  assert.match(opening, /`impact`.*`analyze_ripple_impact`.*`ripple_gate`\./);
});

Deno.test("a batch gets one array of replies in 2025-03-26", async () => {
  await using repo = await testRepository(callerNamed("g"));
  const message = (method: string, id?: number, params?: object) => ({
    jsonrpc: "2.0",
    id,
    method,
    params,
  });
  const stdin = [
    message("initialize", 1, { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: INFO }),
    [message("notifications/initialized")],
    [message("ping", 2), message("tools/call", 3, CALLERS), 7, message("tools/call", 4, CALLERS)],
    message("notifications/cancelled", undefined, { requestId: 4 }),
  ].map((line) => JSON.stringify(line)).join("\n");
  const { stdout } = await repo.run(["serve"], { stdin });
  const [hello, batch, ...rest] = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(hello.result.protocolVersion, "2025-03-26");
  assert.deepEqual([batch.map(({ id }: any) => id), rest], [[undefined, 2, 3], []]);
  assert.equal(batch[2].result.structuredContent.callers[0].symbol, "a.g");
});

for (const [revision, options] of [["2025-11-25", {}], ["2026-07-28", PINNED]] as const) {
  Deno.test(`a client of ${revision} is served, and followed to another root`, async () => {
    await using one = await testRepository(callerNamed("one"), { git: true });
    await using two = await testRepository(callerNamed("two"), { git: true });
    const client = new Client(INFO, { ...options, capabilities: { roots: { listChanged: true } } });
    let root = one.root;
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
    const [command, ...args] = [...one.command, "serve"];
    await client.connect(
      new StdioClientTransport({ command, args, env: one.env, cwd: one.scratch }),
    );
    try {
      const caller = async () =>
        ((await client.callTool(CALLERS)).structuredContent as any).callers[0].symbol;
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      assert.equal(client.getServerVersion()?.name, "ripple");
      assert.match(client.getInstructions()!, /^ripple knows/);
      assert.ok((await client.listTools()).tools.some(({ name }) => name === "callers"));
      assert.ok((await client.listPrompts()).prompts.length > 0);
      assert.equal(await caller(), "a.one");
      root = two.root;
      if (options !== PINNED) await client.sendRootsListChanged();
      assert.equal(await caller(), "a.two");
      await assert.rejects(client.callTool({ name: "nope" }), { code: -32602 });
    } finally {
      await client.close();
    }
  });
}

Deno.test("in 2026-07-28 the gate goes on answering while a human is being asked", async () => {
  await using repo = await testRepository({ "auth/token.py": "def refresh(): ...\n" }, {
    git: true,
  });
  const client = new Client(INFO, { ...PINNED, capabilities: { elicitation: {} } });
  const [command, ...args] = [...repo.command, "serve"];
  await client.connect(new StdioClientTransport({ command, args, env: repo.env, cwd: repo.root }));
  try {
    const call = async (name: string, input = {}): Promise<any> =>
      (await client.callTool({ name, arguments: input })).structuredContent;
    let meanwhile;
    client.setRequestHandler("elicitation/create", async () => {
      meanwhile = await call("ripple_get_approval_status");
      return { action: "accept", content: { agree: true } };
    });
    const plan = { task: "Renew", targetFile: "auth/token.py", saveIntent: true };
    assert.equal((await call("ripple_plan_context", plan)).approvalStatus, "approved");
    assert.equal(meanwhile.status, "missing");
  } finally {
    await client.close();
  }
});

/** A client's end of a server whose operations all run `call`. */
async function serving(call: (name: string, input: object, options: any) => Promise<any>) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await new RippleServer(() => Promise.resolve({ call }), ["graph", "gate"]).connect(far);
  return near;
}

Deno.test("in 2026-07-28 a human is asked, progress arrives, and a call can be cancelled", async () => {
  const cancelled = Promise.withResolvers<object>();
  const client = new Client(INFO, { ...PINNED, capabilities: { elicitation: {} } });
  await client.connect(
    await serving(async (name, _, { ask, onProgress, signal }) => {
      if (name === "check") return { reply: await ask({ message: "May I?" }) };
      signal.onabort = () => cancelled.resolve({});
      onProgress({ message: "Indexing" });
      return await cancelled.promise;
    }),
  );
  for (const [action, agreed] of [["accept", true], ["decline", false]] as const) {
    client.setRequestHandler("elicitation/create", () => ({ action, content: { agree: true } }));
    const { structuredContent } = await client.callTool({ name: "check" });
    assert.deepEqual(structuredContent, { reply: { agreed, via: "elicitation" } });
  }
  const cancel = new AbortController();
  await assert.rejects(
    client.callTool(CALLERS, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  );
  await cancelled.promise;
  await client.close();
});

Deno.test("in 2026-07-28 a reply counts once, and only for the call that asked", async () => {
  const wire = await serving(async (name, _, { ask }) =>
    name === "ripple_doctor" ? await ask({ message: "May I?" }) ?? {} : {}
  );
  const send = (params: object, revision = "2026-07-28") =>
    new Promise<any>((resolve) => {
      const _meta = {
        "io.modelcontextprotocol/protocolVersion": revision,
        "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
      };
      wire.onmessage = resolve;
      wire.send({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { ...params, _meta } });
    });
  const name = "ripple_doctor";
  const inputResponses = { question: { action: "accept", content: { agree: true } } };
  assert.deepEqual((await send({ name }, "2099-01-01")).error.data.supported, ["2026-07-28"]);
  const { resultType, requestState } = (await send({ name, inputResponses })).result;
  assert.equal(resultType, "input_required");
  assert.equal((await send({ name: "ripple_gate" })).result.resultType, "complete");
  const retry = { name, inputResponses, requestState };
  assert.equal((await send({ ...retry, name: "ripple_gate" })).error.code, -32602);
  assert.equal((await send(retry)).result.structuredContent.agreed, true);
  assert.equal((await send(retry)).error.code, -32602);
  await wire.close();
});
