/**
 * How a hook reaches the language servers that are always on in its repository: through a running
 * MCP server, which keeps them, and else by starting them for this one edit.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { HookContext, ServerFindings } from "@ripple/gate/internal/hooks";
import { userServers } from "@ripple/mcp/internal";
import type { Cli } from "../command.ts";

export type ServerReview = NonNullable<HookContext["servers"]>;

/** The time that an answer needs to come back, and that the hook needs after it. */
const RETURN_MS = 120;
const FINISH_MS = 80;

/** Undefined where the user's config names none for this repository. */
export async function hookServers(
  cli: Pick<Cli, "root" | "call">,
  deadline: number,
  env: Record<string, string> = Deno.env.toObject(),
): Promise<ServerReview | undefined> {
  const settings = (await userServers(env, cli.root)).filter(({ isAlwaysOn }) => isAlwaysOn);
  if (settings.length === 0) return undefined;
  return {
    extensions: settings.flatMap(({ extensions }) => extensions!),
    async review(question) {
      const signal = AbortSignal.timeout(Math.max(0, deadline - FINISH_MS - Date.now()));
      try {
        const input = { ...question, deadline: deadline - FINISH_MS - RETURN_MS };
        const options = { signal, onProgress: undefined };
        return (await cli.call<{ findings: ServerFindings[] }>("hook_servers", input, options))
          .findings;
      } catch (error) {
        // What the graph found must be told all the same.
        if (!(error instanceof RippleError)) throw error;
        const failure = signal.aborted ? undefined : error.message;
        return settings.filter(({ extensions }) =>
          question.files.some(({ path }) => extensions!.some((ending) => path.endsWith(ending)))
        ).map(({ name }) => ({ server: name, touched: [], errors: [], checked: [], failure }));
      }
    },
  };
}
