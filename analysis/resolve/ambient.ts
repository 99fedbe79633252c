/**
 * Finds JavaScript's declarations that need no import: globals, and what `declare module` blocks
 * say. Like `exports.ts` it takes one step, and follows no value.
 * @module
 */

import { AMBIENT_BLOCKS, type NameExpr } from "../collect/facts.ts";
import { isHostGlobal, isHostType } from "../languages/typescript/host.ts";
import type { Export, Module } from "./exports.ts";
import { Key } from "../store/keys.ts";
import { memo } from "../base/maps.ts";
import type { Program } from "./program.ts";
import { type Definition, definitionsOf, type SourceFile, type Variable } from "./source_file.ts";

export class Ambient {
  readonly #declared = new Map<string, readonly Declared[]>();

  constructor(private readonly program: Program) {}

  /** What a name that no scope of `file` binds may mean. None where it can only be the host's. */
  globals(file: SourceFile, name: string, expr?: NameExpr): readonly Export[] {
    if (!file.language.hasAmbientNames) return [];
    const imported = expr ? this.program.implicitImports.of(file, expr) : [];
    if (imported.length > 0) return imported;
    const found = this.#named(name).filter(({ block }) => isGlobalBlock(block))
      .map(({ variable }) => variable)
      .filter((variable) =>
        isCode(variable) ? isScript(file) || !isHostGlobal(name) : !isHostType(name)
      );
    // Scripts on one page share their globals, but the source does not say which modules run there.
    const isUnsure = !isScript(file) && found.some(isCode);
    return [
      ...found.map((variable): Export => ({ kind: "variable", variable })),
      ...isUnsure ? [{ kind: "external", name } as const] : [],
    ];
  }

  /** The `@typedef` of this name that a JavaScript module offers beside its exports. */
  typedefOf(module: Module, name: string): Variable | undefined {
    if (module.kind !== "file") return undefined;
    const file = this.program.file(module.path);
    const variable = file.module.instanceMembers.get(name);
    return variable && file.language.hasAmbientNames && !isScript(file) ? variable : undefined;
  }

  /** Whether a `declare module` block says that there is a library of this name. */
  declaresModule(name: string): boolean {
    const { program } = this;
    return !name.startsWith(".") && [...program.pathsWith(Key.symbol(name))]
      .filter((path) => program.pathsWith(Key.member(AMBIENT_BLOCKS)).has(path))
      .map((path) => program.file(path))
      .some((file) => isScript(file) && blocksOf(file).some(({ fact }) => fact.name === name));
  }

  /** The export `name` of an outside module, as `declare module "m"` gives it a value. */
  moduleMembers(module: string, name: string): Variable[] {
    if (this.program.pathsWith(Key.symbol(module)).size === 0) return [];
    // In a module, such a block only adds to the library's own types.
    return this.#named(name)
      .filter(({ block }) => block.fact.name === module && isScript(block.file))
      .map(({ variable }) => variable);
  }

  /** The interfaces that other files' `declare module` blocks merge into a class or interface. */
  augmentationsOf(type: Definition): Definition[] {
    const { declarations, exports } = this.program;
    const { name } = type.fact;
    return this.#named(name).flatMap(({ block, variable: { file, fact } }) => {
      const target = isGlobalBlock(block) ? undefined : exports.moduleOf(file, block.fact.name);
      const isOurs = target?.kind === "module" &&
        declarations.memberNamedBy(target, name).some((found) =>
          found.kind === "definition" && found.definition === type
        );
      return isOurs ? fact.values.flatMap((id) => this.program.definitionsOf(file, id)) : [];
    }).filter((part) => part.fact.kind === "interface");
  }

  /** Whether a definition stands in a `declare module` or `declare global` block. */
  holds(definition: Definition): boolean {
    return blocksOf(definition.file).some((block) => block.parent && block.contains(definition));
  }

  #named(name: string): readonly Declared[] {
    const { program } = this;
    const candidates = program.pathsWith(Key.member(AMBIENT_BLOCKS));
    if (candidates.size === 0) return [];
    return memo(this.#declared, name, () =>
      [...program.pathsWith(Key.member(name))]
        .filter((path) => candidates.has(path))
        .flatMap((path) => blocksOf(program.file(path)))
        .flatMap((block) => {
          const variable = (block.parent ? block.members : block.instanceMembers).get(name);
          return variable ? { block, variable } : [];
        }));
  }
}

interface Declared {
  /** A script's module, or a `declare` block. */
  readonly block: Definition;
  readonly variable: Variable;
}

function blocksOf(file: SourceFile): Definition[] {
  const blocks = file.module.instanceMembers.get(AMBIENT_BLOCKS);
  return blocks ? definitionsOf(blocks) : [];
}

function isScript(file: SourceFile): boolean {
  return blocksOf(file)[0] === file.module;
}

function isGlobalBlock({ parent, fact }: Definition): boolean {
  return !parent || fact.name === "global";
}

/** Whether a script makes the global, as opposed to a declaration's saying that it is there. */
function isCode({ file, owner, fact }: Variable): boolean {
  const isType = ({ fact: { kind } }: Definition) => kind === "interface" || kind === "type";
  const values = fact.values.flatMap((id) => file.assignmentsOf(id));
  return owner === file.module && !file.path.endsWith(".d.ts") && values.some((id) => {
    const expr = file.exprs[id];
    return expr.kind !== "definition" || !isType(file.definitions[expr.definition]);
  });
}
