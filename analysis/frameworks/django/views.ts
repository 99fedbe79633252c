/**
 * What a class-based view passes to its template.
 * @module
 */

import type { ExprId } from "../../collect/facts.ts";
import { evaluate } from "../../resolve/rules/evaluate.ts";
import { returnsOf } from "../../resolve/rules/calls.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Value, Values } from "../../resolve/solver/values.ts";
import { type Definition, definitionsOf } from "../../resolve/source_file.ts";
import { callsNamed } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import { settingOf, stringAt } from "../syntax.ts";
import { helpersOf } from "./handed.ts";
import { Models, nameOf } from "./models.ts";
import { querySetOf, rowOf } from "./rows.ts";

/** `entryIn` looks `name` up in a context that the view makes itself. */
export function viewContext(
  s: Solver,
  view: Definition,
  name: string,
  entryIn: (context: Value) => Values,
): Values {
  const { program } = s;
  const instanceOf = (definition: Definition) => s.make.instance({ definition, open: true });
  if (name === "view") return [instanceOf(view)];
  const forms = name === "form" ? helpersOf(s, view, "form_class") : [];
  if (forms.length > 0) return forms;
  const isList = program.hierarchy.extendsExternal(view, /ListView$|FilterView$/);
  const chosen = settingOf(program, view, "context_object_name");
  for (const model of s.ground.service(Models).shownBy(view)) {
    const suffix = isList ? "_list" : "";
    const own = (chosen && stringAt(chosen.file, chosen.id)?.word) ??
      nameOf(model).toLowerCase() + suffix;
    if (name === own || name === `object${suffix}` || (isList && name === "page_obj")) {
      return [isList ? querySetOf(s, model) : rowOf(s, model)];
    }
  }
  // Each class in line adds to the context, and the first that names an entry has the last word.
  const methods = program.hierarchy.classesOf(view)
    .flatMap(({ members }) => members.get("get_context_data") ?? []).flatMap(definitionsOf);
  for (const method of methods) {
    const given = entriesIn(method, name);
    if (given.length > 0) return given.flatMap((id) => evaluate(s, s.root(method.file), id));
  }
  const [own] = methods;
  return own ? s.read(returnsOf(s.root(own.file), own)).flatMap(entryIn) : [s.make.unknown()];
}

/** The context comes from the library's base class, so the solver keeps no entries for it. */
function entriesIn({ file, id: owner }: Definition, name: string): ExprId[] {
  const stored = file.facts.stores.filter(({ target }) => {
    const slot = file.exprs[target];
    return slot.kind === "index" && slot.owner === owner &&
      stringAt(file, slot.keys[0])?.word === name;
  });
  const passed = ["update", "get_context_data"].flatMap((it) => callsNamed(file, it))
    .filter(({ expr }) => expr.owner === owner).flatMap(({ expr }) => expr.arguments)
    .flatMap((given) => {
      const dict = file.exprs[given.value];
      if (given.name || dict.kind !== "container") return given.name === name ? [given.value] : [];
      return dict.entries.filter(({ key }) => stringAt(file, key)?.word === name).map(({ value }) =>
        value
      );
    });
  return [...stored.map(({ value }) => value), ...passed];
}

/** The `user` that Django's own context processor gives every template. */
export function signedInUser(s: Solver): Values {
  const isDjango = s.program.pathsWith(Key.package("django")).size > 0;
  return isDjango ? s.ground.service(Models).users().map((model) => rowOf(s, model)) : [];
}

/** The generic views that name no template, and so use this one: `shop/book_detail.html`. */
export function viewsDefaultingTo(s: Solver, template: string): Definition[] {
  const { program } = s;
  const [, name, suffix] =
    /(?:^|\/)templates\/\w+\/([a-z\d]+)_(detail|list|form|confirm_delete)\.html$/.exec(template) ??
      [];
  return (name ? DEFAULT_VIEWS[suffix] : []).flatMap((base) =>
    [...program.pathsWith(Key.base(base))].flatMap((path) => program.file(path).definitions)
      .filter((view) =>
        view.kind === "class" &&
        program.hierarchy.extendsExternal(view, new RegExp(`\\.${base}$`)) &&
        !settingOf(program, view, "template_name") &&
        s.ground.service(Models).shownBy(view).some((model) => nameOf(model).toLowerCase() === name)
      )
  );
}

const DEFAULT_VIEWS: Readonly<Record<string, readonly string[]>> = {
  detail: ["DetailView"],
  list: ["ListView"],
  form: ["CreateView", "UpdateView"],
  confirm_delete: ["DeleteView"],
};
