/**
 * Names for definitions and variables that stay the same when other code in their file changes.
 * @module
 */

import { memo } from "../../base/maps.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition, SourceFile, Variable } from "../../resolve/source_file.ts";

export class StableKeys {
  readonly #definitions = new Map<SourceFile, string[]>();
  readonly #byKey = new Map<string, Map<string, Definition>>();

  constructor(private readonly program: Program) {}

  /** Its path, the names that lead to it, and its rank among its namesakes, with NULs between. */
  of({ file, id }: Definition): string {
    return this.#keysIn(file)[id];
  }

  ofVariable({ file, id, owner, fact }: Variable): string {
    const earlier = file.variablesNamed(fact.name)
      .filter((other) => other < id && file.facts.variables[other].owner === fact.owner);
    return `${this.of(owner)}\0${fact.name}\0${earlier.length}`;
  }

  /** Undefined where the file no longer has it. */
  definition(key: string): Definition | undefined {
    const path = key.slice(0, key.indexOf("\0"));
    return memo(this.#byKey, path, () => {
      const file = this.program.file(path);
      return new Map(this.#keysIn(file).map((one, id) => [one, file.definitions[id]]));
    }).get(key);
  }

  #keysIn(file: SourceFile): string[] {
    return memo(this.#definitions, file, () => {
      const keys: string[] = [];
      const counts = new Map<string, number>();
      for (const { parent, name } of file.definitions) {
        const start = `${parent ? keys[parent.id] : file.path}\0${name}\0`;
        const count = counts.get(start) ?? 0;
        counts.set(start, count + 1);
        keys.push(start + count);
      }
      return keys;
    });
  }
}

/** The name of the definition that a key, or a node's key, stands for. It loads no facts. */
export function nameIn(key: string): string | undefined {
  const end = key.lastIndexOf("\0");
  return end < 0 ? undefined : key.slice(key.lastIndexOf("\0", end - 1) + 1, end);
}
