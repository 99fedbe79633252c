import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT_ROOT } from "../../cache.ts";
import { findPython, pythonEnvironment } from "../../corpus.ts";
import { PYTEST } from "./packages.ts";
import { readTrace, writeTrace } from "./trace.ts";

const root = join(PROJECT_ROOT, "fixtures", "tracer");
const lines = Deno.readTextFileSync(join(root, "test_calls.py")).split("\n");
const hasPython = await findPython().catch(() => false);

async function traced() {
  const python = await pythonEnvironment("pytest", [PYTEST]);
  const trace = await Deno.makeTempFile();
  try {
    await writeTrace(python, root, trace, ["test_calls.py"]);
    return await readTrace(python, root, trace);
  } finally {
    await Deno.remove(trace);
  }
}

const nameAt = (place) => /(?:def|class) (\w+)/.exec(lines[place.split(":")[1] - 1])[1];

function marks(edges) {
  const explicit = new Set(edges.filter((edge) => edge.explicit).map((edge) => edge.callee));
  const names = edges.map(({ callee }) => (explicit.has(callee) ? "" : "~") + nameAt(callee));
  return [...new Set(names)].sort().join(" ");
}

Deno.test("the Python oracle (needs Python 3.13)", { ignore: !hasPython }, async (test) => {
  const truth = await traced();

  await test.step("finds on each line the edges that its comment lists", () => {
    const rewritten = lines.map((text, index) => {
      const found = marks(truth.edges.filter((edge) => edge.line === index + 1));
      return text.replace(/ {2}# .*/, "") + (found && `  # ${found}`);
    });
    assert.deepEqual(rewritten, lines);
  });

  await test.step("judges every written call but the one that never ran", () => {
    const unjudged = truth.sites.filter((site) => site.written && !site.judged);
    assert.deepEqual(unjudged.map((site) => site.name), ["never_run"]);
  });

  await test.step("does not judge a signature, where a test may ask for fixtures", () => {
    const line = lines.indexOf("def test_calls():") + 1;
    const sites = truth.sites.filter((site) => site.line === line);
    assert.deepEqual(sites.map((site) => site.judged), [false]);
  });

  await test.step("lets an operator's wrapper confirm the method behind it", () => {
    const line = lines.findIndex((text) => text.includes("Ranked() < Ranked()")) + 1;
    const confirmed = truth.edges.find((edge) => edge.line === line && !edge.explicit).confirms;
    assert.deepEqual(confirmed.map(nameAt), ["__lt__"]);
  });

  await test.step("lets an override confirm its base method", () => {
    const { confirms } = truth.edges.find((edge) => edge.name === "step");
    assert.deepEqual(confirms, [`test_calls.py:${lines.indexOf("    def step(self):") + 1}`]);
  });
});
