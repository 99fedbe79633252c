/**
 * The questions that a graph answers, each as plain JSON.
 * @module
 */

export type * from "./answers.ts";
export { callees } from "./callees.ts";
export { callers } from "./callers.ts";
export { path } from "./call_path.ts";
export { compactImpact } from "./compact_impact.ts";
export { explain } from "./explain.ts";
export { findSymbol } from "./find_symbol.ts";
export { graphLines } from "./graph_lines.ts";
export { impact } from "./impact.ts";
export { indexReport } from "./index_report.ts";
export {
  blastRadius,
  type Picture,
  picture,
  type PictureEdge,
  type PictureNode,
} from "./picture.ts";
export { prepareTests } from "./tests.ts";
export { filesMatching, findFile, parseLocation } from "./find_file.ts";
export { ambiguous, nearest, notFound } from "./near_names.ts";
export { Page, unlessEmpty, wholeNumber } from "./page.ts";
export { distinctBy } from "./sites.ts";
export { excerptOf } from "../graph/source_line.ts";
export { isTestFile, testIdsIn } from "../graph/tests/tests.ts";
