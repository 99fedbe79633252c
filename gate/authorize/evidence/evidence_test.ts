import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { recordRun } from "../../compat/mod.ts";
import { GateRepository, inBothLanguages, PYTHON, TYPESCRIPT } from "../../testing.ts";

const FAILING_EDIT = ['"-fresh"', '"-stale"'] as const;

async function edited(policy?: object): Promise<GateRepository> {
  const files = policy && { ".ripple/policy.json": JSON.stringify(policy) };
  const repo = new GateRepository(PYTHON, files);
  await repo.approvedPlan();
  repo.editHonestly();
  return repo;
}

const run = (repo: GateRepository, run: string) => recordRun({ run }, repo.context);

inBothLanguages("plan, edit, check and gate; any later edit makes it stale", async (repo) => {
  const { verificationTargets } = await repo.approvedPlan();
  assert.ok(verificationTargets[0].startsWith(repo.shop.test));
  repo.editHonestly();
  const { fixNow } = await repo.decides("repair", /No verification is recorded/);
  assert.match(fixNow[0], /`ripple check --affected`/);
  assert.equal((await repo.check()).passed, true);
  await repo.decides("continue", /ripple ran the checks: 1 passed/);
  repo.commit();
  await repo.decides("continue");
  repo.replace(repo.shop.auth, '"-" + "fresh"', '"-f" + "resh"');
  const stale = await repo.decides("repair", /stale/);
  assert.match(stale.fixNow[0], /--affected --base [0-9a-f]{12}/);
});

Deno.test("a failed test stands until it passes, whatever is reported or edited", async () => {
  using repo = new GateRepository(PYTHON);
  await repo.approvedPlan();
  repo.replace(repo.shop.auth, ...FAILING_EDIT);
  const { command } = await repo.check();
  await repo.report("passed", command);
  await repo.decides("repair", /test_refresh failed/);
  repo.replace(repo.shop.auth, '"-stale"', '"-" + "fresh"');
  await repo.decidesOnceTested("repair", /test_refresh failed/);
  await repo.check({ tests: [`${repo.shop.test}::test_refresh`] });
  await repo.decides("continue");
});

Deno.test("reported evidence counts, marked as such, by its status", async () => {
  using repo = await edited();
  await repo.report("failed");
  repo.replace(repo.shop.auth, "return token", "return '' + token");
  await repo.report("passed", "echo all is well");
  await repo.decides("repair", /"make test" failed \(reported\)/);
  for (const status of ["skipped", "unknown"] as const) {
    await repo.report(status);
    await repo.decides("human-review", new RegExp(`recorded as ${status}`));
  }
  await repo.decidesOnceTested("continue", /ripple did not see it run/);
  repo.replace(repo.shop.auth, '"-" + "fresh"', '"-f" + "resh"');
  await repo.decides("repair", /stale/);
});

Deno.test("an executed pass counts only if it covers the plan, or the policy names it", async () => {
  using repo = await edited({ requireExecutedEvidence: true, verificationCommands: ["sh -c :"] });
  await repo.decidesOnceTested("repair", /only evidence that ripple executed/);
  await run(repo, "true");
  await repo.decides("repair", /"true" neither covers the change's tests/);
  await run(repo, `${repo.shop.testCommand} -k login`);
  await repo.decides("repair", /neither covers/);
  await run(repo, "sh -c :");
  await repo.decides("continue", /ripple ran the checks/);
});

Deno.test("a mistyped command gives way to the right one", async () => {
  using repo = await edited();
  await run(repo, "pytset tests");
  await run(repo, ".venv/bin/python -m pytset tests");
  await run(repo, repo.shop.testCommand.replace("test_auth", "nothing_here"));
  await repo.report("failed", "npm run tset");
  await repo.decides("repair", /failed/);
  await repo.report("passed", "npm run test");
  await run(repo, repo.shop.testCommand);
  await repo.decides("continue");
});

Deno.test("passing tests do not answer a failed check of another kind, however long", async () => {
  using repo = await edited();
  const lint = "yes lint error | head -c 2000000; exit 1";
  const { evidence, output } = await run(repo, lint);
  assert.deepEqual([evidence.status, evidence.exitCode], ["failed", 1]);
  assert.ok(output!.length <= 4000);
  await repo.check();
  await repo.report("passed", lint);
  await repo.decides("repair", /failed \(executed\)/);
});

Deno.test("where the policy wants executed evidence, no report answers a failure", async () => {
  using repo = await edited({ requireExecutedEvidence: true, verificationCommands: ["true"] });
  const lint = "exit 1";
  await run(repo, lint);
  repo.replace(repo.shop.auth, '"-" + "fresh"', '"-f" + "resh"');
  await repo.report("passed", lint);
  await run(repo, "true");
  await repo.decides("repair", /failed \(executed\)/);
});

Deno.test("a failure outlasts a report that the check was skipped", async () => {
  using repo = await edited();
  await repo.report("failed", "make lint");
  await repo.report("skipped", "make lint");
  repo.replace(repo.shop.auth, '"-" + "fresh"', '"-f" + "resh"');
  await repo.decidesOnceTested("repair", /"make lint" failed/);
});

Deno.test("tests do not speak for a staged edit that the work tree has taken back", async () => {
  using repo = new GateRepository(PYTHON);
  repo.editHonestly();
  const tested = repo.read(repo.shop.auth);
  await repo.approvedPlan();
  repo.replace(repo.shop.auth, '"fresh"', '"stale"');
  repo.git("add", repo.shop.auth);
  repo.write({ [repo.shop.auth]: tested });
  await repo.report();
  await repo.decides("repair", /What is staged/, { mode: "staged" });
});

Deno.test("tests speak for a commit only where it holds what they ran on", async () => {
  using repo = await edited();
  repo.git("add", repo.shop.auth);
  repo.replace(repo.shop.auth, '"-" + "fresh"', '"-f" + "resh"');
  await repo.decidesOnceTested("continue");
  await repo.decides("repair", /What is staged/, { mode: "staged" });
});

inBothLanguages("layout and comments leave evidence fresh", async (repo) => {
  await repo.approvedPlan();
  repo.editHonestly();
  await repo.check();
  repo.replace(repo.shop.auth, '"-" + "fresh"', "'-'+'fresh'");
  repo.write({ [repo.shop.auth]: `${repo.read(repo.shop.auth)}\n${repo.either("//", "#")} why\n` });
  await repo.decides("continue", /ripple ran the checks/);
});

Deno.test("a skipped test proves nothing, whatever else passed", async () => {
  using repo = new GateRepository(PYTHON);
  const skip = "import pytest\n@pytest.mark.skip\ndef test_refresh";
  repo.replace(repo.shop.test, "def test_refresh", skip);
  repo.commit();
  await repo.approvedPlan();
  repo.replace(repo.shop.auth, ...FAILING_EDIT);
  assert.equal((await repo.check({})).passed, true);
  await repo.decides("repair", /test_refresh can fail by this change, and was skipped/);
});

Deno.test("a command that ripple saw pass counts as much as a claim", async () => {
  using repo = await edited();
  await run(repo, "true");
  await repo.decides("continue");
});

Deno.test("50 processes record evidence at once, and all 50 are kept", async () => {
  using repo = await edited();
  const { root, folders } = repo.context;
  const script = `
    import { addEvidence } from ${JSON.stringify(import.meta.resolve("./record.ts"))};
    const [context, intent, command] = JSON.parse(Deno.args[0]);
    console.log("ready");
    await new Response(Deno.stdin.readable).text();
    const entry = { command, status: "passed", source: "reported" };
    addEvidence(context, ".ripple/intents/latest.json", intent, { start: {}, pairs: [] }, entry);`;
  const saved = () => JSON.parse(repo.read(".ripple/intents/latest.json"));
  const config = fileURLToPath(new URL("../../../deno.json", import.meta.url));
  const commands = Array.from({ length: 50 }, (_, at) => `check ${at}`);
  const children = commands.map((command) => {
    const given = JSON.stringify([{ root, folders }, { id: saved().id }, command]);
    const args = ["eval", "--config", config, script, given];
    return new Deno.Command(Deno.execPath(), { args, stdin: "piped", stdout: "piped" }).spawn();
  });
  for (const { stdout } of children) {
    for await (const _ready of stdout) break;
  }
  await Promise.all(children.map(({ stdin }) => stdin.close()));
  for (const { status } of children) assert.ok((await status).success);
  const kept = saved().verificationEvidence.map(({ command }: { command: string }) => command);
  assert.deepEqual(kept.sort(), commands.sort());
});

const STRICT = { ".ripple/policy.json": '{ "requireExecutedEvidence": true }' };

Deno.test("runs on the same content add up, and one on other content does not", async () => {
  using repo = new GateRepository(PYTHON, STRICT);
  await repo.approvedPlan({ controlMode: "file" });
  const only = (name: string) => repo.check({ tests: [`${repo.shop.test}::${name}`] });
  repo.editHonestly();
  await only("test_refresh");
  repo.drift();
  await only("test_login");
  await repo.decides("repair");
  await only("test_refresh");
  await repo.decides("continue", /ripple ran the checks/);
});

for (
  const [kind, shop, path, before, after, files] of [
    ["data file", PYTHON, "rates.json", '{"rate": 2}', '{"rate": 2, "fee": 1}', {
      "test_rates.py": `import json
def test_rate(): assert json.load(open("rates.json"))["rate"] == 2`,
    }],
    ["component", TYPESCRIPT, "src/Tag.vue", "<template>a</template>", "<template>ab</template>", {
      "tests/tag.test.ts": `import { expect, test } from "vitest";
        import Tag from "../src/Tag.vue";
        test("tag", () => expect(Tag).toContain("a"));`,
      "vitest.config.js": `export default { plugins: [{ name: "text", transform: (code, id) =>
        id.endsWith(".vue") ? "export default " + JSON.stringify(code) : null }] };`,
    }],
  ] as const
) {
  Deno.test(`a change to a ${kind} alone needs the test that reaches it`, async () => {
    using repo = new GateRepository(shop, { ...STRICT, ...files, [path]: before });
    await repo.approvedPlan({ targetFile: path, controlMode: "file" });
    repo.write({ [path]: after });
    await repo.decides("repair", /No verification is recorded/);
    assert.equal((await repo.check({ tests: [shop.test] })).passed, true);
    await repo.decides("repair");
    assert.match((await repo.check()).summary, /^1 passed/);
    await repo.decides("continue", /ripple ran the checks/);
  });
}

Deno.test("a test of another script is needed even where the whole suite is", async () => {
  const test = 'const test = require("node:test");\ntest("t", () => {});';
  using repo = new GateRepository({ ...TYPESCRIPT, files: {} }, {
    ...STRICT,
    "package.json": JSON.stringify({
      scripts: { "test": "node --test unit/*.js", "test:db": "node --test db/*.js" },
    }),
    "unit/a.test.js": test,
    "db/b.test.js": test,
    "native.c": "int a;",
  });
  await repo.approvedPlan({ targetFile: "native.c", controlMode: "file" });
  repo.write({ "native.c": "int b;" });
  assert.equal((await repo.check()).selection.all, true);
  await repo.decides("repair", /db.b.test.js::t can fail by this change/);
  await repo.check({ tests: ["db/b.test.js"] });
  await repo.decides("continue");
});
