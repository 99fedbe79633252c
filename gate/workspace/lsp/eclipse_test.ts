/** The items have the shapes that Eclipse JDT Language Server 1.57 gives. */

import assert from "node:assert/strict";
import { atItsName, fromCalledName, isAnonymous } from "./eclipse.ts";
import { plainNameOf } from "./symbols.ts";

const LINES = `  /**
   * The total of a cart.
   */
  @Override
  public List<Long> total(Cart cart) {
    return cart.add(")")
        .add(other.add(1));
  }`.split("\n");

const range = (line, character, endLine, endCharacter) => ({
  start: { line, character },
  end: { line: endLine, character: endCharacter },
});
const item = (name, selectionRange = range(0, 0, 0, 0), detail = "shop.Till") => (
  { name, detail, kind: 6, uri: "file:///Till.java", range: range(0, 2, 7, 3), selectionRange }
);

Deno.test("a caller is one item at its own name, whichever of its calls was selected", () => {
  for (const call of [range(5, 16, 5, 24), range(6, 9, 6, 26)]) {
    const caller = atItsName(item("total(Cart) : List<Long>", call), LINES);
    assert.deepEqual(caller.selectionRange.start, { line: 4, character: 20 });
    assert.equal(plainNameOf(caller.name), "total");
  }
});

Deno.test("a call in a chain stands at its own name, and not at its receiver or argument", () => {
  const startOf = (call) => fromCalledName(call, item("add(Object) : Cart"), LINES).start;
  assert.deepEqual(startOf(range(5, 11, 5, 24)), { line: 5, character: 16 });
  assert.deepEqual(startOf(range(5, 11, 6, 26)), { line: 6, character: 9 });
  assert.deepEqual(startOf(range(6, 13, 6, 25)), { line: 6, character: 19 });
});

Deno.test("a lambda is told from a method of a nested class", () => {
  assert.ok(isAnonymous(item("execute() : void", undefined, "shop.TillTest$1")));
  assert.ok(!isAnonymous(item("get() : Till", undefined, "shop.Till$Builder")));
});
