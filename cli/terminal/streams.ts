/**
 * Standard output and error, the progress line, and questions to whoever sits at the terminal.
 * @module
 */

import type { Progress, Question, Reply } from "@ripple/mcp/internal";
import { safeText } from "./safe_text.ts";

/** Work that ends sooner than this shows no progress line. */
const QUIET_MS = 300;
const REDRAW_MS = 80;

let nextRedraw = QUIET_MS;
let isProgressShown = false;

/** Writes all of the text before it returns. A reader that has left, like `head`, is no error. */
export function writeAll(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  clearProgress();
  for (let rest = new TextEncoder().encode(text); rest.length > 0;) {
    try {
      rest = rest.subarray(stream.writeSync(rest));
    } catch (error) {
      if (error instanceof Deno.errors.BrokenPipe) return;
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      // A parent such as Node may hand over a pipe that does not block.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Redraws the one line of progress, on a terminal. */
export function showProgress({ message, done, total }: Progress): void {
  if (!Deno.stderr.isTerminal() || performance.now() < nextRedraw) return;
  nextRedraw = performance.now() + REDRAW_MS;
  const line = safeText(total ? `${message} ${done}/${total}` : message).split("\n")[0];
  writeAll(Deno.stderr, line.slice(0, 76));
  isProgressShown = true;
}

export function clearProgress(): void {
  if (!isProgressShown) return;
  isProgressShown = false;
  writeAll(Deno.stderr, "\r\x1b[K");
}

/** Asks on the terminal. Input from a pipe is no human's, so then nobody is asked. */
export async function askOnTerminal(question: Question): Promise<Reply | undefined> {
  if (!Deno.stdin.isTerminal() || !Deno.stderr.isTerminal()) return undefined;
  const word = question.confirmation ?? "yes";
  writeAll(Deno.stderr, safeText(`${question.message}\nType "${word}" to agree: `));
  const line = new Uint8Array(1024);
  const typed = new TextDecoder().decode(line.subarray(0, await Deno.stdin.read(line) ?? 0));
  return { agreed: typed.trim() === word, via: "terminal" };
}
