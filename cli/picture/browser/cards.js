/**
 * Groups a picture's symbols into cards, one for each file at each hop, and places the cards. It
 * runs in the page, and touches no element.
 * @module
 */

import { Graph, layout } from "@dagrejs/dagre";

export const CARD_WIDTH = 240;
const HEADER_HEIGHT = 30;
const ROW_HEIGHT = 24;

/** Cards are unfolded at first, nearest first, until this many rows show. */
const FIRST_ROWS = 70;

/** The cards. Each node learns its `card`, and its `calls` and `callers`. */
export function cardsOf({ nodes, edges }) {
  for (const node of nodes) Object.assign(node, { calls: [], callers: [] });
  for (const edge of edges) {
    Object.assign(edge, { caller: nodes[edge.from], callee: nodes[edge.to] });
    edge.caller.calls.push(edge);
    edge.callee.callers.push(edge);
  }
  const cards = [...Map.groupBy(nodes, (node) => `${node.hop} ${node.file}`).values()]
    .map((members, id) => ({
      id: String(id),
      file: members[0].file,
      hop: members[0].hop,
      members,
    }));
  // With no subject to start from, a large graph opens as its files alone.
  let rows = nodes.length > FIRST_ROWS && nodes[0].hop === undefined ? FIRST_ROWS : 0;
  const distance = (card) => Math.abs(card.hop ?? 0) * nodes.length + card.members.length;
  for (const card of cards.toSorted((a, b) => distance(a) - distance(b))) {
    for (const node of card.members) node.card = card;
    rows += card.members.length;
    card.isFolded = rows > FIRST_ROWS && card.hop !== 0;
  }
  return cards;
}

/** Gives each card its `x`, `y` and `height`, callers to the left. Returns the whole size. */
export function placeCards(cards) {
  const graph = new Graph().setGraph({
    rankdir: "LR",
    ranker: "tight-tree",
    nodesep: 12,
    ranksep: 52,
    marginx: 24,
    marginy: 44,
  });
  for (const card of cards) {
    card.height = HEADER_HEIGHT + (card.isFolded ? 0 : card.members.length * ROW_HEIGHT + 4);
    graph.setNode(card.id, { width: CARD_WIDTH, height: card.height });
  }
  for (const [from, to, minlen] of backboneOf(cards)) {
    graph.setEdge(from.id, to.id, { minlen });
    (from.placedBy ??= new Set()).add(to);
  }
  // A report's subjects may share no caller; an unseen end keeps them in one column.
  const subjects = cards.filter((card) => card.hop === 0);
  if (subjects.length > 1) {
    graph.setNode("end", { width: 0, height: 0 });
    for (const card of subjects) graph.setEdge(card.id, "end", {});
  }
  layout(graph);
  for (const card of cards) {
    const { x, y } = graph.node(card.id);
    Object.assign(card, { x: x - CARD_WIDTH / 2, y: y - card.height / 2 });
  }
  return graph.graph();
}

/** Where a call meets a node: at its row, or at the header of its folded card. */
export function heightOf(node) {
  const { y, isFolded, members } = node.card;
  return y +
    (isFolded ? HEADER_HEIGHT / 2 : HEADER_HEIGHT + (members.indexOf(node) + 0.5) * ROW_HEIGHT);
}

/**
 * For each card, the card one hop nearer the subject with which it shares the most calls. Placing
 * by these pairs alone keeps each hop in one column, and is quick where all calls would take minutes.
 */
function backboneOf(cards) {
  const subjects = cards.filter((card) => card.hop === 0);
  return cards.flatMap((card) => {
    if (card.hop === 0) return [];
    const isCallee = card.hop < 0;
    const others = card.members
      .flatMap((node) => isCallee ? node.callers : node.calls)
      .filter((edge) => card.hop !== undefined || edge.certainty === "exact")
      .map((edge) => (isCallee ? edge.caller : edge.callee).card)
      .filter((other) =>
        card.hop === undefined ? other !== card : other.hop === card.hop - Math.sign(card.hop)
      );
    const [strongest] = [...Map.groupBy(others, (other) => other).values()]
      .reduce((most, group) => group.length > most.length ? group : most, []);
    if (strongest) return [isCallee ? [strongest, card, 1] : [card, strongest, 1]];
    return card.hop > 0 ? [[card, subjects[0], card.hop]] : [];
  });
}
