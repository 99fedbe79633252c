/**
 * Finds the tests of vitest, jest, mocha, `node:test` and `Deno.test`. An id is the file's path with
 * the titles that a runner can be asked for, so it may name a whole suite or file.
 * @module
 */

import { posix } from "node:path";
import { Flag } from "../../../collect/facts.ts";
import type { Graph } from "../../graph.ts";
import type { CodeSymbol } from "../../model.ts";
import type { Test, TestFinder } from "../finder.ts";
import { NAMED_AS_TEST, type Runner, SOURCE } from "./conventions.ts";
import { sourceAt } from "./files.ts";
import { matcher } from "./layout.ts";
import { layoutOf, runnerFor, runnersAbove } from "./runner.ts";

/** The JavaScript and TypeScript tests of a repository. */
export function javascriptTests(graph: Graph): TestFinder {
  return new JavaScriptTests(graph);
}

/** Compiled at the first use, since every question loads this module. */
let namedAsTest: ((path: string) => boolean) | undefined;
const isNamedAsTest = (path: string) => (namedAsTest ??= matcher("", NAMED_AS_TEST))(path);
const isInTestFolder = matcher("", [`**/{__tests__,test,tests,spec}/**/*.${SOURCE}`]);
const TEST_CALL = /^\s*(?:Deno\.)?(?:test|it|describe|suite)[.(]/m;
/** Mocha applies a hook outside any suite to the tests of every file. */
const ROOT_HOOK = /^(?:before|after)(?:Each)?\(/m;

class JavaScriptTests implements TestFinder {
  readonly #graph: Graph;
  readonly #isTestFile = new Map<string, boolean>();
  #setUpFiles: Map<string, string[]> | undefined;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  isTestFile(path: string): boolean {
    let result = this.#isTestFile.get(path);
    if (result === undefined) this.#isTestFile.set(path, result = this.#isCollected(path));
    return result;
  }

  testsIn(path: string): readonly Test[] {
    if (!this.isTestFile(path)) return [];
    const blocks = this.#graph.symbolsIn(path).filter(isBlock);
    const parents = new Set(blocks.map(({ parent }) => parent));
    // A suite with no test in sight gets its tests from a helper.
    const leaves = blocks.filter((block) =>
      !ancestry(block.parent).some(({ kind }) => kind === "test") &&
      (block.kind === "test" || !parents.has(block))
    );
    const tests = new Map(leaves.map(testFor).map((test) => [test.id, test]));
    return tests.size > 0 ? [...tests.values()] : [this.#wholeFile(path)];
  }

  testsOf(symbol: CodeSymbol): readonly Test[] {
    const test = ancestry(symbol).find(({ kind }) => kind === "test");
    return test && this.isTestFile(symbol.path) ? [testFor(test)] : [];
  }

  testsAround(symbol: CodeSymbol): readonly Test[] {
    const { path, kind } = symbol;
    if (!isScript(path)) return [];
    const files = new Set([...this.#filesSetUpBy(path), ...this.#filesMockedBy(path)]);
    if (!this.isTestFile(path)) {
      // Blocks in a shared file run in the test files that import it.
      if (isBlock(symbol)) this.#testFilesImporting(path).forEach((file) => files.add(file));
    } else if (kind === "suite") {
      return [testFor(symbol)];
    } else if (kind === "module" || kind === "variable") {
      files.add(path);
    }
    return [...files].sort().map((file) => this.#wholeFile(file));
  }

  filesLoading(path: string): readonly string[] {
    return this.testsAround(this.#graph.symbolAt(path, 0)).map((test) => test.path);
  }

  #isCollected(path: string): boolean {
    if (!isScript(path) || /\.d\.[cm]?ts$/.test(path)) return false;
    const { snapshot } = this.#graph.index;
    const collects = (runner: Runner) => layoutOf(snapshot, runner).collects(path);
    const looksLikeOne = isNamedAsTest(path) || isInTestFolder(path) ||
      /(?:^|\/)test[.-]/.test(path);
    if (!looksLikeOne && !runnersAbove(snapshot, path).some(collects)) return false;
    const runner = runnerFor(snapshot, path);
    if (runner) return collects(runner);
    return isNamedAsTest(path) || looksLikeOne && TEST_CALL.test(this.#textOf(path));
  }

  #filesSetUpBy(path: string): readonly string[] {
    this.#setUpFiles ??= this.#findSetUpFiles();
    return this.#setUpFiles.get(path) ?? [];
  }

  /** Maps each set-up file to the test files for which it runs. */
  #findSetUpFiles(): Map<string, string[]> {
    const { snapshot } = this.#graph.index;
    const result = new Map<string, string[]>();
    for (const [runner, files] of Map.groupBy(this.#testFiles(), (f) => runnerFor(snapshot, f))) {
      if (!runner) continue;
      const hooks = files.filter((f) => runner.name === "mocha" && ROOT_HOOK.test(this.#textOf(f)));
      for (const setUp of [...layoutOf(snapshot, runner).setUpFiles, ...hooks]) {
        result.set(setUp, [...result.get(setUp) ?? [], ...files]);
      }
    }
    return result;
  }

  /** A file in `__mocks__` replaces its sibling on request, and a package without being asked. */
  #filesMockedBy(path: string): readonly string[] {
    const [folder, mocked] = path.split("__mocks__/");
    if (mocked === undefined) return [];
    const { name } = posix.parse(mocked);
    if (!sourceAt(this.#graph.index.snapshot, folder + name)) return this.#testFiles();
    const spelling = name === "index" ? posix.basename(folder) : name;
    return this.#testFiles().filter((file) =>
      this.#textOf(file).match(/mock\(.*/gi)?.some((call) => call.includes(spelling))
    );
  }

  #testFilesImporting(path: string): string[] {
    const reached = new Set([path]);
    for (const file of reached) this.#graph.importersOf(file).forEach((next) => reached.add(next));
    return [...reached].filter((file) => this.isTestFile(file));
  }

  #testFiles(): string[] {
    return this.#graph.index.files.filter((path) => this.isTestFile(path));
  }

  #textOf(path: string): string {
    return this.#graph.index.text(path) ?? "";
  }

  #wholeFile(path: string): Test {
    return { id: path, path, symbol: this.#graph.symbolsIn(path)[0] };
  }
}

function isScript(path: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/.test(path);
}

function isBlock({ kind }: CodeSymbol): boolean {
  return kind === "test" || kind === "suite";
}

/** From the module down to the symbol itself. */
function ancestry(symbol: CodeSymbol | undefined): CodeSymbol[] {
  return symbol ? [...ancestry(symbol.parent), symbol] : [];
}

function testFor(symbol: CodeSymbol): Test {
  const titles: string[] = [];
  for (const { name, fact } of ancestry(symbol).filter(isBlock)) {
    if (fact.flags & Flag.computedTitle || /::|^:|:$|[\r\n]/.test(name)) break;
    titles.push(name);
  }
  return { id: [symbol.path, ...titles].join("::"), path: symbol.path, symbol };
}
