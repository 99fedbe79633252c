/** Queries and hooks against real language servers, and the rules for starting one. */

import assert from "node:assert/strict";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { programOnPath, Sandbox } from "@ripple/mcp/internal";
import { Channel } from "../../mcp/runtime/sandbox/channel.ts";
import { NODE_MODULES, nodeTool, serverTool } from "../../scripts/test_tools.ts";
import { checkServers } from "../setup/language_servers.ts";
import { type TestRepository, testRepository } from "../testing.ts";
import { afterEditMessage, MAX_MESSAGE_LENGTH, stopMessage } from "./messages.ts";
import { hookSession } from "./run_hook.ts";
import { hookServers } from "./servers.ts";

const CONFIG = "../config/ripple/config.toml";
/** A busy machine must not fail a test. */
const PATIENCE_MS = 240_000;

function serverTest(name: string, programs: (string | undefined)[], test: () => Promise<void>) {
  const ignore = !programs.every((path) => path && existsSync(path));
  Deno.test(
    ignore ? `${name} (skipped: it is not installed; see .ci/run)` : name,
    { ignore },
    test,
  );
}

function allow(
  repo: TestRepository,
  command,
  extensions,
  { repositories = [repo.root], more = "" } = {},
) {
  const lines = Object.entries({ command, extensions, repositories, timeout: PATIENCE_MS / 1000 })
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  repo.write({ [CONFIG]: ["[lsp.it]", ...lines, more].join("\n") });
}

async function sessionIn(repo: TestRepository, milliseconds = PATIENCE_MS) {
  const servers = await hookServers(repo.sandbox, Date.now() + milliseconds, repo.env);
  const never = new AbortController().signal;
  return await hookSession(repo.sandbox, `${repo.scratch}/state/ripple`, "s", never, servers);
}

/** What the hook says after these files were written, as by a shell command. */
async function afterWriting(repo: TestRepository, files, milliseconds = PATIENCE_MS) {
  await (await sessionIn(repo)).begin();
  repo.write(files);
  return afterEditMessage(await (await sessionIn(repo, milliseconds)).afterEdit(undefined));
}

const places = (sites) => sites.map(({ file, line }) => `${file}:${line}`);
const calls = (sites) =>
  sites.map(({ symbol, line, certainty }) => `${symbol} ${line} ${certainty}`);

const STORE = `package store

type Saver interface {
	Save(id int) bool
}

type Disk struct{}

func (d *Disk) Save(id int) bool { return Valid(id) }

func Valid(id int) bool { return id > 0 }
`;
const GO = {
  "go.mod": "module example.com/shop\n\ngo 1.21\n",
  "store/store.go": STORE,
  "cart/cart.go": `package cart

import "example.com/shop/store"

func Add(d *store.Disk) bool { return d.Save(1) }

func Any(s store.Saver) bool { return s.Save(2) }

func Check() bool { _ = "é😀"; return store.Valid(3) }

var Rule = store.Valid

var old int = "wrong before the edit"
`,
  "cart/more_test.go": "package cart\n\nfunc TestAdd() { Add(nil) }\n",
  "other/other.go": "package other\n\nfunc Valid() {}\n\nfunc use() { Valid() }\n",
  "tagged/a.go": "//go:build never\n\npackage tagged\n\nvar _ = store.Valid(4)\n",
};

serverTest(
  "gopls answers queries and hooks from inside the MCP server, and ends with it",
  [serverTool("gopls"), programOnPath("go", Deno.env.toObject())],
  async () => {
    await using repo = await testRepository(GO, { git: true });
    Object.assign(repo.env, {
      GOPROXY: "off",
      GOTOOLCHAIN: "local",
      GOPLSCACHE: `${repo.scratch}/gopls`,
      RIPPLE_HOOK_TIMEOUT_MS: String(PATIENCE_MS),
    });
    const script = 'echo $$ >> ../pids; exec "$0"';
    allow(repo, ["sh", "-c", script, serverTool("gopls")], [".go"]);
    const client = await repo.mcp();
    await repo.appears("../pids");
    const ask = async (name, input) =>
      JSON.parse(
        (await client.callTool({ name, arguments: input }, undefined, { timeout: PATIENCE_MS }))
          .content[0].text,
      );

    const { error } = await ask("callers", { symbol: "Valid" });
    assert.deepEqual(error.candidates, ["other/other.go::Valid", "store/store.go::Valid"]);
    const valid = await ask("callers", { symbol: "store.Valid" });
    assert.deepEqual([valid.source, valid.language_server, valid.complete], [
      "language_server",
      "it",
      false,
    ]);
    assert.deepEqual(calls(valid.callers), [
      "cart/cart.go::Check 9 exact",
      "store/store.go::Disk.Save 9 exact",
    ]);
    assert.deepEqual(places(valid.references), ["cart/cart.go:11"]);
    assert.deepEqual(places(valid.mentions), ["tagged/a.go:5"]);
    assert.deepEqual(calls((await ask("callers", { symbol: "Disk.Save" })).callers), [
      "cart/cart.go::Add 5 exact",
      "cart/cart.go::Any 7 possible",
    ]);
    assert.deepEqual(calls((await ask("callees", { symbol: "cart/cart.go:5" })).callees), [
      "store/store.go::Disk.Save 5 exact",
    ]);
    const impact = await ask("impact", { symbol: "store/store.go::Valid" });
    assert.deepEqual(
      impact.files.flatMap(({ callers }) => callers.map((it) => `${it.symbol} ${it.hops}`)).sort(),
      [
        "cart/cart.go::Add 2",
        "cart/cart.go::Any 2",
        "cart/cart.go::Check 1",
        "store/store.go::Disk.Save 1",
      ],
    );
    assert.deepEqual(impact.tests, ["cart/more_test.go::TestAdd"]);

    assert.equal(
      await afterWriting(repo, { "store/store.go": STORE.replace("id > 0", "id > 1") }),
      'ripple: store/store.go::Valid changed; language server "it" gives its uses: ' +
        "cart/cart.go:9, cart/cart.go:11, store/store.go:9.",
    );
    repo.write({ "store/store.go": STORE.replaceAll("Valid", "Fine") });
    const stdin = JSON.stringify({
      session_id: "s",
      cwd: repo.root,
      hook_event_name: "PostToolUse",
      tool_name: "Bash",
      tool_input: {},
    });
    const { stdout } = await repo.run(["hook", "claude-code"], { stdin });
    const message = JSON.parse(stdout).hookSpecificOutput.additionalContext;
    assert.match(
      message,
      /"it" reports 2 new errors\.\nundefined: store.Valid:\n {2}cart\/cart.go:9 .*\n {2}cart\/cart.go:11 /,
    );

    assert.match(
      stopMessage(await (await sessionIn(repo)).finish("helper")),
      /still reports 2 errors .* in cart\/cart.go/,
    );
    repo.write({ "store/store.go": STORE });
    assert.equal(stopMessage(await (await sessionIn(repo)).finish()), undefined);

    const channel = await Channel.of(`${repo.scratch}/state/ripple`, repo.root);
    const question = { operation: "server_calls", input: { question: "callers", symbol: "Check" } };
    const started = repo.read("../pids");
    // A server that is short of time may be passed over.
    let outcome;
    for (let tries = 0; tries < 20 && !outcome; tries++) outcome = await channel.ask(question);
    assert.deepEqual([outcome.value.answer.defined_at, repo.read("../pids")], [
      "cart/cart.go:9",
      started,
    ]);

    await client.close();
    repo.write({ "../pid": repo.read("../pids").split("\n")[0] });
    await repo.ends("../pid");
  },
);

serverTest("clangd joins a declaration to its definition, and sees a header's edit", [
  serverTool("clangd"),
], async () => {
  const header = "namespace shop {\nint rate(int region);\nint rate(char code);\nint total();\n}\n";
  await using repo = await testRepository({
    "tax.hpp": header,
    "tax.cpp": '#include "tax.hpp"\nint shop::rate(int region) { return region; }\n',
    "cart.cpp": '#include "tax.hpp"\nint shop::total() {\n  return rate(1);\n}\n',
    "main.cpp": '#include "tax.hpp"\nint main() { return shop::total(); }\n',
    ".gitignore": ".cache\n",
  }, { git: true });
  const commands = ["tax.cpp", "cart.cpp", "main.cpp"].map((file) => ({
    directory: repo.root,
    file,
    command: `c++ -c ${file}`,
  }));
  repo.write({ "compile_commands.json": JSON.stringify(commands) });
  allow(repo, [serverTool("clangd")], [".cpp", ".hpp"]);
  const total = await repo.call("callers", { symbol: "shop::total" });
  assert.deepEqual([total.defined_at, calls(total.callers), total.mentions], ["cart.cpp:2", [
    "main.cpp::main 2 exact",
  ], []]);
  await assert.rejects(repo.call("callers", { symbol: "rate" }), { code: "ambiguous" });
  assert.deepEqual(places((await repo.call("callees", { symbol: "total" })).callees), [
    "cart.cpp:3",
  ]);
  const { files } = await repo.call("impact", { symbol: "tax.cpp:2" });
  assert.deepEqual(files.map(({ file }) => file), ["cart.cpp", "main.cpp"]);

  repo.write({ "main.cpp": `\n${repo.read("main.cpp")}` });
  assert.deepEqual(places((await repo.call("callers", { symbol: "total" })).callers), [
    "main.cpp:3",
  ]);

  const broken = { "tax.hpp": header.replace("total()", "total(int year)") };
  assert.match(await afterWriting(repo, broken), /new errors?\.[^]*main\.cpp:3/);
  await afterWriting(repo, { "tax.hpp": header });
  allow(repo, [serverTool("clangd"), "--use-dirty-headers"], [".cpp", ".hpp"]);
  const message = await afterWriting(repo, broken);
  assert.match(message, /new errors\.[^]*main\.cpp:3/);
  assert.match(message, /cart\.cpp:2/, "the definition no longer fits its header");
});

const TYPED = [{
  name: "pyright",
  command: [nodeTool("pyright-langserver"), "--stdio"],
  home: "tax.py",
  text: (type) => `def rate() -> ${type}:\n    raise ValueError\n`,
  types: ["int", "bool", "str"],
  files: {
    "cart.py":
      'from tax import rate\nold: int = ""\ntotal: dict[str, list[int]] = {"a": [rate()]}\n',
  },
}, {
  name: "typescript-language-server",
  command: [nodeTool("typescript-language-server"), "--stdio"],
  more:
    `initialization_options = { disableAutomaticTypingAcquisition = true, tsserver = { path = "${NODE_MODULES}/typescript/lib" } }`,
  home: "tax.ts",
  text: (type) => `export function rate(): ${type} {\n  throw 1;\n}\n`,
  types: ["number", "1 | 2", "string"],
  files: {
    "tsconfig.json": '{ "compilerOptions": { "lib": ["es5"], "types": [] } }',
    "cart.ts":
      'import { rate } from "./tax";\nconst old: number = "";\nconst total: Record<string, number[]> = { a: [rate()] };\n',
  },
}];

for (const { name, command, more, home, text, types, files } of TYPED) {
  Deno.test(`${name}'s new errors replace the line on what is unchecked, but not for the gate`, async () => {
    await using repo = await testRepository({ ...files, [home]: text(types[0]) }, { git: true });
    allow(repo, command, [home.slice(3)], { more });
    assert.equal(await afterWriting(repo, { [home]: text(types[1]) }), undefined);
    const message = await afterWriting(repo, { [home]: text(types[2]) });
    assert.match(
      message,
      /^ripple: language server "it" reports 1 new error\.\n.*\n {2}cart\.\w+:3 .*$/,
    );
    await afterWriting(repo, { [home]: text(types[1]) });
    repo.write({ [CONFIG]: "" });
    assert.equal((await repo.call("analyze_ripple_impact")).unchecked.length, 1);
    assert.match(await afterWriting(repo, { [home]: text(types[2]) }), /are not checked/);
  });
}

/** It leaves a mark, and never answers. */
const SILENT = ["sh", "-c", "echo $$ > ../started; cat > /dev/null"];
const SMALL = { "a.go": "package a\n\nfunc Save() {}\n" };
const EDITED = { "a.go": "package a\n\nfunc Keep() {}\n" };

Deno.test("nothing starts unasked in a repository that the user's config does not name", async () => {
  await using repo = await testRepository(SMALL, { git: true });
  await assert.rejects(repo.call("callers", { symbol: "a.go::Save" }), /ripple doctor/);
  allow(repo, SILENT, [".go"]);
  repo.write({ ".ripple/config.toml": repo.read(CONFIG) });
  // Neither the repository's own word counts, nor a folder above it.
  allow(repo, SILENT, [".go"], { repositories: [repo.scratch] });
  await using resident = new Sandbox(repo.root, repo.env);
  resident.share();
  await resident.startServers();
  const channel = await Channel.of(`${repo.scratch}/state/ripple`, repo.root);
  while (!channel.isServed) await delay(10);
  await assert.rejects(
    repo.call("callers", { symbol: "Save" }),
    /does not start unasked here.*a\.go::Save/,
  );
  assert.equal(await afterWriting(repo, EDITED), undefined);
  const question = {
    operation: "server_calls",
    input: { question: "callers", symbol: "a.go::Keep" },
  };
  assert.equal(await channel.ask(question), undefined);
  const other =
    `\n[lsp.rust]\ncommand = "false"\nextensions = ".rs"\nrepositories = ["${repo.root}"]`;
  repo.write({ [CONFIG]: repo.read(CONFIG) + other });
  assert.equal(await channel.ask(question), undefined);
  assert.ok(!existsSync(`${repo.scratch}/started`));
});

Deno.test("a hook says so when the server is not ready, or has failed", async () => {
  await using repo = await testRepository(SMALL, { git: true });
  symlinkSync(repo.root, `${repo.scratch}/link`);
  allow(repo, SILENT, [".go"], { repositories: [`${repo.scratch}/link/`] });
  assert.equal(
    await afterWriting(repo, EDITED, 500),
    'ripple: language server "it" was not ready in time, so it did not check this edit.',
  );
  await using other = await testRepository(SMALL, { git: true });
  allow(other, ["sh", "-c", "echo no licence >&2; exit 3"], [".go"]);
  assert.match(await afterWriting(other, EDITED), /cannot use language server "it": .*no licence/);
});

Deno.test("what servers say fits a hook's message, and what is cut is counted", () => {
  const many = (make) =>
    Array.from({ length: 60 }, (_, line) => make({ file: "some/folder/a.go", line }));
  const served = {
    errors: many((at) => ({ ...at, server: "go", message: "wrong ".repeat(50), source: "x" })),
    touched: many((at) => ({
      id: `a.go::F${at.line}`,
      change: "gone",
      server: "go",
      uses: many((it) => ({ ...it, file: "b.go" })),
    })),
    gaps: ["late ".repeat(100)],
  };
  for (const breaks of [[], many((at) => ({ ...at, message: "gone", code: "f()" }))]) {
    const message = afterEditMessage({ breaks, suspects: [], doubtful: 0, mendable: 0, served });
    assert.ok(message.length < MAX_MESSAGE_LENGTH);
    assert.match(message, /60 new errors[^]*more are not listed[^]*late[^]*60 touched symbols/);
  }
});

Deno.test("doctor offers the lines for a server on PATH, and starts none", async () => {
  await using repo = await testRepository({ ...SMALL, "b.c": "", "bin/clangd": "" });
  const program = "#!/bin/sh\ntouch started\n";
  repo.write({ "../bin/gopls": program, "../bin/rust-analyzer": program });
  chmodSync(`${repo.scratch}/bin/gopls`, 0o755);
  const env = { ...repo.env, PATH: `${repo.root}/bin:${repo.scratch}/bin` };
  repo.env.PATH = `${env.PATH}:${repo.env.PATH}`;
  const [found, ...others] = await checkServers(repo.root, env);
  assert.deepEqual([found.name, found.state, others], ["go", "found", []]);
  assert.ok((await repo.cli("doctor")).stdout.includes(found.lines.join("\n      ")));
  const stateWith = async (lines) => {
    repo.write({ [CONFIG]: lines.join("\n") });
    return (await checkServers(repo.root, env)).map(({ state }) => state).join();
  };
  assert.equal(await stateWith(found.lines), "always_on");
  assert.equal(await stateWith(found.lines.slice(0, -1)), "on_request");
  assert.equal(await stateWith([...found.lines.slice(0, -1), 'repositories = ["."]']), "invalid");
  assert.ok(!existsSync(`${repo.root}/started`));
});

serverTest(
  "pyright checks one edit after another of a much-used file",
  [TYPED[0].command[0]],
  async () => {
    const [{ command, home, text }] = TYPED;
    const user =
      "import argparse, asyncio, email.message\nfrom tax import rate\ntotal: int = rate()\n";
    const users = Array.from({ length: 12 }, (_, at) => [`user${at}.py`, user]);
    await using repo = await testRepository({ [home]: text("int"), ...Object.fromEntries(users) });
    allow(repo, command, [".py"]);
    for (const type of ["str", "int", "bytes"]) {
      const message = await afterWriting(repo, { [home]: text(type) }) ?? "";
      assert.doesNotMatch(message, /not ready/);
      if (type !== "int") assert.match(message, /reports 12 new errors/);
    }
  },
);
