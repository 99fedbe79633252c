import assert from "node:assert/strict";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { hostTest, releasedSetUp, SHOP, timesIn } from "./testing.ts";

const test = hostTest.bind(null, "codex");
/** Its default model calls every tool from JavaScript. */
const call = (tool, input) => [{
  tool: "functions.exec",
  input: `// @exec: {"yield_time_ms": 300000}\ntext(await tools.${tool}(${JSON.stringify(input)}))`,
}];
const ripple = (tool, input = {}) => call(`mcp__ripple__${tool}`, input);
const shell = (cmd) => [{
  tool: "functions.exec",
  input: `// @exec: {"yield_time_ms": 300000}
    let run = await tools.exec_command(${JSON.stringify({ cmd })});
    for (text(run.output); run.session_id; text(run.output)) {
      run = await tools.write_stdin({ session_id: run.session_id, chars: "" });
    }`,
}];
const update = (file, from, to) => `*** Update File: ${file}\n@@\n-${from}\n+${to}\n`;
const patch = (...parts) => call("apply_patch", `*** Begin Patch\n${parts.join("")}*** End Patch`);
const RENAME = update("tax.py", "def rate(region):", "def levy(region):");
/** Otherwise the first turn does not wait for the server. */
const flags = ["--config", "mcp_servers.ripple.required=true"];

/** Trusts the hooks as `/hooks` does, by the keys and hashes that Codex itself lists. */
async function trustHooks(project) {
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "0" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [project.root] } },
  ];
  project.write({ "../requests": requests.map((one) => `${JSON.stringify(one)}\n`).join("") });
  const script =
    `: >../replies; { cat ../requests; until grep -q '^{"id":2' ../replies; do sleep 0.1; done; } | "$@" >../replies`;
  await project.runHost(["app-server"], { through: ["sh", "-c", script, "sh"] });
  const [{ hooks }] = JSON.parse(/^\{"id":2.*/m.exec(project.read("../replies"))[0]).result.data;
  const state = Object.fromEntries(
    hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
  );
  const config = "../home/.codex/config.toml";
  project.write({ [config]: `${project.read(config)}\n${stringify({ hooks: { state } })}` });
}

async function hooksByDoctor(project, folder = ".") {
  return (await project.json("doctor", "--repo", folder)).agentHooks[0];
}

test("doctor tells untrusted hooks from trusted ones, and those speak", async (project) => {
  await project.setUp();
  assert.match((await hooksByDoctor(project)).detail, /untrusted .* SessionStart, PreToolUse/);
  const unhooked = await project.session([patch(RENAME)], { flags });
  assert.doesNotMatch(unhooked.after.join(), /ripple:/);
  project.write(SHOP);

  await trustHooks(project);
  assert.equal((await hooksByDoctor(project)).ok, true);
  const { after } = await project.session([
    patch(RENAME, update("cart.py", "from tax import rate", "from tax import levy as rate")),
    shell("sed -i s/levy/duty/ tax.py; false"),
  ], { flags });
  assert.doesNotMatch(after[0], /ripple:/);
  assert.match(after[1], /this edit broke[^]*cart\.py:1/);
  assert.match(after[2], /still broken/);
  assert.equal(after.length, 3);

  const file = ".codex/hooks.json";
  project.write({ [file]: project.read(file).replace("apply_patch|Bash", "apply_patch") });
  assert.match((await hooksByDoctor(project)).detail, /hooks for PostToolUse$/);
});

test("in a linked worktree the hooks are trusted too, and hold up a subagent", async (project) => {
  await project.setUp();
  await trustHooks(project);
  const folder = "../linked";
  project.git("worktree", "add", "-q", folder);
  assert.equal((await hooksByDoctor(project, folder)).ok, true);
  const { heard, after } = await project.session([
    [{ tool: "collaboration.spawn_agent", input: { task_name: "help", message: "Rename it." } }],
    [{ tool: "collaboration.wait_agent", input: { timeout_ms: 300_000 } }],
    ripple("impact", { symbol: "levy" }),
  ], { flags, folder, subagents: { "Rename it.": [patch(RENAME)] } });
  const told = heard.filter(({ prompt }) => prompt === "Rename it.").map(({ text }) => text);
  assert.deepEqual(told[1].match(/ripple: .*/g), ["ripple: this edit broke 2 places."]);
  assert.match(told[2], /still broken/);
  assert.match(after[2], /"defined_at":"tax\.py:1"/);
  assert.equal(project.read("tax.py"), SHOP["tax.py"]);
});

test("an answer reaches the model once, and check runs only where it was allowed", async (project) => {
  await project.setUp();
  const { opening, after } = await project.session([
    ripple("impact", { symbol: "rate" }),
    ripple("check"),
  ], { flags });
  assert.match(opening, /run `ripple impact NAME`/);
  assert.match(opening, /mcp__ripple: .*call `impact`.*`analyze_ripple_impact` lists what broke\./);
  assert.equal(timesIn(after[0], /5 call in total/), 1);
  assert.doesNotMatch(after[1], /"passed"/);
  await project.setUp("--allow-check");
  assert.match((await project.session([ripple("check")], { flags })).after[0], /"passed":true/);
});

test("the boundary holds for a patch, and the sandbox leads to the gate's tools", async (project) => {
  // The server must find the same key as the hooks, though Codex gives it few variables.
  project.env.XDG_STATE_HOME = join(project.scratch, "state");
  await project.succeed("init");
  await project.setUp("--allow-check");
  await trustHooks(project);
  const rounded = update("tax.py", "    return 1", "    return round(1)");
  const { after } = await project.session([
    shell("ripple plan --file tax.py --task Round --save"),
    ripple("ripple_plan_context", { task: "Round", targetFile: "tax.py", saveIntent: true }),
    patch(rounded, update("cart.py", "    return rate(1)", "    return rate(2)")),
    patch(rounded),
    shell("ripple edits analyze; ripple gate"),
    ripple("check", { affected: true }),
    ripple("ripple_gate"),
  ], { flags });
  assert.match(after[0], /Read-only file system; .*MCP tool instead: ripple_plan_context/);
  assert.match(after[2], /ripple: .*cart\.py/);
  assert.equal(project.read("cart.py"), SHOP["cart.py"]);
  assert.match(after[4], /No breaks found[^]*MCP tool instead: .*ripple_gate/);
  assert.doesNotMatch(after[4], /ripple\.fired|XDG_STATE_HOME/);
  assert.match(after[6], /"canContinue":true/);
  await project.succeed("gate");
});

test("what the first release wrote still works, and is upgraded", async (project) => {
  project.write(releasedSetUp("codex"));
  assert.match((await hooksByDoctor(project)).fix, /ripple setup codex/);
  const ask = () => project.session([ripple("impact", { symbol: "rate" })], { flags });
  assert.match((await ask()).after[0], /"symbol":"cart\.total"/);
  assert.match(await project.setUp(), /created \.codex\/hooks\.json/);
  assert.match((await ask()).after[0], /"symbol":"cart\.total"/);
});

test("a teammate without ripple can still work", async (project) => {
  await project.setUp();
  await trustHooks(project);
  project.uninstallRipple();
  const { output } = await project.session([patch(RENAME)]);
  assert.match(project.read("tax.py"), /levy/);
  assert.doesNotMatch(output, /hook.*(failed|exited)/i);
});
