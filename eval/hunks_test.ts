import assert from "node:assert/strict";
import { editedFiles, editedLineOf, lineAfter } from "./hunks.ts";

const hunk = (line, from, to) => ({ file: "a", line, from, to });
const edited = (text, ...hunks) => editedFiles(hunks, () => text).get("a");

Deno.test("a hunk replaces the first whole word from its line on, wherever others move it", () => {
  const text = "get(\n  forget, get,\n)\nget()\n";
  assert.equal(
    edited(text, hunk(1, "get(", "first(\n"), hunk(2, "get", "second")),
    "first(\n\n  forget, second,\n)\nget()\n",
  );
  assert.throws(() => edited(text, hunk(4, "forget", "")), /Cannot edit "a:4"/);
});

Deno.test("a forgotten site moves with the lines that are added above it", () => {
  const applied = [hunk(1, "a", "a\nb\nc"), hunk(2, "d\ne", "d"), hunk(9, "f", "f\ng")];
  assert.equal(lineAfter(hunk(5, "x", "y"), applied), 6);
});

Deno.test("in a call of several lines, the edited line is the argument's", () => {
  const hunk = { file: "a.py", line: 2, from: "to", to: "address" };
  assert.equal(editedLineOf(hunk, "to = 1\nsend(\n    to=1,\n)\n"), 3);
});
