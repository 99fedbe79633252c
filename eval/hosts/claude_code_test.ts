import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../../scripts/project.ts";
import { hostTest, releasedSetUp, SHOP, timesIn } from "./testing.ts";

const test = hostTest.bind(null, "claude-code");
const ripple = (tool, input = {}, server = "ripple") => ({
  tool: `mcp__${server}__${tool}`,
  input,
});
const bash = (command) => ({ tool: "Bash", input: { command } });
const read = (file_path) => ({ tool: "Read", input: { file_path } });
const edit = (file_path, old_string, new_string) => ({
  tool: "Edit",
  input: { file_path, old_string, new_string, replace_all: true },
});
const agent = (prompt, more = {}) => ({
  tool: "Agent",
  input: {
    description: "Help",
    prompt,
    subagent_type: "general-purpose",
    run_in_background: false,
    ...more,
  },
});
const flags = ["--allowedTools", "Bash,EnterWorktree"];
const BROKE = /this edit broke 2 places[^]*cart\.py:5/;

test("it reads AGENTS.md beside ripple's rules, and headless may call only what reads", async (project) => {
  project.write({ "AGENTS.md": "Prices are in cents.\n" });
  assert.match(await project.setUp(), /Allowed without asking: impact,[^]*subfolder/);
  const { opening, after } = await project.session([
    [ripple("impact", { symbol: "rate" })],
    [ripple("check")],
  ]);
  assert.match(opening, /Prices are in cents/);
  assert.match(opening, /run `ripple impact NAME`/);
  assert.match(opening, /mcp__ripple__check\n/);
  assert.doesNotMatch(opening, /mcp__ripple__ripple_gate|hooks are off/);
  assert.equal(timesIn(after[0], /5 call in total: return rate\(1\)/), 1);
  assert.match(after[1], /permission/);
  assert.equal(after.length, 2);
});

test("a finished rename gets no word, and a command that edits and fails gets one", async (project) => {
  await project.setUp();
  const [tax, cart] = ["tax.py", "cart.py"].map((file) => project.path(file));
  const { after } = await project.session([
    [read(tax), read(cart)],
    [
      edit(tax, "rate", "levy"),
      edit(cart, "import rate", "import levy"),
      edit(cart, "rate(", "levy("),
    ],
    [bash("sed -i s/levy/duty/ tax.py; false")],
    [bash("git checkout -q cart.py; ripple edits analyze")],
  ], { flags });
  assert.equal(timesIn(after[1], /has been updated/), 3);
  assert.doesNotMatch(after[1], /ripple:/);
  assert.match(after[2], BROKE);
  assert.match(after[3], /cart\.py/);
  assert.doesNotMatch(after[3], /ripple\.fired/);
});

test("neither a subagent nor the agent stops with a break open", async (project) => {
  await project.setUp();
  const { heard, after } = await project.session([[agent("Rename it.")]], {
    flags,
    subagents: { "Rename it.": [[bash("sed -i s/rate/levy/ tax.py")]] },
  });
  const told = heard.filter(({ prompt }) => prompt === "Rename it.").map(({ text }) => text);
  assert.match(told[1], BROKE);
  assert.match(told[2], /2 places .* still broken/);
  assert.match(after.at(-1), /2 places .* still broken/);
});

test("the tools follow the agent and a subagent into their worktrees", async (project) => {
  await project.setUp("--allow-check");
  const link = `ln -s ${project.path(".venv")} .venv`;
  const breakAndCheck = [[bash(`${link}; sed -i s/1/2/ tax.py`)], [
    ripple("check", { affected: true }),
  ]];
  const { heard, after } = await project.session([
    [agent("Try it apart.", { isolation: "worktree" })],
    [{ tool: "EnterWorktree", input: { name: "trial" } }],
    ...breakAndCheck,
  ], { flags, subagents: { "Try it apart.": breakAndCheck } });
  const failed = /"passed":false[^]*assert 2 == 1/;
  assert.match(heard.filter(({ prompt }) => prompt === "Try it apart.")[2].text, failed);
  assert.match(after[3], failed);
  assert.equal(project.read("tax.py"), SHOP["tax.py"]);
});

test("a plan brings the gate's tools, and its boundary holds for a notebook too", async (project) => {
  const cells = [{ id: "a", cell_type: "code", source: ["1"], metadata: {}, outputs: [] }];
  project.write({
    "a.ipynb": JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }),
  });
  await project.setUp();
  await project.succeed("plan", "--file", "tax.py", "--task", "Round", "--save");
  const [cart, notebook_path] = ["cart.py", "a.ipynb"].map((file) => project.path(file));
  const { opening, after } = await project.session([
    [read(cart), read(notebook_path)],
    [edit(cart, "(1)", "(2)")],
    [{ tool: "NotebookEdit", input: { notebook_path, cell_id: "a", new_source: "2" } }],
    [ripple("ripple_gate")],
  ]);
  assert.match(opening, /mcp__ripple__ripple_gate/);
  assert.match(after[1], /ripple: .*cart\.py/);
  assert.match(after[2], /ripple: .*a\.ipynb/);
  assert.match(after[3], /"canContinue":/);
  assert.equal(project.git("status", "--porcelain", "-uno"), "");
});

test("in a subfolder the server says that the hooks are off, and the scope it names works", async (project) => {
  project.write({ "docs/a.md": "A\n" });
  await project.setUp();
  const options = { flags, folder: "docs" };
  const unhooked = await project.session([], options);
  assert.match(unhooked.opening, /hooks are off .* subfolder.*--scope local/);
  await project.setUp("--scope", "local");
  const hooked = await project.session([[bash("sed -i s/rate/levy/ ../tax.py")]], options);
  assert.doesNotMatch(hooked.opening, /hooks are off/);
  assert.match(hooked.after[0], BROKE);
});

test("the plugin brings the server, the hooks and a skill, and writes nothing", async (project) => {
  await project.runHost(["plugin", "validate", join(ROOT, "plugin")]);
  await project.runHost(["plugin", "marketplace", "add", ROOT]);
  await project.runHost(["plugin", "install", "ripple@ripple"]);
  const { stdout } = await project.cli("doctor");
  assert.match(stdout, /ok +claude-code .*plugin is on/);
  assert.doesNotMatch(stdout, /no agent is connected/);
  const files = () => project.git("status", "--porcelain", "--ignored");
  const before = files();
  const { opening, after } = await project.session([
    [{ tool: "Skill", input: { skill: "ripple:ripple" } }],
    [ripple("impact", { symbol: "rate" }, "plugin_ripple_ripple")],
    [bash("sed -i s/rate/levy/ tax.py")],
    [bash("git checkout -q tax.py")],
  ], { flags: ["--allowedTools", "Bash,Skill"] });
  assert.match(opening, /ripple:ripple.*Find every use/);
  assert.match(after[0], /Call `check` with `affected: true`/);
  assert.match(after[1], /5 call in total/);
  assert.match(after[2], BROKE);
  assert.equal(files(), before);
});

test("what the first release wrote still works, and is upgraded", async (project) => {
  project.write({ ...releasedSetUp("claude-code"), "AGENTS.md": "Prices are in cents.\n" });
  project.bePatient();
  const rename = [[bash("sed -i s/rate/levy/ tax.py")], [bash("git checkout -q tax.py")]];
  const old = await project.session(rename, { flags });
  assert.match(old.after[0], BROKE);
  assert.doesNotMatch(old.opening, /Prices are in cents/);
  await project.setUp();
  const { opening, after } = await project.session(rename, { flags });
  assert.match(opening, /Prices are in cents/);
  assert.match(opening, /mcp__ripple__ripple_gate/);
  assert.equal(timesIn(after[0], /this edit broke/), 1);
});

test("a teammate without ripple gets one line, and no hook fails", async (project) => {
  await project.setUp();
  project.uninstallRipple();
  const tax = project.path("tax.py");
  const { output, after } = await project.session([[read(tax)], [edit(tax, "1", "2")]]);
  const replies = output.split("\n").filter((line) => line.includes('"hook_response"'))
    .map((line) => JSON.parse(line));
  assert.ok(replies.length >= 4);
  assert.deepEqual(replies.filter(({ exit_code, stderr }) => exit_code !== 0 || stderr), []);
  assert.match(
    JSON.parse(replies.map(({ stdout }) => stdout).join("")).systemMessage,
    /not on your PATH/,
  );
  assert.match(after[1], /has been updated/);
});
