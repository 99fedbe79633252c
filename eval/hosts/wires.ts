/**
 * The three streaming APIs that the hosts speak, as far as a scripted model needs them.
 * @module
 */

import type { Call } from "./model.ts";

// deno-lint-ignore no-explicit-any
type Json = any;

export interface Wire {
  readonly path: RegExp;
  /** All of the user's own words, what is new since the model last spoke, and the tools' names. */
  read(body: Json): { fromUser: string; text: string; tools: string[] };
  /** The events of an answer that makes these calls, or else says that it is done. */
  reply(calls: (Call & { id: string })[], tokens: { input: number; output: number }): object[];
}

const DONE = "Done.";

/** Claude Code and opencode. */
const MESSAGES: Wire = {
  path: /\/messages$/,
  read: ({ system, messages, tools = [] }) => ({
    fromUser: textOf(
      messages.filter(({ role }: Json) => role === "user").flatMap(({ content }: Json) => content)
        .filter(({ type }: Json) => type !== "tool_result"),
    ),
    text: textOf(newIn([system, ...messages], (one) => one?.role === "assistant")),
    tools: tools.map(({ name }: Json) => name),
  }),
  reply(calls, { input, output }) {
    const blocks = calls.length === 0
      ? [[{ type: "text", text: "" }, { type: "text_delta", text: DONE }]]
      : calls.map(({ id, tool, input }) => [
        { type: "tool_use", id, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]);
    const usage = { input_tokens: input, output_tokens: output };
    const id = `msg_${crypto.randomUUID()}`;
    const message = { id, type: "message", role: "assistant", model: "scripted", content: [] };
    const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
    return [
      { type: "message_start", message: { ...message, usage } },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
  },
};

/** Codex. */
const RESPONSES: Wire = {
  path: /\/responses$/,
  read: ({ instructions, input, tools = [] }) => ({
    fromUser: textOf(
      input.filter(({ role, type }: Json) => role === "user" || type === "agent_message"),
    ),
    text: textOf(newIn(
      [instructions, tools, ...input],
      (one) => one?.role === "assistant" || /_call$/.test(one?.type),
    )),
    tools: [...tools, ...input.flatMap(({ tools }: Json) => tools ?? [])].flatMap((tool) =>
      tool.tools?.map(({ name }: Json) => `${tool.name}.${name}`) ?? tool.name ?? tool.type
    ),
  }),
  reply(calls, { input, output }) {
    const items = calls.length === 0
      ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text: DONE }] }]
      : calls.map(({ id, tool, input }) => {
        const [name, namespace] = tool.split(".").reverse();
        return typeof input === "string"
          ? { type: "custom_tool_call", call_id: id, namespace, name, input }
          : {
            type: "function_call",
            call_id: id,
            namespace,
            name,
            arguments: JSON.stringify(input),
          };
      });
    const id = `resp_${crypto.randomUUID()}`;
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    return [
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

/** Gemini CLI. */
const GENERATE_CONTENT: Wire = {
  path: /:streamGenerateContent$/,
  read: ({ systemInstruction, contents, tools = [] }) => ({
    fromUser: textOf(contents.filter(({ role }: Json) => role === "user")),
    text: textOf(newIn([systemInstruction, ...contents], (one) => one?.role === "model")),
    tools: tools.flatMap((one: Json) => one.functionDeclarations ?? []).map(({ name }: Json) =>
      name
    ),
  }),
  reply(calls, { input, output }) {
    const parts = calls.length === 0
      ? [{ text: DONE }]
      : calls.map(({ id, tool, input }) => ({ functionCall: { id, name: tool, args: input } }));
    return [{
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: input, candidatesTokenCount: output },
    }];
  },
};

export const WIRES: readonly Wire[] = [MESSAGES, RESPONSES, GENERATE_CONTENT];

function newIn(items: Json[], isModels: (item: Json) => boolean): Json[] {
  return items.slice(items.findLastIndex(isModels) + 1);
}

/** Every string in a value that a model would read, one to a line. */
function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  return Object.entries(value ?? {}).filter(([key]) => !/^(type|role|(\w+_)?id)$/.test(key))
    .map(([, part]) => textOf(part)).filter(Boolean).join("\n");
}
