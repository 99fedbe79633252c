/**
 * Draws the page's picture and answers its reader. The repository's text only ever becomes text
 * nodes and attribute values.
 * @module
 */

import { CARD_WIDTH, cardsOf, heightOf, placeCards } from "./cards.js";

/** Beyond this many arrows, only those of the chosen symbol, and each card's strongest, are drawn. */
const MOST_ARROWS = 200;
const MOST_LISTED = 200;
/** A graph opens whole where it is still readable at this zoom. */
const LEAST_OPENING_ZOOM = 0.55;

const byId = (id) => document.getElementById(id);
const [canvas, scroller, details, search] = ["canvas", "scroller", "details", "search"].map(byId);
const picture = JSON.parse(byId("picture").textContent);
const cards = cardsOf(picture);
const arrows = document.createElementNS("http://www.w3.org/2000/svg", "svg");
let size = { width: 0, height: 0 };
let zoom = 1;
let chosen;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function drawCards() {
  if (cards.length === 0) return canvas.append(element("p", {}, "There is no call to draw."));
  size = placeCards(cards);
  Object.assign(canvas.style, { width: `${size.width}px`, height: `${size.height}px` });
  const columns = [...Map.groupBy(cards, (card) => card.hop).values()].map(([card]) => card);
  const headings = columns.filter((card) => card.hop !== undefined).map(({ hop, x }) => {
    const text = hop < 0 ? "it calls" : hop === 0 ? "subject" : count(hop, "hop");
    return element("h2", { style: `left:${x}px` }, text);
  });
  const ruler = headings.length > 0 ? [element("div", { id: "hops" }, ...headings)] : [];
  canvas.replaceChildren(arrows, ...ruler, ...cards.map(cardElement));
}

function cardElement(card) {
  const { file, members, isFolded, x, y } = card;
  card.button = element(
    "button",
    {
      className: "file",
      title: file,
      ariaExpanded: String(!isFolded),
      onclick: () => toggle(card),
    },
    element("span", {}, element("bdi", {}, file)),
    element("small", {}, String(members.length)),
  );
  const kind = card.hop === 0 ? "subject" : members.every((node) => node.test) ? "tests" : "";
  const style = `left:${x}px;top:${y}px;width:${CARD_WIDTH}px`;
  const rows = isFolded ? [] : members.map(rowElement);
  return element("section", { className: `card ${kind}`, style }, card.button, ...rows);
}

function rowElement(node) {
  const isDoubt = node.hop > 0 && node.calls.every((edge) => edge.certainty === "unresolved");
  const [, owner = "", name] = /^([\w$.]+\.)?(.*)$/s.exec(node.name);
  return node.button = element(
    "button",
    { className: "symbol", title: node.id, onclick: () => choose(node) },
    element("span", {}, owner && element("i", {}, owner), element("b", {}, name)),
    node.test && element("small", { className: "test" }, "test"),
    node.entry && element("small", { className: "entry", title: node.entry }, "entry"),
    isDoubt && element("small", { className: "doubt" }, "doubt"),
  );
}

function drawArrows() {
  const isChosen = ({ caller, callee }) => caller === chosen || callee === chosen;
  const all = picture.edges.filter(({ caller, callee }) =>
    caller !== callee && !(caller.card === callee.card && caller.card.isFolded)
  );
  let shown = [...Map.groupBy(all, (edge) => `${curveOf(edge)} ${edge.certainty}`).values()]
    .map((edges) => edges.find(isChosen) ?? edges[0]);
  const isThinned = shown.length > MOST_ARROWS;
  if (isThinned) {
    shown = shown.filter((edge) =>
      isChosen(edge) || edge.caller.card.placedBy?.has(edge.callee.card)
    );
  }
  arrows.replaceChildren(...shown.map((edge) => {
    const path = document.createElementNS(arrows.namespaceURI, "path");
    path.setAttribute("d", curveOf(edge));
    path.setAttribute("class", `${edge.certainty} ${isChosen(edge) ? "chosen" : ""}`);
    return path;
  }));
  byId("summary").textContent = summaryOf(isThinned);
}

/** Leaves the caller on its right, and ends in an arrowhead on the callee's nearer side. */
function curveOf({ caller, callee }) {
  const [x1, y1, y2] = [caller.card.x + CARD_WIDTH, heightOf(caller), heightOf(callee)];
  const isSameColumn = caller.card.x === callee.card.x;
  const [x2, back] = isSameColumn ? [x1, 1] : [callee.card.x, -1];
  const bend = isSameColumn ? 22 : 36;
  const head = `m${back * 5},-3 l${-back * 5},3 l${back * 5},3`;
  return `M${x1},${y1} C${x1 + bend},${y1} ${x2 + back * bend},${y2} ${x2},${y2} ${head}`;
}

function summaryOf(isThinned) {
  const { nodes, edges } = picture;
  const doubts = edges.filter((edge) => edge.certainty === "unresolved").length;
  return [
    count(nodes.length, "symbol"),
    count(new Set(nodes.map((node) => node.file)).size, "file"),
    count(new Set(nodes.flatMap((node) => node.tests ?? [])).size, "test"),
    doubts > 0 && count(doubts, "unresolved call"),
    picture.depth_reached && "more callers lie deeper",
    isThinned && "choose a symbol to see all its arrows",
  ].filter(Boolean).join(" · ");
}

function toggle(card) {
  card.isFolded = !card.isFolded;
  drawCards();
  markChosen();
  reveal(card.button);
}

function choose(node, { takesFocus = true } = {}) {
  if (node.card.isFolded) {
    node.card.isFolded = false;
    drawCards();
  }
  chosen?.button.removeAttribute("aria-current");
  chosen = node;
  markChosen();
  showDetails(
    element("h2", {}, node.name),
    element("p", {}, `${node.file}:${node.line}`, node.entry && ` · entry point: ${node.entry}`),
    ...listOf("Called by", node.callers, (edge) => callElement(edge, edge.caller)),
    ...listOf("Calls", node.calls, (edge) => callElement(edge, edge.callee)),
    ...listOf(
      "Tests that reach it",
      testsReaching(node),
      (id) => element("p", { className: "test-id" }, id),
    ),
  );
  reveal(node.button, takesFocus);
}

function showDetails(...children) {
  details.replaceChildren(...children);
  details.scrollTop = 0;
}

function testsReaching(node) {
  const reached = new Set([node]);
  // The set grows while it is walked.
  for (const { callers } of reached) {
    for (const edge of callers) if (edge.certainty !== "unresolved") reached.add(edge.caller);
  }
  return [...new Set([...reached].flatMap((each) => each.tests ?? []))];
}

function markChosen() {
  chosen?.button.setAttribute("aria-current", "true");
  drawArrows();
}

function reveal(button, takesFocus = true) {
  if (takesFocus) button.focus({ preventScroll: true });
  const [inner, { top, right, bottom, left }] = [button, scroller].map((each) =>
    each.getBoundingClientRect()
  );
  // The bar that names the hops stays at the top, and hides what is under it.
  const bar = byId("hops")?.getBoundingClientRect().height ?? 0;
  const outer = { top: top + bar, right, bottom, left };
  const away = (from, to) =>
    inner[from] >= outer[from] && inner[to] <= outer[to]
      ? 0
      : (inner[from] + inner[to] - outer[from] - outer[to]) / 2;
  scroller.scrollBy(away("left", "right"), away("top", "bottom"));
}

function listOf(title, entries, itemOf) {
  if (entries.length === 0) return [];
  return [element("h3", {}, `${title} (${entries.length})`), ...pageOf(entries, itemOf)];
}

/** The first entries, and a button that puts the next in its own place. */
function pageOf(entries, itemOf) {
  const [first, rest] = [entries.slice(0, MOST_LISTED).map(itemOf), entries.slice(MOST_LISTED)];
  const onclick = ({ target }) => {
    const next = pageOf(rest, itemOf);
    target.replaceWith(...next);
    next[0].focus();
  };
  const more = element(
    "button",
    { className: "link more", onclick },
    `Show more (${rest.length} left)`,
  );
  return rest.length > 0 ? [...first, more] : first;
}

function linkElement(node, ...notes) {
  const properties = { className: "link", onclick: () => choose(node) };
  return element("button", properties, element("b", {}, node.name), ...notes);
}

function callElement({ caller, line, certainty, via, code }, other) {
  const note = element("small", {}, `${caller.file}:${line} · ${certainty}, ${via}`);
  return linkElement(other, note, element("code", {}, code));
}

function matches() {
  const text = search.value.trim().toLowerCase();
  const rank = (node) => Number(node.name.toLowerCase() !== text);
  return picture.nodes.filter((node) => `${node.id} ${node.file}`.toLowerCase().includes(text))
    .sort((a, b) => rank(a) - rank(b));
}

function setZoom(wanted) {
  zoom = Math.min(2, Math.max(0.1, wanted));
  canvas.style.zoom = zoom;
  if (chosen) reveal(chosen.card.isFolded ? chosen.card.button : chosen.button, false);
}

function zoomToFit() {
  return Math.min(1, scroller.clientWidth / size.width, scroller.clientHeight / size.height);
}

/** The symbol to which an arrow key leads: from the row or file in focus, else from the chosen one. */
function nextSymbol({ key, target }) {
  const card = cards.find(({ button }) => button === target);
  if (card && key === "ArrowDown" && !card.isFolded) return card.members[0];
  const from = picture.nodes.find(({ button }) => button === target) ?? card?.members[0] ?? chosen;
  return from && neighbour(from, key);
}

/** In the side panel, up and down move among its links, and to and from the search. */
function nextLink({ key, target }) {
  const links = [search, ...details.querySelectorAll("button")];
  return links[links.indexOf(target) + { ArrowUp: -1, ArrowDown: 1 }[key]];
}

function neighbour(from, key) {
  const column = picture.nodes.filter((node) => node.card.x === from.card.x)
    .sort((a, b) => a.card.y - b.card.y);
  const others = (nodes) => nodes.find((node) => node !== from);
  return {
    ArrowLeft: others(from.callers.map((edge) => edge.caller)),
    ArrowRight: others(from.calls.map((edge) => edge.callee)),
    ArrowUp: column[column.indexOf(from) - 1],
    ArrowDown: column[column.indexOf(from) + 1],
  }[key];
}

search.oninput = () => {
  const found = listOf(
    "Matches",
    matches(),
    (node) => linkElement(node, element("small", {}, node.file)),
  );
  showDetails(...found.length > 0 ? found : [element("p", {}, "Nothing matches.")]);
};
search.onkeydown = (event) => {
  const [first] = event.key === "Enter" ? matches() : [];
  if (!first) return;
  event.preventDefault();
  choose(first);
};
document.onkeydown = (event) => {
  const { target, key, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey) return;
  const link = (target === search || details.contains(target)) && nextLink(event);
  const next = scroller.contains(target) && nextSymbol(event);
  if (link) link.focus();
  else if (next) choose(next);
  else if (key === "/" && target !== search) search.select();
  else return;
  event.preventDefault();
};
byId("smaller").onclick = () => setZoom(zoom / 1.25);
byId("larger").onclick = () => setZoom(zoom * 1.25);
byId("fit").onclick = () => setZoom(zoomToFit());

drawCards();
setZoom(
  zoomToFit() >= LEAST_OPENING_ZOOM
    ? zoomToFit()
    : Math.max(0.75, Math.min(1, scroller.clientWidth / size.width)),
);
const subject = picture.nodes.find((node) => node.hop === 0);
if (subject) choose(subject, { takesFocus: !document.querySelector("article") });
else {
  drawArrows();
  details.append(element("p", {}, "Choose a symbol, or search for one, to see its calls."));
  if (cards.length > 0) reveal(cards[0].button, false);
}
