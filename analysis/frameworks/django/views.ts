/**
 * What a class-based view passes to its template.
 * @module
 */

import { evaluate } from "../../resolve/rules/evaluate.ts";
import { returnsOf } from "../../resolve/rules/calls.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Value, Values } from "../../resolve/solver/values.ts";
import type { Definition } from "../../resolve/source_file.ts";
import { Key } from "../../store/keys.ts";
import { memberNamed, settingOf, stringAt } from "../syntax.ts";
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
  const method = memberNamed(program, view, "get_context_data");
  if (!method?.isFunction) return [s.make.unknown()];
  const { file } = method;
  const root = s.root(file);
  // The context comes from the library's base class, so the solver keeps no entries for it.
  const stored = file.facts.stores.filter(({ target }) => {
    const slot = file.exprs[target];
    return slot.kind === "index" && slot.owner === method.id &&
      stringAt(file, slot.keys[0])?.word === name;
  });
  return stored.length > 0
    ? stored.flatMap(({ value }) => evaluate(s, root, value))
    : s.read(returnsOf(root, method)).flatMap(entryIn);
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
