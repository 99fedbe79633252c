/**
 * Tells whether a repository uses the gate. Its 15 tools cost a model context in every
 * conversation, so `serve --tools auto` lists them only there.
 * @module
 */

import { isGateInUse } from "@ripple/gate/internal/kept";
import { userFolders } from "../runtime/places.ts";

const POLL_MS = 1000;

/** Once on, it stays on: a tool is never taken from a model that has seen it. */
export class GateSwitch {
  #isOn = false;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly root: () => Promise<string>) {}

  /** Where that cannot be told, it is on, so that the gate's tools can say what is wrong. */
  async isOn(): Promise<boolean> {
    try {
      const { state } = userFolders(Deno.env.toObject());
      this.#isOn ||= await isGateInUse(state, await this.root());
    } catch {
      this.#isOn = true;
    }
    return this.#isOn;
  }

  /** Calls `notify` once, when a policy or a plan appears. */
  whenOn(notify: () => Promise<void>): void {
    this.#timer ??= setInterval(async () => {
      if (!await this.isOn() || this.#timer === undefined) return;
      this.stop();
      await notify().catch(() => {});
    }, POLL_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
