/**
 * The libraries of tags and filters that a Django template loads, and what Django's own give.
 * https://docs.djangoproject.com/en/stable/ref/templates/builtins/#other-tags-and-filters-libraries
 * @module
 */

import type { SourceFile } from "../../resolve/source_file.ts";
import type { Span } from "../framework.ts";
import { stringAt } from "../syntax.ts";
import { directivesIn, tagsIn } from "./directives.ts";

/** The words of its `{% load %}` tags. */
export function loadedBy(file: SourceFile): Span[] {
  return tagsIn(file, "load")
    .flatMap(({ expr }) => expr.arguments.flatMap(({ value }) => stringAt(file, value) ?? []));
}

/** Where it names a tag or a filter. The facts keep no call for `blocktranslate`. */
export function helpersUsedIn(file: SourceFile, text: string): Pick<Span, "word" | "at">[] {
  const blocks = [...text.matchAll(BLOCK_TRANSLATE)]
    .flatMap(({ 1: word, index, 0: tag }) => word ? { word, at: index + tag.indexOf(word) } : []);
  return [...directivesIn(file).map(({ span }) => span), ...blocks];
}

/** The first three alternatives pass over what is not parsed. */
const BLOCK_TRANSLATE =
  /\{#.*?#\}|\{%\s*comment\b[^]*?endcomment|\{%\s*verbatim\b[^]*?endverbatim|\{%\s*(blocktrans(?:late)?)\b/g;

/** The library of Django that has a tag or filter of this name. */
export function djangoLibraryOf(name: string): string | undefined {
  return Object.keys(DJANGO_LIBRARIES).find((library) => DJANGO_LIBRARIES[library].test(name));
}

export function isDjangoLibrary(name: string): boolean {
  return Object.hasOwn(DJANGO_LIBRARIES, name);
}

const DJANGO_LIBRARIES: Readonly<Record<string, RegExp>> = {
  cache: /^cache$/,
  humanize: /^(apnumber|intcomma|intword|natural(day|time)|ordinal)$/,
  i18n:
    /^((block)?trans(late)?|language(_bidi|_name\w*)?|get_(available_languages|current_language\w*|language_info\w*))$/,
  l10n: /^(un)?localize$/,
  static: /^(static|get_(static|media)_prefix)$/,
  tz: /^(localtime|timezone|utc|get_current_timezone)$/,
};
