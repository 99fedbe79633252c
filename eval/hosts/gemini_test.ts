import assert from "node:assert/strict";
import { hostTest, SHOP, timesIn } from "./testing.ts";

const test = hostTest.bind(null, "gemini");
const ripple = (tool, input = {}) => [{ tool: `mcp_ripple_${tool}`, input }];
const shell = (command) => [{ tool: "run_shell_command", input: { command } }];
const replace = (file_path, old_string, new_string) => [{
  tool: "replace",
  input: { file_path, old_string, new_string, instruction: "Change it." },
}];

test("the tools answer, and the hooks name a break and hold up the stop", async (project) => {
  await project.setUp();
  const { opening, tools, after, output } = await project.session([
    ripple("impact", { symbol: "rate" }),
    replace("tax.py", "rate", "levy"),
  ]);
  assert.match(opening, /run `ripple impact NAME`/);
  assert.ok(!tools.includes("mcp_ripple_check"));
  assert.equal(timesIn(after[0], /5 call in total/), 1);
  assert.match(after[1], /this edit broke 2 places[^]*cart\.py:5/);
  assert.match(after[2], /still broken/);
  assert.equal(after.length, 3);
  assert.doesNotMatch(output, /ripple\.fired/);
});

test("the boundary holds, a shell's edit is seen, and check can be allowed", async (project) => {
  project.write({ ".gemini/settings.json": '{ "tools": { "allowed": ["run_shell_command"] } }' });
  await project.setUp("--allow-check");
  await project.succeed("plan", "--file", "tax.py", "--task", "Round", "--save");
  const { after } = await project.session([
    replace("cart.py", "(1)", "(2)"),
    ripple("check"),
    shell("sed -i s/rate/levy/ tax.py; ripple edits analyze"),
  ]);
  assert.match(after[0], /ripple: .*cart\.py/);
  assert.equal(project.read("cart.py"), SHOP["cart.py"]);
  assert.match(after[1], /"passed":true/);
  assert.match(after[2], /this edit broke 2 places/);
  assert.doesNotMatch(after[2], /ripple\.fired/);
});
