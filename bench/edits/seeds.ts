/**
 * Draws definitions from an oracle's truth, and writes the edits to try on each. It works on text,
 * and shares no code with ripple.
 * @module
 */

import { join } from "node:path";
import { placeOf, type TrueEdge, type Truth } from "../accuracy/model.ts";
import { fingerprint } from "../cache.ts";

/** A function or method that something really calls by its name. */
export interface Seed {
  readonly file: string;
  readonly name: string;
  /** The calls that spell its name. */
  readonly calls: readonly TrueEdge[];
  /** Its file with the definition renamed, with a new first parameter, and harmlessly edited. */
  readonly renamed: string;
  readonly resigned: string;
  readonly harmless: string;
}

export const SUFFIX = "_renamed";

/** The same seeds every time, in an order that favours none. */
export function drawSeeds(root: string, truth: Truth, count: number): Seed[] {
  const byCallee = Map.groupBy(
    truth.edges.filter(({ explicit }) => explicit),
    ({ callee }) => callee,
  );
  const overrides = new Set(
    truth.edges.filter(({ confirms }) => confirms.length > 0).map(({ callee }) => callee),
  );
  const seeds: Seed[] = [];
  for (
    const place of [...byCallee.keys()].sort((a, b) => fingerprint(a) < fingerprint(b) ? -1 : 1)
  ) {
    const [file, line] = place.split(":");
    if (truth.testFiles.includes(file) || overrides.has(place)) continue;
    const seed = seedAt(root, file, Number(line), byCallee.get(place)!, seeds.length);
    if (seed && seeds.push(seed) === count) break;
  }
  return seeds;
}

const PYTHON_HEAD = /^(\s*(?:async )?def )(\w+)(\(\s*(?:(?:self|cls)\b,?\s*)?)/;
const TYPESCRIPT_HEAD =
  /^(\s*(?:(?:export|async|function|private|protected|public|static) )*)(\w+)((?:<[^(]*>)?\()/;

function seedAt(
  root: string,
  file: string,
  line: number,
  edges: readonly TrueEdge[],
  turn: number,
): Seed | undefined {
  const text = Deno.readTextFileSync(join(root, file));
  const start = text.split("\n").slice(0, line - 1).join("\n").length + Number(line > 1);
  const isPython = file.endsWith(".py");
  const head = (isPython ? PYTHON_HEAD : TYPESCRIPT_HEAD).exec(text.slice(start));
  if (!head) return undefined;
  const [whole, lead, name] = head;
  const calls = [
    ...new Map(edges.filter((edge) => edge.name === name).map((edge) => [placeOf(edge), edge]))
      .values(),
  ];
  // With overloads, one line is only a part of the definition.
  const isRepeated = text.split(`${lead}${name}${whole[lead.length + name.length]}`).length > 2;
  if (calls.length === 0 || /^(__|constructor$)/.test(name) || isRepeated) return undefined;
  const put = (at: number, added: string) => text.slice(0, at) + added + text.slice(at);
  const opening = start + whole.length;
  const parameter = isPython
    ? `${/(self|cls)$/.test(whole) ? ", " : ""}added, `
    : "added: symbol, ";
  const harmless = harmlessEdits(text, isPython, start, opening);
  return {
    file,
    name,
    calls,
    renamed: put(start + lead.length + name.length, SUFFIX),
    resigned: put(opening, parameter),
    harmless: put(...harmless[turn % harmless.length]),
  };
}

/** A comment, a new function, a statement in the body, and an optional last parameter. */
function harmlessEdits(
  text: string,
  isPython: boolean,
  start: number,
  opening: number,
): [at: number, added: string][] {
  const edits: [number, string][] = [
    [start, isPython ? "# A note.\n" : "// A note.\n"],
    [
      text.length,
      isPython ? "\n\ndef _added():\n    return 1\n" : "\nfunction added() { return 1; }\n",
    ],
  ];
  const body = (isPython ? /:\n( +)(?=\S)/ : / \{\n( +)(?=\S)/).exec(text.slice(opening));
  if (body) {
    edits.push([
      opening + body.index + body[0].length,
      `${isPython ? "pass" : "void 0;"}\n${body[1]}`,
    ]);
  }
  const rest = /^[^()*]*?[^()*.,\s](?=\))/.exec(text.slice(opening))?.[0];
  if (rest && !rest.includes("...")) {
    edits.push([opening + rest.length, isPython ? ", added=None" : ", added?: number"]);
  }
  return edits;
}
