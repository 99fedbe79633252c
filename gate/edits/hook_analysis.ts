/**
 * What an edit broke, for the hooks. It needs the graph and nothing else, so it runs in the weakest
 * profile, and a server can answer it from the graph that it holds.
 * @module
 */

import {
  asBreaks,
  type Break,
  type Comparison,
  diagnose,
  type Diagnostic,
  type Unchecked,
  uncheckedOf,
} from "@ripple/analysis/internal/edits";
import { STANDARD, type Version, versionOf } from "@ripple/analysis/internal";
import { nameFor } from "../workspace/state/store.ts";
import { compareOver, type EditContext } from "./context.ts";
import type { ServerReport } from "./served/findings.ts";

/** Some files at two moments, as JSON. */
export interface EditQuestion {
  /** Contents are in base64. An absent file has none, and one that cannot be read has null. */
  readonly files: readonly { path: string; before?: string | null; after?: string | null }[];
  readonly afterIs: "saved" | "unsaved";
}

/** What an edit broke, or would. */
export interface EditReport {
  readonly breaks: readonly Break[];
  /** The places that are more likely broken than not. */
  readonly suspects: readonly Break[];
  /** How many more places may be broken. */
  readonly doubtful: number;
  /** How many symbols it touched. */
  readonly symbols: number;
  /** How many of the breaks `ripple edits apply` can mend. */
  readonly mendable: number;
  /** What the hook could not look at, or follow to its end, a sentence each. */
  readonly caveats?: readonly string[];
  /** The types that it changed, whose uses were not judged. */
  readonly unchecked?: readonly Unchecked[];
  /** What the language servers that are always on say of it. */
  readonly served?: ServerReport;
}

/** A report whose `mendable` holds only if the last commit has each of the `causes`. */
export interface EditAnalysis extends EditReport {
  readonly causes: readonly { path: string; name: string; kind: string }[];
}

export async function analyzeEdit(
  { files, afterIs }: EditQuestion,
  context: Pick<EditContext, "repository">,
): Promise<EditAnalysis> {
  const pairs = await Promise.all(files.map(async ({ path, before, after }) => ({
    path,
    before: await versionFrom(before),
    after: await versionFrom(after),
  })));
  const comparison = await compareOver(context, pairs, afterIs, STANDARD);
  const diagnostics = diagnose(comparison);
  const { breaks, doubtful } = asBreaks(comparison, diagnostics);
  const suspects = doubtful.filter(({ likely }) => likely);
  const repairable = diagnostics.filter(({ repair }) => repair);
  const causes = new Set(repairable.flatMap(({ cause }) => typeof cause === "string" ? [] : cause));
  const unchecked = uncheckedOf(comparison);
  const unread = unchecked.filter(({ needs }) => needs === "files");
  return {
    breaks,
    suspects,
    doubtful: doubtful.length - suspects.length,
    symbols: comparison.symbols.length,
    mendable: asBreaks(comparison, repairable).breaks.length,
    causes: [...causes].map(({ path, name, kind }) => ({ path, name, kind })),
    caveats: [...unread.map(({ reason }) => reason), ...cutsOf(comparison, diagnostics)],
    unchecked: unchecked.filter(({ needs }) => needs !== "files"),
  };
}

async function versionFrom(content: string | null | undefined): Promise<Version | undefined> {
  if (content === undefined) return undefined;
  if (content === null) return versionOf(undefined);
  const bytes = Uint8Array.fromBase64(content);
  // `versionOf` would load `node:crypto`, which takes longer than many an analysis.
  return { id: await nameFor(bytes), mode: "file", bytes };
}

/** A hook has less effort than the gate, which may so prove what is only a doubt here. */
function cutsOf(comparison: Comparison, diagnostics: readonly Diagnostic[]): string[] {
  const doubted = new Set(
    diagnostics.flatMap(({ cause, certain }) => certain || typeof cause === "string" ? [] : cause),
  );
  const cut = [...doubted].filter((symbol) =>
    comparison.before.graph.usesOf(symbol).cuts.length > 0
  );
  return cut.map(({ qualifiedName }) =>
    `the search for the uses of ${qualifiedName} was cut short; \`ripple edits analyze\` looks further`
  );
}
