/**
 * pydantic, also through SQLModel.
 * @module
 */

import type { Framework } from "../framework.ts";
import { rowsOf } from "../rows.ts";
import { Attributes } from "./attributes.ts";
import { Fields, hasAlias, isModel, MODEL } from "./fields.ts";
import { Settings } from "./settings.ts";

/** The methods that give an instance of the class on which they are called. */
const MAKERS = new Set(
  `model_validate model_validate_json model_construct model_copy
  parse_obj parse_raw from_orm construct copy sqlmodel_update`.split(/\s+/),
);

export const PYDANTIC: Framework = {
  name: "pydantic",
  packages: ["pydantic", "pydantic_settings", "sqlmodel"],
  registrations: [{
    kind: "hook",
    by: "decorator",
    library: /^pydantic\./,
    name: /^(?:\w+_)?(?:validator|serializer)$/,
  }],
  validates: (program, { kind, parent }) => kind === "variable" && isModel(program, parent),
  aliases: hasAlias,
  linkers: [Fields, Attributes, Settings],
  models: {
    inheritedMember: (s, owner, name, bases) =>
      MAKERS.has(name) && bases.length === 1 && MODEL.test(bases[0])
        ? [s.make.method(rowsOf(s, owner), "first")]
        : undefined,
  },
};
