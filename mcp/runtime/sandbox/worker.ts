/**
 * The inside of the sandbox: runs operations, with the permissions that the launcher gave it, and
 * keeps one repository's graph warm between them.
 * @module
 */

import { haltOn } from "@ripple/analysis/internal/halt";
import { Repository } from "@ripple/analysis/internal/repository";
import { nameFor } from "@ripple/gate/internal/events";
import { mayHoldIntent } from "@ripple/gate/internal/kept";
import type { Child, Context, Operation, Progress } from "../operations/operation.ts";
import { isOfTheGate, operationNamed } from "../operations/table.ts";
import { homeFolder } from "../places.ts";
import {
  type Call,
  type FromWorker,
  type Services,
  settle,
  type Settled,
  type ToWorker,
  unwrap,
} from "./protocol.ts";

const port = self as unknown as {
  postMessage(message: FromWorker): void;
  onmessage(event: MessageEvent<ToWorker>): void;
};

const calls = new Map<number, AbortController>();
const requests = new Map<number, (outcome: Settled) => void>();
const children = new Map<number, {
  output: ReadableStreamDefaultController<Uint8Array>;
  end(ending: Awaited<Child["ended"]>): void;
}>();
let lastId = 0;
/** By the folder that holds their facts. */
const repositories = new Map<string, Repository>();

// Standard output belongs to the answer, or to the protocol.
console.log = console.info = console.debug = console.error;

port.onmessage = ({ data: message }) => {
  switch (message.type) {
    case "call":
      haltOn(message.halt);
      return void serve(message.call, message.body);
    case "cancel":
      return calls.get(message.call)?.abort();
    case "reply":
      requests.get(message.request)?.(message.outcome);
      return void requests.delete(message.request);
    case "child output":
      return children.get(message.child)?.output.enqueue(message.bytes);
    case "child ended":
      children.get(message.child)?.output.close();
      children.get(message.child)?.end({ code: message.code, stderr: message.stderr });
      return void children.delete(message.child);
  }
};

async function serve(call: number, body: Call): Promise<void> {
  const controller = new AbortController();
  calls.set(call, controller);
  const outcome = await settle(async () => {
    const operation = operationNamed(body.operation);
    const repository = await repositoryFor(operation, body);
    const context = contextFor(call, body, repository, controller.signal);
    const answer = await operation.run(body.input, context);
    return JSON.stringify(answer);
  });
  calls.delete(call);
  // A graph that ran out of memory is half made, and holds all of it.
  if ("error" in outcome && outcome.error.code === "too_large") repositories.clear();
  port.postMessage({ type: "answer", call, outcome, heapBytes: Deno.memoryUsage().heapTotal });
}

/** Any repository's Worker of any profile can write the shared index, so the gate parses for itself. */
async function repositoryFor(
  operation: Operation,
  { root, folders: { cache, state } }: Call,
): Promise<Repository> {
  // Under an intent, a run of the tests is recorded as evidence.
  const isApart = operation.profile !== "graph" &&
    (isOfTheGate(operation) || (operation.profile === "check" && await mayHoldIntent(state, root)));
  const factsDir = isApart ? `${cache}/gate-${await nameFor(root)}` : cache;
  if (!repositories.has(factsDir)) {
    const home = homeFolder(Deno.env.toObject());
    const options = { cacheDir: cache, factsDir, home, onProgress: reportIndexing };
    repositories.set(factsDir, new Repository(root, options));
  }
  return repositories.get(factsDir)!;
}

function contextFor(
  call: number,
  body: Call,
  repository: Repository,
  signal: AbortSignal,
): Context {
  const { root, folders, trusted, caller } = body;
  return {
    root,
    repository,
    folders,
    trusted,
    caller,
    signal,
    // A mistake in that file stops only the operations that read it.
    get userConfig() {
      return unwrap(body.userConfig);
    },
    launcher: {
      git: (args, options) => request(call, "git", args, options),
      run: (run) => request(call, "run", run),
      link: (links) => request(call, "link", links),
      find: (program) => request(call, "find", program),
    },
    progress: (progress) => port.postMessage({ type: "progress", call, progress }),
    output: (text) => port.postMessage({ type: "output", call, text }),
    ask: (question) => request(call, "ask", question),
    startLanguageServer: (command) => startLanguageServer(call, command),
  };
}

/** Every running call waits for the one index. */
function reportIndexing({ done, total }: { done: number; total: number }): void {
  const progress: Progress = { message: "Indexing", done, total };
  for (const call of calls.keys()) port.postMessage({ type: "progress", call, progress });
}

async function request<Name extends keyof Services>(
  call: number,
  service: Name,
  ...args: Parameters<Services[Name]>
): Promise<Awaited<ReturnType<Services[Name]>>> {
  const { promise, resolve } = Promise.withResolvers<Settled>();
  requests.set(++lastId, resolve);
  port.postMessage({ type: "request", call, request: lastId, service, args });
  return unwrap(await promise) as Awaited<ReturnType<Services[Name]>>;
}

async function startLanguageServer(call: number, command: readonly string[]): Promise<Child> {
  const child = ++lastId;
  const { promise: ended, resolve: end } = Promise.withResolvers<Awaited<Child["ended"]>>();
  const kill = () => port.postMessage({ type: "child kill", child });
  const stdout = new ReadableStream<Uint8Array>({
    start: (output) => void children.set(child, { output, end }),
    cancel() {
      children.delete(child);
      kill();
      end({ code: null, stderr: "" });
    },
  });
  try {
    await request(call, "startLanguageServer", child, command);
  } catch (error) {
    children.delete(child);
    throw error;
  }
  const write = (bytes: Uint8Array) => port.postMessage({ type: "child input", child, bytes });
  return { stdout, ended, write, kill };
}
