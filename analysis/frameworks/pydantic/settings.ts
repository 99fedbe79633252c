/**
 * The environment variables that the fields of a settings class are read from.
 * @module
 */

import { NONE } from "../../collect/facts.ts";
import { Constants } from "../../resolve/constants.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { Label, Linker } from "../framework.ts";
import { settingOf } from "../syntax.ts";
import { hasAlias } from "./fields.ts";

const SETTINGS = /^pydantic(\.v1|_settings)?\.BaseSettings$/;

export class Settings implements Linker {
  constructor(private readonly s: Solver) {}

  labelsIn(file: SourceFile): Label[] {
    const { hierarchy } = this.s.program;
    const classes = file.language.hasKeywordArguments ? file.definitions : [];
    return classes.filter((it) => it.kind === "class" && hierarchy.extendsExternal(it, SETTINGS))
      .flatMap((cls) => {
        const prefix = this.#prefixOf(cls);
        return [...cls.members.values()].flatMap(({ symbol: field, fact }): Label | [] => {
          if (!field || fact.annotation === NONE || hasAlias(field)) return [];
          const word = (prefix + field.name).toUpperCase();
          return {
            ...{ file, id: NONE, at: field.fact.at, word, name: word },
            table: "environment variable",
            role: "definition",
            isUsedIn: (path) => path !== file.path,
            // After a dot it is the field itself, which the graph follows.
            lead: /(?<!\.)$/,
          };
        });
      });
  }

  #prefixOf(cls: Definition): string {
    const { program } = this.s;
    const constants = new Constants(program);
    const config = settingOf(program, cls, "model_config");
    const inner = cls.members.get("Config")?.symbol;
    const prefix = config
      ? constants.entry(config, "env_prefix") ?? constants.option(config, "env_prefix")
      : inner && settingOf(program, inner, "env_prefix");
    return prefix ? constants.texts(prefix)[0] ?? "" : "";
  }
}
