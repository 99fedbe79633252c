/**
 * A picture as text for Graphviz or Mermaid: a box for each file, and one arrow for each pair of
 * symbols. Names appear only inside escaped labels.
 * @module
 */

import type { Picture, PictureEdge, PictureNode } from "@ripple/analysis/internal/query";
import { safeText } from "../terminal/safe_text.ts";
import { count } from "../terminal/style.ts";

/** How much a diagram may hold. */
export interface DiagramLimits {
  readonly nodes: number;
  readonly perFile: number;
  readonly arrows: number;
}

/** By default Mermaid refuses more than 500 edges or 50,000 characters. */
const MERMAID_ROOM: DiagramLimits = { nodes: 150, perFile: 150, arrows: 450 };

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
export function mermaid(picture: Picture, room = MERMAID_ROOM): string {
  const heads = { exact: "-->", possible: "-.->", unresolved: '-.->|"?"|' };
  const all = arrowsOf(picture.edges);
  const { kept, arrows } = nearestPart(picture.nodes, all, room);
  const [lostNodes, lostArrows] = [picture.nodes.length - kept.size, all.length - arrows.length];
  return lines([
    "flowchart LR",
    ...filesOf(picture.nodes, kept).flatMap(([file, members], at) => [
      `  subgraph f${at}[${mermaidLabel(file)}]`,
      ...members.map(([id, node]) =>
        `    n${id}[${mermaidLabel(labelOf(node))}]${roleOf(node) ? `:::${roleOf(node)}` : ""}`
      ),
      "  end",
    ]),
    ...arrows.map(({ from, to, certainty }) => `  n${from} ${heads[certainty]} n${to}`),
    ...lostNodes + lostArrows > 0
      ? [`  more["${count(lostNodes, "symbol")} and ${count(lostArrows, "call")} not drawn"]`]
      : [],
    ...Object.entries(FILLS).map(([role, fill]) => `  classDef ${role} fill:${fill},color:#000`),
  ]);
}

/** Each symbol that is kept also keeps one arrow towards the subject. Those are the `backbone`. */
function nearestPart(nodes: Picture["nodes"], all: readonly PictureEdge[], room: DiagramLimits) {
  const distance = (at: number) => Math.abs(nodes[at].hop ?? 0);
  const outer = ({ from, to }: PictureEdge) => distance(from) > distance(to) ? from : to;
  const inward = Map.groupBy(all.filter(({ from, to }) => distance(from) !== distance(to)), outer);
  const kept = new Set<number>();
  const backbone = new Set<PictureEdge>();
  const inFile = new Map<string, number>();
  for (const at of [...nodes.keys()].sort((a, b) => distance(a) - distance(b))) {
    if (kept.size === room.nodes) break;
    const inwardArrow = inward.get(at)?.find(({ from, to }) => kept.has(from) || kept.has(to));
    const siblings = inFile.get(nodes[at].file) ?? 0;
    const isFileFull = nodes.length > room.nodes && siblings >= room.perFile;
    if (isFileFull || (inward.has(at) && !inwardArrow)) continue;
    kept.add(at);
    inFile.set(nodes[at].file, siblings + 1);
    if (inwardArrow) backbone.add(inwardArrow);
  }
  const others = all.filter((one) => kept.has(one.from) && kept.has(one.to) && !backbone.has(one));
  const fit = backbone.size === 0 || backbone.size + others.length <= room.arrows;
  return { kept, arrows: [...backbone, ...fit ? others.slice(0, room.arrows) : []] };
}

/** Mermaid reads markup and Markdown in a label, so all but plain characters become entities. */
function mermaidLabel(text: string): string {
  const special = /[^\p{L}\p{N} ./,_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
  return `"${oneLine(text).replace(special, (mark) => `#${mark.codePointAt(0)};`)}"`;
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

function oneLine(text: string): string {
  return safeText(text.replace(/\p{Cc}/gu, " "));
}

function lines(all: readonly string[]): string {
  return `${all.join("\n")}\n`;
}
