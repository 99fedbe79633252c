/**
 * A model that follows a script, served in the wire formats that the hosts speak. It keeps what it
 * was told before each of its turns, which is what the tests assert on.
 * @module
 */

import { WIRES } from "./wires.ts";

/** A string as `input` is for a tool that takes free text, such as Codex's `exec`. */
export interface Call {
  readonly tool: string;
  readonly input: object | string;
}

/** One answer of the model. With no calls, it tries to stop. */
export interface Turn {
  readonly calls: readonly Call[];
  /** A pattern. The turn is skipped unless something said since the first turn matches it. */
  readonly ifTold?: string;
  /** The model never answers. */
  readonly stalls?: boolean;
}

/** The turns for each prompt: the user's first, then those given to subagents. */
export type Scripts = Readonly<Record<string, readonly Turn[]>>;

/** What came with one request. */
export interface Heard {
  readonly prompt: string;
  /** All that is new since the model last spoke. The first request's holds the system prompt. */
  readonly text: string;
  readonly tools: readonly string[];
}

/** The port is fixed, since each run has a network of its own. */
export const MODEL_PORT = 8787;
export const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`;

/** Answers a host's requests. `listener` gets each one that belongs to a script. */
export function scriptedModel(
  scripts: Scripts,
  listener: (heard: Heard) => void,
): (request: Request) => Promise<Response> {
  const left = new Map(Object.entries(scripts).map(([prompt, turns]) => [prompt, [...turns]]));
  const told = new Map<string, string>();
  let calls = 0;
  return async (request) => {
    const wire = WIRES.find(({ path }) => path.test(new URL(request.url).pathname));
    if (!wire || request.method !== "POST") return new Response("{}", { status: 404 });
    const body = await request.json();
    const { fromUser, text, tools } = wire.read(body);
    // A request with no tools is the host's own, for a title or a summary.
    const prompt = tools.length > 0 && [...left.keys()].findLast((one) => fromUser.includes(one));
    let turn: Turn | undefined;
    if (prompt) {
      listener({ prompt, text, tools });
      told.set(prompt, told.has(prompt) ? `${told.get(prompt)}\n${text}` : "");
      do turn = left.get(prompt)!.shift(); while (
        turn?.ifTold && !new RegExp(turn.ifTold).test(told.get(prompt)!)
      );
    }
    if (turn?.stalls) await new Promise(() => {});
    const numbered = (turn?.calls ?? []).map((call) => ({ ...call, id: `call_${++calls}` }));
    // Four characters stand for one token.
    const [input, output] = [body, numbered].map((one) =>
      Math.ceil(JSON.stringify(one).length / 4)
    );
    const events = wire.reply(numbered, { input, output }).map((event) =>
      `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
    );
    return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
  };
}
