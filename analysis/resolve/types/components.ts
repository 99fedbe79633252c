/**
 * Where React's own types say what a component's props and state are.
 * @module
 */

import { type ExprId, NONE } from "../../collect/facts.ts";
import { classFrame } from "../rules/class_members.ts";
import type { Solver } from "../solver/solver.ts";
import type { InstanceValue, Values } from "../solver/values.ts";
import type { SourceFile } from "../source_file.ts";
import { typeOf } from "./annotations.ts";

/** `PropsWithChildren` for `React.PropsWithChildren`; undefined for a name from anywhere else. */
export function reactName(name: string | undefined): string | undefined {
  return MODULE.exec(name ?? "")?.[2];
}

/** The `P` of an annotation such as `FC<P>`, or of a call such as `forwardRef<Element, P>(…)`. */
export function propsType(s: Solver, file: SourceFile, id: ExprId): ExprId {
  const expr = file.exprs[id];
  if (expr?.kind !== "index" && expr?.kind !== "call") return NONE;
  const [head, given] = expr.kind === "index"
    ? [expr.object, expr.keys]
    : [expr.callee, expr.typeArguments];
  const name = given.length > 0 ? reactName(s.program.externalNameOf(file, head)) : undefined;
  return given[PROPS_POSITION.get(name ?? "") ?? NONE] ?? NONE;
}

/** `this.props` or `this.state` in a class that extends `Component<P, S>`; else undefined. */
export function componentMember(s: Solver, owner: InstanceValue, name: string): Values | undefined {
  const position = ["props", "state"].indexOf(name);
  for (const cls of position === -1 ? [] : s.program.hierarchy.classesOf(owner.definition)) {
    const base = cls.file.exprs[cls.fact.bases[0]];
    if (base?.kind !== "index" || base.keys.length <= position) continue;
    if (!reactName(s.program.externalNameOf(cls.file, base.object))) continue;
    return typeOf(s, classFrame(s, cls, owner), base.keys[position]);
  }
  return undefined;
}

const MODULE = /^(react|React|preact(?:\/hooks|\/compat)?)\.(\w+)$/;

const PROPS_POSITION = new Map([
  ...["FC", "VFC", "FunctionComponent", "ComponentType", "memo"].map((name) => [name, 0] as const),
  ["forwardRef", 1],
  ["ForwardRefRenderFunction", 1],
]);
