/**
 * Outside base classes for data, which call few methods of a subclass. Any other outside base is
 * taken to call them all.
 * @module
 */

import { Flag } from "../../collect/facts.ts";
import { isDefinition } from "../../resolve/hierarchy.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { PASSIVE_BASES } from "./conventions.ts";

interface ModelBase {
  readonly name: RegExp;
  /** The methods that its library, or one that is made for it, may call. */
  readonly hooks: RegExp;
  /** Whether a library may read any property, as pydantic does off the object that it copies. */
  readonly readsProperties: boolean;
}

const MODEL_BASES: readonly ModelBase[] = [{
  name: /^django\.db\.models\.(base\.)?Model$/,
  hooks:
    /^(_|a?(save|delete|refresh_from_db)|(full_)?clean|validate_|from_db$|check$|natural_key$|serializable_value$|prepare_database_save$|(unique|date)_error_message$|get_(absolute_url|deferred_fields|constraints|\w+_display|(next|previous)_\w+)$)/,
  readsProperties: false,
}, {
  name: /^pydantic(_settings)?\.(\w+\.)?(BaseModel|RootModel|BaseSettings|GenericModel)$/,
  hooks: /^(_|model_|settings_|parse_|schema|(dict|json|copy|validate|from_orm|construct)$)/,
  readsProperties: true,
}, {
  name: /^sqlalchemy\.orm\.(\w+\.)?(DeclarativeBase(NoMeta)?|MappedAsDataclass)$/,
  // Flask-Login and Flask-Security ask a user's model for these.
  hooks: /^(_|(is|has|get|verify|check)_)/,
  readsProperties: true,
}];

/** Whether a model has this method for its own users alone, so that no library calls it. */
export function isPlainModelMethod(builder: WebBuilder, method: Definition): boolean {
  const { hierarchy } = builder.graph.program;
  const outside = builder.classes.withHeirs(method.parent!).flatMap((cls) => hierarchy.orderOf(cls))
    .flatMap((base) => isDefinition(base) || PASSIVE_BASES.test(base) ? [] : base);
  return outside.length > 0 && outside.every((base) => {
    const model = MODEL_BASES.find(({ name }) => name.test(base));
    return model && !model.hooks.test(method.name) &&
      !(model.readsProperties && method.is(Flag.getter | Flag.setter));
  });
}
