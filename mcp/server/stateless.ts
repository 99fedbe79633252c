/**
 * Revision 2026-07-28 of MCP, put into the terms of the SDK's server, which speaks the earlier ones.
 *
 * That revision has no `initialize`: each request names its revision and the client's capabilities.
 * A server sends no requests either. It answers `input_required`, and the client calls again with
 * the reply. The handler waits meanwhile, so a human's reply goes to the very call that asked.
 * Messages of earlier revisions pass through unchanged.
 * @module
 */

import { isDeepStrictEqual } from "node:util";
import type { Transport, TransportSendOptions } from "@modelcontextprotocol/sdk/shared/transport";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  type ClientCapabilities,
  ClientCapabilitiesSchema,
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";

const REVISION = "2026-07-28";
const REVISION_KEY = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities";
const CLIENT_KEY = "io.modelcontextprotocol/clientInfo";
const SERVER_KEY = "io.modelcontextprotocol/serverInfo";
const UNSUPPORTED_REVISION = -32022;
/** These must say how long their results may be cached. */
const CACHEABLE = ["server/discover", "tools/list", "prompts/list"];
const METHODS = [...CACHEABLE, "tools/call", "prompts/get"];

/** What a server says of itself. */
export interface Identity {
  readonly info: { readonly name: string; readonly version: string };
  readonly capabilities: object;
  readonly instructions: string;
}

/** One run of a handler, which may span several requests. */
interface Call {
  /** The client's latest request. */
  request: JSONRPCRequest;
  /** Set while that request is answered with a question. `state` is good for one reply. */
  question?: { readonly id: RequestId; readonly state: string };
}

/** The capabilities that a request carries. Undefined for a request of an earlier revision. */
export function capabilitiesIn(meta?: Record<string, unknown>): ClientCapabilities | undefined {
  if (meta?.[REVISION_KEY] !== REVISION) return undefined;
  return ClientCapabilitiesSchema.safeParse(meta[CAPABILITIES_KEY]).data;
}

/** The client's name, which a request of this revision may carry. */
export function clientIn(meta?: Record<string, unknown>): unknown {
  return (meta?.[CLIENT_KEY] as { name?: unknown } | null | undefined)?.name;
}

/** Wraps a transport, so that the server behind it speaks this revision too. */
export class StatelessTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  onerror?: Transport["onerror"];
  /** By the id that the SDK knows, which is ours: the client's changes with each request. */
  readonly #calls = new Map<RequestId | undefined, Call>();

  constructor(private readonly wire: Transport, private readonly identity: Identity) {}

  start(): Promise<void> {
    this.wire.onmessage = (message) => this.#receive(message);
    this.wire.onclose = () => this.onclose?.();
    this.wire.onerror = (error) => this.onerror?.(error);
    return this.wire.start();
  }

  close(): Promise<void> {
    return this.wire.close();
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const key = "method" in message ? options?.relatedRequestId : message.id;
    const call = this.#calls.get(key);
    if (!call) return await this.wire.send(message, options);
    if (!("method" in message)) this.#calls.delete(key);
    // The request has had its answer, so nothing more may be said of it.
    if (call.question) return;
    const { request } = call;
    if ("result" in message) return await this.#answer(request, message.result);
    if ("error" in message) return await this.wire.send({ ...message, id: request.id });
    if ("id" in message) {
      call.question = { id: message.id, state: crypto.randomUUID() };
      return await this.#answer(request, {
        resultType: "input_required",
        inputRequests: { question: { method: message.method, params: message.params } },
        requestState: call.question.state,
      });
    }
    const progressToken = request.params?._meta?.progressToken;
    if (message.method !== "notifications/progress" || progressToken === undefined) return;
    await this.wire.send({ ...message, params: { ...message.params, progressToken } });
  }

  #receive(message: JSONRPCMessage): void {
    if (!("method" in message)) return this.onmessage?.(message);
    if ("id" in message) {
      const isStateless = message.params?._meta?.[REVISION_KEY] !== undefined;
      if (!isStateless || message.method === "initialize") return this.onmessage?.(message);
      return void this.#request(message)?.catch((error) => this.onerror?.(error));
    }
    const cancelled = message.method === "notifications/cancelled" &&
      [...this.#calls].find(([, { request }]) => request.id === message.params?.requestId);
    if (!cancelled) return this.onmessage?.(message);
    this.#calls.delete(cancelled[0]);
    this.onmessage?.({ ...message, params: { ...message.params, requestId: cancelled[0] } });
  }

  #request(request: JSONRPCRequest): Promise<void> | undefined {
    const { method, params } = request;
    const requested = params?._meta?.[REVISION_KEY];
    if (requested !== REVISION) {
      const cause = `send ${REVISION}, or begin with "initialize" for an earlier one`;
      const data = { supported: [REVISION], requested };
      return this.#refuse(request, UNSUPPORTED_REVISION, `unsupported revision; ${cause}`, data);
    }
    if (!capabilitiesIn(params?._meta)) {
      const cause = `_meta must hold the client's capabilities as "${CAPABILITIES_KEY}"`;
      return this.#refuse(request, ErrorCode.InvalidParams, cause);
    }
    if (!METHODS.includes(method)) {
      return this.#refuse(request, ErrorCode.MethodNotFound, "this server has no such method");
    }
    if (method === "server/discover") {
      const { capabilities, instructions } = this.identity;
      return this.#answer(request, { supportedVersions: [REVISION], capabilities, instructions });
    }
    if (params?.requestState !== undefined) return this.#resume(request);
    const id = crypto.randomUUID();
    this.#calls.set(id, { request });
    this.onmessage?.({ ...request, id });
  }

  #resume(request: JSONRPCRequest): Promise<void> | undefined {
    const subject = ({ method, params }: JSONRPCRequest) => [
      method,
      params?.name,
      params?.arguments,
    ];
    const call = [...this.#calls.values()].find((call) =>
      call.question?.state === request.params!.requestState &&
      isDeepStrictEqual(subject(call.request), subject(request))
    );
    if (!call?.question) {
      const cause = "its requestState has expired or is another call's; call again without it";
      return this.#refuse(request, ErrorCode.InvalidParams, cause);
    }
    const { id } = call.question;
    call.request = request;
    call.question = undefined;
    const replies = request.params!.inputResponses as { question?: unknown } | undefined;
    const reply = replies?.question;
    const error = { code: ErrorCode.InvalidParams, message: "The client gave no reply" };
    this.onmessage?.(
      reply && typeof reply === "object" && !Array.isArray(reply)
        ? { jsonrpc: "2.0", id, result: { ...reply, _meta: undefined } }
        : { jsonrpc: "2.0", id, error },
    );
  }

  #answer({ id, method }: JSONRPCRequest, body: object): Promise<void> {
    const result = {
      resultType: "complete",
      ...CACHEABLE.includes(method) && { ttlMs: 0, cacheScope: "private" },
      ...body,
      _meta: { [SERVER_KEY]: this.identity.info },
    };
    return this.wire.send({ jsonrpc: "2.0", id, result });
  }

  #refuse(request: JSONRPCRequest, code: number, cause: string, data?: object): Promise<void> {
    const error = { code, message: `Cannot answer "${request.method}": ${cause}`, data };
    return this.wire.send({ jsonrpc: "2.0", id: request.id, error });
  }
}
