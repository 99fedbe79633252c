/**
 * The fields that queries and classes of options name in keywords and strings, such as
 * `filter(shelf__room=…)`, `order_by("-pages")` and `list_display`. A word counts only where its
 * model is known.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import { type ContainerExpr, type ExprId, type IndexExpr, NONE } from "../../collect/facts.ts";
import { entryOf } from "../../resolve/rules/models.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, type Call, callAt } from "../../resolve/written_calls.ts";
import type { Link, Linker, Span } from "../framework.ts";
import {
  callGiven,
  classAround,
  initializerOf,
  libraryNameOf,
  memberNamed,
  membersIn,
  partsOf,
  wordsIn,
} from "../syntax.ts";
import { classesAt } from "../rows.ts";
import { appFolderOf, MIGRATIONS, type Model, Models } from "./models.ts";
import { Queries } from "./queries.ts";

/** Where a word is looked up: among a model's fields, and before that among a class's own members. */
interface Scope {
  readonly models: readonly Model[];
  readonly own?: Definition;
  /** Whether it may also name a method or a property of the model. */
  readonly takesAttributes?: boolean;
}

export class Lookups implements Linker {
  readonly #models: Models;
  readonly #queries: Queries;

  constructor(private readonly s: Solver) {
    this.#models = s.ground.service(Models);
    this.#queries = s.service(Queries);
  }

  wordsFor(definition: Definition): string[] {
    const { name, parent, file } = definition;
    if (!file.language.hasKeywordArguments) return [];
    if (this.#models.isModel(definition)) return [name, name.toLowerCase()];
    if (parent?.kind !== "class") return [];
    const relation = this.#models.relationOf(definition);
    if (relation) return [name, relation.relatedName ?? "", relation.queryName ?? ""];
    const classes = [parent, ...this.s.program.hierarchy.subclassesOf(parent)];
    const isOurs = classes.some((cls) => this.#models.isModel(cls) || this.#isOptions(cls));
    return isOurs ? [name] : [];
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    if (MIGRATIONS.test(file.path) || !file.language.hasKeywordArguments) return [];
    const written = file.isTemplate ? [] : wordsIn(file, word).flatMap((span) => {
      const scopes = span.isKeyword ? this.#ofKeyword(span) : this.#around(file, span.id);
      const kind = span.isKeyword ? "keyword" : "string";
      return [
        ...scopes.flatMap((scope) => this.#along(span, scope, kind)),
        ...this.#labelled(span),
      ];
    });
    return [
      ...written,
      ...this.#boundFields(file, word),
      ...this.#attributes(file, word),
      ...this.#methods(file, word),
    ];
  }

  migrationsOf(definition: Definition): string | undefined {
    if (!this.#models.isField(definition)) return undefined;
    const folder = `${appFolderOf(definition.path)}migrations/`;
    return this.s.program.index.has(`${folder}__init__.py`) ? folder : undefined;
  }

  /** Follows `shelf__room__iexact` as far as it names fields. */
  #along(span: Span, { models, own, takesAttributes }: Scope, kind: Link["kind"]): Link[] {
    const { program } = this.s;
    const sign = /^[-=^@$]?/.exec(span.word)![0].length;
    const bare = { ...span, at: span.at + sign, word: span.word.slice(sign) };
    const steps = partsOf(bare, bare.word.includes(".") ? "." : "__");
    const declared = own && memberNamed(program, own, bare.word);
    const links: Link[] = declared ? [{ ...bare, target: declared, kind }] : [];
    if (declared && !mirrorsField(declared)) return links;
    for (const start of models) {
      let model: Model | undefined = start;
      for (const step of steps) {
        if (!model) break;
        const found = this.#models.step(model, step.word);
        const target = found?.target ??
          (takesAttributes && typeof model !== "string" && memberNamed(program, model, step.word));
        if (target) links.push({ ...step, word: found?.word ?? step.word, target, kind });
        model = found?.next;
      }
    }
    return links;
  }

  #ofKeyword({ file, id, word }: Span): Scope[] {
    const call = callAt(file, id)!;
    if (TAKES_LOOKUPS.test(call.name) && call.receiver !== NONE) {
      return word === "defaults" ? [] : [{ models: this.#queries.ofQuerySet(file, call.receiver) }];
    }
    if (call.name === "save" && word !== "commit") {
      // A serializer adds them to its data. Its own fields have no say in them.
      return classesAt(this.s, file, call.receiver)
        .filter((cls) => this.s.program.hierarchy.extendsExternal(cls, /ModelSerializer$/))
        .map((cls) => ({ models: this.#models.editedBy(cls) }));
    }
    const library = libraryNameOf(this.s.program, call);
    if (call.name === "dict" && call.receiver === NONE) return this.#ofKeys(file, id);
    if (/^model_bakery\.\w+\.(?:make|prepare)$/.test(library)) {
      return [{ models: this.#models.named(file, argumentOf(call, "_model", 0)) }];
    }
    if (/^django\.shortcuts\.a?get_\w+_or_404$/.test(library)) return [this.#ofShortcut(call)];
    if (/^django\.db\.models\.(?:\w+\.)?(?:Q|When)$/.test(library)) {
      return word === "then" ? [] : this.#around(file, id);
    }
    // The language itself ties `Book(shelf=…)` to its field, but not `Book(shelf_id=…)`.
    return word.endsWith("_id") ? [{ models: this.#models.named(file, call.expr.callee) }] : [];
  }

  #ofShortcut(call: Call): Scope {
    const first = argumentOf(call, "klass", 0);
    const named = this.#models.named(call.file, first);
    return { models: named.length > 0 ? named : this.#queries.ofQuerySet(call.file, first) };
  }

  /** The queries and options in which a string or an expression such as `Q(…)` ends up. */
  #around(file: SourceFile, id: ExprId, seen = new Set<ExprId>(), isOuter = false): Scope[] {
    if (seen.has(id)) return [];
    seen.add(id);
    const onwards = (by: ExprId, outer = isOuter) => this.#around(file, by, seen, outer);
    const isText = !isExpression(file, id);
    return file.consumersOf(id).flatMap(({ kind, by }) => {
      if (kind === "read") return onwards(by);
      if (kind === "variable") return this.#ofOption(file, by);
      const user = kind === "part" ? file.exprs[by] : undefined;
      switch (user?.kind) {
        case "container": {
          const isKey = user.entries.some(({ key }) => key === id);
          if (user.type === "dict" && !isKey && isText) {
            const label = file.exprs[user.entries.find(({ value }) => value === id)?.key ?? NONE];
            if (label?.kind !== "string" || label.text !== "fields") return [];
          }
          // A set of fields is a heading and its options.
          const isHeading = user.type === "tuple" && user.entries[0].value === id &&
            (file.exprs[user.entries[1]?.value] as ContainerExpr | undefined)?.type === "dict";
          if (isHeading) return [];
          return isKey ? this.#ofKeys(file, by) : onwards(by);
        }
        case "either":
          return onwards(by);
        case "operator":
          return /^__i?(?:or|and|xor|invert|add|sub|mul|truediv|neg)__$/.test(user.method)
            ? onwards(by)
            : [];
        case "member":
          return !isText && (isOuter || /^(?:asc|desc)$/.test(user.name)) ? onwards(by) : [];
        case "index":
          if (isOuter) return onwards(by);
          return [...this.#ofCleanedData(file, user.object), ...this.#ofEntry(file, user)];
        case "call": {
          const call = callAt(file, by)!;
          if (user.callee === id) return onwards(by);
          const given = user.arguments.find(({ value }) => value === id);
          return given ? this.#ofArgument(call, given.name, id, isOuter, onwards) : [];
        }
        default:
          return [];
      }
    });
  }

  #ofArgument(
    call: Call,
    keyword: string,
    id: ExprId,
    isOuter: boolean,
    onwards: (by: ExprId, isOuter?: boolean) => Scope[],
  ): Scope[] {
    const { file, name, receiver } = call;
    const isText = !isExpression(file, id);
    const isFirst = call.expr.arguments[0].value === id;
    if (keyword === "limit_choices_to" || keyword === "to_field") {
      return [{ models: this.#models.targetsOf(call) }];
    }
    if (keyword === "slug_field" || keyword === "to_field_name") {
      return [{ models: this.#queries.ofQuerySet(file, argumentOf(call, "queryset")) }];
    }
    const library = libraryNameOf(this.s.program, call);
    if (/^django\.(?:db\.models|contrib\.postgres)\./.test(library) && !TAKES_LOOKUPS.test(name)) {
      if (/^(?:Subquery|Exists)$/.test(name)) return isOuter ? onwards(call.id, false) : [];
      const takesText = !/^(?:Value|Q|RawSQL)$|Field$|^ForeignKey$/.test(name) &&
        (keyword ? TEXT_OPTIONS.test(keyword) : isFirst || !/^(?:Trunc|Extract)$/.test(name));
      return isText && !takesText ? [] : onwards(call.id, isOuter || name === "OuterRef");
    }
    if (isOuter) return onwards(call.id);
    if (/_or_404$/.test(name)) return isText ? [] : [this.#ofShortcut(call)];
    if (isText && OPTION_KEYWORDS.test(keyword) && /^(?:django|rest_framework)/.test(library)) {
      const models = this.#queries.ofOptions(classAround(file.definitions[call.expr.owner]));
      return [{ models, takesAttributes: keyword === "source" }];
    }
    if (receiver === NONE) return [];
    // `query.add(Q(…), Q.OR)` and `conditions.append(Q(…))` add to what their receiver was made as.
    if (!isText && /^(?:add|append)$/.test(name)) {
      return file.assignmentsOf(receiver).flatMap((made) => onwards(made));
    }
    if (keyword === "update_fields" || name === "refresh_from_db") {
      return [{ models: this.#queries.ofRow(file, receiver) }];
    }
    if (name === "get_field") {
      const meta = file.exprs[receiver];
      return meta.kind === "member" ? [{ models: this.#models.named(file, meta.object) }] : [];
    }
    if (isText && isFirst && /^(?:get|pop)$/.test(name)) return this.#ofCleanedData(file, receiver);
    if (isText && isFirst && /^(?:add|has)_error$/.test(name)) return this.#ofForm(file, receiver);
    const isTaken = isText
      ? TAKES_NAMES.test(name) && (!keyword || /fields$|^field_name$/.test(keyword))
      : TAKES_NAMES.test(name) || TAKES_LOOKUPS.test(name);
    return isTaken ? [{ models: this.#queries.ofQuerySet(file, receiver) }] : [];
  }

  /** The keys of `defaults={…}`, of `filter(**{…})`, and of options such as `widgets`. */
  #ofKeys(file: SourceFile, dict: ExprId): Scope[] {
    return file.consumersOf(dict).flatMap(({ kind, by }) => {
      if (kind === "variable") return this.#ofOption(file, by);
      if (kind === "read") return this.#ofKeys(file, by);
      const call = kind === "part" ? callAt(file, by) : undefined;
      const given = call?.expr.arguments.find(({ value }) => value === dict);
      if (given?.name === "limit_choices_to") return [{ models: this.#models.targetsOf(call!) }];
      const isLookups = given?.kind === "keyword_spread" || /defaults$/.test(given?.name ?? "");
      return isLookups && call!.name !== "dict"
        ? this.#ofKeyword({ file, id: by, at: NONE, word: "" })
        : [];
    });
  }

  /** `filters["pages__gt"] = 1` in a dict of lookups, and `row["pages"]` in a row of `values()`. */
  #ofEntry(file: SourceFile, { object, usage }: IndexExpr): Scope[] {
    return file.assignmentsOf(object).flatMap((id) => {
      if (usage === "write") return this.#ofKeys(file, id);
      const row = file.exprs[id];
      const sources = row.kind === "element" ? [row.source, ...file.assignmentsOf(row.source)] : [];
      return sources.flatMap((source) => {
        let call = callAt(file, source);
        while (call && call.name !== "values") call = callAt(file, call.receiver);
        return call ? { models: this.#queries.ofQuerySet(file, call.receiver) } : [];
      });
    });
  }

  #ofOption(file: SourceFile, variable: number): Scope[] {
    const { owner, fact } = file.variable(variable);
    if (owner.kind !== "class" || !OPTIONS.test(fact.name)) return [];
    const models = this.#queries.ofOptions(owner);
    const cls = owner.name === "Meta" ? owner.parent! : owner;
    const takesAttributes = /^(?:fields|fieldsets|list_display\w*|read_?only_fields)$/.test(
      fact.name,
    );
    const isOwn = (takesAttributes || fact.name === "actions") && this.#isOptions(cls);
    return [{ models, takesAttributes, own: isOwn ? cls : undefined }];
  }

  /** `form.cleaned_data["title"]` and `self.fields["title"]` name a field of the form. */
  #ofCleanedData(file: SourceFile, id: ExprId): Scope[] {
    const ofClass = (method: Definition) =>
      method.parent?.kind === "class" ? this.#ofForms([method.parent]) : [];
    return [id, ...file.assignmentsOf(id)].flatMap((source) => {
      const expr = file.exprs[source];
      if (expr.kind === "parameter") {
        const method = file.definitions[expr.definition];
        return entryOf(DATA_POSITIONS, method.name) === expr.index ? ofClass(method) : [];
      }
      const call = callAt(file, source);
      if (
        call && /^(?:clean|validate)$/.test(call.name) &&
        file.exprs[call.receiver]?.kind === "super"
      ) {
        return ofClass(file.definitions[call.expr.owner]);
      }
      return expr.kind === "member" && /^(?:cleaned_data|fields|validated_data)$/.test(expr.name)
        ? this.#ofForm(file, expr.object)
        : [];
    });
  }

  #ofForm(file: SourceFile, id: ExprId): Scope[] {
    return this.#ofForms(classesAt(this.s, file, id));
  }

  #ofForms(classes: readonly Definition[]): Scope[] {
    return classes.filter((cls) => this.#isOptions(cls))
      .map((own) => ({ own, models: this.#queries.ofOptions(own) }));
  }

  /** The model that `ForeignKey("shop.Book")` or `sender="shop.Book"` names. */
  #labelled(span: Span & { isKeyword: boolean }): Link[] {
    const { file, id } = span;
    if (span.isKeyword || !/^(?:\w+\.)?[A-Z]\w*$/.test(span.word)) return [];
    const isLabel = file.consumersOf(id).some(({ kind, by }) => {
      if (kind === "variable") return /_MODEL$/.test(file.facts.variables[by].name);
      const call = kind === "part" ? callAt(file, by) : undefined;
      if (!call) return false;
      const first = /ForeignKey$|To(?:One|Many)Field$/.test(call.name) ? 0 : NONE;
      if (call.name === "get_model") return call.expr.arguments.at(-1)!.value === id;
      return ["to", "through", "sender"].some((name) => argumentOf(call, name, first) === id);
    });
    const call = callGiven(file, id)?.call;
    return (isLabel ? this.#models.named(file, call?.name === "get_model" ? call.id : id) : [])
      .flatMap((target) =>
        typeof target === "string" ? [] : { ...partsOf(span, ".").at(-1)!, target, kind: "string" }
      );
  }

  /** What Django adds to a row for a field: `shelf_id`, `get_state_display`, and the way back. */
  #attributes(file: SourceFile, word: string): Link[] {
    const isAdded = (name: string) => ADDED.test(name) || this.#models.isWayBack(name);
    // To know the ways back loads every model, so for the word asked about, its row is found first.
    const isWanted = (name: string) =>
      name.includes(word) && ((word !== "" && name.startsWith(word)) || isAdded(name));
    return membersIn(file, isWanted).flatMap((span) =>
      this.#queries.ofRow(file, span.object).flatMap((model): Link | [] => {
        if (typeof model !== "string" && memberNamed(this.s.program, model, span.word)) return [];
        if (!isAdded(span.word)) return [];
        const back = this.#models.backwards(model, span.word);
        if (back?.relatedName) return { ...span, target: back.field };
        const cls = back?.holder;
        if (cls) return { ...span, word: cls.name.toLowerCase(), target: cls };
        const shown = /^get_(\w+)_display$/.exec(span.word)?.[1];
        const field = this.#models.field(model, shown ?? span.word);
        const at = span.at + (shown ? "get_".length : 0);
        return field ? { ...span, at, word: field.word, target: field.target } : [];
      })
    );
  }

  /** In a template, `form.title` is the field that a form takes from its model. */
  #boundFields(file: SourceFile, word: string): Link[] {
    const { program } = this.s;
    return (file.isTemplate ? membersIn(file, (name) => name.includes(word)) : [])
      .filter(({ object }) => /form$/i.test(lastName(file.exprs, object) ?? ""))
      .flatMap((span) =>
        classesAt(this.s, file, span.object)
          .filter((form) => this.#isOptions(form) && !memberNamed(program, form, span.word))
          .flatMap((form) => this.#models.editedBy(form))
          .flatMap((model) => memberNamed(program, model, span.word) ?? [])
          .filter((target) => this.#models.isField(target))
          .map((target): Link => ({ ...span, target }))
      );
  }

  /** `clean_title`, `validate_title` and `get_title` are called for the field `title`. */
  #methods(file: SourceFile, word: string): Link[] {
    const { program } = this.s;
    return file.definitions.flatMap((method): Link[] => {
      const [, verb, name] = /^(clean_|validate_|get_)(\w+)$/.exec(method.name) ?? [];
      const cls = method.parent;
      if (!name?.includes(word) || method.kind !== "method" || !this.#isOptions(cls!)) return [];
      const own = memberNamed(program, cls!, name);
      const isComputed = !!own && initializerOf(own)?.name === "SerializerMethodField";
      if (verb === "get_" && !isComputed) return [];
      const fields = own?.kind === "variable"
        ? [own]
        : this.#queries.ofOptions(cls).flatMap((model) =>
          this.#models.field(model, name)?.target ?? []
        );
      const [id] = file.expressionsOf(method);
      return fields.map((target) => ({
        file,
        id,
        at: method.fact.at + verb.length,
        word: name,
        target,
        kind: "string",
      }));
    });
  }

  /** Whether it is a form, a serializer, an admin or a filter set. */
  #isOptions(cls: Definition): boolean {
    return this.s.program.hierarchy.extendsExternal(
      cls,
      /(?:Form|Serializer|Admin|Inline|FilterSet)$/,
    );
  }
}

/** Whether a form's or a serializer's own field also reads and writes the model's of that name. */
function mirrorsField(declared: Definition): boolean {
  const { file } = declared;
  const call = callAt(file, file.variableOf(declared)?.fact.values[0]);
  return !!call && call.name !== "SerializerMethodField" && argumentOf(call, "source") === NONE;
}

/** Whether it is made by a call, as `Q(…) | Q(…)` is, and is not just text or a list of texts. */
function isExpression(file: SourceFile, id: ExprId, depth = 0): boolean {
  const expr = file.exprs[id];
  if (expr.kind === "call" || expr.kind === "member" || expr.kind === "index") return true;
  // Only expressions are followed into a list that starts empty.
  if (expr.kind === "container" && expr.entries.length === 0) return true;
  const parts = expr.kind === "container"
    ? expr.entries.map(({ value }) => value)
    : expr.kind === "operator"
    ? [expr.left]
    : expr.kind === "either"
    ? expr.options
    : file.assignmentsOf(id);
  return depth < MAX_NESTING && parts.some((part) => isExpression(file, part, depth + 1));
}

/** Where a serializer's methods take the validated data. */
const DATA_POSITIONS: Readonly<Record<string, number>> = { validate: 1, create: 1, update: 2 };

const MAX_NESTING = 6;
const ADDED = /_id$|^get_\w+_display$/;
const TAKES_LOOKUPS = /^a?(?:filter|exclude|get|create|update|get_or_create|update_or_create)$/;
const TAKES_NAMES =
  /^a?(?:order_by|values|values_list|only|defer|distinct|select_related|prefetch_related|latest|earliest|dates|datetimes|bulk_update|bulk_create|in_bulk|annotate|alias|aggregate)$/;
const TEXT_OPTIONS =
  /^(?:fields|include|expression|then|default|order_by|ordering|partition_by|lookup)$/;
const OPTION_KEYWORDS = /^(?:source|field_name|ordering)$/;
const OPTIONS =
  /^(?:fields|exclude|ordering|unique_together|indexes|constraints|get_latest_by|order_with_respect_to|list_\w+|date_hierarchy|fieldsets|filter_(?:horizontal|vertical)|\w+_fields|(?:lookup|slug)_field|widgets|labels|help_texts|extra_kwargs|actions|[A-Z]+_FIELDS?)$/;
