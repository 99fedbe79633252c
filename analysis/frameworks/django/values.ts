/**
 * What Django's managers, relations and shortcuts give. A query set stands as a sequence of its rows.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import { type MemberExpr, NONE } from "../../collect/facts.ts";
import type { LibraryModels } from "../../resolve/libraries.ts";
import type { Owner } from "../../resolve/rules/class_members.ts";
import {
  argument,
  type BuiltinCall,
  container,
  contentsOf,
  each,
  entryOf,
  itemsOf,
  type Model,
  plain,
  receiver,
  sequenceOf,
} from "../../resolve/rules/models.ts";
import { evaluate } from "../../resolve/rules/evaluate.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Values } from "../../resolve/solver/values.ts";
import type { SourceFile } from "../../resolve/source_file.ts";
import { callAt } from "../../resolve/written_calls.ts";
import { rowsOf } from "../rows.ts";
import { settingOf } from "../syntax.ts";
import { EDITOR, handedTo, VIEW } from "./handed.ts";
import { Models, type Relation } from "./models.ts";
import { finderOf, querySetOf, rowOf, USER } from "./rows.ts";

/** The methods that give another query set. */
const CHAINED = "all filter exclude order_by annotate alias distinct only defer using iterator " +
  "bulk_create none select_related prefetch_related select_for_update get_queryset";

const METHODS: Record<string, Model> = {
  ...each(CHAINED, receiver),
  ...each("first last create create_user create_superuser latest earliest", contentsOf(receiver)),
  ...each("aget afirst alast acreate", container("promise", contentsOf(receiver))),
  ...each("get_or_create update_or_create", container("tuple", contentsOf(receiver), plain)),
};

/** The first argument is a model or a query set. */
const foundRow: Model = (use) =>
  argument(0, "klass")(use).flatMap((value) => {
    if (value.kind === "class") return rowOf(use.s, value.definition);
    const isUser = value.kind === "external" && value.name === USER;
    return isUser ? rowOf(use.s, "User") : contentsOf(() => [value])(use);
  });

/** The first argument is a model, or a label such as `"shop.Book"`. */
const madeRow: Model = (use) => {
  const { s, call: { frame: { file }, written } } = use;
  const label = written?.expr.arguments[0]?.value ?? NONE;
  if (file.exprs[label]?.kind !== "string") return foundRow(use);
  const models = s.ground.service(Models).named(file, label);
  return models.length === 0 ? [s.make.result] : models.map((model) => rowOf(s, model));
};

const namedModel: Model = ({ s, call }) => {
  const models = s.ground.service(Models).named(call.frame.file, call.written?.id ?? NONE);
  return models.length === 0 ? [s.make.result] : models.map((definition) => {
    if (typeof definition !== "string") return s.make.class({ definition, open: false });
    return definition === "User" ? s.make.external(USER) : s.make.result;
  });
};

export const DJANGO_MODELS: Partial<LibraryModels> = {
  functions: {
    ...each("django.db.models.ForeignKey django.db.models.OneToOneField", relatedRow),
    ...each("mptt.models.TreeForeignKey mptt.fields.TreeForeignKey", relatedRow),
    ...each(
      "django.db.models.ManyToManyField django.contrib.contenttypes.fields.GenericRelation",
      sequenceOf(relatedRow),
    ),
    // A paginator and each of its pages stand as the rows that it is given.
    "django.core.paginator.Paginator": sequenceOf(itemsOf(argument(0, "object_list"))),
    "django.shortcuts.get_object_or_404": foundRow,
    "django.contrib.auth.get_user_model": namedModel,
    "django.apps.apps.get_model": namedModel,
    ...each("model_bakery.baker.make model_bakery.baker.prepare", madeRow),
    "django.shortcuts.get_list_or_404": sequenceOf(foundRow),
  },
  methods: { ...METHODS, ...each("get_page page", receiver) },
  containerTypes: each("django.db.models.QuerySet django.db.models.query.QuerySet", "sequence"),
  transparentTypes: ["django_stubs_ext.WithAnnotations"],
  handedTo,
  memberValues,
  inheritedMember(s, owner, name, bases) {
    if (bases.some((base) => MANAGER.test(base))) return managerMember(s, owner, name);
    const models = s.ground.service(Models);
    const isView = bases.some((base) => VIEW.test(base));
    if (owner.kind === "instance" && (isView || bases.some((base) => EDITOR.test(base)))) {
      const member = entryOf(isView ? OF_VIEW : OF_EDITOR, name);
      const rows = !member
        ? []
        : isView
        ? models.shownBy(owner.definition)
        : models.editedBy(owner.definition);
      return rows.length === 0 ? undefined : rows.map((model) => member!(s, model));
    }
    if (bases.length === 0 || !models.isModel(owner.definition)) return undefined;
    if (name === "objects" || name === "_default_manager") return [rowsOf(s, owner)];
    const relation = owner.kind === "instance" && models.backwards(owner.definition, name);
    return relation ? wayBack(s, relation) : undefined;
  },
  addedMember(s, cls, name) {
    const relation = cls === USER && s.ground.service(Models).backwards("User", name);
    return relation ? wayBack(s, relation) : [];
  },
};

/** `request.user`, and the manager of Django's own user, whose class is not in view. */
function memberValues(s: Solver, file: SourceFile, { object, name }: MemberExpr): Values {
  if ((name !== "user" && name !== "objects") || !file.language.hasKeywordArguments) return [];
  const models = s.ground.service(Models);
  if (name === "objects") {
    return models.named(file, object).includes("User") ? [querySetOf(s, "User")] : [];
  }
  const isRequest = lastName(file.exprs, object) === "request";
  return isRequest ? models.users().map((model) => rowOf(s, model)) : [];
}

/** What a form or a serializer has of its model. */
const OF_EDITOR = { instance: rowOf, save: finderOf, create: finderOf, update: finderOf };

/** What a generic view has of its model. */
const OF_VIEW: Readonly<Record<string, typeof rowOf>> = {
  object: rowOf,
  object_list: querySetOf,
  get_object: finderOf,
  get_queryset: (s, model) => s.make.method(querySetOf(s, model), "all"),
};

/** The way back is a subclass of the model's own manager, and so has its methods. */
function wayBack(s: Solver, { holder, kind }: Relation): Values {
  const row = { definition: holder, open: true };
  if (kind === "OneToOneField") return [s.make.instance(row)];
  const manager = settingOf(s.program, row.definition, "objects");
  const own = manager ? evaluate(s, s.root(manager.file), manager.id) : [];
  return [rowsOf(s, row), ...own.filter(({ kind }) => kind === "instance")];
}

export const MANAGER =
  /^django\.(?:db|contrib)\.[\w.]*(?:Manager|QuerySet)(?:\.from_queryset\(\))?$/;

function relatedRow({ s, call }: BuiltinCall): Values {
  const written = callAt(call.frame.file, call.written?.id ?? NONE);
  const targets = written ? s.ground.service(Models).targetsOf(written) : [];
  return targets.length === 0 ? [s.make.result] : targets.map((model) => rowOf(s, model));
}

/** A manager of the repository gives the rows of the models that declare it. */
function managerMember(s: Solver, owner: Owner, name: string): Values | undefined {
  const itself = s.make.method(rowsOf(s, owner), "first");
  if (name === "as_manager") return [itself];
  if (name !== "get" && !Object.hasOwn(METHODS, name)) return undefined;
  const models = s.ground.service(Models).managedBy(owner.definition);
  const keepsItsClass = METHODS[name] === receiver &&
    s.program.hierarchy.extendsExternal(owner.definition, /QuerySet$/);
  return models.length === 0 ? undefined : [
    ...models.map((definition) => s.make.method(rowsOf(s, { definition, open: true }), name)),
    ...keepsItsClass ? [itself] : [],
  ];
}
