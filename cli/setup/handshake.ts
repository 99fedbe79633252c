/**
 * Finds out whether the hosts that are set up for a repository could really reach ripple, by
 * starting the command that each has registered and shaking hands with it.
 * @module
 */

import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { RippleError } from "@ripple/analysis/internal/error";
import { homeFolder, programOnPath, VERSION } from "@ripple/mcp/internal";
import { Drafts } from "./drafts.ts";
import { HOST_NAMES, type HostFiles, type HostName, HOSTS } from "./hosts.ts";
import { launchCommand, shellLine } from "./launch_command.ts";
import { registeredCommand } from "./server_entry.ts";

/** How one registration fared. */
export interface HostCheck {
  readonly host: HostName;
  readonly file: string;
  readonly ok: boolean;
  readonly detail: string;
  readonly fix?: string;
}

/** As long as Claude Code waits, and Codex once it is set up. */
const START_TIMEOUT_MS = 30_000;

/** One check for each registration; none where no host is set up. */
export async function checkHosts(
  root: string,
  env: Record<string, string> = Deno.env.toObject(),
): Promise<HostCheck[]> {
  const checks: HostCheck[] = [];
  for (const host of HOST_NAMES) {
    for (const [scope, placement] of Object.entries(HOSTS[host].placements(root, env))) {
      const { file } = placement.server;
      try {
        const detail = await tryPlacement(root, placement, env);
        if (detail) checks.push({ host, file, ok: true, detail });
      } catch (error) {
        const fix = setupAdvice(host, scope);
        checks.push({ host, file, ok: false, detail: (error as Error).message, fix });
      }
    }
  }
  return checks;
}

export function setupAdvice(host: HostName, scope: string): string {
  return `Run \`ripple setup ${host}${scope === "project" ? "" : ` --scope ${scope}`}\`.`;
}

async function tryPlacement(root: string, placement: HostFiles, env: Record<string, string>) {
  const registered = registeredCommand(new Drafts(root), placement);
  if (!registered) return undefined;
  const words = registered.map((word) => expanded(word, root, env));
  const failure = (cause: string) =>
    new RippleError("handshake", `Cannot start "${shellLine(words)}": ${cause}`);
  // A file in the repository must not choose what ripple starts. The user's own files may.
  if (!isAbsolute(placement.server.file) && !servesRipple(words, env)) {
    throw failure("it is not this ripple's server, and a repository's choice is never run");
  }
  const program = words[0] === "ripple" ? programOnPath("ripple", env) : words[0];
  if (!program) throw failure('ripple is not on PATH; "deno task install" puts it there');
  return await shakeHands([program, ...words.slice(1)], root, env).catch((error) => {
    throw failure(error.message);
  });
}

function servesRipple(words: readonly string[], env: Record<string, string>): boolean {
  return [["ripple"], launchCommand(env)].some((launch) =>
    isDeepStrictEqual(words.slice(0, launch.length), launch) &&
    (words[launch.length] === "serve" ||
      words[launch.length] === "--workspace" && words.length === launch.length + 2)
  );
}

/** Fills in `${workspaceFolder}`, `${NAME}` and `${NAME:-default}`, as hosts do. */
function expanded(word: string, root: string, env: Record<string, string>): string {
  const known: Record<string, string> = {
    ...env,
    workspaceFolder: root,
    userHome: homeFolder(env),
  };
  return word.replace(
    /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g,
    (whole, name, fallback) => known[name] ?? fallback ?? whole,
  );
}

async function shakeHands([command, ...args]: string[], cwd: string, env: Record<string, string>) {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const transport = new StdioClientTransport({ command, args, cwd, env, stderr: "pipe" });
  let said = "";
  transport.stderr?.on("data", (bytes: Uint8Array) => said += bytes);
  const client = new Client({ name: "ripple doctor", version: VERSION });
  try {
    await client.connect(transport, { timeout: START_TIMEOUT_MS });
    const { tools } = await client.listTools(undefined, { timeout: START_TIMEOUT_MS });
    const { name, version } = client.getServerVersion()!;
    return `${name} ${version} answered with ${tools.length} tools`;
  } catch (error) {
    throw new Error(said.trim().split("\n").at(-1) || (error as Error).message);
  } finally {
    await client.close();
  }
}
