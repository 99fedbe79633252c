/**
 * What an expression is, as far as reading alone shows: the text of a URL, the options of a router.
 * The solver has no strings, so this follows constants, fields and small functions by itself. It may
 * miss a value, as it ignores mutation, and it never invents one.
 *
 * With `prefix = "/api"` and `def item(id): return f"{prefix}/items/{id}"`, `item(x)` is the text
 * "/api/items/" and then a `HOLE`.
 * @module
 */

import { mapIn } from "../base/maps.ts";
import { lastName } from "../collect/children.ts";
import { type CallExpr, type Expr, type ExprId, Flag, NONE } from "../collect/facts.ts";
import type { Declaration } from "./declarations.ts";
import type { Program } from "./program.ts";
import { type Definition, definitionsOf, type SourceFile, type Variable } from "./source_file.ts";
import {
  argumentAt,
  argumentsOf,
  type Bindings,
  bindingsOf,
  isSameReading,
  type Spot,
  superCallOf,
} from "./spots.ts";

/** Stands in a text for a part that is not known. */
export const HOLE = "\0";

/** `new Hono().basePath("/api").get` has the `origin` "hono.Hono", two `calls` and a `member`. */
export interface Outside {
  readonly kind: "outside";
  readonly origin: string;
  readonly calls: readonly { readonly method: string; readonly spot: Spot }[];
  readonly member?: string;
  /** The repository's subclass of `origin`, where the first call makes one. */
  readonly subclass?: Definition;
}

export type Constant =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "container"; readonly spot: Spot }
  | {
    readonly kind: "definition";
    readonly definition: Definition;
    readonly self?: Constant;
    readonly outer?: Bindings | undefined;
  }
  | { readonly kind: "instance"; readonly cls: Definition; readonly made?: Spot }
  | Extract<Declaration, { kind: "module" }>
  | Outside;

/** What a spot was found to be, and what finding that added to `open` and `omissions`. */
interface Answer {
  readonly file: SourceFile;
  readonly found: readonly Constant[];
  readonly opened: readonly Definition[];
  readonly omissions: number;
}

/** These bound one question. A URL is a few dozen steps from its parts. */
const MAX_STEPS = 3000;
const MAX_DEPTH = 250;
const MAX_OPTIONS = 32;

/** Every answer lists the known options, and is empty where nothing is known. */
export class Constants {
  /** The functions whose parameters or receiver were read with no call to say what they hold. */
  open = new Set<Definition>();
  /** It grows whenever an answer leaves out some of a list's items: too many, or not known. */
  omissions = 0;
  /** The spots under way, outermost first. They are few, so a search beats making a key. */
  readonly #reading: Spot[] = [];
  /** The answers to whole questions, by the bindings or else the file, and then by the expression. */
  readonly #answers = new Map<Bindings | SourceFile, Map<ExprId, Answer>>();
  /** Within the present question, what each `+=` was found to give. */
  readonly #sums = new Map<Expr, readonly Constant[]>();
  #steps = 0;
  /** How often a reading was given up, for a cycle or for its cost. */
  #cuts = 0;

  /** `textOf` models outside calls that give a text, and `standIn` members whose value is unknown. */
  constructor(
    readonly program: Program,
    private readonly textOf?: (origin: string, call: Spot) => string | undefined,
    private readonly standIn?: (member: Spot) => string | undefined,
  ) {}

  of(spot: Spot | undefined): readonly Constant[] {
    if (!spot || spot.id === NONE) return [];
    return this.#reading.length === 0 ? this.#answerTo(spot) : this.#step(spot);
  }

  /** Only a whole question is remembered: within one, an answer rests on the steps that are left. */
  #answerTo(spot: Spot): readonly Constant[] {
    const answers = mapIn(this.#answers, spot.bindings ?? spot.file);
    const { open, omissions } = this;
    let answer = answers.get(spot.id);
    if (answer?.file !== spot.file) {
      [this.open, this.omissions, this.#steps] = [new Set(), 0, 0];
      this.#sums.clear();
      const found = this.#step(spot);
      answer = { file: spot.file, found, opened: [...this.open], omissions: this.omissions };
      answers.set(spot.id, answer);
    }
    [this.open, this.omissions] = [open, omissions + answer.omissions];
    for (const definition of answer.opened) open.add(definition);
    return answer.found;
  }

  #step(spot: Spot): readonly Constant[] {
    const reading = this.#reading;
    const isSpent = ++this.#steps > MAX_STEPS || reading.length > MAX_DEPTH;
    if (isSpent || reading.some((other) => isSameReading(spot, other))) {
      this.#cuts++;
      return [];
    }
    reading.push(spot);
    const found = this.#read(spot);
    reading.pop();
    if (found.length <= MAX_OPTIONS) return found;
    this.omissions++;
    return found.slice(0, MAX_OPTIONS);
  }

  /** The texts that it may be; a lone `HOLE` if none is known. */
  texts(spot: Spot | undefined): string[] {
    return textsAmong(this.of(spot));
  }

  /** The items of a list, or else the expression alone. */
  items(spot: Spot | undefined, depth = 0): Spot[] {
    if (!spot || depth > MAX_OPTIONS) return [];
    const lists = this.of(spot).flatMap((it) => it.kind === "container" ? it.spot : []);
    return lists.length === 0 ? [spot] : lists.flatMap((list) => {
      const expr = list.file.exprs[list.id];
      if (expr.kind !== "container" || expr.type === "object" || expr.type === "dict") return list;
      return expr.entries.flatMap(({ value, spread }) =>
        spread ? this.items({ ...list, id: value }, depth + 1) : { ...list, id: value }
      );
    });
  }

  /** What an object or dict literal has under a key. The last entry wins. */
  entry(spot: Spot | undefined, name: string): Spot | undefined {
    return this.of(spot).map((it) => this.#entry(it, name)).find(Boolean);
  }

  /** A keyword argument of a call, or that key of an object among its arguments. */
  option(call: Spot, name: string): Spot | undefined {
    return argumentAt(call, NONE, name) ??
      (call.file.language.hasDottedModules ? [] : argumentsOf(call))
        .map((it) => this.entry(it, name)).findLast(Boolean);
  }

  /** The functions and classes that it may be. */
  definitions(spot: Spot | undefined): Definition[] {
    return this.of(spot).flatMap((it) => it.kind === "definition" ? it.definition : []);
  }

  /** What a module, a class or an instance has under a name. */
  member(owner: Constant, name: string): readonly Constant[] {
    switch (owner.kind) {
      case "module":
        return this.#declared(this.program.declarations.memberNamedBy(owner, name));
      case "container":
        return this.of(this.#entry(owner, name));
      case "outside":
        return owner.calls.length > 0
          ? [{ ...owner, member: owner.member ? `${owner.member}.${name}` : name }]
          : [{ ...owner, origin: `${owner.origin}.${name}` }];
      case "definition":
        if (name === "__name__") return [{ kind: "text", text: owner.definition.name }];
        return this.#field(owner.definition, name, owner);
      case "instance":
        return this.#field(owner.cls, name, owner);
      case "text":
        // As of a `URL`, which is read as its text.
        return /^(?:href|pathname)$/.test(name) ? [owner] : [];
    }
  }

  /** An instance of a subclass of an outside class, as that class. */
  asOutside(value: Constant): Outside | undefined {
    if (value.kind === "outside") return value;
    if (value.kind !== "instance" || !value.made) return undefined;
    const origin = this.program.hierarchy.orderOf(value.cls).find((it) => typeof it === "string");
    const calls = [{ method: "", spot: value.made }];
    return origin ? { kind: "outside", origin, calls, subclass: value.cls } : undefined;
  }

  /** The calls of `super` by which an instance's constructors hand on, each with its bindings. */
  superCalls(cls: Definition, made: Spot | undefined): Spot[] {
    const self: Constant = { kind: "instance", cls, ...made && { made } };
    return this.#constructions(self).flatMap((bindings) => superCallOf(bindings) ?? []);
  }

  #read(spot: Spot): readonly Constant[] {
    const { file, id, bindings } = spot;
    const at = (id: ExprId): Spot => ({ file, id, bindings });
    if (bindings?.turn?.id === id && bindings.turn.file === file) {
      return this.of(bindings.turn.item);
    }
    const parts = file.partsOf(id);
    if (parts) {
      return joined(
        parts.flatMap(({ text, value }) => [[text], value === NONE ? [""] : this.texts(at(value))]),
      );
    }
    const expr = file.exprs[id];
    switch (expr.kind) {
      case "string":
        return [{ kind: "text", text: expr.partial ? expr.text + HOLE : expr.text }];
      case "constant":
        return expr.position === NONE ? [] : [{ kind: "text", text: `${expr.position}` }];
      case "container":
        return expr.type === "async"
          ? this.of(at(expr.entries[0]?.value ?? NONE))
          : [{ kind: "container", spot }];
      case "definition":
        return [{
          kind: "definition",
          definition: file.definitions[expr.definition],
          outer: bindings,
        }];
      case "name":
        if (expr.variable === NONE) return this.#declared(this.program.declarationsOf(file, id));
        return [...new Set(file.assignmentsOf(id).flatMap((value) => this.of(at(value))))];
      case "import":
        return this.#declared(this.program.declarations.namedBy(file, id));
      case "member": {
        const found = this.of(at(expr.object)).flatMap((owner) => this.member(owner, expr.name));
        const text = found.every(({ kind }) => kind === "outside") && this.standIn?.(spot);
        return text ? [{ kind: "text", text }] : found;
      }
      case "index":
        return this.texts(at(expr.keys[0] ?? NONE)).flatMap((key) =>
          this.of(this.entry(at(expr.object), key))
        );
      case "element":
        if (expr.position !== NONE) {
          // Each row of `for url, status in [("/a", 200), ("/b", 404)]` has an item there.
          const rows = this.of(at(expr.source)).flatMap((it) =>
            it.kind === "container" ? it.spot : []
          );
          const lists = rows.length > 0 ? rows : [at(expr.source)];
          return this.#ofEach(lists.map((row) => this.items(row)[expr.position]));
        }
        return this.of(at(expr.source)).some(({ kind }) => kind === "container")
          ? this.#ofEach(this.items(at(expr.source)))
          : [];
      case "either":
        return expr.options.flatMap((option) => this.of(at(option)));
      case "await":
      case "typed":
        return this.of(at(expr.value));
      case "operator": {
        const sides = [at(expr.left), at(expr.right)];
        // A client's `with` gives the client.
        if (/^__a?enter__$/.test(expr.method)) {
          return this.of(sides[0]).filter(({ kind }) => kind === "outside");
        }
        if (expr.method === "__mod__") {
          return filled(
            this.texts(sides[0]),
            /%[sd]/g,
            this.items(sides[1]).map((it) => this.texts(it)),
          );
        }
        if (!/^__i?add__$/.test(expr.method)) return [];
        return this.#sum(sides, bindings ? undefined : expr);
      }
      case "parameter":
        return this.#parameter(file.definitions[expr.definition], expr.index, bindings);
      case "self": {
        const method = file.definitions[expr.method] ?? file.definitions[expr.definition];
        const self = bindingsOf(bindings, method)?.self;
        if (self) return [self];
        this.open.add(method);
        const definition = file.definitions[expr.definition];
        return [
          expr.static ? { kind: "definition", definition } : { kind: "instance", cls: definition },
        ];
      }
      case "call":
        return this.#call(spot, expr);
      default:
        return [];
    }
  }

  /**
   * A sum of lists is given as the lists, since it has the items of each. A `+=` under an `if`
   * doubles the ways to all before it, so a whole answer is kept under `key`.
   */
  #sum(sides: readonly Spot[], key: Expr | undefined): readonly Constant[] {
    const known = key && this.#sums.get(key);
    if (known) return known;
    const cuts = this.#cuts;
    const values = sides.map((side) => this.of(side));
    if (values.flat().some(({ kind }) => kind === "text")) return joined(values.map(textsAmong));
    const lists = [...new Set(values.flat())];
    if (key && cuts === this.#cuts) this.#sums.set(key, lists);
    return lists;
  }

  #ofEach(items: readonly (Spot | undefined)[]): Constant[] {
    const found = items.map((item) => this.of(item));
    const known = found.filter((options) => options.length > 0);
    if (known.length > 0 && known.length < found.length) this.omissions++;
    return known.flat();
  }

  #declared(found: readonly Declaration[]): Constant[] {
    return found.flatMap((it): Constant | Constant[] => {
      if (it.kind === "external") return { kind: "outside", origin: it.name, calls: [] };
      if (it.kind === "variable") return this.#variable(it.variable);
      return it.kind === "unknown" ? [] : it;
    });
  }

  #variable({ file, fact }: Variable): Constant[] {
    return fact.values.flatMap((id) => this.of({ file, id }));
  }

  #entry(owner: Constant, name: string): Spot | undefined {
    const expr = owner.kind === "container" && owner.spot.file.exprs[owner.spot.id];
    if (!expr || expr.kind !== "container") return undefined;
    for (const { key, value, spread } of expr.entries.toReversed()) {
      const spot = { ...owner.spot, id: value };
      const written = spot.file.exprs[key];
      const found = spread
        ? this.entry(spot, name)
        : written?.kind === "string" && written.text === name && spot;
      if (found) return found;
    }
    return undefined;
  }

  #parameter(
    definition: Definition,
    index: number,
    given: Bindings | undefined,
  ): readonly Constant[] {
    const { file, fact } = definition;
    const { name, initial, kind } = fact.parameters[index];
    const bindings = bindingsOf(given, definition);
    if (!bindings?.call) {
      this.open.add(definition);
      return [];
    }
    if (kind === "rest" || kind === "keyword_rest") return [];
    const isBound = file.language.bindsReceiver && bindings.self && !definition.is(Flag.static);
    const position = kind === "keyword" ? NONE : index - Number(!!isBound);
    return this.of(argumentAt(bindings.call, position, name) ?? { file, id: initial, bindings });
  }

  #field(cls: Definition, name: string, self: Constant): readonly Constant[] {
    const classes = cls.isClassLike ? this.program.hierarchy.classesOf(cls) : [cls];
    const variable =
      classes.flatMap(({ members, instanceMembers }) =>
        [instanceMembers.get(name), members.get(name)].filter((it) => it?.fact.values.length)
      )[0];
    if (!variable) {
      const outside = this.asOutside(self);
      return outside ? this.member(outside, name) : [];
    }
    const { file, fact, owner } = variable;
    // What `self` is holds in every method of the class, whichever assigns the field.
    const anywhere: Bindings = { definition: owner, self };
    const bindings = this.#constructions(self).find((it) => it.definition.parent === owner);
    return fact.values.flatMap((id) =>
      this.of({ file, id, bindings: bindings ? { ...bindings, outer: anywhere } : anywhere })
    ).flatMap((it) => {
      if (it.kind !== "definition" || it.definition.parent !== owner) return it;
      const method = { ...it, self };
      return it.definition.is(Flag.getter) ? this.#result(method, undefined) : method;
    });
  }

  /** The calls of an instance's constructors, from its own class's up. */
  #constructions(self: Constant): Bindings[] {
    if (self.kind !== "instance" || !self.made) return [];
    const found: Bindings[] = [];
    let call: Spot | undefined = self.made;
    for (const cls of this.program.hierarchy.classesOf(self.cls)) {
      const [definition] = cls.file.language.constructorNames
        .flatMap((name) => cls.members.get(name) ?? cls.instanceMembers.get(name) ?? [])
        .flatMap(definitionsOf);
      if (!definition || !call) continue;
      found.push({ definition, call, self });
      call = superCallOf(found.at(-1)!);
    }
    return found;
  }

  #call(spot: Spot, expr: CallExpr): readonly Constant[] {
    const given = argumentsOf(spot);
    if (expr.form === "decorator") return this.of(given[0]);
    const callee = spot.file.exprs[expr.callee];
    const name = lastName(spot.file.exprs, expr.callee) ?? "";
    // Django's and Flask's view function stands for its class.
    if (callee.kind === "member" && name === "as_view") {
      return this.of({ ...spot, id: callee.object });
    }
    if (callee.kind === "member" && TEXT_METHODS.test(name)) {
      const texts = this.of({ ...spot, id: callee.object })
        .flatMap((it) => it.kind === "text" ? it.text : []);
      if (texts.length > 0) return this.#textMethod(texts, name, given);
    }
    const listed = callee.kind === "member" && name === "join" && this.#join(spot, callee.object);
    if (listed) return listed;
    return this.of({ ...spot, id: expr.callee }).flatMap(
      (called): Constant | readonly Constant[] => {
        if (called.kind === "definition") {
          const { definition } = called;
          return definition.isClassLike
            ? { kind: "instance", cls: definition, made: spot }
            : this.#result(called, spot);
        }
        if (called.kind !== "outside") return [];
        const { origin, calls, member = "", subclass } = called;
        const text = this.textOf?.(calls.length === 0 ? origin : `${origin}.${member}`, spot);
        if (text !== undefined) return { kind: "text", text };
        if (calls.length === 0 && KEEPS_TEXT.test(origin)) {
          const isRelative = origin === "URL" && !/^(?:\/|\w+:)/.test(this.texts(given[0])[0]);
          return isRelative ? joined([[`${HOLE}/`], this.texts(given[0])]) : this.of(given[0]);
        }
        if (calls.length === 0 && origin === "urllib.parse.urljoin") {
          const isRelative = !/^(?:\/|\w+:)/.test(this.texts(given[1])[0]);
          return isRelative
            ? joined([this.texts(given[0]), this.texts(given[1])])
            : this.of(given[1]);
        }
        const made = [...calls, { method: member, spot }];
        return { kind: "outside", origin, calls: made, ...subclass && { subclass } };
      },
    );
  }

  /** `["/items", id].join("/")`, or Python's `"/".join([…])`. */
  #join(call: Spot, receiver: ExprId): Constant[] | undefined {
    const sides = [{ ...call, id: receiver }, argumentsOf(call)[0]];
    const [list, separator] = call.file.language.hasKeywordArguments ? sides.reverse() : sides;
    const written = list?.file.exprs[list.id];
    if (!separator || written?.kind !== "container" || !written.ordered) return undefined;
    const between = this.texts(separator);
    return joined(this.items(list).flatMap((it) => [between, this.texts(it)]).slice(1));
  }

  #textMethod(texts: string[], name: string, given: readonly Spot[]): Constant[] {
    if (name === "format") return filled(texts, /\{[^{}]*\}/g);
    if (/^(?:lower|toLowerCase)$/.test(name)) return joined([texts.map((it) => it.toLowerCase())]);
    if (name === "concat") return joined([texts, ...given.map((it) => this.texts(it))]);
    if (name !== "replace") return joined([texts]);
    const [from, to] = [0, 1].map((index) => this.texts(given[index])[0]);
    return from.includes(HOLE) ? [] : joined([texts.map((text) => text.replace(from, () => to))]);
  }

  #result(called: Extract<Constant, { kind: "definition" }>, call: Spot | undefined): Constant[] {
    const { definition, self, outer } = called;
    const bindings = { definition, call, self, outer };
    return definition.fact.returns.flatMap((id) =>
      this.of({ file: definition.file, id, bindings })
    );
  }
}

const TEXT_METHODS = /^(?:format|concat|replace|toString|trim|strip|lower|toLowerCase)$/;

/** Outside functions that give their first argument again, as far as a path is concerned. */
const KEEPS_TEXT = /^(?:str|String|URL|encodeURI|Object\.freeze|react\.useCallback)$/;

function textsAmong(values: readonly Constant[]): string[] {
  const texts = values.flatMap((it) => it.kind === "text" ? it.text : []);
  return texts.length > 0 ? [...new Set(texts)] : [HOLE];
}

/** Puts `values` into the fields of each text, where there is one for each field. */
function filled(
  texts: readonly string[],
  field: RegExp,
  values: readonly string[][] = [],
): Constant[] {
  return texts.flatMap((text) => {
    const [first, ...others] = text.split(field);
    const given = values.length === others.length ? values : [];
    return joined([[first], ...others.flatMap((part, at) => [given[at] ?? [HOLE], [part]])]);
  });
}

/** Each way to take one text from every list, in order. */
function joined(lists: readonly (readonly string[])[]): Constant[] {
  return lists.reduce<string[]>(
    (starts, ends) =>
      starts.flatMap((start) => ends.map((end) => start + end)).slice(0, MAX_OPTIONS),
    [""],
  ).map((text) => ({ kind: "text", text: text.replaceAll(HOLE + HOLE, HOLE) }));
}
