/**
 * Reads test code as *steps*: statements and decorators, each without the blocks inside it, in forms
 * that two versions of a test can be compared by.
 * @module
 */

import type { SyntaxNode } from "../collect/syntax.ts";
import { languageOf } from "../languages/languages.ts";
import { parseSource, parseTree, tokensOf } from "./source.ts";

export interface Step {
  readonly line: number;
  readonly text: string;
  /** `strict` steps steer a test or judge its result. `setup` steps only prepare. */
  readonly role: "assertion" | "strict" | "setup";
  /** Its tokens, without the parts that may change freely. */
  readonly shape: readonly string[];
  /** The step whose block holds it, and which of that step's blocks. */
  readonly parent: { readonly step: Step; readonly block: number } | undefined;
  /** The literals that it compares for exact equality, as tokens. */
  readonly expected: string;
  /** The cases in its `parametrize` or `each` table. */
  readonly rows: readonly string[];
  /** The names that it gives a value, or whose members it does. */
  readonly binds: readonly string[];
  readonly words: ReadonlySet<string>;
  /** The names that it reads outside any exact equality. */
  readonly looseWords: ReadonlySet<string>;
  /** Where all it does is bind a literal: that literal, as tokens. */
  readonly constant: string | undefined;
  readonly effect: "only" | "skip" | "jump" | "patch" | "decorator" | undefined;
}

/** The steps of each unit of a file, by the unit's name. Undefined where it cannot be parsed. */
export async function stepsByUnit(
  path: string,
  text: string,
): Promise<Map<string, Step[]> | undefined> {
  const parsed = await parseSource(path, text);
  if (!parsed) return undefined;
  const units = new Map<string, Step[]>();
  const visit = (node: SyntaxNode, parent: Step["parent"], outer: string | undefined) => {
    const { unit } = parsed.parts.findLast(({ start, end }) =>
      start <= node.start && node.end <= end
    )!;
    if (unit.kind === "import") return;
    const own = ownNodes(node);
    const step = stepOf(path, node, own, unit.name === outer ? parent : undefined);
    units.set(unit.name, [...units.get(unit.name) ?? [], step]);
    own.filter(isBlock).forEach((block, at) => {
      for (const inner of statementsIn(block)) visit(inner, { step, block: at }, unit.name);
    });
  };
  const { root } = await parseTree(path, text);
  for (const node of statementsIn(root)) visit(node, undefined, undefined);
  return units;
}

const BLOCK = /^(module|program|block|statement_block|class_body)$/;
const CALL = /^(call|call_expression)$/;
const SCALAR = /^(integer|float|number|string|concatenated_string|template_string)$/;
const LITERAL =
  /^(true|false|none|null|undefined|list|tuple|set|dictionary|array|object|pair|unary_operator|unary_expression|parenthesized_expression)$/;
const SKIP =
  /^(x(it|test|describe)|(it|test|describe|suite|context|this|t|ctx|Deno\.test)(\.\w+)*\.(skip|skipIf|runIf|todo|fails|failing|ignore)|((pytest|unittest|self|mark)\.)*(skip(If|Unless|if|Test)?|xfail|importorskip|expectedFailure|SkipTest)|__test__|pytestmark)$/;
const ONLY = /^(f(it|describe)|(it|test|describe|suite|context|Deno\.test)(\.\w+)*\.only)$/;
const ASSERTION =
  /(^|[._])(expect|assert|check|verify|should|raises|warns|fail)|^t\.(is|not|true|false|ok|equal|deepEqual|throws)/;
const EXACT_MATCHER = /\.(toBe|toEqual|toStrictEqual|toHaveLength|toMatchInlineSnapshot)$/;
const EXACT_CALL =
  /^(self\.assert(|List|Dict|Set|Tuple|MultiLine)Equal|assertEquals|assertStrictEquals|(t\.)?assert\.(equal|strictEqual|deepEqual|deepStrictEqual)|t\.(is|equal|deepEqual))$/;
const JUMP = /^((return|break|continue|raise|throw)_statement|yield|yield_expression)$/;
const PATCH = /(^|\.)(patch|mock|doMock|stub\w*|spyOn|setattr|setitem|extend)(\.|$)|^monkeypatch\./;
const TABLE = /(^|\.)parametrize$|^(it|test|describe)(\.\w+)*\.(each|for)$/;
const TITLED = /^(it|test|describe|suite|context|Deno\.test|t\.(step|test))\b/;

/** An arrow function's expression counts as a block of one statement. */
function isBlock(node: SyntaxNode): boolean {
  return BLOCK.test(node.type) || (node.field === "body" && node.parent?.type === "arrow_function");
}

function statementsIn(block: SyntaxNode): SyntaxNode[] {
  if (!BLOCK.test(block.type)) return [block];
  return block.children.flatMap((node) =>
    node.type === "decorated_definition" ? node.children : [node]
  );
}

/** A step's nodes, down to its blocks and without what is inside them. */
function ownNodes(step: SyntaxNode): SyntaxNode[] {
  const below = (node: SyntaxNode): SyntaxNode[] =>
    node.children.flatMap((child) => isBlock(child) ? [child] : [child, ...below(child)]);
  return [...isBlock(step) ? [] : [step], ...below(step)];
}

function stepOf(path: string, node: SyntaxNode, own: SyntaxNode[], parent: Step["parent"]): Step {
  const nodes = [node, ...own.filter((one) => one !== node && !isBlock(one))];
  const calls = nodes.filter(({ type }) => CALL.test(type));
  const effect = effectOf(nodes, calls);
  const asserts = node.type === "assert_statement" ||
    calls.some((call) => ASSERTION.test(calleeOf(call).replace(/\(.*\)/s, "")));
  const isStrict = own.some(isBlock) || (effect && node.type !== "return_statement") ||
    /^(if|for|for_in|while|do|switch)_statement$/.test(node.type);
  const role = asserts || parent?.step.role === "assertion"
    ? "assertion"
    : isStrict
    ? "strict"
    : "setup";
  const compared = nodes.flatMap(exactOperands);
  const expected = compared.filter(isLiteral);
  const tables = calls.filter((call) => TABLE.test(calleeOf(call)))
    .flatMap((call) =>
      argumentsOf(call).findLast(({ type }) => /^(list|tuple|array)$/.test(type)) ?? []
    );
  const titles = calls.filter((call) => TITLED.test(calleeOf(call)))
    .map((call) => argumentsOf(call)[0]).filter((title) => title && SCALAR.test(title.type));
  const isFree = (part: SyntaxNode) =>
    (part !== node && isBlock(part)) || [...expected, ...tables, ...titles].includes(part) ||
    (part.field === "name" && part.parent === node) ||
    (part.type === "parameters" && !part.text.includes("=")) ||
    (role === "setup" && (SCALAR.test(part.type) || /^argument(s|_list)$/.test(part.type)));
  const inner = node.type === "expression_statement" && node.children.length === 1
    ? node.children[0]
    : node;
  // Where a runner awaits every test, `async` changes nothing. Elsewhere such a test may never run.
  const shape = tokensOf(path, inner, isFree)
    .filter((token) => token !== "async" || !languageOf(path)!.testsAreBlocks);
  const spelled = (part: SyntaxNode) => tokensOf(path, part).join(" ");
  const names = nodes.filter(({ type }) => type.endsWith("identifier"));
  const value = nodes.find(({ field }) => field === "right" || field === "value");
  const binds = nodes.flatMap(namesBoundBy);
  return {
    line: node.line,
    text: node.text,
    role,
    shape,
    parent,
    expected: expected.map(spelled).join(),
    rows: tables.flatMap(({ children }) => children.map(spelled)),
    binds,
    words: new Set(names.map(({ text }) => text)),
    looseWords: new Set(
      names.filter((name) => !compared.includes(name)).map(({ text }) => text),
    ),
    constant: binds.length > 0 && value && isLiteral(value) ? spelled(value) : undefined,
    effect,
  };
}

function effectOf(nodes: readonly SyntaxNode[], calls: readonly SyntaxNode[]): Step["effect"] {
  const [step] = nodes;
  const options = nodes.filter(({ type }) => type === "pair")
    .map(({ text }) => /^(skip|ignore|todo|only)\s*:\s*(true|["'])/.exec(text)?.[1]);
  const names = [
    ...nodes.filter(({ type }) => /^(attribute|member_expression)$/.test(type)).map(({ text }) =>
      text
    ),
    ...calls.map(calleeOf),
    ...nodes.flatMap(namesBoundBy).filter((name) => /^(__|pytest)/.test(name)),
    ...step.type === "decorator" ? [step.text.slice(1)] : [],
  ];
  if (options.includes("only") || names.some((name) => ONLY.test(name))) return "only";
  // A hook's context may have any name. A query's `skip` takes a count.
  if (calls.some(({ text }) => /^\w+\.skip\(\)$/.test(text))) return "skip";
  if (options.some(Boolean) || names.some((name) => SKIP.test(name))) return "skip";
  if (step.type === "decorator") return "decorator";
  const exits = names.some((name) => /^((sys|os|pytest|process|Deno)\.)?_?exit$|^done$/.test(name));
  if (exits || nodes.some(({ type }) => JUMP.test(type))) return "jump";
  return calls.some((call) => PATCH.test(calleeOf(call))) ? "patch" : undefined;
}

/** The sides of an exact equality that a node asserts, unless both are literals. */
function exactOperands(node: SyntaxNode): SyntaxNode[] {
  let sides: SyntaxNode[] = [];
  if (node.type === "comparison_operator" && node.parent?.type === "assert_statement") {
    const isEquality = node.children.length === 2 && node.first?.next?.type === "==";
    if (isEquality) sides = node.children;
  } else if (CALL.test(node.type)) {
    const callee = calleeOf(node);
    if (EXACT_CALL.test(callee)) sides = argumentsOf(node).slice(0, 2);
    const subject = node.child("function")?.child("object");
    const isMatcher = EXACT_MATCHER.test(callee) && subject && calleeOf(subject) === "expect";
    if (isMatcher) sides = [...argumentsOf(subject).slice(0, 1), ...argumentsOf(node).slice(0, 1)];
  }
  return sides.every(isLiteral) ? [] : sides;
}

function isLiteral(node: SyntaxNode): boolean {
  if (SCALAR.test(node.type)) {
    return !node.children.some(({ type }) => /^(interpolation|template_substitution)$/.test(type));
  }
  return node.type === "property_identifier" ||
    LITERAL.test(node.type) && node.children.every(isLiteral);
}

function namesBoundBy(node: SyntaxNode): string[] {
  const isTarget = (node.field === "left" && /assignment|^for/.test(node.parent!.type)) ||
    (node.field === "name" &&
      /declarator|named_expression|_definition$|_declaration$|^import/.test(node.parent!.type)) ||
    node.field === "alias";
  if (!isTarget) return [];
  const isMember = /^(attribute|member_expression|subscript|subscript_expression)$/.test(node.type);
  const words = node.text.replace(/^(self|this)\./, "").match(/[\p{ID_Continue}$]+/gu) ?? [];
  return isMember ? words.slice(0, 1) : [...words];
}

function calleeOf(call: SyntaxNode): string {
  return call.child("function")?.text ?? "";
}

function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return call.child("arguments")?.children ?? [];
}
