/**
 * Makes a recording of what the tracer wrote, and adds it to a trace.
 * @module
 */

import type { Graph } from "../../graph/graph.ts";
import type { CodeSymbol } from "../../graph/model.ts";
import { isTestFile, testIdsIn } from "../../graph/tests/tests.ts";
import { memo } from "../../base/maps.ts";
import {
  FILE,
  keyOf,
  type RawTrace,
  type Recording,
  type ScriptTrace,
  type Trace,
} from "./model.ts";
import { keysRunBy } from "./scripts.ts";

/** `graph` and `files` are those of the state in which the tests ran. */
export function recordingOf(
  graph: Graph,
  raws: readonly RawTrace[],
  files: Recording["files"],
  scripts: readonly ScriptTrace[] = [],
): Recording {
  const functions = new Map<string, number>();
  const numberOf = ({ path, qualifiedName }: Pick<CodeSymbol, "path" | "qualifiedName">) =>
    memo(functions, keyOf(path, qualifiedName), () => functions.size);
  const indexed = new Set(graph.index.files);
  const tests: Record<string, Record<string, number[] | null>> = {};
  const loading: Record<string, number[]> = {};
  const session = new Set<number>();
  const shared = new Set<number>();
  const calls = new Map<string, Recording["calls"][number]>();
  for (const raw of raws) {
    const symbols = raw.code.map((code) =>
      code[2] !== FILE && indexed.has(code[0]) ? symbolOf(graph, code) : undefined
    );
    const parts = raw.code.map(([path, , name], at) =>
      name === FILE && Object.hasOwn(files, path) ? { path, qualifiedName: FILE } : symbols[at]
    );
    const numbers = (code: readonly number[]) => [
      ...new Set(code.flatMap((at) => parts[at] ? numberOf(parts[at]) : [])),
    ];
    for (const [id, ran] of Object.entries(raw.tests)) {
      const [test, parameters] = caseOf(id);
      // Each xdist worker collects every case, and runs some.
      const earlier = (tests[test] ??= {})[parameters] ?? null;
      tests[test][parameters] = ran ? [...new Set([...earlier ?? [], ...numbers(ran)])] : earlier;
    }
    for (const [path, ran] of Object.entries(raw.loading)) {
      loading[path] = [...new Set([...loading[path] ?? [], ...numbers(ran)])];
    }
    for (const number of numbers(raw.session)) session.add(number);
    for (const number of numbers(raw.shared)) shared.add(number);
    for (const [from, line, to] of raw.calls) {
      const [caller, callee] = [parts[from], parts[to]];
      if (!caller || !callee || caller === callee) continue;
      const start = symbols[from]?.fact.startLine;
      const isWritten = line >= 0 && start !== undefined && raw.code[to][2] === symbols[to]?.name;
      const call = [
        numberOf(caller),
        isWritten ? line - start : -1,
        numberOf(callee),
      ] as const;
      calls.set(call.join(), call);
    }
  }
  const own: Record<string, number[]> = {};
  const runIn = (counts: readonly ScriptTrace["scripts"][]) =>
    [...new Set(counts.flatMap((one) => keysRunBy(graph, one, indexed)))]
      .map((key) => memo(functions, key, () => functions.size));
  for (const [test, runs] of Map.groupBy(scripts, ({ test }) => test)) {
    tests[test] = { "": runIn(runs.map((run) => run.scripts)) };
    if (runs.some((run) => run.own)) own[test] = runIn(runs.map((run) => run.own ?? run.scripts));
  }
  return {
    functions: [...functions.keys()],
    tests: Object.fromEntries(
      Object.entries(tests).filter(([, cases]) => Object.values(cases).some(Boolean)),
    ),
    ...Object.keys(own).length > 0 && { own },
    loading,
    session: [...session],
    shared: [...shared],
    preloaded: [...new Set(raws.flatMap(({ preloaded }) => preloaded))],
    ...scripts.length === 0 && raws.every(({ opened }) => opened) &&
      { opened: [...new Set(raws.flatMap(({ opened }) => opened!))] },
    calls: [...calls.values()],
    files,
  };
}

/** How a test ended, in a run that took in its whole file. */
export interface Ended {
  readonly id: string;
  readonly hasPassed: boolean;
}

/**
 * Where a file makes tests as it loads, only the runner can list them, and the file stands for them.
 * It gets all that they ran, if each of them passed and was traced.
 */
export function withUnlistedTests(
  graph: Graph,
  recording: Recording,
  ended: readonly Ended[],
): Recording {
  const tests = { ...recording.tests };
  for (const [path, own] of Map.groupBy(ended, ({ id }) => id.split("::", 1)[0])) {
    if (!graph.index.isIndexed(path) || !isTestFile(graph, path)) continue;
    const listed = new Set(testIdsIn(graph, path));
    const runs = own.flatMap(({ id, hasPassed }) => {
      const [test, parameters] = caseOf(id);
      return listed.has(test) ? [] : [hasPassed ? tests[test]?.[parameters] : undefined];
    });
    if (runs.length === 0 || !runs.every(Boolean)) continue;
    tests[path] = { "": [...new Set(runs.flatMap((ran) => ran!))] };
  }
  return { ...recording, tests };
}

function caseOf(id: string): [test: string, parameters: string] {
  const [, test, parameters] = /^(.*?::[^[]*)(.*)$/s.exec(id) ?? [id, id, ""];
  return [test, parameters];
}

/**
 * The trace with a newer recording, which takes over each test that it knows at least as well. An
 * older one keeps its record of such a test, to stand in if the newer is dropped.
 */
export function withRecording(trace: Trace, recording: Recording): Trace {
  const known = ({ tests }: Recording, test: string) =>
    Object.values(tests[test] ?? {}).filter(Boolean).length;
  const taken = Object.entries(recording.tests).filter(([test]) =>
    known(recording, test) >= known(trace.find(({ tests }) => tests[test]) ?? recording, test)
  );
  const seen = new Set<string>();
  const [newest, ...older] = [{ ...recording, tests: Object.fromEntries(taken) }, ...trace]
    .map((one) => {
      const size = Object.keys(one.tests).filter((test) =>
        !seen.has(test) && seen.add(test)
      ).length;
      return { one, size };
    });
  const largest = new Set(older.toSorted((a, b) => b.size - a.size).slice(0, MAX_RECORDINGS - 1));
  return [newest, ...older.filter((old) => largest.has(old))]
    .flatMap(({ one, size }) => size > 0 ? [one] : []);
}

/** Each holds a copy of the source, and costs a comparison whenever tests are chosen. */
const MAX_RECORDINGS = 4;

/** The function that a piece of code is, or is written in; else its file's top level. */
function symbolOf(graph: Graph, [path, line, name]: RawTrace["code"][number]): CodeSymbol {
  const symbols = graph.symbolsIn(path);
  if (name === "<module>") return symbols[0];
  const around = symbols.filter(({ kind, fact }) =>
    (kind === "function" || kind === "method") && fact.startLine <= line && line <= fact.endLine
  );
  return around.findLast((symbol) => symbol.name === name) ?? around.at(-1) ?? symbols[0];
}
