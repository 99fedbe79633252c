/**
 * Sums up what a source file offers to the parts of other files.
 * @module
 */

import { checksumOf } from "../../base/checksum.ts";
import { append } from "../../base/maps.ts";
import { childrenOf } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import { isDunder, ownsCode } from "../../collect/naming.ts";
import { testFinderFor } from "../../graph/tests/tests.ts";
import { isConftest } from "../../languages/python/pytest/test_files.ts";
import { tagsRegisteredIn } from "../../resolve/registered_tags.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { fileRoles } from "../files.ts";
import type { WebBuilder } from "./builder.ts";
import { folderWordsOf } from "./discovery.ts";
import { relatedNamesOf } from "./django.ts";
import { isTopLevel } from "./layout.ts";
import type { Outline } from "./parts.ts";
import { wordFor } from "./text.ts";

export function outlineOf(builder: WebBuilder, file: SourceFile): Outline {
  const { graph: { program, index }, nodes: { keys } } = builder;
  const { path } = file;
  const defined = new Set([wordFor(path) ?? [], folderWordsOf(path)].flat());
  const [mentioned, assigned] = [new Set<string>(), new Set<string>()];
  for (const expr of file.exprs) {
    if (expr.kind === "member") (expr.usage === "write" ? assigned : mentioned).add(expr.name);
  }
  const heirs: Definition[][] = [];
  for (const definition of file.definitions.filter(({ fact }) => ownsCode(fact))) {
    const { kind, name } = definition;
    if (kind !== "test" && kind !== "suite") defined.add(name);
    if (kind === "variable") assigned.add(name);
    if (kind !== "class") continue;
    for (const related of relatedNamesOf(builder, definition)) defined.add(related);
    const bases = program.hierarchy.classesOf(definition).filter((one) => one !== definition);
    if (bases.length > 0) heirs.push([definition, ...bases]);
  }
  const text = index.text(path) ?? "";
  const heirKeys = heirs.map((line) => line.map((cls) => keys.of(cls)));
  const frame = [heirKeys, heirs.map(([cls]) => headOf(text, cls)), frameOf(builder, file, text)];
  return {
    content: index.shelf?.contentOf(path) ?? "",
    defined: [...defined],
    mentioned: [...mentioned],
    assigned: [...assigned],
    imports: program.importsOf(path),
    heirs: heirKeys,
    meanings: meaningsIn(builder, file, text),
    frame: checksumOf(JSON.stringify(frame)),
  };
}

/** The body of a function is no part of its name's meaning. */
function meaningsIn(builder: WebBuilder, file: SourceFile, text: string): Outline["meanings"] {
  const { keys } = builder.nodes;
  const said = new Map<string, unknown[]>();
  for (const definition of file.definitions) {
    const { parent, name, kind, fact } = definition;
    if (!parent || !name || kind === "test" || kind === "suite" || !ownsCode(fact)) continue;
    if (!isTopLevel(parent) && parent.kind !== "class") continue;
    append(said, name, [keys.of(definition), kind, fact.flags, headOf(text, definition)]);
  }
  const shapeOf = (id: ExprId): unknown => {
    const expr = file.exprs[id];
    if (expr.kind === "definition") return keys.of(file.definitions[expr.definition]);
    const words = ["name", "module", "text"].map((field) => Reflect.get(expr, field));
    return [expr.kind, words, childrenOf(expr).filter((one) => one !== NONE).map(shapeOf)];
  };
  file.facts.variables.forEach(({ name, owner, space, values }) => {
    const holder = file.definitions[owner];
    if (space === "local" && !isTopLevel(holder)) return;
    append(said, name, [keys.of(holder), space, space === "instance" ? [] : values.map(shapeOf)]);
  });
  return [...said].map(([name, all]) => [name, checksumOf(JSON.stringify(all))]);
}

function frameOf(builder: WebBuilder, file: SourceFile, text: string): unknown {
  const { path, facts, exprs, definitions } = file;
  // Runners and module resolvers read these files whole.
  if (isConftest(path) || roleOf(path) === "config") return text;
  const tests = builder.isTestFile(path) ? testFinderFor(builder.graph, path).testsIn(path) : [];
  const groups = new Set(tests.map(({ id }) => id.split("::").slice(0, -1).join("::")));
  const spelling = (id: ExprId) => ["module", "text"].map((field) => Reflect.get(exprs[id], field));
  const heads = definitions.filter((one) => one.parent && one.kind !== "test")
    .map((one) => [one.name, headOf(text, one)])
    .filter(([name, head]) => isDunder(name) ? FAR_HOOK.test(name) : FAR_HEAD.test(head));
  return [
    builder.isTestFile(path),
    // Any template of its package may use these.
    tagsRegisteredIn(builder.graph.program, file),
    file.language.testsAreBlocks ? [] : [...groups],
    [...facts.stars, ...facts.publicNames ?? []].map(spelling),
    facts.errors.length > 0,
    heads,
    text.match(FAR_LINE),
  ];
}

function headOf(text: string, { fact }: Definition): string {
  return text.slice(fact.start, fact.bodyStart);
}

const roleOf = fileRoles({});

/** What is run or read with no name to show it: hooks of modules and classes, fixtures, set-up. */
const FAR_HOOK = /^__(getattr|init_subclass|test|path|all)__$/;
const FAR_HEAD = /fixture|\bdef (set_?up|tear_?down|pytest_|asyncSetUp|asyncTearDown)/i;
const FAR_LINE =
  /^.*(sys\.path|pytest_plugins|pytest_bdd|declare (global|module)|[.o][mM]ock\().*/gm;
