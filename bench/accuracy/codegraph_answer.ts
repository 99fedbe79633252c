/**
 * Puts codegraph's index into the scorer's words. Where its conventions differ from ours, it gets
 * the benefit: calls move to the line of the called name, and a class stands for its constructor.
 * @module
 */

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { cachedJson } from "../cache.ts";
import { CODEGRAPH, codegraph } from "../codegraph.ts";
import { type Answer, type ClaimedEdge, type Line, placeOf, type Subject } from "./model.ts";

/** How far below the start of a call or definition its name is looked for. */
const NAME_WITHIN_LINES = 30;

const CALL_KINDS = "('calls', 'instantiates', 'decorates')";

// A trace knows no variable as a callee, so an edge to one is left out rather than counted false.
const CALLS = `
  SELECT caller.file_path AS file, edges.line, edges.kind AS via,
         callee.id, callee.name, callee.file_path AS calleeFile, callee.start_line AS calleeLine
  FROM edges JOIN nodes caller ON caller.id = source JOIN nodes callee ON callee.id = target
  WHERE edges.kind IN ${CALL_KINDS} AND edges.line IS NOT NULL
    AND (callee.language <> 'python' OR callee.kind IN ('function', 'method', 'class'))`;

const CONSTRUCTOR = `
  WITH RECURSIVE bases(id) AS (
    SELECT ? UNION SELECT target FROM edges JOIN bases ON source = bases.id AND kind = 'extends')
  SELECT nodes.file_path AS file, nodes.start_line AS line, nodes.name
  FROM bases CROSS JOIN edges ON source = bases.id JOIN nodes ON nodes.id = target
  WHERE edges.kind = 'contains' AND nodes.name IN ('__init__', 'constructor') LIMIT 1`;

const UNRESOLVED = `
  SELECT file_path AS file, line, name_tail AS name, status AS reason
  FROM unresolved_refs WHERE reference_kind IN ${CALL_KINDS}`;

interface Named extends Line {
  readonly name: string;
}

type CallRow = Named & { via: string; id: string; calleeFile: string; calleeLine: number };

/** Indexes a copy of the package once, and from then on reads the cache. */
export function codegraphAnswer(subject: Subject): Promise<Answer> {
  const key = `codegraph/${CODEGRAPH.version}-${subject.name}-${subject.version}`;
  return cachedJson(key, async () => {
    const copy = await Deno.makeTempDir();
    try {
      cpSync(await subject.root(), copy, { recursive: true });
      await codegraph(copy, ["init", "--yes", "."]);
      return readIndex(copy);
    } finally {
      await Deno.remove(copy, { recursive: true });
    }
  });
}

function readIndex(root: string): Answer {
  using database = new DatabaseSync(join(root, ".codegraph", "codegraph.db"));
  const rows = <T>(query: string, ...values: string[]) =>
    database.prepare(query).all(...values) as T[];
  const atName = nameFinder(root);
  const edges = rows<CallRow>(CALLS).map((call): ClaimedEdge => {
    const callee = { file: call.calleeFile, line: call.calleeLine, name: call.name };
    const [constructor] = rows<Named>(CONSTRUCTOR, call.id);
    return {
      ...atName(call),
      callee: placeOf(atName(constructor ?? callee)),
      names: [call.name],
      certainty: "exact",
      via: call.via,
    };
  });
  const unresolved = rows<Named & { reason: string }>(UNRESOLVED);
  return { edges, unresolved: unresolved.map((site) => ({ ...site, ...atName(site) })) };
}

function nameFinder(root: string): (start: Named) => Line {
  const texts = new Map<string, string[]>();
  return ({ file, line, name }) => {
    if (!texts.has(file)) texts.set(file, readFileSync(join(root, file), "utf8").split("\n"));
    const below = texts.get(file)!.slice(line - 1, line - 1 + NAME_WITHIN_LINES);
    // An aliased call never spells the name, and must not move to a later one that does.
    const isContinued = (text: string, index: number) =>
      index === 0 || /^\s*[.)\]}]/.test(text) || below[0].trimStart().startsWith("@");
    const distance = below.findIndex((text, index) =>
      isContinued(text, index) && text.split(/[^\w$#]+/).includes(name)
    );
    return { file, line: line + Math.max(distance, 0) };
  };
}
