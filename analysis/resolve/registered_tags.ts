/**
 * The components that `app.component("XButton", Button)` gives to every template of a package.
 * See https://vuejs.org/guide/components/registration.html#global-registration
 * @module
 */

import { foldersAbove, inFolder } from "../base/paths.ts";
import { NONE } from "../collect/facts.ts";
import { wordsOf } from "../languages/typescript/components/names.ts";
import type { AutoImports } from "../languages/typescript/modules/auto_imports.ts";
import { Key } from "../store/keys.ts";
import type { Program } from "./program.ts";
import type { SourceFile } from "./source_file.ts";
import { argumentOf, callsNamed } from "./written_calls.ts";

export function registeredTags(program: Program): AutoImports[] {
  if (program.pathsWith(Key.package("vue")).size === 0) return [];
  return [...program.pathsWith("component")].filter((path) => !path.endsWith(".vue")).flatMap(
    (path) => {
      const tags = tagsRegisteredIn(program, program.file(path));
      if (tags.length === 0) return [];
      const folder =
        foldersAbove(path).filter((it) => program.index.has(inFolder(it, "package.json")))
          .sort().at(-1) ?? "";
      return {
        folder,
        modules: [],
        tags: new Map(tags.map(([tag, path]) => [tag, [path]])),
        hasVue: false,
      };
    },
  );
}

/** Each tag, with the file whose default export it is. */
export function tagsRegisteredIn(
  program: Program,
  file: SourceFile,
): [tag: string, path: string][] {
  const isPossible = program.pathsWith("component").has(file.path);
  return (isPossible ? callsNamed(file, "component") : []).flatMap((call): [string, string][] => {
    const name = file.exprs[argumentOf(call, "", 0)];
    const given = file.exprs[file.assignmentsOf(argumentOf(call, "", 1))[0] ?? NONE];
    if (name?.kind !== "string" || name.partial || given?.kind !== "import") return [];
    const target = given.name === "default" ? program.resolveModule(file, given.module) : undefined;
    return target?.kind === "file" ? [[wordsOf(name.text).join(""), target.path]] : [];
  });
}
