/**
 * The MCP server: a view of the table of operations. It does no work itself, so it stays quick to
 * answer while Workers index or run tests.
 * @module
 */

// @ts-types="@modelcontextprotocol/sdk/server"
import { Server, type ServerOptions } from "@modelcontextprotocol/sdk/server/index.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  type CallToolResult,
  ElicitResultSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { type Answer, fitByCutting, fitByPaging } from "../runtime/operations/budget.ts";
import type { Progress, Question, Reply } from "../runtime/operations/operation.ts";
import { type Group, GROUPS } from "../runtime/operations/table.ts";
import { VERSION } from "../runtime/sandbox/installation.ts";
import { asRippleError, errorJson } from "../runtime/sandbox/protocol.ts";
import type { CallOptions, Sandbox } from "../runtime/sandbox/sandbox.ts";
import type { GateSwitch } from "./gate_switch.ts";
import { instructionsFor } from "./instructions.ts";
import { capabilitiesIn, clientIn, type Identity, StatelessTransport } from "./stateless.ts";
import { describeTool, isPaged, isTool, readArguments, type ToolOperation } from "./tools.ts";

/** What the SDK tells a handler of its request. */
export type RequestContext = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Agents stop using a tool that fails, and these two are answers: they list what to ask next. */
const ORDINARY_ERRORS = ["ambiguous", "not_found"];
/** Hosts give up on a call that stays silent, and a test run has nothing else to say. */
const HEARTBEAT_MS = 10_000;
const HUMAN_TIMEOUT_MS = 10 * 60_000;

/** The SDK's validator is slow to start. It would check only the reply that `#elicit` reads strictly. */
const ACCEPT_ANY_REPLY: ServerOptions["jsonSchemaValidator"] = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** Offers the tools of some groups, and runs them in a sandbox. */
export class RippleServer {
  readonly sdk: Server;
  readonly #identity: Identity;
  readonly #hungUp = new AbortController();
  readonly #running = new Set<Promise<unknown>>();
  /** Each of the gate's calls reads what earlier ones recorded, so they run in the order sent. */
  #lastGateCall: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly sandbox: (request: RequestContext) => Promise<Pick<Sandbox, "call">>,
    groups: readonly Group[],
    private readonly trusted: CallOptions["trusted"] = {},
    gateSwitch?: GateSwitch,
    notice?: string,
  ) {
    const operations = groups.flatMap((group) => GROUPS[group]);
    const tools = operations.filter(isTool);
    const prompts = operations.filter((operation) => operation.prompt);
    const info = { name: "ripple", version: VERSION };
    const offer = {
      capabilities: { tools: {}, prompts: {} },
      instructions: [instructionsFor(groups), ...notice ? [notice] : []].join("\n"),
    };
    this.#identity = { info, ...offer };
    // Clients of 2026-07-28 get no such notice, and are told not to keep the list.
    const capabilities = {
      ...offer.capabilities,
      ...gateSwitch && { tools: { listChanged: true } },
    };
    this.sdk = new Server(info, { ...offer, capabilities, jsonSchemaValidator: ACCEPT_ANY_REPLY });
    this.sdk.setRequestHandler(ListToolsRequestSchema, async () => {
      const hasGate = await gateSwitch?.isOn() ?? true;
      if (!hasGate && this.sdk.getClientVersion()) {
        gateSwitch!.whenOn(() => this.sdk.sendToolListChanged());
      }
      const listed = tools.filter((tool) => hasGate || !GROUPS.gate.includes(tool));
      return { tools: listed.map(describeTool) };
    });
    this.sdk.setRequestHandler(CallToolRequestSchema, ({ params }, request) => {
      const tool = tools.find(({ name }) => name === params.name) ?? unknown("tool", params.name);
      const answered = Promise.withResolvers<void>();
      const call = () => this.#callTool(tool, params.arguments, request, answered.resolve);
      if (!GROUPS.gate.includes(tool)) return this.#track(call());
      const result = this.#lastGateCall.then(call, call);
      this.#lastGateCall = Promise.race([result, answered.promise]);
      return this.#track(result);
    });
    this.sdk.setRequestHandler(ListPromptsRequestSchema, () => ({
      prompts: prompts.map(({ prompt }) => prompt!),
    }));
    this.sdk.setRequestHandler(GetPromptRequestSchema, async ({ params }, request) => {
      const { name } = prompts.find(({ prompt }) => prompt!.name === params.name) ??
        unknown("prompt", params.name);
      const call = this.#call(name, {}, request, { signal: request.signal });
      const answer = fitByCutting(await this.#track(call));
      const text = typeof answer.text === "string" ? answer.text : JSON.stringify(answer);
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    });
  }

  /** Speaks on this transport, in whichever revision the client chooses. */
  connect(transport: Transport): Promise<void> {
    return this.sdk.connect(new StatelessTransport(transport, this.#identity));
  }

  /** For when the client has no more to say: ends test runs and questions, and lets queries finish. */
  async hangUp(): Promise<void> {
    this.#hungUp.abort();
    await Promise.allSettled(this.#running);
  }

  #track<Result>(work: Promise<Result>): Promise<Result> {
    this.#running.add(work);
    return work.finally(() => this.#running.delete(work));
  }

  async #call(
    name: string,
    input: object,
    request: RequestContext,
    options: CallOptions,
  ): Promise<Answer> {
    const sandbox = await this.sandbox(request);
    return await sandbox.call(name, input, { ...options, caller: "mcp", trusted: this.trusted });
  }

  async #callTool(
    operation: ToolOperation,
    given: Record<string, unknown> | undefined,
    request: RequestContext,
    onAnsweredEarly: () => void,
  ): Promise<CallToolResult> {
    const whileConnected = AbortSignal.any([request.signal, this.#hungUp.signal]);
    const progress = progressReporter(request);
    const client = clientIn(request._meta) ?? this.sdk.getClientVersion()?.name;
    const result = (answer: Answer) => resultFor(client, answer);
    try {
      const { worktree, ...input } = readArguments(operation, given);
      const call = (input: object) =>
        this.#call(operation.name, input, request, {
          worktree,
          signal: operation.tool.effect === "runs" ? whileConnected : request.signal,
          onProgress: progress.report,
          ask: (question) => {
            // Since 2026-07-28 a question is the request's answer, and the client may never come back.
            if (capabilitiesIn(request._meta)) onAnsweredEarly();
            return this.#elicit(question, request, whileConnected);
          },
        });
      const answer = await call(input);
      if (!isPaged(operation)) return result(fitByCutting(answer));
      if (input.limit !== undefined) return result(answer);
      return result(await fitByPaging(answer, (limit) => call({ ...input, limit })));
    } catch (thrown) {
      const error = asRippleError(thrown);
      const answer = result(fitByCutting({ error: errorJson(error) }));
      return ORDINARY_ERRORS.includes(error.code) ? answer : { ...answer, isError: true };
    } finally {
      progress.stop();
    }
  }

  async #elicit(
    { message }: Question,
    request: RequestContext,
    signal: AbortSignal,
  ): Promise<Reply | undefined> {
    const capabilities = capabilitiesIn(request._meta) ?? this.sdk.getClientCapabilities();
    if (!capabilities?.elicitation?.form) return undefined;
    const agree = { type: "boolean", title: "I agree", default: false } as const;
    try {
      const { action, content } = await request.sendRequest(
        {
          method: "elicitation/create",
          params: {
            mode: "form",
            message,
            requestedSchema: { type: "object", properties: { agree }, required: ["agree"] },
          },
        },
        ElicitResultSchema,
        { signal, timeout: HUMAN_TIMEOUT_MS },
      );
      return { agreed: action === "accept" && content?.agree === true, via: "elicitation" };
    } catch {
      // The client could not put the question, or nobody answered: that is no reply at all.
      return undefined;
    }
  }
}

/** Codex shows its model both parts of a result, so there the text does not repeat the answer. */
function resultFor(client: unknown, answer: Answer): CallToolResult {
  const text = client === "codex-mcp-client" ? "See structuredContent." : JSON.stringify(answer);
  return { content: [{ type: "text", text }], structuredContent: answer };
}

function unknown(kind: string, name: string): never {
  const cause = `this server offers no such ${kind}; "${kind}s/list" names them`;
  throw new McpError(ErrorCode.InvalidParams, `Cannot call "${name}": ${cause}`);
}

/** The protocol wants one number that only rises, across phases, so the counts go in the message. */
function progressReporter({ _meta, sendNotification }: RequestContext) {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  let latest: Progress = { message: "Working" };
  function report(update = latest): void {
    latest = update;
    if (progressToken === undefined) return;
    const message = latest.total
      ? `${latest.message} ${latest.done}/${latest.total}`
      : latest.message;
    const params = { progressToken, progress: ++progress, message };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  }
  const heartbeat = setInterval(report, HEARTBEAT_MS);
  return { report, stop: () => clearInterval(heartbeat) };
}
