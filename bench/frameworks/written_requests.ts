/**
 * The requests whose URL a project writes out, as TypeScript's parser finds them. For applications
 * whose tests cannot be run, the framework's own router is then asked what each would reach.
 * @module
 */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type TypeScript from "typescript";
import type { Place } from "./seen.ts";

export interface WrittenRequest {
  readonly place: Place;
  readonly method: string;
  readonly path: string;
}

/** `base` is what a client made by openapi-fetch puts before its paths. */
export function writtenRequests(ts: typeof TypeScript, base: string): WrittenRequest[] {
  const paths = execFileSync("git", ["ls-files", "*.ts", "*.tsx"], { encoding: "utf8" }).trim();
  return paths.split("\n").flatMap((path) => {
    const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
    const found: WrittenRequest[] = [];
    const visit = (node: TypeScript.Node): void => {
      const request = ts.isCallExpression(node) && requestOf(ts, node, file, base);
      if (request) {
        const line = file.getLineAndCharacterOfPosition(node.expression.end).line + 1;
        found.push({ ...request, place: [path, line, line] });
      }
      ts.forEachChild(node, visit);
    };
    visit(file);
    return found;
  });
}

function requestOf(
  ts: typeof TypeScript,
  call: TypeScript.CallExpression,
  file: TypeScript.SourceFile,
  base: string,
): Omit<WrittenRequest, "place"> | undefined {
  const [, name, verb] = /^(fetch|useSWR\w*)$|\.(GET|POST|PUT|PATCH|DELETE)$/
    .exec(call.expression.getText(file)) ?? [];
  const [first, options] = call.arguments;
  if (!first || !(name || verb)) return undefined;
  // SWR is told to wait with `id && url` or `id ? url : null`.
  const url = ts.isBinaryExpression(first) &&
      first.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken
    ? first.right
    : ts.isConditionalExpression(first)
    ? first.whenTrue
    : first;
  const text = ts.isTemplateExpression(url)
    ? [url.head, ...url.templateSpans.map(({ literal }) => literal)].map((it) => it.text).join("{}")
    : ts.isStringLiteralLike(url) && url.text;
  const path = text && text.replace(/^http:\/\/localhost[^/]*|\?.*|(?<=\w)\{\}$/gs, "");
  if (!path || !path.startsWith("/")) return undefined;
  const written = name === "fetch" ? options?.getText(file) ?? "{}" : "{}";
  const [, method = "GET"] = /\bmethod: *["'](\w+)["']/.exec(written) ?? [];
  // A method that is computed has no one answer.
  if (!written.startsWith("{") || /\bmethod\b(?!: *["'])/.test(written)) return undefined;
  return {
    method: verb ?? method.toUpperCase(),
    path: (verb ? base : "") + path.replace(/\{\w*\}/g, "1"),
  };
}
