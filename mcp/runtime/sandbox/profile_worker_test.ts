import assert from "node:assert/strict";
import { join } from "node:path";
import { type TestRepository, testRepository } from "../../../cli/testing.ts";
import type { Profile } from "../operations/operation.ts";
import { workTreeAt } from "../places.ts";
import { type Listener, ProfileWorker } from "./profile_worker.ts";
import { permissionsFor } from "./profiles.ts";

/** Stands where worker.ts does, and runs the test's code with a profile's real permissions. */
const PROBE = `
let onReply, output = "", onEnd;
const ended = new Promise((resolve) => onEnd = resolve);
self.onmessage = async ({ data }) => {
  if (data.type === "reply") return onReply(data.outcome);
  if (data.type === "child output") return output += new TextDecoder().decode(data.bytes);
  if (data.type === "child ended") return onEnd({ output, code: data.code });
  if (data.type !== "call") return;
  const request = (service, ...args) => new Promise((resolve) => {
    onReply = resolve;
    postMessage({ type: "request", call: data.call, request: 1, service, args });
  }).then((outcome) => outcome.error?.code ?? outcome.value);
  let value;
  try { value = await eval(data.body.input.code) ?? "done"; } catch (error) { value = error.name; }
  const outcome = { value: JSON.stringify(value) };
  postMessage({ type: "answer", call: data.call, outcome, heapBytes: self.heapBytes ?? 0 });
};`;

function probe(
  repo: TestRepository,
  profile: Profile,
  { writes = [] as string[], trusted = {} } = {},
) {
  const { root, ...git } = workTreeAt(repo.root);
  const folder = (name: string) => {
    Deno.mkdirSync(join(repo.scratch, name), { recursive: true });
    return join(repo.scratch, name);
  };
  const temp = profile === "check" ? folder("temp") : undefined;
  const folders = { ...git, cache: folder("cache"), state: folder("state"), temp };
  const entry = new URL(`data:text/javascript,${encodeURIComponent(PROBE)}`);
  const profileWorker = new ProfileWorker(
    profile,
    permissionsFor(profile, root, folders, { writes }),
    repo.env,
    entry,
  );
  const body = { operation: "", root, folders, trusted, userConfig: { value: {} } };
  // deno-lint-ignore no-explicit-any
  const run = (code: string, listener: Listener = {}): Promise<any> =>
    profileWorker.call({ ...body, caller: "mcp", input: { code } }, listener);
  const quoted = (path: string) => JSON.stringify(join(root, path));
  const request = (...args: unknown[]) => `request(...${JSON.stringify(args)})`;
  return {
    run,
    read: (path: string) => run(`Deno.readTextFile(${quoted(path)})`),
    write: (path: string) => run(`Deno.writeTextFile(${quoted(path)}, "x")`),
    request: (...args: unknown[]) => run(request(...args)),
    git: (...args: string[]) => run(request("git", args, { cwd: root })),
    shell(script: string, changes = {}, listener?: Listener) {
      const outputFile = join(repo.scratch, "temp/out");
      const tests = { command: ["sh", "-c", script], cwd: root, env: {}, outputFile };
      return run(request("run", { ...tests, timeoutMs: 60_000, ...changes }), listener);
    },
    [Symbol.asyncDispose]: () => profileWorker.close(),
  };
}

const FILES = { "a.py": "inside", ".ripple/note": "", "../secret": "outside", "../state/key": "k" };

Deno.test("the graph profile reads the repository, writes the cache, and can do nothing else", async () => {
  await using repo = await testRepository(FILES, { git: true });
  await using graph = probe(repo, "graph");
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  assert.equal(await graph.read("a.py"), "inside");
  assert.equal(await graph.write("../cache/index-1.sqlite"), "done");
  assert.notEqual(await graph.write("../cache/x"), "done");
  for (const path of ["../secret", "../state/key"]) {
    assert.equal(await graph.read(path), "NotCapable");
  }
  for (const path of ["a.py", ".ripple/note"]) assert.equal(await graph.write(path), "NotCapable");
  assert.equal(await graph.run(`new Deno.Command("true").output()`), "NotCapable");
  assert.equal(await graph.run(`Deno.connect(${JSON.stringify(listener.addr)})`), "NotCapable");
  assert.equal(await graph.git("version"), "forbidden");
  assert.equal(await graph.shell("true"), "forbidden");
  assert.equal(await graph.request("startLanguageServer", 1, ["cat"]), "forbidden");
});

Deno.test("a Worker that holds much memory gives its answer, and is then ended", async () => {
  await using repo = await testRepository(FILES);
  await using graph = probe(repo, "graph");
  assert.equal(await graph.run("self.heapBytes = 1e8"), 1e8);
  assert.equal(await graph.run("self.heapBytes = 1e9"), 1e9);
  await assert.rejects(graph.run("1"), { code: "cancelled" });
});

Deno.test("the git profile writes only records, and runs only git commands that read", async () => {
  await using repo = await testRepository(FILES, { git: true });
  await using git = probe(repo, "git");
  for (const path of [".ripple/note", "../state/key"]) assert.equal(await git.write(path), "done");
  for (const path of ["a.py", ".git/config"]) assert.equal(await git.write(path), "NotCapable");
  assert.equal((await git.git("rev-parse", "HEAD")).code, 0);
  const writing = [
    "commit",
    "-c a.b=c status",
    "config a.b c",
    "diff --output=x",
    "worktree prune",
  ];
  for (const line of writing) assert.equal(await git.git(...line.split(" ")), "forbidden", line);
  assert.equal(await git.shell("true"), "forbidden");
});

Deno.test("a repository's git config starts no program", async () => {
  await using repo = await testRepository({ a: "1", ".gitattributes": "a diff=x filter=x" }, {
    git: true,
  });
  for (const key of ["core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean"]) {
    repo.git("config", key, `touch ${repo.scratch}/ran; cat`);
  }
  repo.write({ a: "2" });
  await using git = probe(repo, "git");
  for (const command of ["status", "diff"]) assert.equal((await git.git(command)).code, 0);
  assert.throws(() => repo.read("../ran"), Deno.errors.NotFound);
});

Deno.test("a .ripple that links out of the repository cannot be written", async () => {
  await using repo = await testRepository({ "../elsewhere/x": "" });
  Deno.symlinkSync("../elsewhere", join(repo.root, ".ripple"));
  await using git = probe(repo, "git");
  assert.equal(await git.write(".ripple/x"), "NotCapable");
});

Deno.test("only the apply profile writes the files that were named", async () => {
  await using repo = await testRepository(FILES);
  const writes = [join(repo.root, "a.py")];
  await using apply = probe(repo, "apply", { writes });
  await using git = probe(repo, "git", { writes });
  assert.equal(await apply.write("a.py"), "done");
  assert.equal(await apply.write("b.py"), "NotCapable");
  assert.equal(await apply.write(".ripple/x"), "NotCapable");
  assert.equal(await git.write("a.py"), "NotCapable");
});

Deno.test("a test command runs inside the repository, with its output in a file", async () => {
  await using repo = await testRepository();
  repo.env.LD_LIBRARY_PATH = "/opt/conda/lib";
  await using check = probe(repo, "check");
  const result = await check.shell("echo $LD_LIBRARY_PATH; echo $A >&2; exit 3", {
    env: { A: "b" },
  });
  assert.deepEqual(result, { exitCode: 3, timedOut: false });
  assert.equal(repo.read("../temp/out"), "/opt/conda/lib\nb\n");
  const missing = await check.shell("", { command: ["no-such-program"] });
  assert.equal(missing.startError, "there is no such program");
  assert.equal(await check.shell("true", { cwd: repo.scratch }), "forbidden");
  assert.equal(await check.shell("true", { outputFile: join(repo.root, "x") }), "forbidden");
});

/** Leaves one child in the process group, and one that has left it and lost its parent. */
const STRAYS = `sleep 60 & echo $! > a.pid
python3 -c 'import subprocess as s; print(s.Popen(["sleep", "60"], start_new_session=True).pid)' > b.pid
touch started`;

for (const ending of ["exit", "timeout", "cancellation", "close"]) {
  Deno.test(`the whole process tree ends on ${ending}`, async () => {
    await using repo = await testRepository();
    await using check = probe(repo, "check");
    const cancel = new AbortController();
    const timeoutMs = ending === "timeout" ? 3000 : 60_000;
    const script = ending === "exit" ? STRAYS : `${STRAYS}; wait`;
    const result = check.shell(script, { timeoutMs }, cancel).catch((error) => error.code);
    await repo.appears("started");
    if (ending === "cancellation") cancel.abort();
    if (ending === "close") await check[Symbol.asyncDispose]();
    const expected = {
      exit: { exitCode: 0, timedOut: false },
      timeout: { exitCode: null, timedOut: true },
    }[ending];
    assert.deepEqual(await result, expected ?? "cancelled");
    for (const file of ["a.pid", "b.pid"]) await repo.ends(file);
  });
}

Deno.test("the language server that the user named is piped both ways, across calls", async () => {
  await using repo = await testRepository();
  await using lsp = probe(repo, "lsp", { trusted: { languageServer: "head -n 1" } });
  assert.equal(await lsp.request("startLanguageServer", 1, ["cat"]), "forbidden");
  assert.equal(await lsp.request("startLanguageServer", 1, ["head", "-n", "1"]), "done");
  const send =
    `postMessage({ type: "child input", child: 1, bytes: new TextEncoder().encode("hi\\n") })`;
  assert.deepEqual(await lsp.run(`${send}; ended`), { output: "hi\n", code: 0 });
});

Deno.test("a cancelled computation that never ends costs its Worker, and no more", async () => {
  await using repo = await testRepository();
  await using graph = probe(repo, "graph");
  const blocked = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
  await assert.rejects(graph.run(blocked, { signal: AbortSignal.timeout(50) }), {
    code: "cancelled",
  });
  await assert.rejects(graph.run("'waits behind it'"), { code: "displaced" });
  await assert.rejects(graph.run("1"), { code: "cancelled" });
});

Deno.test("a call that was cancelled while it waited behind another is stopped too", async () => {
  await using repo = await testRepository();
  await using graph = probe(repo, "graph");
  const blocked = (time) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${time})`;
  // The first outlasts the grace that the second gets.
  const first = graph.run(blocked(3500));
  const second = graph.run(blocked(Infinity), { signal: AbortSignal.timeout(50) });
  await assert.rejects(second, { code: "cancelled" });
  assert.equal(await first, "timed-out");
  await assert.rejects(graph.run("'waits behind it'"), { code: "displaced" });
});
