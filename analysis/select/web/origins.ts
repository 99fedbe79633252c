/**
 * Whose code an expression is, and whether it runs while its file loads.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { type ExprId, NONE, type Place } from "../../collect/facts.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import type { FileLinker } from "./file_linker.ts";
import { isInstanceField, isTopLevel, unitOf } from "./layout.ts";
import type { Node } from "./web.ts";

/** The code in which a name is written. */
interface MentionOrigin {
  readonly nodes: readonly Node[];
  /** Whether it runs while the file loads. */
  readonly isLoading: boolean;
  /** The symbol whose text holds it, if any. */
  readonly symbol: Definition | undefined;
}

export class Origins {
  readonly #ownerOrigins = new Map<Definition, MentionOrigin>();
  readonly #statements = new Map<ExprId, Node>();

  constructor(private readonly builder: WebBuilder, private readonly linker: FileLinker) {}

  /** The nodes of the top-level statements that define no symbol. */
  get statements(): Iterable<Node> {
    return this.#statements.values();
  }

  of(id: ExprId, { owner, at }: Place): MentionOrigin {
    const { nodes } = this.builder;
    const definition = this.linker.file.definitions[owner];
    const unit = this.unitOf(definition);
    if (!isTopLevel(unit)) {
      return memo(this.#ownerOrigins, definition, () => ({
        nodes: [unit.fact.kind === "class" ? nodes.value(unit) : nodes.code(unit)],
        isLoading: this.#runsWhileLoading(definition),
        symbol: unit.symbol,
      }));
    }
    if (this.linker.layout.isInMainBlock(at)) {
      return { nodes: [nodes.script(this.linker.file.path)], isLoading: false, symbol: undefined };
    }
    const symbols = this.linker.layout.symbolsAt(unit, at);
    if (symbols.length === 0 && unit.fact.kind === "class") symbols.push(unit);
    if (symbols.length > 0) {
      const isLoading = !isInstanceField(symbols[0]);
      return { nodes: symbols.map((one) => nodes.value(one)), isLoading, symbol: symbols[0] };
    }
    const root = this.linker.layout.rootOf(id);
    const statement = memo(
      this.#statements,
      root,
      () => this.builder.registries.addStatement(this.linker, root),
    );
    return { nodes: [statement], isLoading: true, symbol: undefined };
  }

  /** Like the plain `unitOf`, but a handler that is written in its route has a node of its own. */
  unitOf(definition: Definition): Definition {
    const unit = unitOf(definition);
    for (let inner = definition; inner !== unit; inner = inner.parent!) {
      if (this.builder.requests.isInline(this.linker, inner)) return inner;
    }
    return unit;
  }

  #runsWhileLoading(definition: Definition): boolean {
    const { fact: { kind }, parent } = definition;
    if (!parent) return true;
    if (definition.isFunction && kind !== "suite") {
      const id = this.linker.layout.exprOf(definition);
      if (kind === "test" || id === NONE || !this.linker.usage.isRunAtOnce(id, definition)) {
        return false;
      }
    }
    return !isInstanceField(definition) &&
      !this.linker.layout.isInMainBlock(definition.fact.start) &&
      this.#runsWhileLoading(parent);
  }
}
