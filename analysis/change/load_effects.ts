/**
 * Whether a definition does anything when its file is loaded, besides giving a name a value.
 * @module
 */

import type { SyntaxNode } from "../collect/syntax.ts";
import type { Unit } from "./model.ts";
import { parseTree } from "./source.ts";

/** Any call, decorator or write outside a function's body counts, but for a few that only build a value. */
export async function actsOnLoad(unit: Unit, text: string): Promise<boolean> {
  const acts = (node: SyntaxNode): boolean => {
    if (node.endLine < unit.line || node.line > unit.endLine) return false;
    if (node.field === "body" && FUNCTION.test(node.parent!.type)) return false;
    return (node.line >= unit.line && isEffect(node)) || node.children.some(acts);
  };
  return acts((await parseTree(unit.path, text)).root);
}

const FUNCTION = /function|^(method_definition|lambda)$/;
/** The callees and decorators that only build a value. Their arguments are still looked at. */
const BUILDERS = [
  /re\.compile|frozenset|set|tuple|dict|list|range|len|str|int|float|min|max|sorted|Decimal|Path/,
  /(dataclasses\.)?(dataclass|field)|staticmethod|classmethod|property|TypeVar|NewType/,
  /(functools\.)?(cache|lru_cache|cached_property|partial)|(contextlib\.)?(async)?contextmanager/,
  /(datetime\.)?timedelta|td|(enum\.)?auto|logging\.getLogger|(gettext|reverse)_lazy|_/,
  /(forms|serializers)\.[A-Z]\w*|(pydantic\.)?(Field|ConfigDict|field_validator|model_validator)/,
  /Set|Map|WeakMap|WeakSet|RegExp|Symbol|URL|Error|String|Number|BigInt|Text(En|De)coder/,
  /Object\.(freeze|keys|values|entries|fromEntries)|Array\.from|(Math|Intl|JSON)\.\w+/,
  /(React\.)?(memo|forwardRef|createContext|lazy)|StyleSheet\.create|cva|z\s*\.[^]*/,
  // A string's or a list's methods that change nothing, and those that derive a schema from another.
  /[^]*\.(join|split|trim|strip|omit|pick|partial|optional|nullable|nullish|refine|describe)/,
];
const BUILDS_A_VALUE = new RegExp(`^(${BUILDERS.map(({ source }) => source).join("|")})$`);

function isEffect(node: SyntaxNode): boolean {
  switch (node.type) {
    case "call":
    case "call_expression":
    case "new_expression":
      return !BUILDS_A_VALUE.test((node.child("function") ?? node.child("constructor"))!.text);
    case "decorator":
      return !BUILDS_A_VALUE.test(node.text.slice(1).replace(/\([^]*/, ""));
    case "assignment":
      return node.child("left")?.type !== "identifier";
    case "unary_expression":
      return node.first?.type === "delete";
    default:
      return /^(await|assignment_expression|augmented_assignment|update_expression|named_expression|(delete|raise|throw|import|import_from)_statement)/
        .test(node.type);
  }
}
