/**
 * Runs the MCP server on standard input and output.
 * @module
 */

import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { RippleError } from "@ripple/analysis/internal/error";
import { type Group, GROUPS } from "../runtime/operations/table.ts";
import { workTreeAt } from "../runtime/places.ts";
import { Sandbox } from "../runtime/sandbox/sandbox.ts";
import { GateSwitch } from "./gate_switch.ts";
import { followRoots } from "./roots.ts";
import { type RequestContext, RippleServer } from "./server.ts";
import { stdioTransport } from "./transport.ts";

/** What to serve. */
export interface ServeOptions {
  /** The repository. By default the checkout above the current folder, else the client's root. */
  readonly root?: string;
  /**
   * The groups of tools to offer, of `graph`, `edits` and `gate`. All by default. `auto` stands for
   * the first two, and for `gate` once the repository has a policy or a plan.
   */
  readonly tools?: readonly string[];
  /** Settings that only the user may choose, such as the test command. */
  readonly trusted?: Readonly<Record<string, unknown>>;
  /** Something that the model should know of this session. It ends the server's instructions. */
  readonly notice?: string;
  /** Abort it to stop the server. */
  readonly signal?: AbortSignal;
}

const AUTO = "auto";

/** How long queries may go on after the client has closed its end. */
const FAREWELL_MS = 30_000;

/** Serves until the client hangs up. By then no Worker and no process is left. */
export async function serve(options: ServeOptions = {}): Promise<void> {
  const named = options.root === undefined ? undefined : workTreeAt(options.root).root;
  // When the client moves to another root, calls may still be running in the one before.
  const boxes = new Map<string, Sandbox>();
  const sandbox = async (request?: RequestContext) => {
    const root = named ?? await currentRoot(request);
    if (!server.sdk.transport) throw new RippleError("usage", "Cannot answer: the client has left");
    if (!boxes.has(root)) {
      const box = new Sandbox(root);
      boxes.set(root, box);
      box.share();
    }
    return boxes.get(root)!;
  };
  const { tools = Object.keys(GROUPS) } = options;
  const gateSwitch = tools.includes(AUTO) && !tools.includes("gate")
    ? new GateSwitch(async () => named ?? await currentRoot())
    : undefined;
  const server: RippleServer = new RippleServer(
    sandbox,
    groupsNamed(tools),
    options.trusted,
    gateSwitch,
    options.notice,
  );
  const currentRoot = followRoots(server.sdk);
  // A failure here is told to whoever asks the first question.
  server.sdk.oninitialized = () =>
    sandbox().then((box) => Promise.all([box.call("index"), box.startServers()])).catch(() => {});

  const { transport, ended } = stdioTransport(process.stdin, process.stdout);
  const stopped = new Promise((resolve) => {
    options.signal?.addEventListener("abort", resolve);
    server.sdk.onclose = () => resolve(undefined);
    process.stdout.on("error", resolve);
    ended.then(async () => {
      // Requests that came with the last chunk of input must start before they can be awaited.
      await delay(0);
      await Promise.race([server.hangUp(), delay(FAREWELL_MS, undefined, { ref: false })]);
      await delay(0);
      process.stdout.write("", resolve);
    });
  });
  await server.connect(transport);
  await stopped;
  gateSwitch?.stop();
  await server.sdk.close();
  process.stdin.destroy();
  await Promise.all([...boxes.values()].map((box) => box.close()));
}

function groupsNamed(names: readonly string[]): Group[] {
  const all = Object.keys(GROUPS) as Group[];
  const wrong = names.find((name) => name !== AUTO && !all.includes(name as Group));
  if (wrong === undefined) {
    return all.filter((group) => names.includes(group) || names.includes(AUTO));
  }
  const choices = `choose among ${all.join(", ")}, or ${AUTO}`;
  throw new RippleError("usage", `Cannot offer tools "${wrong}": ${choices}`);
}
