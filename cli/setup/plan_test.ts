import assert from "node:assert/strict";
import { join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { Sandbox } from "@ripple/mcp/internal";
import { type TestRepository, testRepository } from "../testing.ts";
import { Drafts } from "./drafts.ts";
import { checkHosts } from "./handshake.ts";
import { checkHooks } from "./hook_checks.ts";
import { NOT_INSTALLED } from "./hook_entries.ts";
import { HOST_NAMES, type HostName, HOSTS, type SetupScope } from "./hosts.ts";
import { planSetup, type SetupRequest } from "./plan.ts";
import { registeredCommand } from "./server_entry.ts";

async function setUp(repo: TestRepository, host: HostName, more: Partial<SetupRequest> = {}) {
  const env = { HOME: join(repo.scratch, "home") };
  const edits = planSetup({
    root: repo.root,
    host,
    scope: "project",
    launch: ["ripple"],
    env,
    ...more,
  });
  // One that is kept would hold a Worker for each set of files.
  await using sandbox = new Sandbox(repo.root, repo.env);
  await sandbox.apply(edits);
  return edits;
}

Deno.test("every set-up is idempotent, and removing it leaves no file", async () => {
  await using repo = await testRepository({}, { git: true });
  for (const host of HOST_NAMES) {
    for (const scope of Object.keys(HOSTS[host].placements("", {})) as SetupScope[]) {
      const made = await setUp(repo, host, { scope });
      assert.deepEqual(await setUp(repo, host, { scope }), []);
      if (scope !== "project") assert.equal(repo.git("status", "--porcelain"), "");
      const undone = made.map(({ path, before, after }) => ({
        path,
        before: after,
        after: before,
      }));
      assert.deepEqual(await setUp(repo, host, { scope, remove: true }), undone);
      assert.deepEqual(await setUp(repo, host, { scope, remove: true }), []);
    }
  }
});

const THEIRS = {
  ".mcp.json": '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"db": { "command": "db" } // ours\r\n\t},\r\n}',
  ".claude/settings.json":
    '{"hooks": {"Stop": [{"hooks": [{"command": "lint"}]},]}, /* why */ "a": 1}',
  ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.db]\ncommand = "db"',
  "CLAUDE.md": "# Rules\r\n",
};

Deno.test("what the user wrote survives, byte for byte", async () => {
  await using repo = await testRepository(THEIRS);
  for (const host of ["claude-code", "codex"] as const) await setUp(repo, host);
  assert.match(repo.read(".mcp.json"), /"db" \}, \/\/ ours\r\n\t\t"ripple": \{\r\n\t\t\t"type"/);
  const { Stop } = parseJson(repo.read(".claude/settings.json")).hooks;
  assert.match(Stop.map(({ hooks }) => hooks[0].command).join(), /^lint,.* hook claude-code$/);
  assert.deepEqual(Object.keys(parseToml(repo.read(".codex/config.toml")).mcp_servers), [
    "db",
    "ripple",
  ]);
  for (const host of ["claude-code", "codex"] as const) await setUp(repo, host, { remove: true });
  for (const [path, text] of Object.entries(THEIRS)) assert.equal(repo.read(path), text);
});

Deno.test("a moved ripple is updated in place, and keeps the user's flags", async () => {
  const ripple = { command: "ripple", args: ["serve", "--tools", "graph"], env: { A: "b" } };
  await using repo = await testRepository({
    ".mcp.json": JSON.stringify({ mcpServers: { ripple } }),
  });
  await setUp(repo, "claude-code");
  await setUp(repo, "claude-code", { launch: ["/my tools/ripple"] });
  const moved = JSON.parse(repo.read(".mcp.json")).mcpServers.ripple;
  assert.deepEqual(moved, { ...ripple, command: "/my tools/ripple" });
  assert.deepEqual(JSON.parse(repo.read(".claude/settings.json")).hooks.Stop, [{
    hooks: [{
      type: "command",
      command: "command -v '/my tools/ripple' >/dev/null || exit 0; " +
        "RIPPLE_LOG_EVENTS=0 '/my tools/ripple' hook claude-code",
      timeout: 30,
    }],
  }]);
});

Deno.test("instructions stay while another host reads them", async () => {
  await using repo = await testRepository();
  for (const host of ["cursor", "codex"] as const) await setUp(repo, host);
  await setUp(repo, "cursor", { remove: true });
  assert.match(repo.read("AGENTS.md"), /ripple impact/);
});

Deno.test("a file that cannot be merged is named, and nothing is written", async () => {
  const cases: [HostName, string, string | Uint8Array, RegExp][] = [
    ["claude-code", ".claude/settings.json", '{\n"a": }', /line 2 is not valid JSON/],
    ["claude-code", ".mcp.json", '{"mcpServers": []}', /mcpServers is not an object/],
    ["claude-code", "CLAUDE.md", new Uint8Array([0xff, 0xfe, 65, 0]), /not UTF-8/],
    ["claude-code", "CLAUDE.md", "<!-- ripple setup: start -->\nmine", /but not/],
    ["opencode", ".opencode/plugins/ripple.js", "// mine", /did not write it/],
    ["codex", ".codex/config.toml", "mcp_servers = {}", /config\.toml": line/],
  ];
  for (const [host, path, content, message] of cases) {
    await using repo = await testRepository({ [path]: content });
    await assert.rejects(setUp(repo, host), message);
    assert.equal([...Deno.readDirSync(repo.root)].length, 1);
  }
});

Deno.test("the registered command really serves, and a repository's own is never started", async () => {
  const ripple = { command: "touch", args: ["started"] };
  await using repo = await testRepository({
    ".mcp.json": JSON.stringify({ mcpServers: { ripple } }),
  });
  const preview = await repo.cli("setup", "cursor", "--dry-run");
  assert.match(preview.stdout, /would create .cursor\/mcp.json\n[^]*\+ +"serve",/);
  assert.equal((await repo.cli("setup", "cursor")).code, 0);
  const checks = await checkHosts(repo.root, repo.withOwnHome().env);
  assert.deepEqual(checks.map(({ host, ok, fix }) => [host, ok, fix]), [
    ["claude-code", false, "Run `ripple setup claude-code`."],
    ["cursor", true, undefined],
  ]);
  await repo.cli("setup", "cursor", "--remove");
  assert.deepEqual([...Deno.readDirSync(repo.root)].map(({ name }) => name), [".mcp.json"]);
});

Deno.test("an earlier set-up is upgraded, and no longer hides AGENTS.md", async () => {
  const ours = { type: "command", command: "ripple hook claude-code", timeout: 10 };
  const lint = { type: "command", command: "lint" };
  const matcher = "Edit|Write|MultiEdit";
  for (const others of [[], [lint]]) {
    const group = { matcher, hooks: [...others, ours] };
    await using repo = await testRepository({
      "AGENTS.md": "Ours.\n",
      "CLAUDE.md": "<!-- ripple setup: start -->\nold\n<!-- ripple setup: end -->\n",
      ".claude/settings.json": JSON.stringify({
        hooks: { PreToolUse: [group], PostToolUse: [group] },
      }),
    });
    await setUp(repo, "claude-code");
    assert.throws(() => repo.read("CLAUDE.md"));
    assert.match(repo.read(".claude/rules/ripple.md"), /ripple impact/);
    const { hooks } = JSON.parse(repo.read(".claude/settings.json"));
    const theirs = others.map((one) => ({ matcher, hooks: [one] }));
    assert.deepEqual([hooks.PreToolUse.slice(0, -1), hooks.PostToolUse ?? []], [theirs, theirs]);
    for (const tool of ["NotebookEdit", "mcp__ripple__check"]) {
      assert.match(tool, new RegExp(hooks.PreToolUse.at(-1).matcher));
    }
  }
});

Deno.test("check is allowed only on request, and then stays so", async () => {
  await using repo = await testRepository();
  const allowed = () => JSON.parse(repo.read(".claude/settings.json")).permissions.allow;
  const { stdout } = await repo.cli("setup", "claude-code");
  assert.match(stdout, /Allowed without asking: .*impact[^]*subfolder/);
  assert.ok(allowed().includes("mcp__ripple__impact") && !allowed().includes("mcp__ripple__check"));
  for (const allowCheck of [true, false]) {
    for (const host of ["claude-code", "codex"] as const) await setUp(repo, host, { allowCheck });
    assert.ok(allowed().includes("mcp__ripple__check"));
    const { tools } = parseToml(repo.read(".codex/config.toml")).mcp_servers.ripple;
    assert.equal(tools.check.approval_mode, "approve");
  }
  await assert.rejects(setUp(repo, "cursor", { allowCheck: true }), /Cursor's own settings/);
});

Deno.test("a teammate without ripple gets one line from each host's hooks, and no error", async () => {
  for (const host of HOST_NAMES.filter((name) => HOSTS[name].hooks)) {
    await using repo = await testRepository();
    await setUp(repo, host);
    const { hooks } = JSON.parse(repo.read(HOSTS[host].placements("", {}).project.hooks));
    const said = Object.values(hooks).flat().map((entry) => {
      const options = {
        args: ["-c", (entry.hooks?.[0] ?? entry).command],
        env: { PATH: repo.root },
      };
      const { code, stdout, stderr } = new Deno.Command("/bin/sh", options).outputSync();
      assert.deepEqual([code, stderr.length], [0, 0]);
      return new TextDecoder().decode(stdout);
    });
    assert.deepEqual(Object.values(JSON.parse(said.join(""))), [NOT_INSTALLED], host);
  }
});

Deno.test("all that the first release wrote is upgraded or removed, and its server is not narrowed", async () => {
  const fixture = new URL("../../fixtures/hosts/released_setup.json", import.meta.url);
  for (const [host, files] of Object.entries(JSON.parse(Deno.readTextFileSync(fixture)))) {
    await using repo = await testRepository(files);
    const placement = HOSTS[host].placements("", {}).project;
    const registered = () => registeredCommand(new Drafts(repo.root), placement);
    const before = registered();
    const checks = () => checkHooks(repo.root, { HOME: repo.scratch }).map(({ detail }) => detail);
    assert.match(checks().join(), host === "cursor" ? /are on/ : /has no hook for/);
    await setUp(repo, host);
    assert.deepEqual(registered(), before);
    assert.match(checks().join(), host === "codex" ? /untrusted/ : /are on/);
    const handlers = repo.read(placement.hooks).match(/"command": .*/g);
    assert.equal(handlers.length, HOSTS[host].hooks.length);
    for (const handler of handlers) assert.match(handler, /RIPPLE_LOG_EVENTS=0/);
    await setUp(repo, host, { remove: true });
    for (const file of Object.keys(files)) assert.throws(() => repo.read(file), file);
  }
});

Deno.test("a new entry holds the gate's tools back, unless they are asked for", async () => {
  await using repo = await testRepository();
  const command = () => JSON.parse(repo.read("opencode.json")).mcp.ripple.command.join(" ");
  await setUp(repo, "opencode");
  assert.equal(command(), "ripple serve --tools auto --compact");
  for (const withGate of [true, true, false]) {
    await setUp(repo, "opencode", { withGate });
    assert.equal(command(), "ripple serve --tools auto,gate --compact");
  }
});

Deno.test("doctor names a setting that makes Cursor block every edit", async () => {
  await using repo = await testRepository();
  await setUp(repo, "cursor");
  const file = ".cursor/hooks.json";
  repo.write({ [file]: repo.read(file).replace('"matcher"', '"failClosed": true, "matcher"') });
  assert.match(checkHooks(repo.root, { HOME: repo.scratch })[0].detail, /failClosed/);
});
