/**
 * Paths of routes, and the URLs that fit them. Every framework's notation is brought to one, in
 * which a parameter is `{name}` or `{name:type}`. The type is `int`, `uuid`, `slug`, `path` for the
 * rest of a URL, `rest` for a rest that may be empty, or `maybe` for a segment that may be left out.
 * No pattern of the repository is ever run.
 * @module
 */

import { HOLE } from "../../resolve/constants.ts";

/** `{id}` as in FastAPI, `<int:id>` as in Flask, `:id` as in Express, `[id]` as in Next.js. */
export type Notation = "braces" | "angles" | "colons" | "brackets" | "regex";

export function patternOf(written: string, notation: Notation): string {
  switch (notation) {
    case "braces":
      return written;
    case "angles":
      return written.replace(
        /<(?:(\w+)(?:\([^)]*\))?:)?(\w+)>/g,
        (_, type, name) => type ? `{${name}:${type}}` : `{${name}}`,
      );
    case "colons":
      return written.replace(
        /\{\/:(\w+)\}|:(\w+)(\{(?!\/)(?:[^{}]|\{[^{}]*\})*\}|\([^)]*\))?([?*+])?|\{?\*(\w*)\}?/g,
        (all, optional, name, regex, mark, star) => {
          if (optional) return `/{${optional}:maybe}`;
          if (!name) return `{${star || "*"}:${star && !all.startsWith("{") ? "path" : "rest"}}`;
          return `{${name}${mark ? MARKS[mark] : typeOfRegex(regex?.slice(1, -1) ?? "")}}`;
        },
      );
    case "brackets":
      return written.replace(
        /\[(\[)?(\.\.\.)?(\w*)(?:=\w+)?\]\]?/g,
        (_, optional, rest, name) =>
          `{${name || "*"}${rest ? (optional ? ":rest" : ":path") : optional ? ":maybe" : ""}}`,
      );
    case "regex":
      return fromRegex(written);
  }
}

const MARKS: Readonly<Record<string, string>> = { "?": ":maybe", "*": ":rest", "+": ":path" };

function typeOfRegex(regex: string): string {
  if (/^(?:\\d|\[0-9\])(?:\+|\{[\d,]+\})$/.test(regex)) return ":int";
  return regex === ".*" ? ":rest" : regex === ".+" ? ":path" : "";
}

/** Groups become parameters. Any other special part becomes one without a name. */
function fromRegex(regex: string): string {
  return regex.replace(/^\^|(?:\$|\\Z)$/g, "").replace(
    /\((?:\?P<(\w+)>)?((?:[^()]|\([^()]*\))*)\)[?*+]?|(?:\[[^\]]*\]|\\[dws]|\.(?=[*+]))(?:[*+?]|\{[\d,]+\})?|\\(.)|\/\?/g,
    (all, name, inner, escaped) =>
      escaped ?? (all === "/?" ? "/" : `{${name ?? "*"}${typeOfRegex(inner ?? all)}}`),
  );
}

/** The names of a pattern's parameters. */
export function parametersOf(pattern: string): string[] {
  return [...pattern.matchAll(/\{(\w+)(?::\w+)?\}/g)].map(([, name]) => name);
}

/** Joins with one slash between, and keeps the last part's trailing one. */
export function joinPatterns(...parts: readonly string[]): string {
  const joined = parts.filter(Boolean).join("/").replace(/\/{2,}/g, "/");
  return joined.startsWith("/") || joined.startsWith(HOLE) ? joined : `/${joined}`;
}

/** Stands in a URL for a UUID that is not known. */
export const SOME_UUID = "fedcba98-7654-3210-0123-456789abcdef";

/** A pattern or a URL as answers show it. */
export function shown(pattern: string): string {
  return pattern.replace(/\{([\w*]+):\w+\}/g, "{$1}").replaceAll(SOME_UUID, HOLE).replaceAll(
    HOLE,
    "…",
  );
}

/** A path without its parameters' names or its last slash. */
export function shapeOf(pattern: string): string {
  return shown(pattern).replace(/\{[^{}]*\}/g, "{}").replace(/\/$/, "");
}

/** The path of a URL, or undefined where it names another host. A `HOLE` may stand for its start. */
export function pathOf(url: string): string | undefined {
  const [, host, rest] = /^(?:(?:\w+:|\0)?\/\/([^/]*))?([^?#]*)/.exec(url)!;
  // A client that is made from a schema takes the pattern itself.
  const path = rest.replace(/\{\w+\}/g, HOLE).replace(/\/{2,}/g, "/");
  if (host === undefined) return path;
  // What follows a host may be the whole path.
  if (host.startsWith(HOLE) || (!path && host.endsWith(HOLE))) return HOLE + path;
  return OWN_HOST.test(host) ? path || "/" : undefined;
}

const OWN_HOST = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|test(?:server)?)(?::.*|\0)?$/;

export function segmentsOf(path: string): string[] {
  return path.split("/").filter((segment) => segment !== "");
}

/**
 * How well a URL's segments fit a pattern's: a digit for each, so that the greater text is the more
 * specific route. It is *loose* where an unknown part would have to spell a literal one.
 */
export interface Fit {
  readonly rank: string;
  readonly isLoose: boolean;
}

export function fitOf(pattern: readonly string[], url: readonly string[]): Fit | undefined {
  let rank = "";
  let isLoose = false;
  for (const [index, wanted] of pattern.entries()) {
    const given = url[index];
    const type = /^\{[\w*]+(?::(\w+))?\}$/.exec(wanted)?.[1];
    if (type === "rest" || (type === "path" && given !== undefined)) {
      // What follows the rest is matched from the end.
      const after = pattern.slice(index + 1);
      if (after.length === 0) return { rank: rank + "0", isLoose };
      const tail = url.length - index > after.length && fitOf(after, url.slice(-after.length));
      return tail ? { rank: `${rank}0${tail.rank}`, isLoose: isLoose || tail.isLoose } : undefined;
    }
    if (type === "maybe") {
      const others = pattern.slice(index + 1);
      const tail = (given !== undefined && fitOf(others, url.slice(index + 1))) ||
        fitOf(others, url.slice(index));
      return tail && { rank: `${rank}1${tail.rank}`, isLoose: isLoose || tail.isLoose };
    }
    if (given === undefined) return undefined;
    const digit = segmentFit(wanted, given);
    if (digit === undefined) return undefined;
    isLoose ||= digit === "loose";
    rank += digit === "loose" ? "1" : digit;
  }
  return url.length === pattern.length ? { rank: rank + "9", isLoose } : undefined;
}

/** Two patterns with the same parameters. */
export interface Rewrite {
  readonly from: string;
  readonly to: string;
}

/** The path that a rewrite makes of another; undefined where that does not surely fit. */
export function rewritten({ from, to }: Rewrite, path: string): string | undefined {
  const [pattern, url] = [from, path].map(segmentsOf);
  if (fitOf(pattern, url)?.isLoose !== false) return undefined;
  return to.replace(/\{([\w*]+)[^{}]*\}/g, (_, name) => {
    const at = pattern.findIndex((it) => it === `{${name}}` || it.startsWith(`{${name}:`));
    if (at < 0) return HOLE;
    return /:(?:rest|path)\}$/.test(pattern[at]) ? url.slice(at).join("/") : url[at] ?? "";
  });
}

const TYPES: Readonly<Record<string, RegExp>> = {
  int: /^[\d\0]+$/,
  uuid: /^(?:[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}|[\da-f-]*\0[\da-f\0-]*)$/i,
  slug: /^[\w\0-]+$/,
};

function segmentFit(wanted: string, given: string): "2" | "3" | "4" | "5" | "loose" | undefined {
  if (wanted === given && !given.includes(HOLE)) return "5";
  const whole = /^\{[\w*]+(?::(\w+))?\}$/.exec(wanted);
  if (whole || wanted === HOLE) {
    const type = whole && Object.hasOwn(TYPES, whole[1]) ? TYPES[whole[1]] : undefined;
    if (type && !type.test(given)) return undefined;
    return type && !given.includes(HOLE) ? "3" : "2";
  }
  const literals = wanted.split(/\{[^{}]*\}|\0/);
  if (literals.length > 1 && spells(literals, given)) return "4";
  const isOpen = literals.length > 1 ? given === HOLE : given.includes(HOLE);
  return isOpen && spells(given.split(HOLE), wanted) ? "loose" : undefined;
}

/** Whether a text is these literals, with anything between them. */
export function spells(literals: readonly string[], text: string): boolean {
  const [first, last] = [literals[0], literals.at(-1)!];
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const literal of literals.slice(1, -1)) {
    const found = text.indexOf(literal, at);
    if (found < 0) return false;
    at = found + literal.length;
  }
  return text.endsWith(last) && at <= text.length - last.length;
}
