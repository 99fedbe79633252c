/**
 * The part of `doctor` that looks beyond the repository: whether agents can reach ripple, and
 * whether ripple can start the tests.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { Cli } from "../command.ts";
import type { Style } from "../terminal/style.ts";
import { checkHosts, type HostCheck } from "./handshake.ts";
import { checkHooks } from "./hook_checks.ts";
import { HOST_NAMES } from "./hosts.ts";
import { checkRunner, type RunnerCheck, type TestProject } from "./test_runners.ts";

/** Each entry that is not `ok` has its `fix`. */
export interface Diagnosis {
  /** One for each host that is set up. */
  readonly connections: readonly HostCheck[];
  /** One for each of those hosts' files of hooks: whether the host will run ripple's. */
  readonly agentHooks: readonly HostCheck[];
  /** One for each project that has tests. */
  readonly testRunners: readonly RunnerCheck[];
  /** One for each type checker that a project sets up. `program` is absent where it is not installed. */
  readonly typeCheckers: readonly { checker: string; config: string; program?: string }[];
}

/** Shakes hands with each registered server, and looks for each test runner. */
export async function diagnose(
  cli: Pick<Cli, "root" | "call">,
  env: Record<string, string> = Deno.env.toObject(),
): Promise<Diagnosis> {
  const [connections, testRunners, { checkers }] = await Promise.all([
    checkHosts(cli.root, env),
    checkRunners(cli, env),
    cli.call<{ checkers: Diagnosis["typeCheckers"] }>("type_checkers"),
  ]);
  const agentHooks = checkHooks(cli.root, env);
  return { connections, agentHooks, testRunners, typeCheckers: checkers };
}

/** A line for each finding, with its fix where it is a problem. */
export function* diagnosisLines(
  { connections, agentHooks, testRunners, typeCheckers }: Diagnosis,
  style: Style,
) {
  const rows = [
    ...[...connections, ...agentHooks].map((one) => ({
      ...one,
      subject: `${one.host} (${one.file})`,
    })),
    ...testRunners.map((one) => ({
      ...one,
      subject: one.folder === "." ? one.runner : `${one.runner} (${one.folder})`,
    })),
    ...typeCheckers.map(({ checker, config, program }) => ({
      ok: program !== undefined,
      subject: `${checker} (${config})`,
      detail: program ?? "it is set up, but not in node_modules or the tests' environment",
      fix: program ? undefined : "Install it there, and `check --affected` will run it.",
    })),
  ];
  const line = (ok: boolean, text: string) =>
    `${ok ? style.good("ok") : style.doubt("no")}  ${text}`;
  for (const { ok, subject, detail, fix } of rows) {
    yield line(ok, `${subject}: ${detail}${fix ? `. ${fix}` : ""}`);
  }
  if (testRunners.length === 0) yield line(false, "no tests were found");
  if (connections.length + agentHooks.length === 0) {
    yield line(false, `no agent is connected. Run \`ripple setup ${HOST_NAMES.join("|")}\`.`);
  }
}

async function checkRunners(cli: Pick<Cli, "root" | "call">, env: Record<string, string>) {
  try {
    const { projects } = await cli.call<{ projects: TestProject[] }>("test_projects");
    return await Promise.all(projects.map((project) => checkRunner(cli.root, project, env)));
  } catch (error) {
    if (!(error instanceof RippleError) || error.code !== "invalid_config") throw error;
    const fix = "Mend that setting.";
    return [{ runner: "settings", folder: ".ripple", ok: false, detail: error.message, fix }];
  }
}
