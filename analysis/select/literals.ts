/**
 * Reads the literals of a changed value from its tokens, since facts keep the text of few.
 * @module
 */

import type { UnitChange } from "../change/model.ts";
import type { Token } from "../change/tokens.ts";

/** A literal that took the place of another. */
export interface ChangedLiteral {
  readonly kind: "string" | "boolean" | "other";
  /** The keyword or key that it is given under, as in `help=_("…")`; else empty. */
  readonly key: string;
  readonly at: number;
}

/** Undefined where anything else of the unit has changed too. */
export function changedLiterals({ tokens, aspects }: UnitChange): ChangedLiteral[] | undefined {
  const [before, after] = [tokens?.before?.body, tokens?.after?.body];
  if (!before || !after || aspects.join() !== "body" || before.length !== after.length) return;
  const changed: ChangedLiteral[] = [];
  for (const [at, token] of after.entries()) {
    if (token.text === before[at].text) continue;
    const [old, now] = [kindOf(before[at]), kindOf(token)];
    if (!old || !now) return undefined;
    changed.push({ kind: old === now ? now : "other", key: keyBefore(after, at), at: token.start });
  }
  return changed;
}

/** Whether the innermost call around an offset holds one of the literals. Else it runs as before. */
export function isInSameCall(
  tokens: readonly Token[],
  at: number,
  literals: readonly ChangedLiteral[],
): boolean {
  const holds = ({ start, end }: Token, offset: number) => start <= offset && offset < end;
  const call = tokens.findLast((token) => /^\((call|new_)/.test(token.text) && holds(token, at));
  return !call || literals.some((literal) => holds(call, literal.at));
}

/**
 * Whether the strings of a Python value, put together, make a pattern that `re` compiles. It takes
 * only the syntax that JavaScript's patterns share, and has those judge it.
 */
export function isSurelyPattern(tokens: readonly Token[]): boolean {
  const pattern = tokens.filter((token) => kindOf(token) === "string")
    .map(({ text }) => text.replace(/^b?"/, "").replace(/\\(.+?);/gs, unescaped)).join("")
    .replaceAll("(?P<", "(?<").replace(/^\(\?[aimsux]+\)/, "");
  const escapes = pattern.match(/\\./gs) ?? [];
  if (escapes.some((escape) => /\w/.test(escape) && !SHARED_ESCAPE.test(escape))) return false;
  if (DIFFERS.test(pattern)) return false;
  try {
    new RegExp(pattern);
    return true;
  } catch {
    return false;
  }
}

/** A token spells each escape with a closing `;`. */
function unescaped(_: string, escape: string): string {
  return escape === "\\" ? escape : `\\${escape}`;
}

const SHARED_ESCAPE = /[AZbBdDsSwWfnrtv]/;

/** Looking behind, an empty set, a class within a range, and a repeat of an anchor or of nothing. */
const DIFFERS = /\(\?<[=!]|\[\^?\]|\\[dDsSwW]-[^\]]|[^[]-\\[dDsSwW]|\\[AZ][*+?{]|(^|[(|])\{/;

function kindOf({ text, role }: Token): ChangedLiteral["kind"] | undefined {
  if (role === "open" || role === "close") return undefined;
  if (/^b?"/.test(text)) return "string";
  if (/^(true|false)$/i.test(text)) return "boolean";
  return /^(\d|None$|null$)/.test(text) ? "other" : undefined;
}

function keyBefore(tokens: readonly Token[], at: number): string {
  const isPassed = ({ text, role }: Token) =>
    role === "open" || /^(_|\(|\w*gettext\w*)$/.test(text);
  let sign = at - 1;
  while (sign > 0 && isPassed(tokens[sign])) sign--;
  return /^[=:]$/.test(tokens[sign]?.text) ? tokens[sign - 1]?.text.replace(/^"/, "") ?? "" : "";
}
