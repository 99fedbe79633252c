/**
 * What Django hands to the methods of its classes and to receivers: the `obj` of an admin's column,
 * the `instance` of a serializer's `update`, the `form` of `form_valid`.
 * @module
 */

import type { Solver } from "../../resolve/solver/solver.ts";
import type { Values } from "../../resolve/solver/values.ts";
import type { Definition } from "../../resolve/source_file.ts";
import { argumentOf, callAt } from "../../resolve/written_calls.ts";
import { decoratorsOf, initializerOf, itemsAt, settingOf, stringAt } from "../syntax.ts";
import { type Model, Models } from "./models.ts";
import { querySetOf, rowOf } from "./rows.ts";

export const VIEW = /^(?:django\.views|rest_framework\.(?:viewsets|generics))\./;
export const EDITOR = /Model(?:Form|Serializer)$/;

export function handedTo(s: Solver, fn: Definition, index: number): Values | undefined {
  if (!fn.file.language.hasKeywordArguments) return undefined;
  const found = fn.kind === "method" && index > 0 && fn.parent?.kind === "class"
    ? ofMethod(s, fn, fn.parent, index)
    : ofReceiver(s, fn, index);
  return found.length > 0 ? found : undefined;
}

/** Instances of the classes that a view's `form_class` or `serializer_class` names. */
export function helpersOf({ program, make }: Solver, view: Definition, option: string): Values {
  const setting = settingOf(program, view, option);
  return (setting ? program.definitionsOf(setting.file, setting.id) : [])
    .filter(({ kind }) => kind === "class")
    .map((definition) => make.instance({ definition, open: true }));
}

function ofMethod(s: Solver, method: Definition, cls: Definition, index: number): Values {
  const { hierarchy } = s.program;
  const models = s.ground.service(Models);
  const { name } = method.fact.parameters[index];
  const rows = (classes: readonly Model[]) => classes.map((model) => rowOf(s, model));
  if (index === 1 && hierarchy.extendsExternal(cls, /ModelSerializer$/)) {
    const takesRow = /^(?:update|to_representation)$/.test(method.name) || computesField(method);
    return takesRow ? rows(models.editedBy(cls)) : [];
  }
  if (index === 1 && hierarchy.extendsExternal(cls, VIEW)) {
    if (/^form_(?:in)?valid$/.test(method.name)) return helpersOf(s, cls, "form_class");
    if (/^perform_(?:create|update)$/.test(method.name)) {
      return helpersOf(s, cls, "serializer_class");
    }
    return method.name === "perform_destroy" ? rows(models.shownBy(cls)) : [];
  }
  if (!hierarchy.extendsExternal(cls, /Admin$|Inline$/)) return [];
  const classes = models.administeredBy(cls);
  if (name === "queryset") return classes.map((model) => querySetOf(s, model));
  // An inline's hooks are handed the row of the admin around it.
  const isHook = name === "obj" && hierarchy.extendsExternal(cls, /Admin$/);
  return isHook || (index === 1 && isColumn(s, method)) ? rows(classes) : [];
}

/** Whether a `SerializerMethodField` calls it. An inherited field is taken to call its `get_…`. */
function computesField({ name, parent, fact, file }: Definition): boolean {
  return (name.startsWith("get_") && fact.parameters.length === 2 && !OWN_GETTERS.test(name)) ||
    file.definitions.some((field) => {
      const call = field.parent === parent ? initializerOf(field) : undefined;
      return call?.name === "SerializerMethodField" &&
        stringAt(file, argumentOf(call, "method_name", 0))?.word === name;
    });
}

/** The methods of REST framework's own that look like a field's. */
const OWN_GETTERS = /^get_(?:value|attribute|uniqueness_\w+|unique_\w+)$/;

function isColumn({ program }: Solver, method: Definition): boolean {
  return decoratorsOf(method).some(({ name }) => name === "display") ||
    ["list_display", "readonly_fields"].some((option) => {
      const list = settingOf(program, method.parent!, option);
      return list &&
        itemsAt(list.file, list.id).some((id) => stringAt(list.file, id)?.word === method.name);
    });
}

/** The `instance` of a function that is connected to a model's signal, in its own file. */
function ofReceiver(s: Solver, fn: Definition, index: number): Values {
  const { file, fact: { parameters } } = fn;
  if (parameters[index].name !== "instance" || parameters.at(-1)!.kind !== "keyword_rest") {
    return [];
  }
  const connections = file.mentionsOf(fn.name).flatMap((id) => file.consumersOf(id))
    .flatMap(({ kind, by }) => kind === "part" ? callAt(file, by) ?? [] : []);
  return [...decoratorsOf(fn), ...connections]
    .filter(({ name }) => name === "receiver" || name === "connect")
    .flatMap((call) => s.ground.service(Models).named(file, argumentOf(call, "sender", 1)))
    .map((model) => rowOf(s, model));
}
