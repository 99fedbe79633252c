/**
 * A picture as text for Graphviz or Mermaid: a box for each file, and one arrow for each pair of
 * symbols. Names appear only inside escaped labels.
 * @module
 */

import type { Picture, PictureEdge, PictureNode } from "@ripple/analysis/query";

/** By default Mermaid refuses more than 500 edges or 50,000 characters. */
const MERMAID_NODES = 150;
const MERMAID_EDGES = 450;

const FILLS = { subject: "#fde68a", test: "#bbf7d0", entry: "#ddd6fe" };

export function dot(picture: Picture): string {
  const quoted = (text: string) =>
    `"${oneLine(text).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")}"`;
  const styles = {
    exact: "",
    possible: " [style=dashed]",
    unresolved: ' [style=dotted label="?"]',
  };
  return lines([
    "digraph ripple {",
    "  rankdir=LR",
    '  node [shape=box style="rounded,filled" fillcolor=white fontname=Helvetica]',
    ...filesOf(picture.nodes).flatMap(([file, members], at) => [
      `  subgraph cluster_${at} {`,
      `    label=${quoted(file)}`,
      ...members.map(([id, node]) => {
        const role = roleOf(node);
        return `    n${id} [label=${quoted(labelOf(node))}${
          role ? ` fillcolor="${FILLS[role]}"` : ""
        }]`;
      }),
      "  }",
    ]),
    ...arrowsOf(picture.edges).map(({ from, to, certainty }) =>
      `  n${from} -> n${to}${styles[certainty]}`
    ),
    "}",
  ]);
}

/** Keeps the nodes nearest the subject, and says in the diagram how much it left out. */
export function mermaid(picture: Picture, mostNodes = MERMAID_NODES): string {
  const quoted = (text: string) =>
    `"${
      oneLine(text).replace(/[^\p{L}\p{N} ./,_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, (mark) =>
        `#${mark.codePointAt(0)};`)
    }"`;
  const heads = { exact: "-->", possible: "-.->", unresolved: '-.->|"?"|' };
  const kept = new Set(
    [...picture.nodes.keys()].sort((a, b) =>
      distanceOf(picture.nodes[a]) - distanceOf(picture.nodes[b])
    )
      .slice(0, mostNodes),
  );
  const all = arrowsOf(picture.edges);
  const arrows = all.filter(({ from, to }) => kept.has(from) && kept.has(to)).slice(
    0,
    MERMAID_EDGES,
  );
  const missing = `${picture.nodes.length - kept.size} symbols and ${
    all.length - arrows.length
  } calls`;
  return lines([
    "flowchart LR",
    ...filesOf(picture.nodes, kept).flatMap(([file, members], at) => [
      `  subgraph f${at}[${quoted(file)}]`,
      ...members.map(([id, node]) =>
        `    n${id}[${quoted(labelOf(node))}]${roleOf(node) ? `:::${roleOf(node)}` : ""}`
      ),
      "  end",
    ]),
    ...arrows.map(({ from, to, certainty }) => `  n${from} ${heads[certainty]} n${to}`),
    ...kept.size < picture.nodes.length || arrows.length < all.length
      ? [`  more["${missing} not drawn"]`]
      : [],
    ...Object.entries(FILLS).map(([role, fill]) => `  classDef ${role} fill:${fill},color:#000`),
  ]);
}

function filesOf(nodes: Picture["nodes"], kept?: ReadonlySet<number>) {
  const members = [...nodes.entries()].filter(([id]) => kept?.has(id) ?? true);
  return [...Map.groupBy(members, ([, node]) => node.file)];
}

/** The most certain call between each pair. */
function arrowsOf(edges: Picture["edges"]): PictureEdge[] {
  return [...Map.groupBy(edges, ({ from, to }) => `${from} ${to}`).values()]
    .map((calls) => calls.reduce((best, call) => call.certainty < best.certainty ? call : best));
}

function roleOf({ hop, test, entry }: PictureNode): keyof typeof FILLS | undefined {
  return hop === 0 ? "subject" : test ? "test" : entry ? "entry" : undefined;
}

function labelOf({ name, entry }: PictureNode): string {
  return entry ? `${name} (${entry})` : name;
}

function distanceOf({ hop = 0 }: PictureNode): number {
  return Math.abs(hop);
}

function oneLine(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

function lines(all: readonly string[]): string {
  return `${all.join("\n")}\n`;
}
