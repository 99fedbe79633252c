/**
 * Reads a site's edges without a pass over all of them, as many sites may share one long list.
 * @module
 */

import { isLong } from "../base/long_lists.ts";
import { once } from "../base/maps.ts";
import type { CallSite, CodeSymbol, Edge, OutEdge } from "./model.ts";

/** Each of its edges, tied to the site. */
export function edgesOf(site: CallSite): Edge[] {
  return site.edges.map((edge) => ({ site, ...edge }));
}

/** The site's edge to one symbol. */
export function edgeTo({ edges }: CallSite, callee: CodeSymbol): OutEdge | undefined {
  return isLong(edges) ? byCallee(edges).get(callee) : edges.find((edge) => edge.callee === callee);
}

/** Whether the source names one of its callees for certain. */
export function hasExactEdge({ edges }: CallSite): boolean {
  return edges[0]?.certainty === "exact";
}

const byCallee = once((edges: readonly OutEdge[]) =>
  new Map(edges.map((edge) => [edge.callee, edge]))
);
