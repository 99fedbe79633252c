/**
 * Finds NestJS's decorators.
 * @module
 */

import type { Program } from "../../resolve/program.ts";
import type { Definition } from "../../resolve/source_file.ts";
import { calleeOf, type Spot } from "../../resolve/spots.ts";
import { allCallsNamed } from "../../resolve/written_calls.ts";
import { decoratedBy, decoratorCallsOf } from "../routing/declared.ts";

/** A definition's decorators from NestJS, each with its name: `Get` for `@Get(":id")`. */
export function nestDecoratorsOf(program: Program, definition: Definition): [string, Spot][] {
  return decoratorCallsOf(definition).flatMap((call): [string, Spot][] => {
    const name = nestNameOf(program, call);
    return name ? [[name, call]] : [];
  });
}

/** Everything that has this decorator. */
export function decoratedWith(program: Program, name: string): [Definition, Spot][] {
  return allCallsNamed(program, name).flatMap((call): [Definition, Spot][] => {
    const definition = nestNameOf(program, call) === name && decoratedBy(call);
    return definition ? [[definition, call]] : [];
  });
}

function nestNameOf(program: Program, call: Spot): string | undefined {
  const name = program.externalNameOf(call.file, calleeOf(call).id);
  return name?.startsWith("@nestjs/") ? name.split(".").at(-1) : undefined;
}
