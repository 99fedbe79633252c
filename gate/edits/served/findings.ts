/**
 * What the hooks ask of language servers, and how the answer joins the graph's report. It runs in
 * the hook's own process.
 * @module
 */

import type { Line } from "@ripple/analysis/internal/query";
import { some } from "@ripple/analysis/internal/text";
import type { PlacedError } from "../../check/types/added_errors.ts";
import type { EditQuestion, EditReport } from "../hook_analysis.ts";

/** A saved edit, as JSON. */
export interface ServerQuestion extends Pick<EditQuestion, "files"> {
  /** The files that the graph knows to use what changed. */
  readonly users: readonly string[];
  /** When to answer with what there is, in milliseconds since 1970. */
  readonly deadline: number;
}

/** A symbol that was there before an edit, and is not the same after it. */
export interface TouchedSymbol {
  readonly id: string;
  readonly change: "changed" | "moved" | "gone";
  /** The lines that used it and that the edit left as they were. */
  readonly uses: readonly Line[];
}

/** What one server says of an edit. */
export interface ServerFindings {
  readonly server: string;
  readonly touched: readonly TouchedSymbol[];
  /** The errors that the edit added to the `checked` files. */
  readonly errors: readonly PlacedError[];
  readonly checked: readonly string[];
  /** The files that it did not get to. Undefined where it did not even find the references. */
  readonly unchecked?: readonly string[];
  /** How many touched symbols were beyond the limit. */
  readonly unaskedSymbols?: number;
  readonly failure?: string;
}

/** What servers add to a report. It is advice alone: the gate reads none of it. */
export interface ServerReport {
  readonly errors: readonly (PlacedError & { readonly server: string })[];
  /** Only of the languages that the graph lacks. */
  readonly touched: readonly (TouchedSymbol & { readonly server: string })[];
  /** What the servers left undone, a sentence each. */
  readonly gaps: readonly string[];
}

/** The report with the servers' findings, and without the doubts that those have settled. */
export function withFindings(
  report: EditReport,
  findings: readonly ServerFindings[],
  isInGraph: (path: string) => boolean,
): EditReport {
  const checked = new Set(findings.flatMap(({ checked }) => checked));
  const isTold = (error: PlacedError) =>
    report.breaks.some(({ file, line }) => file === error.file && line === error.line);
  const touched = findings.flatMap(({ server, touched }) =>
    touched.filter(({ id }) => !isInGraph(id.split("::")[0])).map((one) => ({ ...one, server }))
  );
  return {
    ...report,
    symbols: report.symbols + touched.length,
    unchecked: report.unchecked?.flatMap((entry) => {
      const files = entry.files.filter((file) =>
        entry.needs !== "type_checker" || !checked.has(file)
      );
      return files.length > 0 ? { ...entry, files } : [];
    }),
    served: {
      errors: findings.flatMap(({ server, errors }) =>
        errors.filter((error) => !isTold(error)).map((error) => ({ ...error, server }))
      ),
      touched: touched.filter(({ uses }) => uses.length > 0),
      gaps: findings.flatMap((one) => gapOf(one) ?? []),
    },
  };
}

function gapOf({ server, unchecked, unaskedSymbols, failure }: ServerFindings): string | undefined {
  const subject = `language server "${server}"`;
  if (failure) return failure.replace(/^C/, "c");
  if (!unchecked) return `${subject} was not ready in time, so it did not check this edit`;
  if (unchecked.length > 0) return `${subject} did not get to check ${some(unchecked, 2)}`;
  if (!unaskedSymbols) return undefined;
  return `${subject} was not asked for the uses of ${unaskedSymbols} of the touched symbols`;
}
