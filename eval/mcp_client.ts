/**
 * Talks to ripple's server as a host does.
 * @module
 */

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BenchError } from "../bench/process.ts";

export interface Connection extends AsyncDisposable {
  /** The structured answer, which is all that Claude Code shows its model. */
  call(tool: string, input: Record<string, unknown>): Promise<unknown>;
}

export async function connect(command: string, args: string[]): Promise<Connection> {
  const client = new Client({ name: "eval", version: "1" });
  const transport = new StdioClientTransport({ command, args, env: Deno.env.toObject() });
  await client.connect(transport, PATIENCE);
  return {
    async call(name, input) {
      const result = await client.callTool({ name, arguments: input }, undefined, PATIENCE);
      if (!result.isError) return result.structuredContent;
      throw new BenchError(`Cannot call "${name}": ${JSON.stringify(result.content)}`);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

const PATIENCE = { timeout: 600_000 };
