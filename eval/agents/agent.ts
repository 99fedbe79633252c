/**
 * What the harness needs of an agent. `--agent FILE` takes a module whose default export is one.
 * @module
 */

import type { Task } from "../task.ts";

export interface Agent {
  /** False only where no model is behind it: such a run is free, and is not a result. */
  readonly isModel: boolean;
  /** Looked for on PATH before the user is asked anything. */
  readonly program?: string;
  /** How to start one run, in the repository's folder. */
  launch(request: Request): Launch;
  /** Reads what the run printed, which may stop short. */
  read(stdout: string): Transcript;
}

/** What is the same in every arm. */
export interface Conditions {
  readonly model: string;
  readonly max_turns: number;
  readonly max_run_usd: number;
  readonly timeout_seconds: number;
}

export interface Request {
  readonly task: Task;
  readonly prompt: string;
  readonly conditions: Conditions;
  /** The copy of the repository, and the environment that the agent is started with. */
  readonly root: string;
  readonly env: Readonly<Record<string, string>>;
  /** A folder outside the repository, for the agent's settings. */
  readonly scratch: string;
  /** The command that starts ripple's MCP server, in the arms that have it. */
  readonly server?: readonly string[];
  /** The command that starts ripple, in the arm that has hooks. */
  readonly hooks?: readonly string[];
}

export interface Launch {
  readonly command: readonly string[];
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export interface Transcript {
  readonly server: "absent" | "connected" | "failed" | "lost";
  /** Those that ripple answered: a call that was refused, or found no ripple, is not one. */
  readonly ripple_calls: number;
  /** How often a hook had something to say. */
  readonly hook_messages: number;
  /** Absent where the run was cut off. */
  readonly usage?: Usage;
  /** A failure that is not the agent's own doing, such as a refused login. */
  readonly error?: string;
}

export interface Usage {
  /** Cached ones included. */
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly turns: number;
  readonly usd: number;
}
