/**
 * The languages that ripple reads, and which of them a file is in.
 * @module
 */

import { memo } from "../base/maps.ts";
import { extensionOf } from "../base/paths.ts";
import type { LanguageName } from "../collect/facts.ts";
import type { Grammar } from "../collect/wasm.ts";
import type { DocumentFormat } from "./document.ts";
import { DOCUMENT_FORMATS } from "./document_formats.ts";
import type { Language } from "./language.ts";
import { PYTHON } from "./python/language.ts";
import { TYPESCRIPT } from "./typescript/language.ts";

export const LANGUAGES: Readonly<Record<LanguageName, Language>> = {
  python: PYTHON,
  typescript: TYPESCRIPT,
};

/** The language of a source file, which a component is too; undefined for any other file. */
export function languageOf(path: string): Language | undefined {
  const plain = BY_EXTENSION.get(extensionOf(path));
  if (plain) return plain;
  const format = formatOf(path);
  return format && !format.claims ? LANGUAGES[format.language] : undefined;
}

/** The language of an indexed file's facts: that of its source, or of the code in a template. */
export function factsLanguageOf(path: string): Language | undefined {
  const plain = BY_EXTENSION.get(extensionOf(path));
  const format = plain ? undefined : formatOf(path);
  return format ? LANGUAGES[format.language] : plain;
}

/** The format of a component, or of what may be a template. */
export function formatOf(path: string): DocumentFormat | undefined {
  if (BY_EXTENSION.has(extensionOf(path))) return undefined;
  return DOCUMENT_FORMATS.find(({ paths }) => paths.test(path));
}

/** Whether a path is that of a template, which may have facts though it is no source. */
export function isTemplate(path: string): boolean {
  return formatOf(path)?.claims !== undefined;
}

/** Those of a repository's paths that have facts: its source, and the templates that are claimed. */
export function indexableAmong(listed: readonly string[]): string[] {
  const claims = new Map<DocumentFormat, (path: string) => boolean>();
  return listed.filter((path) => {
    const format = formatOf(path);
    if (!format?.claims) return languageOf(path) !== undefined;
    return memo(claims, format, () => format.claims!(listed))(path);
  });
}

/** The grammar that parses a source file that is no component. */
export function grammarOf(path: string): Grammar | undefined {
  return languageOf(path)?.grammars[extensionOf(path)];
}

/** Whether calling its class runs this method. It takes a symbol or a definition. */
export function isConstructor(
  member: { path: string; name: string; parent?: { kind: string } | undefined },
): boolean {
  return member.parent?.kind === "class" &&
    languageOf(member.path)?.constructorNames.includes(member.name) === true;
}

/** Whether a file of this name, less its extension, stands for its folder in some language. */
export function isFolderModule(stem: string): boolean {
  return Object.values(LANGUAGES).some(({ folderModule }) => folderModule === stem);
}

const BY_EXTENSION = new Map(
  Object.values(LANGUAGES).flatMap((language) =>
    Object.keys(language.grammars).map((extension) => [extension, language] as const)
  ),
);
