/**
 * What Django's managers, relations and shortcuts give. A query set stands as a sequence of its rows.
 * @module
 */

import { NONE } from "../../collect/facts.ts";
import type { LibraryModels } from "../../resolve/libraries.ts";
import type { Owner } from "../../resolve/rules/class_members.ts";
import {
  argument,
  type BuiltinCall,
  container,
  contentsOf,
  each,
  itemsOf,
  type Model,
  plain,
  receiver,
  sequenceOf,
} from "../../resolve/rules/models.ts";
import { evaluate } from "../../resolve/rules/evaluate.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Value, Values } from "../../resolve/solver/values.ts";
import { callAt } from "../../resolve/written_calls.ts";
import { rowsOf } from "../rows.ts";
import { settingOf } from "../syntax.ts";
import { Models, type Relation } from "./models.ts";

/** The methods that give another query set. */
const CHAINED = "all filter exclude order_by annotate alias distinct only defer using iterator " +
  "none select_related prefetch_related select_for_update get_queryset";

const METHODS: Record<string, Model> = {
  ...each(CHAINED, receiver),
  ...each("first last create latest earliest", contentsOf(receiver)),
  ...each("aget afirst alast acreate", container("promise", contentsOf(receiver))),
  ...each("get_or_create update_or_create", container("tuple", contentsOf(receiver), plain)),
};

/** The first argument is a model or a query set. */
const rowOf: Model = (use) =>
  argument(0, "klass")(use).flatMap((value) =>
    value.kind === "class"
      ? use.s.make.instance({ definition: value.definition, open: true })
      : contentsOf(() => [value])(use)
  );

export const DJANGO_MODELS: Partial<LibraryModels> = {
  functions: {
    ...each("django.db.models.ForeignKey django.db.models.OneToOneField", relatedRow),
    "django.db.models.ManyToManyField": sequenceOf(relatedRow),
    // A paginator and each of its pages stand as the rows that it is given.
    "django.core.paginator.Paginator": sequenceOf(itemsOf(argument(0, "object_list"))),
    "django.shortcuts.get_object_or_404": rowOf,
    "django.shortcuts.get_list_or_404": sequenceOf(rowOf),
  },
  methods: { ...METHODS, ...each("get_page page", receiver) },
  containerTypes: each("django.db.models.QuerySet django.db.models.query.QuerySet", "sequence"),
  transparentTypes: ["django_stubs_ext.WithAnnotations"],
  inheritedMember(s, owner, name, bases) {
    if (bases.some((base) => MANAGER.test(base))) return managerMember(s, owner, name);
    const models = s.ground.service(Models);
    if (owner.kind === "instance" && bases.some((base) => VIEW.test(base))) {
      const rows = Object.hasOwn(OF_VIEW, name) ? models.shownBy(owner.definition) : [];
      return rows.length === 0
        ? undefined
        : rows.map((definition) => OF_VIEW[name](s, { definition, open: true }));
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

const USER = "django.contrib.auth.models.User";

const VIEW = /^(?:django\.views|rest_framework\.(?:viewsets|generics))\./;

/** What a generic view has of its model. */
const OF_VIEW: Readonly<
  Record<string, (s: Solver, row: Pick<Owner, "definition" | "open">) => Value>
> = {
  object: (s, row) => s.make.instance(row),
  object_list: rowsOf,
  get_object: (s, row) => s.make.method(rowsOf(s, row), "first"),
  get_queryset: (s, row) => s.make.method(rowsOf(s, row), "all"),
};

/** The way back is a subclass of the model's own manager, and so has its methods. */
function wayBack(s: Solver, { field, kind }: Relation): Values {
  const row = { definition: field.parent!, open: true };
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
  return targets.length === 0
    ? [s.make.result]
    : targets.map((model) =>
      model === "User"
        ? s.make.external(USER, "instance")
        : typeof model === "string"
        ? s.make.result
        : s.make.instance({ definition: model, open: true })
    );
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
