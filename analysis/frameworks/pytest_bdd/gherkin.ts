/**
 * The steps of a feature file in English, and the patterns that match them. No pattern is ever run.
 * See https://cucumber.io/docs/gherkin/reference and https://pytest-bdd.readthedocs.io/en/stable/#step-arguments
 * @module
 */

export interface WrittenStep {
  /** `And`, `But` and `*` take that of the step before. */
  readonly type: "given" | "when" | "then";
  readonly text: string;
  readonly at: number;
}

export function stepsIn(text: string): WrittenStep[] {
  const steps: WrittenStep[] = [];
  let type: WrittenStep["type"] | undefined;
  let fence: string | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const bare = line.trim();
    const quotes = /^(?:"""|```)/.exec(bare)?.[0];
    if (fence || quotes) {
      fence = !fence ? quotes : quotes === fence ? undefined : fence;
      continue;
    }
    const match = /^(?:(Given|When|Then)|And|But|\*) +(?=\S)/.exec(bare);
    if (/^[\w ]+:/.test(bare) && !match) type = undefined;
    if (match?.[1]) type = match[1].toLowerCase() as WrittenStep["type"];
    if (!match || !type) continue;
    const at = index + line.length - line.trimStart().length + match[0].length;
    steps.push({ type, text: bare.slice(match[0].length), at });
  }
  return steps;
}

/** A stretch of a pattern that a step must spell, and where it starts in the pattern. */
export interface Literal {
  readonly text: string;
  readonly offset: number;
}

/** The literals of a pattern, with an argument between each two. None where it has a choice at its top. */
export function literalsOf(pattern: string, parser: "string" | "parse" | "re"): Literal[] {
  const parts = [...pattern.matchAll(ARGUMENTS[parser])];
  if (parts.some(({ 0: text }) => text === "|")) return [];
  const starts = [0, ...parts.map(({ 0: text, index }) => index + text.length)];
  return starts.map((offset, at) => ({ text: pattern.slice(offset, parts[at]?.index), offset }));
}

const ARGUMENTS = {
  string: /\\./g,
  parse: /\{[^{}]*\}|\\./g,
  re:
    /(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|\\.|[.^$|])(?:[?*+]|\{[\d,]+\})*|.(?:[?*+]|\{[\d,]+\})+/g,
} as const;
