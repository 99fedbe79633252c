/**
 * What Django loads and calls by itself, with no code to show it. Starting up only *loads* settings,
 * models, URLs and the admin, and runs migrations. Their functions wait for a request, a template or
 * a command.
 * @module
 */

import { posix } from "node:path";
import { childrenOf, lastName } from "../../collect/children.ts";
import { type CallExpr, type Expr, type ExprId, NONE } from "../../collect/facts.ts";
import { LANGUAGES } from "../../languages/languages.ts";
import { isDefinition } from "../../resolve/hierarchy.ts";
import type { Definition, SourceFile, Variable } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { DJANGO_ENTRY_NAMES, DJANGO_SERVERS } from "./conventions.ts";
import type { FileLinker } from "./file_linker.ts";
import { quotedIn, symbolAround, TEMPLATE_CODE, wordsIn } from "./text.ts";
import type { Node } from "./web.ts";

/** Whether Django reads this file's variables by their names. */
export function isDjangoSettings(builder: WebBuilder, path: string): boolean {
  return builder.usesDjango && hasSettingsName(path) && !builder.appSettings.includes(path);
}

/**
 * The modules in which a reusable app keeps its defaults, as `PAGE = getattr(settings, "PAGE", 20)`.
 * They read Django's settings and are no part of them, so only the app's code uses their values.
 */
export function findAppSettings(builder: WebBuilder): string[] {
  const { program } = builder.graph;
  return [...builder.usesDjango ? builder.indexed : []].filter(hasSettingsName).filter((path) => {
    const file = program.file(path);
    const isDefault = (expr: Expr) =>
      expr.kind === "call" && expr.owner === file.module.id &&
      readsSetting(builder.linkerOf(file), expr);
    if (file.facts.stars.length > 0 || file.module.members.has("INSTALLED_APPS")) return false;
    if (!file.exprs.some(isDefault)) return false;
    const importers = program.importersOf(path).filter((one) => !builder.isTestFile(one));
    return importers.length > 0 && !importers.some(hasSettingsName);
  });
}

/** `getattr(settings, "NAME", default)`, which takes any name and any default. */
export function readsSetting({ targets }: FileLinker, call: CallExpr): boolean {
  return call.arguments.length === 3 && targets.externalNameOf(call.callee) === "getattr" &&
    targets.externalNameOf(call.arguments[0].value) === "django.conf.settings";
}

function hasSettingsName(path: string): boolean {
  return /(^|\/)(\w*settings\w*|settings\/\w+)\.py$/.test(path) &&
    !/(^|\/)(migrations|templatetags|management\/commands)\/\w+\.py$/.test(path);
}

/** Whether Django reads all of this file on starting up, so that any test can notice a change. */
export function isReadAtStart(builder: WebBuilder, path: string): boolean {
  return isDjangoSettings(builder, path) || (builder.usesDjango && MIGRATION.test(path));
}

/** Whether it is a part of the table that `reverse` and every request search. */
export function isUrlTable({ usesDjango }: WebBuilder, { file, fact }: Definition): boolean {
  return usesDjango && fact.kind === "variable" && file.module.members.has("urlpatterns");
}

/**
 * Whether a top-level statement only builds the URL table, as `urlpatterns += […]` does. What it
 * names then waits for a request, like the rest of the table.
 */
export function buildsUrlTable(
  builder: WebBuilder,
  { file, targets }: FileLinker,
  root: ExprId,
): boolean {
  if (!builder.usesDjango || !file.module.members.has("urlpatterns")) return false;
  return partsOf(file, root).some((id) =>
    lastName(file.exprs, id) === "urlpatterns" || URL_MAKER.test(targets.externalNameOf(id) ?? "")
  );
}

/** An expression and all within it. */
function partsOf({ exprs }: SourceFile, root: ExprId): ExprId[] {
  const parts = [root];
  for (const id of parts) parts.push(...childrenOf(exprs[id]).filter((child) => child !== NONE));
  return parts;
}

/** Whether Django finds this module by its place, so that no other loader need be looking for it. */
export function isFoundByDjango({ usesDjango }: WebBuilder, path: string): boolean {
  return usesDjango &&
    /(^|\/)(admin|urls|apps|(migrations|templatetags|commands)\/\w+)\.py$/.test(path);
}

/** Whether a callee is a method such as `register.filter`, in a library of tags. */
export function registersTag(
  { usesDjango }: WebBuilder,
  { path, exprs }: SourceFile,
  callee: ExprId,
): boolean {
  const expr = exprs[callee];
  return usesDjango && /(^|\/)templatetags\//.test(path) && expr.kind === "member" &&
    /^(filter|\w*tag)$/.test(expr.name);
}

/** Whether a library may read, off some other object, the members that this class's fields name. */
export function mirrorsFields({ usesDjango, graph }: WebBuilder, cls: Definition): boolean {
  return usesDjango &&
    graph.program.hierarchy.orderOf(cls).some((base) =>
      !isDefinition(base) && /^(?!django\.|unittest\.|typing\.)\w+\./.test(base) &&
      !/TestCase$/.test(base)
    );
}

/** Links the code of a test to every route, if it names a way to them that ripple cannot read. */
export function linkDjangoEntries(
  { nodes, requests }: WebBuilder,
  from: Node,
  source: string,
): void {
  const entries = requests.areKnown(LANGUAGES.python) ? DJANGO_SERVERS : DJANGO_ENTRY_NAMES;
  if (wordsIn(source).isDisjointFrom(entries)) return;
  nodes.web.link(from, requests.anyRoute(LANGUAGES.python), DEFERRED);
}

export function linkDjango(builder: WebBuilder, file: SourceFile): void {
  if (!builder.usesDjango || !file.language.hasDottedModules) return;
  const { nodes, nodes: { web }, requests } = builder;
  const { path } = file;
  const start = nodes.everyTest(LANGUAGES.python);
  linkTemplatesIn(builder, file);
  if (builder.isLoadedByRunner(path)) return;
  const hasUrls = file.module.members.has("urlpatterns") || /(^|\/)urls\.py$/.test(path);
  if (hasUrls || LOADED_AT_START.test(path) || MIGRATION.test(path) || hasSettingsName(path)) {
    web.link(start, nodes.imported(path));
  }
  // The name proves little: `settings/urls.py` may belong to an app for the user's settings.
  if (hasSettingsName(path)) linkSettings(builder, file);
  if (MIGRATION.test(path)) linkMigration(builder, file);
  else if (/(^|\/)apps\.py$/.test(path)) web.link(start, nodes.module(path));
  else if (/(^|\/)templatetags\/\w+\.py$/.test(path)) linkTags(builder, file);
  else if (/(^|\/)commands\/\w+\.py$/.test(path)) linkCommand(builder, file);
  else if (hasUrls || /(^|\/)admin\.py$/.test(path)) {
    web.link(requests.anyRoute(LANGUAGES.python), nodes.module(path));
    for (const [name, variable] of file.module.members) {
      if (!/^handler\d+$/.test(name)) continue;
      web.link(requests.some(LANGUAGES.python), nodes.variable(variable), DEFERRED);
    }
  } else {
    builder.notes.mayBeFound = !hasSettingsName(path) && !builder.dynamic.isProgram(file) &&
      !builder.isTestSide(path);
  }
}

/** Links the templates and modules that Django finds with no string to name them in full. */
export function linkDjangoConventions(builder: WebBuilder): void {
  if (!builder.usesDjango) return;
  const { nodes, nodes: { web }, requests, unparsedFiles } = builder;
  const [request, anyRoute] = [
    requests.some(LANGUAGES.python),
    requests.anyRoute(LANGUAGES.python),
  ];
  for (const { path, node, isNamed } of unparsedFiles.templates()) {
    web.link(node, rendering(builder), DEFERRED);
    web.link(anyRoute, node);
    const isOfLogin = LOGIN_TEMPLATE.test(path);
    if (isOfLogin || GENERIC_TEMPLATE.test(path)) web.link(nodes.genericViews, node, DEFERRED);
    if (!(isNamed || isOfLogin) || ERROR_TEMPLATE.test(path)) {
      web.link(nodes.renders, node, DEFERRED);
      web.link(request, node);
    }
  }
  const named = new Set(builder.noted("modules"));
  for (const [path, { mayBeFound }] of builder.parts) {
    if (!mayBeFound || named.has(path) || builder.isImported(path)) continue;
    // A library finds such a module by its name, at a time of its own choosing.
    web.link(NEVER_FOUND.test(path) ? anyRoute : request, nodes.module(path));
  }
}

/** The names that lead back to a model: `order_set`, a `related_name`, and `order` in a query. */
export function relatedNamesOf(
  { usesDjango, graph }: WebBuilder,
  { file, fact }: Definition,
): string[] {
  if (!usesDjango || !file.language.hasDottedModules || fact.bases.length === 0) return [];
  const own = fact.name.toLowerCase();
  const text = graph.index.text(file.path)!.slice(fact.start, fact.end);
  const given = [...text.matchAll(RELATED_NAME)].map(([, name]) => name.replace("%(class)s", own));
  return [own, `${own}_set`, ...given];
}

/** Links a model to the code that uses it without its class's name. */
export function linkRelations(builder: WebBuilder, model: Definition): void {
  const { nodes, nodes: { web }, graph } = builder;
  const [own, ...accessors] = relatedNamesOf(builder, model);
  const isModel = graph.program.hierarchy.orderOf(model).some((base) =>
    !isDefinition(base) && /model|Abstract\w*User|_Node/i.test(base) && !NO_MODEL.test(base)
  );
  if (own === undefined || !isModel) return;
  const text = graph.index.text(model.file.path)!.slice(model.fact.start, model.fact.end);
  const options = { when: nodes.imported(model.file.path), deferred: true };
  for (const name of [...accessors, ...text.includes("OneToOneField") ? [own] : []]) {
    web.link(nodes.member(name), nodes.value(model), options);
    web.link(nodes.word(name), nodes.value(model), options);
  }
  for (const name of ["get_models", "related_objects"]) {
    web.link(nodes.member(name), nodes.value(model), options);
  }
  // A cascade, a look-up such as `order__paid`, a fixture and a command such as `makemigrations` use
  // its columns and none of its methods.
  const columns = web.node(`the columns of ${model.fact.name}`);
  const users = [
    nodes.word(own),
    nodes.runsCommands,
    ...[own, ...accessors].map((name) => nodes.lookup(name)),
    ...text.includes("on_delete") ? [nodes.member("delete")] : [],
  ];
  for (const user of users) web.link(user, columns, options);
  for (const cls of graph.program.hierarchy.classesOf(model)) {
    web.link(columns, nodes.code(cls));
    for (const field of builder.reading(cls.file).layout.childrenOf(cls)) {
      if (!field.isFunction) web.link(columns, nodes.value(field));
    }
  }
}

/** A template may also be written in a string. */
function linkTemplatesIn(builder: WebBuilder, file: SourceFile): void {
  const { nodes, graph, unparsedFiles } = builder;
  const text = graph.index.text(file.path) ?? "";
  // A library of tags shows their use in its docstring, and every test imports that library.
  const [head = ""] = MODULE_DOCSTRING.exec(text) ?? [];
  const proseEnd = />>>|__doc__/.test(text) ? 0 : head.length;
  for (const { index, 0: code } of text.matchAll(TEMPLATE_CODE)) {
    if (index < proseEnd) continue;
    const from = nodes.code(symbolAround(file, index));
    nodes.web.link(from, rendering(builder), DEFERRED);
    unparsedFiles.linkTemplateCode(from, code);
  }
}

function rendering({ nodes }: WebBuilder): Node {
  return nodes.web.named("rendering a template");
}

/** Django calls any method of a class that a setting names. */
function linkSettings(builder: WebBuilder, file: SourceFile): void {
  const { nodes, nodes: { web }, requests, dynamic } = builder;
  const request = requests.some(LANGUAGES.python);
  for (const [name, variable] of file.module.members) {
    const node = nodes.variable(variable);
    web.link(nodes.member(name), node, DEFERRED);
    const users = URL_SETTINGS.test(name)
      ? [requests.anyRoute(LANGUAGES.python)]
      : name === "TEMPLATES"
      ? [request, rendering(builder)]
      : [name === "MIDDLEWARE" ? request : nodes.everyTest(LANGUAGES.python)];
    const isSetting = /^[A-Z]/.test(name) && isDjangoSettings(builder, file.path);
    for (const user of isSetting ? users : []) web.link(user, node, DEFERRED);
    for (const id of variable.fact.values.flatMap((value) => partsOf(file, value))) {
      const expr = file.exprs[id];
      if (expr.kind === "string") dynamic.openClassAt(file, expr.text, node);
    }
  }
}

/** It runs before the first test, on models that have none of the present methods. */
function linkMigration(builder: WebBuilder, file: SourceFile): void {
  const { nodes } = builder;
  for (const symbol of file.definitions.filter(({ isFunction }) => isFunction)) {
    nodes.web.link(nodes.loading(file.path), nodes.code(symbol));
  }
}

/** A tag or filter is reached by its name, and by any template where that name is not known. */
function linkTags(builder: WebBuilder, file: SourceFile): void {
  const { nodes, graph } = builder;
  const text = graph.index.text(file.path) ?? "";
  nodes.web.link(nodes.everyTest(LANGUAGES.python), nodes.imported(file.path));
  for (const symbol of builder.linkerOf(file).layout.childrenOf(file.module)) {
    const { name, start, at, decorators } = symbol.fact;
    if (decorators.length === 0) continue;
    const aliases = quotedIn(text.slice(start, at)).flatMap((quoted) =>
      /^.(\w+).$/.exec(quoted)?.[1] ?? []
    );
    for (const word of [name, ...aliases]) {
      nodes.web.link(nodes.templateWord(word), nodes.value(symbol), DEFERRED);
    }
  }
  const linker = builder.linkerOf(file);
  const words = new Map<Node, Node>();
  file.exprs.forEach((expr, id) => {
    if (expr.kind !== "call" || linker.layout.rootOf(id) !== id) return;
    const name = nameRegisteredBy(linker, expr);
    if (name) words.set(linker.origins.of(id, expr).nodes[0], nodes.templateWord(name));
  });
  for (const statement of linker.origins.statements) {
    nodes.web.link(words.get(statement) ?? rendering(builder), statement, DEFERRED);
  }
}

/** `euros` of `register.filter("euros", convert)` and of `register.filter(euros)`. */
function nameRegisteredBy({ file, targets }: FileLinker, call: CallExpr): string | undefined {
  const isPlain = call.owner === file.module.id && call.arguments.every(({ name }) => !name);
  if (!isPlain || !/^(filter|tag)$/.test(lastName(file.exprs, call.callee) ?? "")) return undefined;
  const [first = NONE, second] = call.arguments.map(({ value }) => value);
  const given = file.exprs[first];
  if (given?.kind === "string") return given.partial ? undefined : given.text;
  const [own, ...others] = given && second === undefined ? targets.definitionsOf(first) : [];
  // A decorator may give it another name.
  const isKnown = own?.file === file && own.fact.decorators.length === 0 && others.length === 0;
  return isKnown ? own.name : undefined;
}

/** The signals of `@receiver(order_paid)`, where the repository makes them all, and so sends them. */
export function signalsOfReceiver(
  { file: { exprs }, targets, builder }: FileLinker,
  decorator: CallExpr,
): Node[] | undefined {
  const call = exprs[decorator.callee];
  if (call.kind !== "call" || call.arguments.length === 0) return undefined;
  if (!/^django\.dispatch\.(\w+\.)?receiver$/.test(targets.externalNameOf(call.callee) ?? "")) {
    return undefined;
  }
  const isMade = ({ file, fact: { values } }: Variable) =>
    values.length > 0 && values.every((id) => {
      const value = file.exprs[id];
      const maker = value.kind === "call" &&
        builder.reading(file).targets.externalNameOf(value.callee);
      return /^django\.dispatch\.(\w+\.)?Signal$/.test(maker || "");
    });
  const found = call.arguments[0].name ? [] : targets.of(call.arguments[0].value);
  const signals = found.flatMap((it) =>
    it.kind === "variable" && isMade(it.variable) ? builder.nodes.variable(it.variable) : []
  );
  return signals.length > 0 && signals.length === found.length ? signals : undefined;
}

function linkCommand({ nodes }: WebBuilder, { path }: SourceFile): void {
  const name = nodes.word(posix.parse(path).name);
  nodes.web.link(name, nodes.module(path), { when: nodes.runsCommands, deferred: true });
  nodes.web.link(name, nodes.module(path), { when: nodes.spawns, deferred: true });
}

const DEFERRED = { deferred: true };
const MODULE_DOCSTRING = /^(?:#.*\n|\s)*r?("""|''')[^]*?\1/;
const MIGRATION = /(^|\/)migrations\/\w+\.py$/;
const LOADED_AT_START = /(^|\/)(apps|admin|models|(models|admin)\/__init__)\.py$/;
const NEVER_FOUND = /(^|\/)(__init__|admin|[aw]sgi|conf|setup|manage)\.py$/;
const URL_SETTINGS = /URLCONF|^[AW]SGI_APPLICATION$/;
const GENERIC_TEMPLATE = /_(list|detail|form|confirm_delete|archive\w*|filter)\.html$/;
/** The pages of `django.contrib.auth`'s own views. */
const LOGIN_TEMPLATE =
  /(^|\/)registration\/(login|logged_out|password_\w+_(form|done|confirm|complete))\.html$/;
const ERROR_TEMPLATE = /(^|\/)templates\/[45]\d\d\w*\.html$/;
const NO_MODEL = /^pydantic|^rest_framework\.|Form|Admin|Serializer|View|Backend|Field/;
const RELATED_NAME = /related_(?:query_)?name\s*=\s*["']([^"'+]+)["']/g;
const URL_MAKER = /^django\.(conf\.)?urls\.(\w+\.)?(path|re_path|url|include)$/;
