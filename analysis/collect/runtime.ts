/**
 * Starts tree-sitter's WASM runtime, and keeps it usable whatever it is given to parse.
 *
 * As shipped, its C stack is 64 KB and has no guard. A few thousand unclosed brackets overflow it
 * into the runtime's own data, after which every parse in the thread fails. So the stack is moved to
 * a block large enough that the engine's own, which is guarded, runs out first.
 * @module
 */

import type { Parser, Tree } from "web-tree-sitter";
import { readWasm } from "./wasm.ts";

export type Library = typeof import("web-tree-sitter");

/** Parsing was given up for taking too long. */
export class ParseTimeout extends Error {}

/** The library, ready for use. There is one runtime in a thread. */
export function loadRuntime(): Promise<Library> {
  return library ??= start();
}

/** The runtime's memory as it is now. It is replaced whenever it grows. */
export function runtimeMemory(): ArrayBufferLike {
  return machine.memory.buffer;
}

/**
 * Parses, or throws: a `ParseTimeout`, or a `RangeError` on nesting too deep for any stack. Either
 * way the parser is still fit to use.
 */
export function parseGuarded(
  parser: Parser,
  text: string,
  milliseconds: number = PATIENCE.base + text.length * PATIENCE.perCharacter,
): Tree {
  const tree = parseOrRecover(parser, text, countdown(milliseconds));
  if (tree) return tree;
  parser.reset();
  throw new ParseTimeout();
}

/** In milliseconds, far above what code takes. Some garbage takes time by its length squared. */
const PATIENCE = { base: 5000, perCharacter: 0.005 };

/**
 * Tells whether the time is up. It counts this thread's CPU time, so a busy or sleeping machine skips
 * no file. That clock is costly to read, and most parses end before its first reading.
 */
function countdown(milliseconds: number): () => boolean {
  let nextLook = performance.now() + Math.min(milliseconds, 1000);
  let started: NodeJS.CpuUsage | undefined;
  return () => {
    if (performance.now() < nextLook) return false;
    nextLook = performance.now() + 100;
    // As a global, `process` is loaded only when it is first used.
    const { threadCpuUsage } = globalThis.process;
    const { user, system } = threadCpuUsage(started ??= threadCpuUsage());
    return (user + system) / 1000 > milliseconds;
  };
}

function parseOrRecover(parser: Parser, text: string, isTimeUp: () => boolean): Tree | null {
  const stackTop = machine.__stack_pointer.value;
  input = unitsOf(text);
  try {
    return parser.parse(text, null, { progressCallback: isTimeUp });
  } catch (error) {
    // The C parser was stopped in the middle of a step: it cannot even be freed, only replaced.
    machine.__stack_pointer.value = stackTop;
    const { language } = parser;
    (parser as Parser & { initialize(): void }).initialize();
    parser.setLanguage(language);
    throw error;
  } finally {
    input = undefined;
  }
}

/** The text that is being parsed, in UTF-16 units. */
let input: Uint8Array | Uint16Array | undefined;

function unitsOf(text: string): Uint8Array | Uint16Array {
  const bytes = new TextEncoder().encode(text);
  if (bytes.length === text.length) return bytes;
  const units = new Uint16Array(text.length);
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return units;
}

type Feed = (buffer: number, index: number, row: number, column: number, length: number) => void;

/** What the parser's buffer holds, besides an end mark. */
const FEED_UNITS = 5 * 1024 - 1;

/** Fills the parser's buffer in one copy. The library's way, by the character, is 7% of a parse. */
function feeding(otherwise: Feed): Feed {
  return (buffer, index, row, column, length) => {
    if (!input) return otherwise(buffer, index, row, column, length);
    const part = input.subarray(index, index + FEED_UNITS);
    new Uint16Array(runtimeMemory(), buffer).set(part);
    new DataView(runtimeMemory()).setInt32(length, part.length, true);
  };
}

const STACK_BYTES = 8 * 1024 * 1024;

/** The part of what Emscripten gives a WASM module that is used here. */
interface Machine {
  readonly memory: WebAssembly.Memory;
  readonly __stack_pointer: WebAssembly.Global;
  tree_sitter_parse_callback: Feed;
}

let library: Promise<Library> | undefined;
let machine: Machine;

async function start(): Promise<Library> {
  const [library, bytes] = await Promise.all([import("web-tree-sitter"), readWasm("runtime")]);
  const module = await WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>);
  let allocate!: (bytes: number) => number;
  await library.Parser.init({
    instantiateWasm(imports: WebAssembly.Imports, receive: (...parts: unknown[]) => void) {
      machine = imports.env as unknown as Machine;
      machine.tree_sitter_parse_callback = feeding(machine.tree_sitter_parse_callback);
      const instance = new WebAssembly.Instance(module, imports);
      allocate = instance.exports.malloc as typeof allocate;
      receive(instance, module);
    },
  });
  // The stack grows downwards, from an address that is a multiple of 16.
  machine.__stack_pointer.value = (allocate(STACK_BYTES) + STACK_BYTES) & ~15;
  return library;
}
