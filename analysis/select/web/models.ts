/**
 * Outside base classes for data, which call few methods of a subclass. Any other outside base is
 * taken to call them all.
 * @module
 */

import { type CallExpr, type ExprId, Flag } from "../../collect/facts.ts";
import { isDefinition, UNKNOWN_BASE } from "../../resolve/hierarchy.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { PASSIVE_BASES } from "./conventions.ts";
import type { FileLinker } from "./file_linker.ts";
import type { Node } from "./web.ts";

interface ModelBase {
  readonly name: RegExp;
  /** The methods that its library, or one that is made for it, may call. */
  readonly hooks: RegExp;
  /** Those that only a library for logins may call. */
  readonly loginHooks?: RegExp;
}

const DJANGO_HOOKS =
  /^(_|a?(save|delete|refresh_from_db)|(full_)?clean|validate_|from_db$|check$|natural_key$|serializable_value$|prepare_database_save$|(unique|date)_error_message$|get_(absolute_url|deferred_fields|constraints|\w+_display|(next|previous)_\w+)$)/;

const MODEL_BASES: readonly ModelBase[] = [{
  name: /^django\.db\.models\.(base\.)?Model$/,
  hooks: DJANGO_HOOKS,
}, {
  name: /^django\.contrib\.auth\.(models|base_user)\.(Abstract(Base)?User|PermissionsMixin)$/,
  // Django and the libraries for logins ask a user about its name, password and permissions.
  hooks: new RegExp(
    `${DJANGO_HOOKS.source}|^(a?has_|is_|normalize_|email)|password|perm|session|name$|^last_login$`,
  ),
}, {
  name: /^pydantic(_settings)?\.(\w+\.)?(BaseModel|RootModel|BaseSettings|GenericModel)$/,
  hooks: /^(_|model_|settings_|parse_|schema|(dict|json|copy|validate|from_orm|construct)$)/,
}, {
  name: new RegExp(
    String
      .raw`^(sqlalchemy\.[\w.]+\.(DeclarativeBase(NoMeta)?|MappedAsDataclass|declarative_base\(\))|` +
      String
        .raw`(flask_sqlalchemy\.SQLAlchemy\(\)|alchemical(\.flask)?)\.Model|flask_login\.UserMixin)$`,
  ),
  // Flask-Login asks a user's model for these.
  hooks: /^(_|is_(active|authenticated|anonymous)$|get_id$)/,
  loginHooks: /^((is|has|get|verify|check)_|(identity|identify|lookup|rolenames|password)$)/,
}, {
  name: /^(flask_)?sqlalchemy\.(\w+\.)*(Base)?Query$/,
  // Each of its own methods is one word, or one of these.
  hooks:
    /^(_|[a-z]+$|(with|add|enable|from|set|execution|populate|yield|select|as)_|\w+_(by|all|or_none|or_404|subquery|label_style|children|descriptions)$)/,
}, {
  name: /^(wtforms|flask_wtf)\.(\w+\.)?(Flask|Base)?Form$/,
  hooks: /^(_|(validate|filter|process|populate_obj|is_submitted|hidden_tag|data|errors)(_|$))/,
}];

/**
 * What a test must reach, besides the model, for a library to call one of its methods: a schema's
 * field of that name, or a library for logins. Undefined where the model's own library may call it.
 */
export function callersOfModelMethod(builder: WebBuilder, method: Definition): Node[] | undefined {
  const bases = builder.classes.withHeirs(method.parent!)
    .flatMap((cls) => outsideBasesOf(builder, cls))
    .map((base) => MODEL_BASES.find(({ name }) => name.test(base)));
  // A constructor sets a property for each of its keywords, as in `User(password=…)`.
  const isHook = (base?: ModelBase) =>
    !base || base.hooks.test(method.name) || method.is(Flag.setter);
  if (bases.length === 0 || bases.some(isHook)) return undefined;
  const isForLogins = bases.some((base) => base!.loginHooks?.test(method.name));
  return [
    ...isForLogins ? [logins(builder)] : [],
    ...method.is(Flag.getter) ? [fieldNamed(builder, method.name)] : [],
  ];
}

/** The test holds a schema, a form or a record with a field of this name. */
export function fieldNamed({ nodes }: WebBuilder, name: string): Node {
  return nodes.web.named(`a field called ${name}`);
}

/** Links a file that imports a library which asks a model about its user, client or token. */
export function linkLogins(builder: WebBuilder, { path }: SourceFile): void {
  const { nodes, graph } = builder;
  if (!graph.index.importsOf(path).some((name) => LOGIN_LIBRARIES.test(name))) return;
  nodes.web.link(nodes.imported(path), logins(builder));
}

function logins({ nodes }: WebBuilder): Node {
  return nodes.web.named("a library for logins");
}

const LOGIN_LIBRARIES =
  /^(flask_(security|user|praetorian|oauthlib|principal|appbuilder|rbac)|authlib|oauthlib|fastapi_users)\b/;

/**
 * What a test must hold for SQLAlchemy to call a listener: with `@listens_for(Order.name, "set")`,
 * the class `Order`. Undefined for any other decorator or event.
 */
export function sourcesOfEvent(
  { nodes }: WebBuilder,
  { file: { exprs }, targets }: FileLinker,
  decorator: CallExpr,
): Node[] | undefined {
  const call = exprs[decorator.callee];
  if (call.kind !== "call") return undefined;
  const [target, event] = call.arguments.map(({ value }) => value);
  const name = exprs[event];
  const isListener = /^sqlalchemy\..*listens_for$/.test(targets.externalNameOf(call.callee) ?? "");
  if (!isListener || name?.kind !== "string") return undefined;
  if (SESSION_EVENTS.test(name.text)) return [nodes.hasSession];
  const found = ROW_EVENTS.test(name.text) ? targets.holdersOf(target) : [];
  const models = found.flatMap((it) =>
    it.kind === "definition" && it.definition.isClassLike ? nodes.value(it.definition) : []
  );
  return models.length > 0 && models.length === found.length ? models : undefined;
}

const ROW_EVENTS = /^((before|after)_(insert|update|delete)|set|append|remove|init|load|refresh)$/;
const SESSION_EVENTS = /^(before|after)_(flush|commit)/;

/** Whether it is a form, a schema or a view, of which an ORM keeps no list. */
export function isNoTable(builder: WebBuilder, cls: Definition): boolean {
  const outside = outsideBasesOf(builder, cls);
  return outside.length > 0 && outside.every((base) => NO_TABLES.test(base));
}

const NO_TABLES =
  /^((flask_)?marshmallow|wtforms|flask(_wtf|_restful|_restx)?|werkzeug|pydantic(_settings)?|enum|json)\./;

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
