/**
 * Django's models as they are declared: their fields, their relations in both directions, and their
 * managers. Only declarations are followed, so a rule of the solver may ask.
 * @module
 */

import { append, memo } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import { type Definition, definitionsOf, type SourceFile } from "../../resolve/source_file.ts";
import { allCallsNamed, argumentOf, type Call, callAt } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import {
  decoratorsOf,
  initializerOf,
  itemsAt,
  libraryNameOf,
  memberNamed,
  settingOf,
  stringAt,
} from "../syntax.ts";

/** A class of the repository, or the bare name of a library's model, such as `User`. */
export type Model = Definition | string;

export interface Relation {
  readonly field: Definition;
  /** The model that has the field. An abstract model hands its fields to each subclass. */
  readonly holder: Definition;
  readonly to: Model;
  readonly kind: string;
  /** Its `related_name`, or undefined where the way back is named after the field's class. */
  readonly relatedName: string | undefined;
  readonly queryName: string | undefined;
}

/** What one step of a lookup names, and the model to which it leads. */
export interface Step {
  readonly target: Definition;
  /** The part of the step that changes with the target: `shelf` in `shelf_id`. */
  readonly word: string;
  readonly next: Model | undefined;
}

export const MIGRATIONS = /(?:^|\/)migrations\/\d[^/]*\.py$/;

/** Get it with `s.ground.service(Models)`. */
export class Models {
  readonly #program: Program;
  readonly #isModel = new Map<Definition, boolean>();
  readonly #relations = new Map<Definition, Relation | undefined>();
  #waysBack?: Set<string>;
  #byLowerCase?: Map<string, Definition[]>;
  #incoming?: Map<Model, Relation[]>;

  constructor({ program }: Solver) {
    this.#program = program;
  }

  /** A library's abstract model is not in view, so a field gives a subclass of one away too. */
  isModel(cls: Definition | undefined): boolean {
    if (cls?.kind !== "class") return false;
    const { hierarchy } = this.#program;
    return memo(this.#isModel, cls, () =>
      hierarchy.extendsExternal(cls, MODEL_BASE) ||
      (hierarchy.extendsExternal(cls, /Model$/) &&
        hierarchy.classesOf(cls).some(({ members }) =>
          [...members.values()].some(({ file, fact }) => {
            const call = callAt(file, fact.values[0]);
            return call && libraryNameOf(this.#program, call).startsWith("django.db.models.");
          })
        )));
  }

  isField(member: Definition): boolean {
    const name = initializerOf(member)?.name ?? "";
    return /Field$|ForeignKey$/.test(name) && name !== "GenericForeignKey" &&
      this.isModel(member.parent);
  }

  /** The models that an expression names: a class, `"shop.Book"`, or the user model. */
  named(file: SourceFile, id: ExprId): Model[] {
    if (!file.exprs[id]) return [];
    const text = stringAt(file, id)?.word;
    if (text) return this.#labelled(text, file);
    const call = [id, ...file.assignmentsOf(id)].map((it) => callAt(file, it)).find(Boolean);
    if (call?.name === "get_model" && !MIGRATIONS.test(file.path)) {
      const parts = call.expr.arguments.slice(0, 2).map(({ value }) => stringAt(file, value)?.word);
      return parts.every(Boolean) ? this.#labelled(parts.join("."), file) : [];
    }
    const name = callAt(file, id)?.name ?? lastName(file.exprs, id);
    if (name === "AUTH_USER_MODEL" || name === "get_user_model") return this.users();
    return this.#program.declarationsOf(file, id).flatMap((found): Model | Model[] => {
      if (found.kind === "definition") {
        return this.isModel(found.definition) ? found.definition : [];
      }
      if (found.kind === "external") return /\.models\.([A-Z]\w*)$/.exec(found.name)?.[1] ?? [];
      const isUser = found.kind === "variable" &&
        callAt(found.variable.file, found.variable.fact.values[0])?.name === "get_user_model";
      return isUser ? this.users() : [];
    });
  }

  /** The models to which a relation's call leads. */
  targetsOf(call: Call): Model[] {
    const to = argumentOf(call, "to", 0);
    const owner = call.file.definitions[call.expr.owner];
    if (stringAt(call.file, to)?.word !== "self") return this.named(call.file, to);
    return [owner.kind === "class" ? owner : owner.parent!];
  }

  relationOf(field: Definition): Relation | undefined {
    return memo(this.#relations, field, () => {
      const call = initializerOf(field);
      const kind = call && RELATIONS.find((name) => call.name.endsWith(name));
      const [to] = kind && this.isModel(field.parent) ? this.targetsOf(call) : [];
      if (!kind || !to) return undefined;
      const option = (name: string) => stringAt(field.file, argumentOf(call, name))?.word;
      const relatedName = option("related_name");
      return {
        field,
        holder: field.parent!,
        to,
        kind,
        relatedName,
        queryName: option("related_query_name") ?? relatedName,
      };
    });
  }

  /** What `name` means in a lookup on a model. */
  step(model: Model, name: string): Step | undefined {
    const own = this.field(model, name);
    if (own) return own;
    const relation = this.#leadingTo(model).find(({ holder, queryName }) =>
      name === (queryName ?? holder.name.toLowerCase())
    );
    if (relation) {
      const { queryName, field, holder } = relation;
      return { target: queryName ? field : holder, word: name, next: holder };
    }
    // `prefetch_related` goes by attributes.
    const { relatedName, field, holder } = this.backwards(model, name) ?? {};
    return holder && {
      target: relatedName ? field! : holder,
      word: relatedName ?? holder.name.toLowerCase(),
      next: holder,
    };
  }

  /** The models whose name in lower case is this, in one app or in any. */
  inLowerCase(name: string, app: string | undefined): Definition[] {
    const program = this.#program;
    this.#byLowerCase ??= Map.groupBy(
      program.index.files.filter((path) => /(?:^|\/)models(?:\.py$|\/.*\.py$)/.test(path))
        .flatMap((path) => program.file(path).definitions.filter(({ kind }) => kind === "class")),
      (cls) => cls.name.toLowerCase(),
    );
    return (this.#byLowerCase.get(name) ?? [])
      .filter((cls) => this.isModel(cls) && (app ?? appOf(cls.path)) === appOf(cls.path));
  }

  /** The field that `name` or `name_id` is. */
  field(model: Model, name: string): Step | undefined {
    if (typeof model === "string") return undefined;
    const target = memberNamed(this.#program, model, name);
    if (target?.kind === "variable") {
      const call = initializerOf(target);
      const generic = call?.name === "GenericRelation" ? this.targetsOf(call)[0] : undefined;
      return { target, word: name, next: this.relationOf(target)?.to ?? generic };
    }
    const key = !target && name.endsWith("_id") && this.field(model, name.slice(0, -3));
    return key && this.isField(key.target) ? { ...key, next: undefined } : undefined;
  }

  /** The relation that an instance's attribute follows backwards, as `shelf.book_set` does. */
  backwards(model: Model, name: string): Relation | undefined {
    return this.#leadingTo(model).find((relation) => attributeOf(relation) === name);
  }

  /** The models that have a manager or a query set of this class. */
  managedBy(manager: Definition, seen = new Set<Definition>()): Definition[] {
    const program = this.#program;
    if (seen.has(manager)) return [];
    seen.add(manager);
    const classes = [manager, ...program.hierarchy.subclassesOf(manager)];
    return classes.flatMap(({ name, file }) =>
      program.filesWith(name, file).flatMap((user) =>
        user.mentionsOf(name).flatMap((id) => {
          const expr = user.exprs[id];
          const holder = "owner" in expr ? user.definitions[expr.owner] : undefined;
          // A manager makes its query set in `get_queryset`.
          const isMade = holder?.name === "get_queryset";
          const cls = isMade || holder?.kind === "variable" ? holder.parent : holder;
          const isIt = (isMade || this.isModel(cls)) &&
            program.definitionsOf(user, id).some((found) => classes.includes(found));
          return !isIt ? [] : isMade ? this.managedBy(cls!, seen) : cls!;
        })
      )
    );
  }

  /** The model in the `Meta` of a form or a serializer. */
  editedBy(cls: Definition): Definition[] {
    const meta = memberNamed(this.#program, cls, "Meta");
    const model = meta?.kind === "class" && settingOf(this.#program, meta, "model");
    return (model ? this.named(model.file, model.id) : []).filter((it) => typeof it !== "string");
  }

  /** The models that an admin is registered for, or that an inline names. */
  administeredBy(admin: Definition): Model[] {
    const program = this.#program;
    const model = settingOf(program, admin, "model");
    if (model) return this.named(model.file, model.id);
    const decorated = decoratorsOf(admin).filter(({ name }) => name === "register")
      .flatMap(({ file, expr }) => expr.arguments.flatMap(({ value }) => this.named(file, value)));
    if (decorated.length > 0) return decorated;
    return allCallsNamed(program, "register").flatMap((call) => {
      const given = argumentOf(call, "admin_class", 1);
      return given !== NONE && program.definitionsOf(call.file, given).includes(admin)
        ? itemsAt(call.file, argumentOf(call, "", 0)).flatMap((id) => this.named(call.file, id))
        : [];
    });
  }

  /** The model that a view names as its `model`, starts its `queryset` with, or serializes. */
  shownBy(view: Definition): Model[] {
    const program = this.#program;
    const getter = memberNamed(program, view, "get_queryset");
    const given = getter?.fact.returns.map((id) => ({ file: getter.file, id })) ?? [];
    const setting = settingOf(program, view, "model") ?? settingOf(program, view, "queryset") ??
      given.find((it) => this.#startOf(it.file, it.id).length > 0);
    if (!setting) {
      const serializer = settingOf(program, view, "serializer_class");
      return (serializer ? program.definitionsOf(serializer.file, serializer.id) : [])
        .flatMap((cls) => cls.kind === "class" ? this.editedBy(cls) : []);
    }
    return this.#startOf(setting.file, setting.id);
  }

  /** The model with which a chain such as `Book.objects.filter(…)` starts. */
  #startOf(file: SourceFile, id: ExprId): Model[] {
    for (
      let expr = file.exprs[id];
      expr.kind === "call" || expr.kind === "member";
      expr = file.exprs[id]
    ) {
      if (expr.kind === "member" && this.named(file, id).length > 0) break;
      id = expr.kind === "call" ? expr.callee : expr.object;
    }
    return this.named(file, id);
  }

  /** Whether an attribute of this name follows some relation backwards. */
  isWayBack(name: string): boolean {
    this.#waysBack ??= new Set([...this.#byTarget().values()].flat().map(attributeOf));
    return this.#waysBack.has(name);
  }

  #leadingTo(model: Model): readonly Relation[] {
    const family = typeof model === "string" ? [model] : this.#program.hierarchy.classesOf(model);
    return family.flatMap((each) => this.#byTarget().get(each) ?? []);
  }

  #byTarget(): ReadonlyMap<Model, readonly Relation[]> {
    const program = this.#program;
    if (!this.#incoming) {
      this.#incoming = new Map();
      const paths = new Set(RELATIONS.flatMap((name) => [...program.pathsWith(name)]));
      for (const path of [...paths].filter((path) => !MIGRATIONS.test(path)).sort()) {
        for (const field of program.file(path).definitions) {
          const relation = field.parent?.kind === "class" && this.relationOf(field);
          if (!relation) continue;
          for (const holder of this.#holdersOf(field.parent!)) {
            append(this.#incoming, relation.to, { ...relation, holder });
          }
        }
      }
    }
    return this.#incoming;
  }

  #holdersOf(cls: Definition): Definition[] {
    const isAbstract = ({ members }: Definition) =>
      members.has("Meta") &&
      definitionsOf(members.get("Meta")!).some((it) => it.members.has("abstract"));
    const heirs = isAbstract(cls) ? this.#program.hierarchy.subclassesOf(cls) : [];
    return heirs.length > 0 ? heirs.filter((it) => !isAbstract(it)) : [cls];
  }

  /** `"Book"` is a model of the same app, and `"shop.Book"` one of the app in a folder `shop`. */
  #labelled(label: string, from: SourceFile): Model[] {
    const [name, app] = label.split(".").reverse();
    const found = this.#program.filesWith(Key.symbol(name), from)
      .flatMap(({ definitions }) =>
        definitions.filter((it) => it.name === name && this.isModel(it))
      );
    const near = found.filter(({ path }) => appOf(path) === (app ?? appOf(from.path)));
    if (near.length > 0) return near;
    return app === "auth" || found.length === 0 ? [name] : found.length === 1 ? found : [];
  }

  /** The site's user model. */
  users(): Model[] {
    const program = this.#program;
    const labelled = [...program.pathsWith(Key.symbol("AUTH_USER_MODEL"))].flatMap((path) => {
      const file = program.file(path);
      const label = stringAt(file, file.module.members.get("AUTH_USER_MODEL")?.fact.values[0]);
      return label ? this.#labelled(label.word, file) : [];
    });
    return labelled.length > 0 ? [...new Set(labelled)] : ["User"];
  }
}

export function nameOf(model: Model): string {
  return typeof model === "string" ? model : model.name;
}

/** The folder of the app that holds a file of models. */
export function appFolderOf(path: string): string {
  return path.replace(/(?:(?<=^|\/)models\/.*|[^/]*)$/, "");
}

function attributeOf({ holder, kind, relatedName }: Relation): string {
  return relatedName ?? holder.name.toLowerCase() + (kind === "OneToOneField" ? "" : "_set");
}

function appOf(path: string): string {
  return appFolderOf(path).split("/").at(-2) ?? "";
}

const MODEL_BASE =
  /^django\.(?:db\.models(?:\.base)?\.Model$|contrib\.[\w.]+\.(?:models|base_user)\.\w+(?<!Manager)$)/;
const RELATIONS = ["ForeignKey", "OneToOneField", "ManyToManyField"];
