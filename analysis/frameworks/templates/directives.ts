/**
 * The tags and filters of a template, as its facts hold them.
 * @module
 */

import type { SourceFile } from "../../resolve/source_file.ts";
import { type Call, callAt } from "../../resolve/written_calls.ts";
import type { Span } from "../framework.ts";
import { stringAt } from "../syntax.ts";

export interface Directive extends Call {
  readonly kind: "tag" | "filter";
  /** Where its name stands. */
  readonly span: Span;
}

export function directiveAt(file: SourceFile, id: number): Directive | undefined {
  const call = callAt(file, id);
  const span = call && call.expr.form !== "call" && stringAt(file, call.expr.callee);
  if (!span) return undefined;
  return { ...call, name: span.word, span, kind: call.expr.form === "tagged" ? "tag" : "filter" };
}

export function directivesIn(file: SourceFile): Directive[] {
  return file.exprs.flatMap((_, id) => directiveAt(file, id) ?? []);
}

export function tagsIn(file: SourceFile, name: string): Directive[] {
  return file.mentionsOf(name).flatMap((id) => directiveAt(file, file.callOf(id) ?? -1) ?? [])
    .filter(({ kind }) => kind === "tag");
}

/** Whether it is Jinja's `import` or `from`, which gives the macros of another template. */
export function isImport({ kind, name }: Directive): boolean {
  return kind === "tag" && (name === "import" || name === "from");
}
