// Records which functions each test file runs, from V8's own coverage. `NODE_OPTIONS` loads it into
// every process and thread, and it does nothing in one that runs no test. It writes
// `trace-<id>.json` beside itself. Where it cannot tell, it writes nothing, and the file stays
// untraced.
"use strict";
const childProcess = require("node:child_process");
const { writeFileSync } = require("node:fs");
const inspector = require("node:inspector");
const Module = require("node:module");
const net = require("node:net");
const { join } = require("node:path");
const { fileURLToPath } = require("node:url");
const v8 = require("node:v8");
const vm = require("node:vm");
const { isMainThread, threadId } = require("node:worker_threads");
const process = require("node:process");

const KEPT_BYTES = 256 * 1024 * 1024;
const post = inspector.Session.prototype.post;
const ownPorts = new Set();
let session;
let heapAtStart = 0;
let written = 0;
// Counts are shared: to take them would falsify the project's own coverage.
let isTaken = Boolean(process.env.NODE_V8_COVERAGE);
// Another process, thread or server may have run the repository's code for the test.
let hasHelp = false;
let isWatching = false;

/** The function, with a listener that is told of each call first and can never fail it. */
function heard(callee, listener) {
  return new Proxy(callee, {
    apply(target, self, args) {
      try {
        listener(self, args);
      } catch {
        isTaken = true;
      }
      return Reflect.apply(target, self, args);
    },
  });
}

function before(object, name, listener) {
  object[name] = heard(object[name], listener);
}

function start() {
  if (session || isTaken) return;
  session = new inspector.Session();
  session.connect();
  post.call(session, "Profiler.enable");
  post.call(session, "Profiler.startPreciseCoverage", { callCount: true, detailed: false });
  heapAtStart = v8.getHeapStatistics().used_heap_size;
  if (!isWatching) watchHelpers();
  isWatching = true;
}

/**
 * Counting keeps the code of finished files from being freed. But to stop and start again walks the
 * whole heap, which costs more than a small file's tests, so it waits until the heap has grown.
 */
function releaseIfLarge() {
  if (!session || isTaken) return;
  const { used_heap_size: used, heap_size_limit: limit } = v8.getHeapStatistics();
  if (used - heapAtStart < KEPT_BYTES && used < limit / 2) return;
  session.disconnect();
  session = undefined;
}

function watchHelpers() {
  const note = () => hasHelp ||= !/node_modules.(esbuild|tsx|@swc)\b/.test(new Error().stack);
  before(childProcess.ChildProcess.prototype, "spawn", note);
  for (const name of ["spawnSync", "execSync", "execFileSync"]) before(childProcess, name, note);
  Module.syncBuiltinESMExports();
  before(process, "emit", (_, [event, worker]) => {
    // A compiler's thread is never waited for.
    if (event === "worker" && worker.hasRef?.() !== false && !isNodeTestLoader()) hasHelp = true;
  });
  before(net.Server.prototype, "emit", (server, [event]) => {
    if (event === "listening") ownPorts.add(server.address()?.port);
  });
  before(net.Socket.prototype, "connect", (_, args) => {
    const [options] = args.flat();
    if (!/tsx-/.test(options?.path ?? options)) {
      hasHelp ||= !ownPorts.has(+(options?.port ?? options));
    }
  });
}

function isNodeTestLoader() {
  return process.execArgv.some((word) => /\btsx\b/.test(word));
}

/**
 * Adds what has run to `scripts`, by file and function name, and writes it. Where that already held
 * the work of other test files, `own` tells what has run since. `known` keeps each file's functions.
 */
function write(files, scripts, known) {
  if (!session || isTaken) return;
  post.call(session, "Profiler.takePreciseCoverage", (error, coverage) => {
    if (error) return;
    const own = Object.keys(scripts).length > 0 ? {} : undefined;
    for (const { url, functions } of coverage.result) {
      if (!/^(file:|\/|\w:\\)/.test(url) || /[/\\]node_modules[/\\]/.test(url)) continue;
      const path = url.startsWith("file:") ? fileURLToPath(url) : url.replace(/\?.*/s, "");
      const names = scripts[path] ??= Object.create(null);
      const seen = Object.create(null);
      for (const { functionName, ranges: [{ count }] } of functions) {
        const name = plainName(functionName);
        seen[name] = (seen[name] ?? 0) + 1;
        // The number of idle functions of that name, or 0 once one has run.
        names[name] = count > 0 || names[name] === 0 ? 0 : seen[name];
      }
      if (!known) continue;
      const all = known[path] ??= new Map();
      for (const { functionName, ranges: [{ startOffset: start, endOffset: end }] } of functions) {
        all.set(`${start} ${end}`, { name: plainName(functionName), start, end });
      }
      const ran = functions.map(({ ranges }) => ranges[0]).filter(({ count }) => count > 0);
      if (own && ran.length > 0) own[path] = idleAmong(all.values(), ran, own[path]);
    }
    const trace = { files, scripts: hasHelp ? null : scripts, own };
    const name = `trace-${process.pid}-${threadId}-${written++}.json`;
    writeFileSync(join(__dirname, name), JSON.stringify(trace));
  });
}

function plainName(functionName) {
  return functionName.replace(/^[gs]et |.*\./, "");
}

/** A closure may have been made for an earlier file, so the functions around it count as run too. */
function idleAmong(functions, ran, names = Object.create(null)) {
  for (const { name, start, end } of functions) {
    const hasRun = ran.some(({ startOffset, endOffset }) =>
      start <= startOffset && endOffset <= end
    );
    names[name] = hasRun || names[name] === 0 ? 0 : (names[name] ?? 0) + 1;
  }
  return names;
}

before(inspector.Session.prototype, "post", (_, [method]) => {
  if (method === "Profiler.startPreciseCoverage") isTaken = true;
});

// node:test runs each file in a process of its own.
if (process.env.NODE_TEST_CONTEXT && isMainThread && process.argv[1]) {
  start();
  process.on("exit", () => write([process.argv[1]], {}));
}

// jest gives each file a Runtime, which loads every module anew.
const load = Module._load;
const runtimes = new WeakSet();
Module._load = function (request) {
  const exports = load.apply(this, arguments);
  const runtime = request === "jest-runtime" ? exports.default?.prototype : undefined;
  if (runtime?.teardown && runtime.requireInternalModule && !runtimes.has(runtime)) {
    runtimes.add(runtime);
    before(runtime, "requireInternalModule", start);
    before(runtime, "teardown", ({ _testPath }) => {
      if (_testPath) write([_testPath], {});
      hasHelp = false;
      releaseIfLarge();
    });
  }
  return exports;
};

// vitest tells its main process when a file is done. Without isolation, what earlier files loaded
// is still there, so it all counts.
const loaded = {};
const loadedFunctions = {};
const reporters = new WeakSet();
before(vm, "runInThisContext", () => {
  const state = globalThis.__vitest_worker__;
  if (!state?.rpc || reporters.has(state.rpc)) return;
  start();
  const files = new Map();
  const listeners = {
    onCollected: (tasks) => tasks.forEach(({ id, filepath }) => files.set(id, filepath)),
    onTaskUpdate(packs) {
      const passed = packs.filter(([id, result]) => files.has(id) && result?.state === "pass");
      if (passed.length > 0) write(passed.map(([id]) => files.get(id)), loaded, loadedFunctions);
    },
  };
  state.rpc = new Proxy(state.rpc, {
    get: (rpc, name) =>
      Object.hasOwn(listeners, name)
        ? heard(rpc[name], (_, [first]) => listeners[name](first))
        : rpc[name],
  });
  reporters.add(state.rpc);
});
