/**
 * What a template's expressions give. A free name is what the views that render the template, and the
 * templates that include or extend it, pass under that name.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import { resultOf, returnsOf } from "../../resolve/rules/calls.ts";
import { contents, iterate } from "../../resolve/rules/containers.ts";
import { evaluate, queryOf } from "../../resolve/rules/evaluate.ts";
import { entryNamed } from "../../resolve/rules/literals.ts";
import { memberOf } from "../../resolve/rules/members.ts";
import { symbolsAmong } from "../../resolve/sites/member_symbols.ts";
import { type Frame, impliedCall } from "../../resolve/solver/frame.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import { isContainer, type Value, type Values } from "../../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { allCallsNamed, argumentOf, type Call, callAt } from "../../resolve/written_calls.ts";
import { signedInUser, viewContext, viewsDefaultingTo } from "../django/views.ts";
import type { Span } from "../framework.ts";
import { decoratorsOf, stringAt } from "../syntax.ts";
import { type Directive, directiveAt, isImport } from "./directives.ts";
import { RENDERS, TemplateFiles } from "./files.ts";
import { TemplateHelpers } from "./helpers.ts";

/** Undefined where Python's own rule holds. */
export function templateValue(s: Solver, frame: Frame, id: ExprId): Values | undefined {
  const { file } = frame;
  const expr = file.exprs[id];
  if (!file.language.hasKeywordArguments) return undefined;
  if (expr.kind === "name") {
    return expr.variable === NONE ? contextValue(s, file, expr.name) : undefined;
  }
  if (expr.kind === "member") {
    const isCalled = file.callOf(id) !== undefined;
    return [
      ...evaluate(s, frame, expr.object)
        .flatMap((owner) => attribute(s, frame, owner, expr.name, isCalled)),
      ...s.program.libraries.memberValues(s, file, expr),
    ];
  }
  const directive = directiveAt(file, id);
  if (directive && isImport(directive)) {
    const paths = s.ground.service(TemplateFiles).namedBy(directive);
    if (paths.length > 0) return paths.map((path) => s.make.module({ kind: "file", path }));
  }
  return directive && resultOfDirective(s, frame, directive);
}

/** The places that give templates their context. Get it with `s.ground.service`. */
class Renderers {
  readonly #known = new Map<SourceFile, readonly Renderer[]>();

  #processors?: readonly Definition[];

  constructor(private readonly s: Solver) {}

  /** The functions that add to every context: those that settings list, and Flask's decorated ones. */
  processors(): readonly Definition[] {
    const { program } = this.s;
    const filesWith = (...keys: string[]) =>
      keys.flatMap((key) => [...program.pathsWith(key)]).map((path) => program.file(path));
    return this.#processors ??= [
      ...filesWith("context_processors").flatMap((file) =>
        file.mentionsOf("context_processors").flatMap((id) => {
          const names = stringAt(file, id)?.word.split(".") ?? [];
          return names.length > 1
            ? symbolsAmong(this.s, program.declarations.alongPath(file, names).at(-1)!)
            : [];
        })
      ),
      ...filesWith("context_processor", "app_context_processor").flatMap(({ definitions }) =>
        definitions.filter((it) =>
          decoratorsOf(it).some(({ name }) => name.endsWith("context_processor"))
        )
      ),
    ].filter(({ isFunction }) => isFunction);
  }

  /** The functions that give Flask-Login its `current_user`. */
  userLoaders(): Definition[] {
    return allCallsNamed(this.s.program, "user_loader").flatMap(({ file, id }) =>
      file.definitions.filter(({ fact }) => fact.decorators.includes(id))
    );
  }

  of(template: SourceFile): readonly Renderer[] {
    return memo(
      this.#known,
      template,
      () => [
        ...this.s.service(TemplateFiles).stringsNaming(template).flatMap((span) =>
          renderersAt(this.s.program, span)
        ),
        ...viewsDefaultingTo(this.s, template.path).map((view) => ({ view })),
      ],
    );
  }
}

/** A call that is given the template's name, with that argument; or a view class that names it. */
type Renderer = { readonly call: Call; readonly name: ExprId } | { readonly view: Definition };

function renderersAt(
  program: Program,
  { file, id }: Pick<Span, "file" | "id">,
  wrappers = MAX_WRAPPERS,
): Renderer[] {
  return file.consumersOf(id).flatMap(({ kind, by }): Renderer[] => {
    if (kind === "variable") {
      const { owner } = file.variable(by);
      return owner.kind === "class" ? [{ view: owner }] : [];
    }
    const call = kind === "part" ? callAt(file, by) : undefined;
    if (call && file.isTemplate && call.expr.form === "call") {
      // As in `{% include theme("row.html") %}`.
      return renderersAt(program, { file, id: by }, wrappers);
    }
    if (call && (file.isTemplate || RENDERS.test(call.name))) return [{ call, name: id }];
    if (call) {
      // A helper may be given the name, and render it with a context of its own.
      return (wrappers > 0 ? program.definitionsOf(file, call.expr.callee) : [])
        .filter(({ kind }) => kind === "function").flatMap(({ file, fact }) =>
          fact.parameters.filter(({ name }, index) => argumentOf(call, name, index) === id)
            .flatMap(({ expr }) => renderersAt(program, { file, id: expr }, wrappers - 1))
        );
    }
    const isChoice = kind === "read" || (kind === "part" && file.exprs[by].kind === "either");
    return isChoice ? renderersAt(program, { file, id: by }, wrappers) : [];
  });
}

function contextValue(s: Solver, template: SourceFile, name: string): Values {
  return s.read(
    s.root(template).query(`context ${name}`, (s) => {
      const renderers = s.ground.service(Renderers);
      const shared = renderers.processors()
        .flatMap((processor) => s.read(returnsOf(s.root(processor.file), processor)))
        .flatMap((context) => context.kind === "literal" ? entryNamed(s, context, name) : []);
      if (name === "current_user") {
        shared.push(
          ...renderers.userLoaders().flatMap((it) => s.read(returnsOf(s.root(it.file), it))),
        );
      }
      if (name === "user") shared.push(...signedInUser(s));
      const own = renderers.of(template).flatMap((renderer) =>
        "view" in renderer
          ? viewContext(s, renderer.view, name, (context) => entryIn(s, context, name))
          : passedBy(s, template, renderer.call, renderer.name, name)
      );
      return [...shared, ...renderers.of(template).length > 0 ? own : [s.make.unknown()]];
    }),
  );
}

function passedBy(
  s: Solver,
  template: SourceFile,
  call: Call,
  templateName: ExprId,
  name: string,
): Values {
  const { file, expr } = call;
  const root = s.root(file);
  const keyword = argumentOf(call, name);
  if (keyword !== NONE) return evaluate(s, root, keyword);
  if (file.isTemplate) return contextValue(s, file, name);
  const entryOf = (context: Value) => entryIn(s, context, name);
  if (call.name === "inclusion_tag") {
    return file.definitions.filter((it) => decoratorsOf(it).some(({ id }) => id === call.id))
      .flatMap((tag) => s.read(returnsOf(root, tag))).flatMap(entryOf);
  }
  // `get_template(name).render(context)`.
  const chained = file.consumersOf(call.id).map(({ by }) => callAt(file, file.callOf(by)))
    .find((next) => next?.name === "render" && next.receiver === call.id);
  if (chained) return passedBy(s, template, chained, NONE, name);
  const after = expr.arguments.findIndex(({ value }) => value === templateName) + 1;
  // Django's `render(request, name)` adds the request itself.
  if (name === "request" && after === 2) return evaluate(s, root, expr.arguments[0].value);
  const written = file.exprs[templateName];
  const isComputed = written?.kind === "string" && written.partial;
  // Of the calls that choose a computed name, only those that spell a part of this one count.
  const isForIt = ({ file, expr }: Call) =>
    !isComputed ||
    expr.arguments.every(({ value }) => template.path.includes(stringAt(file, value)?.word ?? ""));
  const spreads = expr.arguments.filter(({ kind }) => kind === "keyword_spread");
  return [argumentOf(call, "context", after), ...spreads.map(({ value }) => value)].flatMap((id) =>
    callAt(file, id)?.name === "locals"
      ? file.facts.variables.filter((it) => it.name === name && it.owner === expr.owner)
        .flatMap(({ values }) => values).flatMap((value) => evaluate(s, root, value))
      : contextsAt(s, file, id, isForIt, MAX_WRAPPERS).flatMap(entryOf)
  );
}

/** A context is often handed down through a few helpers, whose annotation says only `dict`. */
function contextsAt(
  s: Solver,
  file: SourceFile,
  id: ExprId,
  isWanted: (call: Call) => boolean,
  wrappers: number,
): Values {
  if (id === NONE) return [];
  const sources = file.assignmentsOf(id);
  const only = sources.length === 1 && wrappers > 0 ? file.exprs[sources[0]] : undefined;
  if (only?.kind !== "parameter" || file.definitions[only.definition].kind !== "function") {
    return evaluate(s, s.root(file), id);
  }
  const helper = file.definitions[only.definition];
  const calls = allCallsNamed(s.program, helper.name)
    .filter((call) => s.program.definitionsOf(call.file, call.expr.callee).includes(helper));
  const { name, kind } = helper.fact.parameters[only.index];
  if (calls.length === 0 || kind !== "either") return evaluate(s, s.root(file), id);
  return calls.filter(isWanted).flatMap((call) =>
    contextsAt(s, call.file, argumentOf(call, name, only.index), () => true, wrappers - 1)
  );
}

const MAX_WRAPPERS = 3;

function entryIn(s: Solver, context: Value, name: string): Values {
  return context.kind === "literal" ? entryNamed(s, context, name) : [s.make.unknown()];
}

/** A dot looks up a key or an attribute, and Django calls what it finds. */
function attribute(s: Solver, frame: Frame, owner: Value, name: string, isCalled: boolean): Values {
  if (
    isContainer(owner) && owner.shape === "mapping" && !/^(?:items|keys|values|get)$/.test(name)
  ) {
    return owner.kind === "literal" ? entryNamed(s, owner, name) : contents(s, owner);
  }
  // A page of rows has them as `items`, or as `object_list` in Django.
  if (isContainer(owner) && owner.shape === "sequence" && /^(?:items|object_list)$/.test(name)) {
    return [owner];
  }
  const members = memberOf(s, frame, owner, name);
  // A module is a template that Jinja imported.
  return isCalled || owner.kind === "module"
    ? members
    : members.flatMap((member) =>
      member.kind === "function" || member.kind === "method"
        ? resultOf(s, member, impliedCall(frame.root))
        : member
    );
}

function resultOfDirective(s: Solver, frame: Frame, { span, kind, name, expr }: Directive): Values {
  const given = expr.arguments.map(({ value }) => value);
  const helpers = s.ground.service(TemplateHelpers).named(span, kind);
  if (helpers.length > 0) {
    const call = impliedCall(frame.root, given.map((id) => queryOf(frame, id)));
    return helpers.flatMap((definition) => resultOf(s, s.make.function({ definition }), call));
  }
  if (kind === "filter" && KEEPS_ITEMS.test(name)) return evaluate(s, frame, given[0]);
  if (kind === "filter" && /^(?:first|last|random)$/.test(name)) {
    return evaluate(s, frame, given[0]).flatMap((value) => iterate(s, frame, value));
  }
  return [s.make.unknown()];
}

const KEEPS_ITEMS = /^(?:dictsort\w*|sort|reverse|list|unique|selectattr|rejectattr)$/;
