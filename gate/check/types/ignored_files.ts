/**
 * Reads from a checker's settings which files it reports no errors in.
 * @module
 */

import { parse as parseJson } from "jsonc-parser";
import picomatch from "picomatch";
import { parse as parseToml } from "smol-toml";
import { attempt } from "@ripple/analysis/internal/error";
import { configuredPath, folderOf, joinPaths } from "@ripple/analysis/internal/paths";
import { textWithin } from "./files.ts";

type PathTest = (path: string) => boolean;

/** The files whose modules have `ignore_errors`. A module is matched under any root. */
export function ignoredByMypy(root: string, config: string): PathTest {
  const text = textWithin(root, config) ?? "";
  const sections = config.endsWith(".toml") ? tomlSections(text) : iniSections(text);
  const patterns = sections.map(({ modules, ignores }) => ({
    ignores,
    matches: new RegExp(`(^|\\.)(${modules.map(modulePattern).join("|")})$`),
  }));
  return (path) => {
    const module = path.replace(/(\/__init__)?\.pyi?$/, "").replaceAll("/", ".");
    return patterns.findLast(({ matches }) => matches.test(module))?.ignores ?? false;
  };
}

/** The files outside pyright's `include`, or inside its `exclude` or `ignore`. */
export function ignoredByPyright(root: string, config: string): PathTest {
  const listed = (key: string) => pathsUnder(key, root, config);
  const included = holds(listed("include") ?? [""]);
  const left = holds([...listed("exclude") ?? ["**/.*"], ...listed("ignore") ?? []]);
  return (path) => !included(path) || left(path);
}

/** The files outside a tsconfig's `files` and `include`, or inside its `exclude`. */
export function ignoredByTsconfig(root: string, config: string): PathTest {
  const listed = (key: string) => pathsUnder(key, root, config);
  const files = listed("files");
  const included = holds(listed("include") ?? (files ? [] : [""]));
  const left = holds(listed("exclude") ?? []);
  return (path) => !files?.includes(path) && (!included(path) || left(path));
}

/** Whether a path is one of these globs, or lies under one. */
function holds(globs: readonly string[]): PathTest {
  return picomatch(globs.flatMap((glob) => glob ? [glob, `${glob}/**`] : "**"), { dot: true });
}

interface Section {
  readonly modules: readonly string[];
  readonly ignores: boolean;
}

/** The sections that set `ignore_errors`, the one for all modules first. */
function iniSections(text: string): Section[] {
  return text.split(/^(?=\[)/m).flatMap((section) => {
    const head = /^\[mypy(?:-([^\]]+))?\]/.exec(section);
    const value = /^ignore_errors\s*[=:]\s*(\w+)/m.exec(section)?.[1];
    if (!head || !value) return [];
    return { modules: head[1]?.split(",") ?? ["*"], ignores: /^(true|yes|on|1)$/i.test(value) };
  });
}

function tomlSections(text: string): Section[] {
  const all = toolTable(text, "mypy");
  const overrides: Record<string, unknown>[] = Array.isArray(all.overrides) ? all.overrides : [];
  return [{ ...all, module: "*" }, ...overrides].flatMap((table: Record<string, unknown>) =>
    "ignore_errors" in table
      ? { modules: [table.module].flat().map(String), ignores: table.ignore_errors === true }
      : []
  );
}

/** `shop.*` is `shop` and all below it. */
function modulePattern(glob: string): string {
  return glob.trim().replace(
    /\.\*|\*|[^\w]/g,
    (part) => part === ".*" ? "(\\..+)?" : part === "*" ? ".+" : `\\${part}`,
  );
}

const MOST_EXTENDS = 5;

/** From the repository's root. Each is written from the folder of the file that lists it. */
function pathsUnder(
  key: string,
  root: string,
  config: string,
  steps = MOST_EXTENDS,
): string[] | undefined {
  const text = textWithin(root, config) ?? "";
  const settings = config.endsWith(".toml") ? toolTable(text, "pyright") : parseJson(text) ?? {};
  const folder = folderOf(config);
  const paths: unknown = settings[key];
  if (Array.isArray(paths)) return paths.map((path) => configuredPath(folder, String(path)));
  return typeof settings.extends === "string" && steps > 0
    ? pathsUnder(key, root, joinPaths(folder, settings.extends), steps - 1)
    : undefined;
}

function toolTable(text: string, name: string): Record<string, unknown> {
  const tools = attempt(() => parseToml(text).tool) as Record<string, Record<string, unknown>>;
  return tools?.[name] ?? {};
}
