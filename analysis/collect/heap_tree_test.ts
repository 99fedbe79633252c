import assert from "node:assert/strict";
import * as fc from "fast-check";
import { copyTree } from "./heap_tree.ts";
import { loadParser } from "./parser.ts";
import { Source } from "./syntax_node.ts";

const SCRIPT = `import a, { b as c } from "m"; // 😀
export class K extends a.B { static #x = /r+/g; get y() { return \`\${c?.(1, ...d)}\`; } }
for (const { p = 1, q: [r] } of s) label: if (!p) continue label; else new K(async () => await r)
${" ".repeat(300)}${"long".repeat(80)}(1)\n`;
const TYPES = `interface I<T extends U = V> { m?(a: T[], ...b): a is keyof T }\nenum E { A = 1 }\n`;
const JSX = `const e = <A.B c={d} {...e}>text {f}</A.B>;\n`;

const SAMPLES = {
  python: `from ..a import (b as c, d)  # 😀
@decorate(k=1)
class K(Base, metaclass=M):
    """Doc."""
    async def m(self, a: int = 1, *b, **c) -> "K":
        with x as y, z: return [f"{i!r:>{w}}" for i in a if i not in b] + \\
            [lambda q: q[1:2]]
match p:
    case K(x=[1, *r]) | None: pass
`,
  typescript: TYPES + SCRIPT,
  tsx: TYPES + SCRIPT + JSX,
};

function copied(node) {
  const children = [];
  for (let child = node.first; child; child = child.next) children.push(copied(child));
  return [node.type, node.named, node.field, node.start, node.end, children];
}

function walked(cursor) {
  const { nodeType, nodeIsNamed, currentFieldName, startIndex, endIndex } = cursor;
  const children = [];
  if (nodeIsNamed && cursor.gotoFirstChild()) {
    do children.push(walked(cursor)); while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  const kept = children.filter(([type]) => type !== "comment" && type !== "line_continuation");
  return [nodeType, nodeIsNamed, currentFieldName ?? "", startIndex, endIndex, kept];
}

for (const [grammar, sample] of Object.entries(SAMPLES)) {
  Deno.test(`the copy of a ${grammar} tree is what the cursor shows, errors or not`, async () => {
    const parser = await loadParser(grammar);
    await fc.assert(
      fc.property(fc.nat(sample.length), fc.nat(30), (at, length) => {
        const text = sample.slice(0, at) + sample.slice(at + length);
        const tree = parser.parse(text);
        const cursor = tree.walk();
        assert.deepEqual(copied(copyTree(tree, new Source(text), 0).root), walked(cursor));
        cursor.delete();
        tree.delete();
      }),
      { seed: 1, numRuns: 60, examples: [[0, 0], [0, sample.length]] },
    );
  });
}
