/**
 * Colour, by what it means. Off where output is not a terminal, or `NO_COLOR` is set.
 * @module
 */

/** Ways to mark a piece of text. */
export type Style = Readonly<
  Record<"bold" | "dim" | "path" | "good" | "doubt" | "bad", (text: string) => string>
>;

/** The style for a stream. */
export function styleFor(stream: { isTerminal(): boolean }): Style {
  const isOn = stream.isTerminal() && !Deno.noColor && Deno.env.get("TERM") !== "dumb";
  const mark = (on: number, off: number) => (text: string) =>
    isOn ? `\x1b[${on}m${text}\x1b[${off}m` : text;
  return {
    bold: mark(1, 22),
    dim: mark(2, 22),
    path: mark(36, 39),
    good: mark(32, 39),
    doubt: mark(33, 39),
    bad: mark(31, 39),
  };
}

/** `1 caller`, `1,204 callers`. */
export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${digits(number)} ${number === 1 ? noun : plural}`;
}

/** `1,204`. `toLocaleString` would load ICU's data, which costs more than a warm query. */
export function digits(number: number): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}
