/**
 * Formats figures as Markdown tables that also read well in a terminal.
 * @module
 */

/** A table with padded columns. The first row is the header. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const [header, ...body] = rows.map((row) => row.map(String));
  const widths = header.map((title, column) =>
    Math.max(3, title.length, ...body.map((row) => row[column].length))
  );
  return [header, widths.map((width) => "-".repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

/** A count of hits among a count of tries. */
export interface Ratio {
  readonly part: number;
  readonly whole: number;
}

/** The quotient, or a dash where nothing was counted. */
export function formatRatio({ part, whole }: Ratio, digits = 3): string {
  return whole === 0 ? "-" : (part / whole).toFixed(digits);
}
