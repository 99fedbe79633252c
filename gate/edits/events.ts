/**
 * The log of edit analyses. Each is one `ripple.fired`, any number of advisories, and exactly one
 * terminal `ripple.action`, whether it answers, fails or runs out of time. Small enough for the
 * launcher to load, which alone can stop waiting for a busy Worker.
 * @module
 */

import { isAgentsShell } from "../workspace/agent_shell.ts";
import { after } from "@ripple/analysis/internal/timer";
import { Store, timedName } from "../workspace/state/store.ts";
import { type Cap, CAPS, type Trigger } from "./limits.ts";

export { TIMEOUTS_MS } from "./limits.ts";
export { nameFor, Store } from "../workspace/state/store.ts";

/** The fields of `ripple.fired`, less its id. */
export interface Firing {
  /** The host's session. Every event also has `time`, `level`, `event` and `invocation_id`. */
  readonly session_id: string;
  /** The file that was edited or asked about. */
  readonly source_file: string;
  /** `pre_edit` or `post_edit` (the hooks), `tool` (a file's impact) or `analyze_ripple_impact`. */
  readonly trigger: Trigger;
  /** `advisory` or `required`. */
  readonly mode?: string;
  /** How many renames were found. */
  readonly rename_map_size?: number;
  /** The time that it has. */
  readonly timeout_ms?: number;
}

/** How an analysis ended. */
export interface Ending {
  readonly action:
    /** A hook or a file's impact answered. */
    | "analyzed"
    /** The file's language has no server. */
    | "skipped_no_lsp"
    /** There was nothing to walk. */
    | "skipped_no_symbols"
    /** It gave no answer in time (a warning). */
    | "timed_out"
    /** It failed (a warning). */
    | "errored"
    /** The analysis has suggestions. */
    | "succeeded"
    /** The analysis has none. */
    | "no_suggestions"
    /** A file could not be analyzed. */
    | "unavailable_advisory"
    /** The same in `required` mode (a warning). */
    | "unavailable_required";
  /** How many files use what changed. */
  readonly affected_count?: number;
  /** How many symbols were walked. */
  readonly symbol_count?: number;
  /** How many places were listed. */
  readonly suggestions_count?: number;
}

/** Something that happened on the way, after which the analysis went on. */
export type Advisory =
  | {
    readonly action: "capped";
    /** With the action `capped`: the cap that cut a list from `input_size` to `cap_size`. */
    readonly cap: Cap;
    readonly input_size: number;
    readonly cap_size: number;
  }
  | {
    readonly action: "phase_error";
    /** With the action `phase_error`: the step that failed with `error`, perhaps on a `symbol`. */
    readonly phase: string;
    readonly symbol?: string;
    readonly error: string;
  };

/** One line of the log. */
export type Event = Readonly<Record<string, string | number | undefined>>;

/** One analysis, as the ring keeps it. */
export interface Entry {
  readonly fired: Event;
  readonly advisories: readonly Event[];
  readonly action: Event;
}

/** What an analysis may say while it runs. */
export class Run {
  /** All that it has advised. */
  readonly advisories: Advisory[] = [];

  constructor(readonly signal: AbortSignal, private readonly emit: (advisory: Advisory) => void) {}

  advise(advisory: Advisory): void {
    if (this.signal.aborted) return;
    this.advisories.push(advisory);
    this.emit(advisory);
  }

  /** The first items, as many as a cap allows. */
  capped<Item>(cap: Cap, items: readonly Item[]): Item[] {
    const size = CAPS[cap];
    if (items.length > size) {
      this.advise({ action: "capped", cap, input_size: items.length, cap_size: size });
    }
    return items.slice(0, size);
  }

  failed(phase: string, error: unknown, symbol?: string): void {
    this.advise({ action: "phase_error", phase, symbol, error: (error as Error).message });
  }
}

/** The events of one work tree. */
export class EventLog {
  constructor(
    private readonly ring: Store,
    private readonly write: (line: string) => void = writeLine,
  ) {}

  static async of(
    stateFolder: string,
    root: string,
    write?: (line: string) => void,
  ): Promise<EventLog> {
    return new EventLog((await Store.of(stateFolder, root)).within("events"), write);
  }

  /** The last analyses, oldest first. */
  recent(): Entry[] {
    return this.ring.names().slice(-RING_SIZE).flatMap((name) => this.ring.read<Entry>(name) ?? []);
  }

  /** Runs an analysis, and gives its answer; undefined where its time ran out. */
  async observe<Answer>(
    firing: Firing,
    timeoutMs: number,
    work: (run: Run) => Promise<Ending & { answer: Answer }>,
  ): Promise<Answer | undefined> {
    const { session_id, source_file, trigger, mode } = firing;
    const shared = { invocation_id: newId(), session_id, source_file, trigger, mode };
    const started = performance.now();
    const fired = this.#emit("ripple.fired", { ...shared, ...firing });
    const advisories: Event[] = [];
    const stop = new AbortController();
    const run = new Run(stop.signal, (advisory) => {
      advisories.push(this.#emit("ripple.action", { ...shared, ...advisory }));
    });
    const late = Promise.withResolvers<Ending & { answer?: Answer }>();
    const cancel = after(timeoutMs, () => late.resolve({ action: "timed_out" }));
    let ending: Ending = { action: "errored" };
    try {
      const { answer, ...rest } = await Promise.race([work(run), late.promise]);
      ending = rest;
      return answer;
    } finally {
      cancel();
      stop.abort();
      const elapsed_ms = Math.round(performance.now() - started);
      const counts = mode ? { suggestions_count: 0 } : { affected_count: 0, symbol_count: 0 };
      const action = this.#emit("ripple.action", { ...shared, ...counts, ...ending, elapsed_ms });
      this.#keep({ fired, advisories, action });
    }
  }

  #emit(event: string, fields: Event): Event {
    const level = WARNINGS.has(String(fields.action)) ? "warn" : "info";
    const line = { time: new Date().toISOString(), level, event, ...fields };
    this.write(JSON.stringify(line));
    return line;
  }

  #keep(entry: Entry): void {
    try {
      this.ring.write(timedName(), entry);
      this.ring.keepLast(RING_SIZE);
    } catch {
      // A state folder that cannot be written costs the history, and not the answer.
    }
  }
}

/** The last analysis in a word or two. */
export function indicatorOf(entries: readonly Entry[]): string {
  const last = entries.at(-1);
  if (!last) return "ready";
  if (last.action.action === "skipped_no_lsp" || last.action.action === "unavailable_advisory") {
    return "LSP unavailable";
  }
  const capped = last.advisories.filter(({ action }) => action === "capped").length;
  if (last.action.level === "warn" || capped < last.advisories.length) return "warn";
  return capped > 0 ? `capped ${capped}` : "ready";
}

const RING_SIZE = 16;
const WARNINGS = new Set(["timed_out", "errored", "unavailable_required", "phase_error", "capped"]);

/** 53 random bits, which is as many as JSON readers keep. */
function newId(): number {
  return Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 11n);
}

/** A person at a terminal reads the answer, and `ripple status`. An agent would pay for each line. */
function writeLine(line: string): void {
  const asked = Deno.env.get("RIPPLE_LOG_EVENTS");
  const isWanted = asked ? asked !== "0" : !Deno.stderr.isTerminal() && !isAgentsShell();
  if (isWanted) console.error("%s", line);
}
