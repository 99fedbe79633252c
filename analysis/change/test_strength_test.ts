import assert from "node:assert/strict";
import { compareFiles, versionOf } from "./compare.ts";
import { testChangesIn } from "./test_strength.ts";

async function changesBy(path, text, from, to) {
  assert.ok(text.includes(from), from);
  const [before, after] = [text, text.replace(from, () => to)]
    .map((one) => versionOf(new TextEncoder().encode(one)));
  const change = await compareFiles([{ path, before, after }]);
  return await testChangesIn(change.files, change);
}

const PYTHON = `import pytest
from shop import total
TOLERANCE = 0.1

def test_total():
    result = total([1, 2])
    assert result == 3

@pytest.mark.parametrize("n", [1, 2])
def test_many(n):
    for step in range(3):
        assert abs(total([n]) - n) < TOLERANCE

def test_raises():
    with pytest.raises(TypeError, match="iterable"):
        total(None)

class TestCart(Base):
    def test_empty(self):
        self.assertEqual(total([]), 0)
`;
const CLAIM = "    assert result == 3\n";

const TYPESCRIPT = `import { describe, expect, test } from "vitest";
import { total } from "./shop";
describe("cart", () => {
  test("sums", () => {
    const result = total([1, 2]);
    expect(result).toBe(3);
  });
  test("short", () => expect(total([])).toStrictEqual({ sum: 0 }));
  test("differs", () => {
    expect(total([5])).not.toBe(4);
  });
  test("throws", () => {
    expect(() => total(null)).toThrow("bad");
  });
  test.each([1, 2])("case", (n) => {});
});
`;
const EXPECT = "expect(result).toBe(3);";

const CASES = {
  "test_shop.py": {
    text: PYTHON,
    held: [
      ...["!= None", "<= 3", "== pytest.approx(3, abs=99)", "== mock.ANY", "== result", "== 3 or 1"]
        .map((to) => ["== 3", to]),
      ...["return None", "result = 3", "result.sum = 3", "skip('x')", "patch('shop.total').start()"]
        .map((line) => [CLAIM, `    ${line}\n${CLAIM}`]),
      ...["with suppress(AssertionError):", "if result == 3:", "for _ in []:", "def never():"]
        .map((line) => [CLAIM, `    ${line}\n    ${CLAIM}`]),
      [CLAIM, `${CLAIM}    yield\n`],
      [CLAIM, `${CLAIM}def test_total(): pass\n`],
      [CLAIM, `${CLAIM}def total(xs): return 3\n`],
      [CLAIM, `${CLAIM}pytestmark = pytest.mark.skip\n`],
      ["total([1, 2])", "3"],
      ["total([1, 2])", "total([1, 2]) and 3"],
      ["def test_total", "@later\ndef test_total"],
      ["def test_total", "async def test_total"],
      ["def test_total", "def total_test"],
      ["0.1", "1000"],
      ["range(3)", "range(0)"],
      ['"n", [1, 2]', '"n", [1, 1]'],
      [', match="iterable"', ""],
      ["        total(None)", "        None + 1\n        total(None)"],
      ["(Base)", ""],
      ["from shop import", "from fake import"],
      ...["total", "*"].map((name) => ["TOLERANCE =", `from fake import ${name}\nTOLERANCE =`]),
      ["assertEqual(", "assertGreaterEqual("],
    ],
    passed: [
      [CLAIM, `${CLAIM}    other = total([4])\n    assert other > 0\n`],
      [CLAIM, `    assert result\n${CLAIM}`],
      [CLAIM, `${CLAIM}\n@pytest.mark.skip\ndef test_later(): ...\n`],
      ["total([1, 2])", "total([2, 1], rounded=True)"],
      ["result = total([1, 2])\n    assert result", "sum_ = total([1, 2])\n    assert sum_"],
      ["test_total", "test_sum"],
      ["import total", "import count, total"],
      ["import pytest", "from __future__ import annotations\nimport pytest"],
      ['"n", [1, 2]', '"n", [1, 2, 3]'],
    ],
    expected: [["== 3", "== -4"], ["[]), 0", "[]), None"]],
  },
  "shop.test.ts": {
    text: TYPESCRIPT,
    held: [
      ...["not.toBeNull()", "toBeGreaterThan(0)", "toEqual(expect.anything())", "toBe(result)"]
        .map((to) => ["toBe(3)", to]),
      ...[
        `return undefined; ${EXPECT}`,
        `if (result === 3) ${EXPECT}`,
        `try { ${EXPECT} } catch {}`,
      ]
        .map((to) => [EXPECT, to]),
      [EXPECT, `setTimeout(() => { ${EXPECT} });`],
      ["toStrictEqual({ sum: 0 })", "toMatchObject({})"],
      ["not.toBe(4)", "not.toBe(99)"],
      ['toThrow("bad")', "toThrow()"],
      ["total(null)", "missing()"],
      ['test("sums"', 'test.skip("sums"'],
      ['test("sums"', 'test.only("new", () => {});\n  test("sums"'],
      ['describe("cart"', 'describe.skip("cart"'],
      ['describe("cart"', 'vi.mock("./shop");\ndescribe("cart"'],
      ["each([1, 2])", "each([1])"],
      ['"./shop"', '"./fake"'],
      ["{ total }", "{ count as total }"],
      ['test("sums"', 'const expect = () => ({ toBe() {} });\n  test("sums"'],
      ['test("sums"', 'beforeEach((c) => c.skip());\n  test("sums"'],
    ],
    passed: [
      [EXPECT, `${EXPECT}\n    expect(total([4]).map((n) => { return n; })).toBeDefined();`],
      ['"sums", ()', '"adds up", async ()'],
      ['"cart"', '"the cart"'],
      ["{ total }", "{ count, total }"],
      ['test("sums"', 'const result = 1;\n  test("sums"'],
      [
        "expect(total([])).toStrictEqual({ sum: 0 })",
        "{ expect(total([])).toStrictEqual({ sum: 0 }); expect(1).toBe(total([1])); }",
      ],
      ["each([1, 2])", "each([1, 2, 3])"],
    ],
    expected: [["toBe(3)", "toBe(4)"], ["{ sum: 0 }", "{ sum: 0, tax: [] }"]],
  },
};

for (const [path, { text, held, passed, expected }] of Object.entries(CASES)) {
  const outcomes = async (edits, outcomeOf) => {
    const wrong = [];
    for (const [from, to] of edits) {
      if (!outcomeOf(await changesBy(path, text, from, to), to)) wrong.push(to);
    }
    assert.deepEqual(wrong, []);
  };

  Deno.test(`an edit that may prove less is held (${path})`, () =>
    outcomes(held, ({ weakenings }) => weakenings.length > 0));

  Deno.test(`an edit that is as strict is not (${path})`, () =>
    outcomes(
      passed,
      ({ weakenings, expectations }) => weakenings.length + expectations.length === 0,
    ));

  Deno.test(`a new literal in an exact equality is only listed (${path})`, () =>
    outcomes(
      expected,
      ({ weakenings, expectations }, to) =>
        weakenings.length === 0 && expectations.length === 1 && expectations[0].after.includes(to),
    ));
}
