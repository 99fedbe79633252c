/**
 * Outside base classes for data, which call few methods of a subclass. Any other outside base is
 * taken to call them all.
 * @module
 */

import { type ExprId, Flag } from "../../collect/facts.ts";
import { isDefinition, UNKNOWN_BASE } from "../../resolve/hierarchy.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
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
  name: new RegExp(
    String
      .raw`^(sqlalchemy\.[\w.]+\.(DeclarativeBase(NoMeta)?|MappedAsDataclass|declarative_base\(\))|` +
      String
        .raw`(flask_sqlalchemy\.SQLAlchemy\(\)|alchemical(\.flask)?)\.Model|flask_login\.UserMixin)$`,
  ),
  // Flask-Login and Flask-Security ask a user's model for these.
  hooks: /^(_|(is|has|get|verify|check)_)/,
  readsProperties: true,
}];

/** Whether a model has this method for its own users alone, so that no library calls it. */
export function isPlainModelMethod(builder: WebBuilder, method: Definition): boolean {
  const outside = builder.classes.withHeirs(method.parent!)
    .flatMap((cls) => outsideBasesOf(builder, cls));
  return outside.length > 0 && outside.every((base) => {
    const model = MODEL_BASES.find(({ name }) => name.test(base));
    return model && !model.hooks.test(method.name) &&
      !(model.readsProperties && method.is(Flag.getter | Flag.setter));
  });
}

/** Whether it is a form or a schema, of which an ORM keeps no list. */
export function isNoTable(builder: WebBuilder, cls: Definition): boolean {
  const outside = outsideBasesOf(builder, cls);
  return outside.length > 0 && outside.every((base) => NO_TABLES.test(base));
}

const NO_TABLES = /^((flask_)?marshmallow|wtforms|flask_wtf|pydantic(_settings)?|enum)\./;

/** The outside classes that it descends from and that may call it. */
export function outsideBasesOf(builder: WebBuilder, cls: Definition): string[] {
  const { hierarchy } = builder.graph.program;
  return hierarchy.classesOf(cls).flatMap((one) => {
    const outside = hierarchy.basesOf(one).flatMap((base) => isDefinition(base) ? [] : base);
    const named = outside.filter((base) => base !== UNKNOWN_BASE);
    if (named.length === outside.length) return named;
    const offered = one.fact.bases.flatMap((id) => offeredBase(builder, one.file, id) ?? []);
    return named.length + offered.length === outside.length ? [...named, ...offered] : outside;
  }).filter((base) => !PASSIVE_BASES.test(base));
}

/** With `db = SQLAlchemy()`, the base `db.Model` is "flask_sqlalchemy.SQLAlchemy().Model". */
function offeredBase(builder: WebBuilder, file: SourceFile, id: ExprId): string | undefined {
  const base = file.exprs[id];
  if (base.kind !== "member") return undefined;
  const [owner, ...others] = builder.reading(file).targets.of(base.object);
  if (owner?.kind !== "variable" || others.length > 0) return undefined;
  const { file: home, fact: { values } } = owner.variable;
  const made = home.exprs[values[0]];
  // With `model_class`, the base has whatever that class has.
  const isPlain = values.length === 1 && made.kind === "call" &&
    made.arguments.every(({ name }) => name !== "model_class");
  const { targets } = builder.reading(home);
  const maker = isPlain ? targets.externalNameOf(made.callee) : undefined;
  return maker && `${maker}().${base.name}`;
}
