import assert from "node:assert/strict";
import { hostTest, SHOP, timesIn } from "./testing.ts";

const test = hostTest.bind(null, "opencode");
const ripple = (tool, input = {}) => [{ tool: `ripple_${tool}`, input }];
const bash = (command) => [{ tool: "bash", input: { command, description: "Run it" } }];
const read = (filePath) => [{ tool: "read", input: { filePath } }];
const edit = (filePath, oldString, newString) => [{
  tool: "edit",
  input: { filePath, oldString, newString },
}];

/** `opencode run` exits as soon as it is idle. A server goes on, as the one behind the TUI does. */
const STAYING_OPEN = `"$1" serve --port 4096 >../served & trap "kill $!" EXIT
  until grep -qs listening ../served; do sleep 0.2; done
  "$@" --attach http://127.0.0.1:4096 || exit
  for _ in $(seq 300); do grep -q "still broken" ../heard.jsonl && break; sleep 0.2; done`;

test("it still reads CLAUDE.md, the tools answer, and the plugin names a break", async (project) => {
  project.write({ "CLAUDE.md": "Prices are in cents.\n" });
  await project.setUp();
  const tax = project.path("tax.py");
  const { opening, after } = await project.session([
    ripple("impact", { symbol: "rate" }),
    read(tax),
    edit(tax, "rate", "levy"),
  ], { through: ["bash", "-c", STAYING_OPEN, "bash"] });
  assert.match(opening, /Prices are in cents/);
  assert.match(opening, /run `ripple impact NAME`/);
  assert.equal(timesIn(after[0], /5 call in total/), 1);
  assert.match(after[2], /this edit broke 2 places[^]*cart\.py:5/);
  assert.match(after[3], /still broken/);
});

test("the boundary holds, and a shell's edit is seen", async (project) => {
  await project.setUp();
  await project.succeed("plan", "--file", "tax.py", "--task", "Round", "--save");
  const cart = project.path("cart.py");
  const { after } = await project.session([
    read(cart),
    edit(cart, "(1)", "(2)"),
    bash("sed -i s/rate/levy/ tax.py; ripple edits analyze"),
  ]);
  assert.match(after[1], /ripple: .*cart\.py/);
  assert.equal(project.read("cart.py"), SHOP["cart.py"]);
  assert.match(after[2], /this edit broke 2 places/);
  assert.doesNotMatch(after[2], /ripple\.fired/);
});

test("a teammate without ripple is told once, and can still work", async (project) => {
  await project.setUp();
  project.uninstallRipple();
  const tax = project.path("tax.py");
  const { opening } = await project.session([read(tax), edit(tax, "rate", "levy")]);
  assert.equal(timesIn(opening, /not on your PATH/), 1);
  assert.match(project.read("tax.py"), /levy/);
});
