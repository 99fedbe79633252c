/**
 * What the readers of routes give, and the steps that they share.
 * @module
 */

import { type Constants, HOLE } from "../../resolve/constants.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentsOf, type Spot } from "../../resolve/spots.ts";
import type { Span } from "../framework.ts";

export const HTTP_METHODS: readonly string[] = "get post put patch delete head options".split(" ");

/** A route as a framework's reader finds it. */
export interface DeclaredRoute {
  /** In upper case; empty for any method. */
  readonly method: string;
  /** In the notation of `paths.ts`. It starts with a `HOLE` where a prefix is not known. */
  readonly pattern: string;
  /** Its name for `reverse`, with its namespaces. */
  readonly name?: string | undefined;
  /** Where that name is written, unless it is the handler's own. */
  readonly named?: Span | undefined;
  /** Where it is declared. */
  readonly file: SourceFile;
  readonly line: number;
  readonly at: number;
  /** A function, with or without a name; a class; or a page's module. */
  readonly handler: Definition | undefined;
  /** What else a request runs: dependencies, guards, middleware, layouts. */
  readonly middleware: readonly Definition[];
}

/** Where a call stands, as a route's place. */
export function placeOf({ file, id }: Spot): Pick<DeclaredRoute, "file" | "line" | "at"> {
  const expr = file.exprs[id];
  return "line" in expr ? { file, line: expr.line, at: expr.at } : { file, line: 1, at: 0 };
}

/** The texts of a path or a prefix. One that is known in full stands for those that are not. */
export function pathsAt(constants: Constants, spot: Spot | undefined): string[] {
  if (!spot) return [""];
  const texts = constants.items(spot).flatMap((item) => constants.texts(item));
  const whole = texts.filter((text) => !text.includes(HOLE));
  return whole.length > 0 ? whole : texts.slice(0, 1);
}

/** A handler may be wrapped a few times on its way. */
const MAX_WRAPPERS = 4;

/** The functions and classes in `login_required(Home.as_view())`, the innermost last. */
export function functionsIn(constants: Constants, spot: Spot | undefined, depth = 0): Definition[] {
  if (!spot || depth > MAX_WRAPPERS) return [];
  const among = (spots: readonly Spot[]) =>
    spots.flatMap((it) => functionsIn(constants, it, depth + 1));
  const expr = spot.file.exprs[spot.id];
  if (expr?.kind === "call") {
    const callee = spot.file.exprs[expr.callee];
    if (callee.kind === "member" && /^(?:as_view|bind)$/.test(callee.name)) {
      return among([{ ...spot, id: callee.object }]);
    }
    const [called, given] = [
      constants.definitions({ ...spot, id: expr.callee }),
      among(argumentsOf(spot)),
    ];
    // In `Preview(BookForm)`, the instance is the handler, and the class only its option.
    const isInstance = called.some((it) => it.isClassLike) && given.every((it) => it.isClassLike) &&
      argumentsOf(spot).every(({ file, id }) => file.exprs[id].kind !== "call");
    return isInstance ? called : [...called, ...given];
  }
  return constants.of(spot).flatMap((value) => {
    switch (value.kind) {
      case "definition": {
        const wrapped = value.outer?.call ? among(argumentsOf(value.outer.call)) : [];
        return [value.definition, ...wrapped];
      }
      case "instance":
        return value.cls;
      case "outside":
        return among(value.calls.slice(-1).map((call) => call.spot));
      case "container":
        return among(constants.items(value.spot).filter((it) => it.id !== value.spot.id));
      default:
        return [];
    }
  });
}

/** The method of this name that a class has or inherits within the repository. */
export function methodOf(
  constants: Constants,
  cls: Definition,
  name: string,
): Definition | undefined {
  const [found] = constants.member({ kind: "instance", cls }, name);
  return found?.kind === "definition" ? found.definition : undefined;
}

/** The written calls among a definition's decorators: `Get(":id")` for `@Get(":id")`. */
export function decoratorCallsOf({ file, fact }: Definition): Spot[] {
  return fact.decorators.flatMap((id) => {
    const expr = file.exprs[id];
    const isCall = expr.kind === "call" && file.exprs[expr.callee].kind === "call";
    return isCall ? { file, id: expr.callee } : [];
  });
}

/** The definition that an expression decorates, if it does. */
export function decoratedBy({ file, id }: Spot): Definition | undefined {
  const applied = file.callOf(id);
  return applied === undefined
    ? undefined
    : file.definitions.find(({ fact }) => fact.decorators.includes(applied));
}
