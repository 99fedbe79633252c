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
  let nextLook = performance.now() + Math.min(milliseconds, 100);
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
  try {
    return parser.parse(text, null, { progressCallback: isTimeUp });
  } catch (error) {
    // The C parser was stopped in the middle of a step: it cannot even be freed, only replaced.
    machine.__stack_pointer.value = stackTop;
    const { language } = parser;
    (parser as Parser & { initialize(): void }).initialize();
    parser.setLanguage(language);
    throw error;
  }
}

const STACK_BYTES = 8 * 1024 * 1024;

/** The part of what Emscripten gives a WASM module that is used here. */
interface Machine {
  readonly memory: WebAssembly.Memory;
  readonly __stack_pointer: WebAssembly.Global;
}

let library: Promise<Library> | undefined;
let machine: Machine;

async function start(): Promise<Library> {
  const [library, bytes] = await Promise.all([import("web-tree-sitter"), readWasm("runtime")]);
  const module = await WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>);
  let allocate!: (bytes: number) => number;
  await library.Parser.init({
    instantiateWasm(imports: WebAssembly.Imports, receive: (...parts: unknown[]) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      machine = imports.env as unknown as Machine;
      allocate = instance.exports.malloc as typeof allocate;
      receive(instance, module);
    },
  });
  // The stack grows downwards, from an address that is a multiple of 16.
  machine.__stack_pointer.value = (allocate(STACK_BYTES) + STACK_BYTES) & ~15;
  return library;
}
