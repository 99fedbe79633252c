/**
 * What one test or fixture asks pytest for, by its parameters, its marks and its calls.
 * @module
 */

import type { Program } from "../program.ts";
import type { Definition } from "../source_file.ts";
import type { Position } from "./collector.ts";
import { decoratorsOf, type OutsideUse, outsideUses } from "./namespaces.ts";
import { stringsIn } from "./namespaces.ts";
import { findArgument, truthAt } from "../written_calls.ts";

/** The decorators of a function, and the marks of the classes and the module that it runs in. */
export function marksOf(program: Program, test: Definition, position: Position): OutsideUse[] {
  const classes = position.classes.flatMap((cls) => program.hierarchy.classesOf(cls));
  const listed = [...classes, position.file.module].flatMap(({ file, members }) =>
    members.get("pytestmark")?.fact.values.flatMap((id) => outsideUses(program, file, id)) ?? []
  );
  return [...[test, ...classes].flatMap((it) => decoratorsOf(program, it)), ...listed];
}

/** Whether pytest fills a parameter from a fixture, rather than a default, a mock or a mark. */
export function isRequest(
  program: Program,
  { file, fact: { parameters } }: Definition,
  index: number,
  marks: readonly OutsideUse[],
): boolean {
  const { name, kind, optional, expr } = parameters[index];
  if (optional || kind === "positional" || file.exprs[expr].kind === "self") return false;
  const bound = file.exprs[parameters[0].expr].kind === "self" ? 1 : 0;
  if (index < bound + marks.filter(passesMock).length) return false;
  return !marks.some((mark) => suppliedBy(program, mark).includes(name));
}

/** The names in `usefixtures` marks. */
export function usedFixtures(marks: readonly OutsideUse[]): string[] {
  return marks.filter(({ name }) => name === "pytest.mark.usefixtures")
    .flatMap(({ file, call }) => call?.arguments.flatMap((it) => stringsIn(file, it.value)) ?? []);
}

/** The names that a function's own code gives to `request.getfixturevalue`. */
export function fetchedFixtures(definition: Definition): string[] {
  const { file } = definition;
  if (file.mentionsOf("getfixturevalue").length === 0) return [];
  return file.exprs.flatMap((expr) => {
    if (expr.kind !== "call" || !definition.contains(file.definitions[expr.owner])) return [];
    const callee = file.exprs[expr.callee];
    const argument = findArgument(expr, "argname", 0);
    const isFetch = callee.kind === "member" && callee.name === "getfixturevalue";
    return isFetch && argument ? stringsIn(file, argument.value) : [];
  });
}

/** `@patch("a.b")` passes its mock as the next positional argument, unless it is given a `new`. */
function passesMock({ name, call }: OutsideUse): boolean {
  const [isPatch, object] = /^(?:unittest\.)?mock\.patch(\.object)?$/.exec(name) ?? [];
  return isPatch !== undefined && !findArgument(call, "new", object ? 2 : 1);
}

function suppliedBy(program: Program, { file, name, call }: OutsideUse): string[] {
  if (name === "hypothesis.given") return call?.arguments.map((it) => it.name) ?? [];
  const names = name === "pytest.mark.parametrize" && findArgument(call, "argnames", 0);
  if (!names) return [];
  const indirect = findArgument(call, "indirect");
  if (indirect && truthAt(program, file, indirect.at)) return [];
  const throughFixtures = indirect ? stringsIn(file, indirect.value) : [];
  const written = stringsIn(file, names.value);
  // A string with spaces, such as "a, b", is not among the facts.
  const texts = written.length > 0
    ? written
    : [firstLiteral(program.index.text(file.path), call!.at)];
  return texts.flatMap((text) => text.split(/\s*,\s*/)).map((it) => it.trim())
    .filter((it) => !throughFixtures.includes(it));
}

function firstLiteral(text: string | undefined, callAt: number): string {
  const literal = /\w+\s*\(\s*(?:argnames\s*=\s*)?["']+([^"']*)/y;
  literal.lastIndex = callAt;
  return literal.exec(text ?? "")?.[1] ?? "";
}
