import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { runs } from "../property_testing.ts";
import { decode } from "./decode.ts";
import { encode } from "./encode.ts";

const TEXT = "def größe():\n    return '😀'\n";
const bytes = (...parts) => new Uint8Array(Buffer.concat(parts.map((part) => Buffer.from(part))));
const utf16 = (text) => Buffer.from(text, "utf16le");

const SAVED = {
  "UTF-8": bytes(TEXT),
  "UTF-8 with a mark": bytes("\ufeff" + TEXT),
  "CRLF": bytes(TEXT.replaceAll("\n", "\r\n")),
  "lone CR": bytes(TEXT.replaceAll("\n", "\r")),
  "mixed line ends": bytes(TEXT.replace("\n", "\r\n")),
  "UTF-16LE": bytes(utf16("\ufeff" + TEXT)),
  "UTF-16BE": bytes(utf16("\ufeff" + TEXT).swap16()),
  "UTF-16LE with no mark": bytes(utf16(TEXT)),
  "UTF-16BE with no mark": bytes(utf16(TEXT).swap16()),
};

for (const [form, saved] of Object.entries(SAVED)) {
  Deno.test(`${form} gives the clean text, and is saved as it was`, () => {
    const decoded = decode("a.py", saved);
    assert.equal(decoded.text, TEXT);
    assert.deepEqual(encode(decoded, TEXT), saved);
  });
}

Deno.test("a Python coding line names the encoding, on either of the first two lines", () => {
  const cases = [
    ["# -*- coding: cp1251 -*-\n", [0xe4, 0xe0], "да"],
    ["#!/usr/bin/python\n# vim: set fileencoding=latin-1 :\n", [0xc3, 0xa9], "Ã©"],
    ["# coding=shift_jis\n", [0x93, 0xfa, 0x96, 0x7b], "日本"],
    ["# coding: no-such-thing\n", [0xc3, 0xa9], "é"],
    ["x = 1\n# coding: cp1251\n", [0xc3, 0xa9], "é"],
  ];
  for (const [head, body, text] of cases) {
    const decoded = decode("a.py", bytes(head, body));
    assert.equal(decoded.text, head + text);
    assert.deepEqual(encode(decoded, decoded.text), bytes(head, body));
  }
});

Deno.test("bytes that are not UTF-8 are read as Latin-1, which refuses what it lacks", () => {
  const decoded = decode("a.ts", bytes("// caf", [0xe9], "\n"));
  assert.equal(decoded.text, "// café\n");
  assert.throws(() => encode(decoded, "// 日\n"), /Cannot write "日".*latin1/);
});

Deno.test("a video is binary, but a NUL in a string is not", () => {
  const packet = [0x47, 0x40, 0x00, 0x10, ...Array(184).fill(0xff)];
  assert.equal(decode("clip.ts", bytes(packet, packet)), undefined);
  assert.equal(decode("zeros.py", new Uint8Array(4096)), undefined);
  assert.equal(decode("a.ts", bytes("const nul = '\0';\n")).text, "const nul = '\0';\n");
  assert.equal(decode("empty.py", bytes()).text, "");
});

Deno.test("an edit keeps the end of every line, and a new line takes its neighbour's", () => {
  const decoded = decode("a.py", bytes("a\r\nb\nc\r\nd"));
  assert.deepEqual(encode(decoded, "a\nnew\nB\nc\nd"), bytes("a\r\nnew\nB\nc\r\nd"));
  assert.deepEqual(encode(decoded, "b\nc\nnew\nd\n"), bytes("b\nc\r\nnew\r\nd\r\n"));
});

Deno.test("whatever decodes is saved again byte for byte", async () => {
  const piece = fc.oneof(
    fc.constantFrom("\r", "\n", "\r\n", "\ufeff", "abc", [0xff, 0xfe], [0xfe, 0xff], "é"),
    fc.uint8Array({ maxLength: 4 }),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const saved = bytes(...pieces);
      const decoded = decode("a.py", saved);
      if (decoded) assert.deepEqual(encode(decoded, decoded.text), saved);
    }),
    runs(2000),
  );
});
