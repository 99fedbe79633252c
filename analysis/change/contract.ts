/**
 * Reads a unit's *contract* off its tokens: the types that it declares, and the shapes of the values
 * that it writes out. All are texts that are equal where only the spelling differs, as it does
 * between `Optional[X]` and `X | None`. Nothing is resolved or inferred.
 * @module
 */

import type { UnitTokens } from "./model.ts";
import type { Token } from "./tokens.ts";

/** The options of a union. Any other type has one, and an absent type has none. */
export type TypeOptions = ReadonlySet<string>;

export interface Contract {
  /** For each overload, its parameters in order. A pattern has no name. */
  readonly signatures: readonly (readonly { name: string; type: TypeOptions }[])[];
  /** A function's result, or a variable's annotation. */
  readonly declared: TypeOptions;
  /** Its type parameters. */
  readonly generics: string;
  /** What it extends or implements. */
  readonly bases: string;
  readonly isAbstract: boolean;
  /** The shapes of a variable's value or of a function's results, with "" for one that is not plain. */
  readonly shapes: ReadonlySet<string>;
  /** Its whole body, read as a type. */
  readonly body: TypeOptions;
  /** What a compiler infers a variable's type from: its value, less function bodies and plain literals. */
  readonly inferredFrom: string;
  /**
   * The types that are written on what a function returns, by the local name and part they are of.
   * A returned object's keys are units of their own, so `held` gives the names that they hold.
   */
  resultParts(held: readonly string[]): ReadonlyMap<string, ResultPart>;
}

export interface ResultPart {
  readonly type: TypeOptions;
  /** Whether it is a parameter of a function that is returned, and so may grow. */
  readonly isInput?: boolean;
}

/** `rename` gives the name to read in a word's place. */
export function contractOf(tokens: UnitTokens, rename = (word: string) => word): Contract {
  const [head, body] = [tokens.signature, tokens.body].map((part) => treeOf(part, rename));
  const inHead = (types: RegExp) => [...outermost(head, HEAD_PARTS)].filter(isOf(types));
  const signatures = inHead(PARAMETER_LISTS).map(({ children }) =>
    children.filter(({ text }) => !/^[,*/]$/.test(text)).map((parameter) => ({
      name: parameter.text || (parameter.children.find(({ text }) => text)?.text ?? ""),
      type: optionsOf(parameter.children.filter(isOf(ANNOTATIONS))),
    }))
  );
  const isBlock = body.length === 1 && /^(statement_)?block$/.test(body[0].type);
  const results = isBlock
    ? [...outermost(body, RETURNS_AND_SCOPES)].filter(isOf(/^return_statement$/))
      .map(({ children }) => children[1])
    : body.slice(0, 1);
  return {
    signatures,
    declared: new Set(inHead(ANNOTATIONS).flatMap((node) => [...optionsOf([node])])),
    generics: textOf(inHead(/^type_parameters?$/)),
    bases: textOf(inHead(BASE_LISTS)),
    isAbstract: tokens.signature.some(({ role, text }) => role === "mark" && text === "abstract"),
    shapes: new Set(results.map(shapeOf)),
    get body() {
      return optionsOf(body);
    },
    get inferredFrom() {
      return body.map((node) => skeletonOf(node, false)).join(" ");
    },
    resultParts: (held) =>
      resultPartsOf([...results, ...held.map(leaf)], isBlock ? body[0].children : []),
  };
}

/** A node has a `type` and `children`; a leaf has a `text`. */
interface Node {
  readonly type: string;
  readonly text: string;
  readonly children: Node[];
}

const PARAMETER_LISTS = /^(formal_)?parameters$/;
const ANNOTATIONS = /^(type|type_annotation|type_predicate_annotation|asserts_annotation)$/;
const BASE_LISTS = /^(class_heritage|extends_type_clause|argument_list)$/;
const HEAD_PARTS = anyOf(PARAMETER_LISTS, ANNOTATIONS, BASE_LISTS, /^type_parameters?$/);
const FUNCTIONS = /^(arrow_function|(generator_)?function(_expression)?|method_definition|lambda)$/;
const RETURNS_AND_SCOPES = anyOf(FUNCTIONS, /^return_statement$/);
const TYPE_WRAPPERS = anyOf(
  ANNOTATIONS,
  /^(union_type|parenthesized_type|subscript|binary_operator)$/,
);

function leaf(text: string): Node {
  return { type: "", text, children: [] };
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

function isOf(types: RegExp): (node: Node) => boolean {
  return ({ type }) => types.test(type);
}

function treeOf(tokens: readonly Token[], rename: (word: string) => string): Node[] {
  const open: Node[][] = [[]];
  for (const { role, text } of tokens) {
    if (role === "close") open.length = Math.max(1, open.length - 1);
    else if (role !== "open") open.at(-1)!.push(leaf(rename(text)));
    else {
      const node = { type: text.slice(1), text: "", children: [] };
      open.at(-1)!.push(node);
      open.push(node.children);
    }
  }
  return open[0];
}

function* outermost(nodes: readonly Node[], types: RegExp): Iterable<Node> {
  const pending = nodes.toReversed();
  for (let node; (node = pending.pop());) {
    if (types.test(node.type)) yield node;
    else for (const child of node.children.toReversed()) pending.push(child);
  }
}

function textOf(nodes: readonly Node[]): string {
  return [...outermost(nodes, /^$/)].map(({ text }) => text).join(" ");
}

/** The old names in `typing` of the built-in containers. */
const TYPING_ALIASES = /^(List|Dict|Set|FrozenSet|Tuple|Type)$/;

function optionsOf(nodes: readonly Node[], isLiteral = false): TypeOptions {
  return new Set(
    split(nodes.filter(({ text }) => text !== ":"), "|").flatMap((option): string[] => {
      const [first] = option;
      if (option.length === 1 && TYPE_WRAPPERS.test(first.type)) {
        return [...optionsOf(withCommas(first), isLiteral)];
      }
      // A quoted annotation means what it would without the quotes.
      if (option.length === 1 && first.type === "string" && !isLiteral) {
        return textOf(option).slice(1).split(/\s*\|\s*/);
      }
      const bracket = option.findIndex(({ text }) => text === "[");
      if (bracket < 1 || option.at(-1)!.text !== "]") return [textOf(option)];
      const name = textOf(option.slice(0, bracket)).replace(/^(t|typing) \. /, "");
      const parts = split(option.slice(bracket + 1, -1), ",")
        .map((part) => [...optionsOf(part, name === "Literal")]);
      if (name === "Optional") return [...parts.flat(), "None"];
      if (name === "Union" || name === "Literal") return parts.flat();
      const list = parts.map((part) => part.sort().join("|")).join();
      return [`${TYPING_ALIASES.test(name) ? name.toLowerCase() : name}[${list}]`];
    }),
  );
}

/** A node's children. The tokens of a subscript leave out the commas between its items. */
function withCommas({ type, children }: Node): readonly Node[] {
  if (type !== "subscript" || children.some(({ text }) => text === ",")) return children;
  const comma = leaf(",");
  return children.flatMap((child, at) =>
    at > 2 && at < children.length - 1 ? [comma, child] : child
  );
}

/** The stretches between the separators that no bracket holds. */
function split(nodes: readonly Node[], separator: string): Node[][] {
  const parts: Node[][] = [[]];
  let depth = 0;
  for (const node of nodes) {
    depth += Number(node.text === "[") - Number(node.text === "]");
    if (depth === 0 && node.text === separator) parts.push([]);
    else parts.at(-1)!.push(node);
  }
  return parts.filter((part) => part.length > 0);
}

const SHAPES: Readonly<Record<string, string>> = {
  string: "string",
  template_string: "string",
  concatenated_string: "string",
  array: "list",
  list: "list",
  list_comprehension: "list",
  object: "object",
  dictionary: "object",
  dictionary_comprehension: "object",
  set: "set",
  set_comprehension: "set",
};

function shapeOf(node: Node | undefined): string {
  if (!node || /^(None|null|undefined)$/.test(node.text)) return "nothing";
  const { type, text, children } = node;
  if (/^(true|false)$/i.test(text)) return "boolean";
  if (text) return text.startsWith('"') ? "string" : /^\d/.test(text) ? "number" : "";
  if (type === "tuple" && children.some(isOf(/splat/))) return "";
  if (type === "tuple") return `tuple of ${children.filter(({ text }) => text !== ",").length}`;
  if (type === "as_expression") {
    const isConstant = children.at(-1)!.text === "const";
    return isConstant && children[0].type === "array" && !children[0].children.some(isOf(/spread/))
      ? `tuple of ${children[0].children.length - 2}`
      : isConstant
      ? shapeOf(children[0])
      : textOf(children.slice(2));
  }
  const maker = type === "new_expression" ? children[1] : type === "call" ? children[0] : undefined;
  const cls = maker && /(?:^| )([A-Z]\w*)$/.exec(textOf([maker]))?.[1];
  return cls || (SHAPES[type] ?? "");
}

/** The expressions whose type is made of their children's. */
const HOLDERS =
  /^(object|pair|array|spread_element|(await|ternary|satisfies|non_null|parenthesized)_expression)$/;

/** `const save = useCallback((id: Id) => …); return { save }` gives `Id` as `save 0`. */
function resultPartsOf(
  results: readonly (Node | undefined)[],
  statements: readonly Node[],
): Map<string, ResultPart> {
  const locals = statements.filter(isOf(/^(lexical|variable)_declaration$/))
    .flatMap(({ children }) => children.filter(isOf(/^variable_declarator$/)));
  const parts = new Map<string, ResultPart>();
  const seen = new Set<Node>();
  const note = (key: string, types: readonly Node[], isInput?: boolean) => {
    if (types.length === 0) return;
    const options = [...parts.get(key)?.type ?? [], ...optionsOf(types.map(withoutMembers))];
    parts.set(key, { type: new Set(options), isInput });
  };
  const visit = (node: Node | undefined, name: string): void => {
    if (!node || seen.has(node)) return;
    seen.add(node);
    const { type, text, children } = node;
    if (text) {
      const binds = ({ children: [target] }: Node) => textOf([target]).split(" ").includes(text);
      visit(locals.find(binds), text);
    } else if (type === "variable_declarator") {
      note(name, children.filter(isOf(ANNOTATIONS)));
      if (!children.some(isOf(ANNOTATIONS))) visit(children.at(-1), name);
    } else if (FUNCTIONS.test(type)) {
      const parameters = children.find(isOf(PARAMETER_LISTS))?.children.filter(({ type }) => type);
      const required = parameters?.filter((one) =>
        one.type === "required_parameter" && !one.children.some(({ text }) => text === "=")
      );
      parameters?.forEach((one, at) =>
        note(`${name} ${at}`, one.children.filter(isOf(ANNOTATIONS)), true)
      );
      parts.set(`${name} needs`, { type: new Set([`${required?.length ?? 0}`]) });
      note(`${name} gives`, children.filter(isOf(ANNOTATIONS)));
    } else if (type === "call_expression" || type === "new_expression") {
      note(`${name} of`, children.filter(isOf(/^type_arguments$/)));
      // A callback's types are the result's only where the call hands it, or what it gives, back.
      const isWrapper = /(^| )use(Callback|Memo|EffectEvent)$|^(computed|debounce|throttle)$/.test(
        textOf(children.slice(0, 1)),
      );
      if (isWrapper) visit(children.at(-1)!.children.find(isOf(FUNCTIONS)), name);
    } else if (type === "as_expression") {
      if (children.at(-1)!.text === "const") visit(children[0], name);
      else note(`${name} as`, children.slice(2));
    } else if (HOLDERS.test(type)) {
      const isPair = type === "pair";
      for (const child of children.slice(Number(isPair || type === "ternary_expression"))) {
        visit(child, isPair ? `${name}.${children[0].text}` : name);
      }
    }
  };
  for (const result of results) visit(result, "");
  return parts;
}

/** The members of a type that is written out are units of their own. */
function withoutMembers(node: Node): Node {
  return node.type === "object_type"
    ? leaf("{}")
    : { ...node, children: node.children.map(withoutMembers) };
}

/** The methods of a schema that narrow its values and leave its type as it is. */
const REFINEMENTS = /^(min|max|length|describe|trim|int|positive|nonnegative|regex|refine|meta)$/;

/** The functions whose literal arguments become types. */
const TAKES_LITERAL_TYPES = /(^| )(enum|literal|picklist|\w+Enum)$/;

function skeletonOf(node: Node, keepsLiterals: boolean): string {
  const { type, text, children } = node;
  const shape = shapeOf(node);
  if (!keepsLiterals && /^(string|number|boolean)$/.test(shape)) return shape;
  if (text) return text;
  if (FUNCTIONS.test(type)) return textOf(children.filter(isOf(ANNOTATIONS)));
  const callee = type === "call_expression" ? children[0] : undefined;
  if (callee?.type === "member_expression" && REFINEMENTS.test(callee.children.at(-1)!.text)) {
    return skeletonOf(callee.children[0], keepsLiterals);
  }
  const keeps = keepsLiterals || (type === "as_expression" && children.at(-1)!.text === "const") ||
    (callee !== undefined && TAKES_LITERAL_TYPES.test(callee.children.at(-1)?.text ?? callee.text));
  const parts = children.map((child) => skeletonOf(child, keeps));
  // One more element like the others leaves a list's type as it is.
  return (type === "array" ? [...new Set(parts)] : parts).join(" ");
}
