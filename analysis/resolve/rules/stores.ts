/**
 * What code elsewhere assigns to a value's members: `app.cache = Cache()`, `fn.reset = …`.
 *
 * Whose member a store sets is settled at level 0. Where that is not known, as through a bare
 * parameter, every untyped instance's member of that name is in doubt.
 * @module
 */

import type { ExprId, MemberExpr } from "../../collect/facts.ts";
import { isLiteral, Key } from "../../store/keys.ts";
import { memo } from "../../base/maps.ts";
import type { Frame } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import type { Value, Values } from "../solver/values.ts";
import type { SourceFile } from "../source_file.ts";
import { evaluate } from "./evaluate.ts";

export function storedOn(s: Solver, owner: Value, name: string): Values {
  const file = owner.kind === "literal"
    ? owner.frame.file
    : "definition" in owner && owner.definition.file;
  if (!file || s.program.pathsWith(Key.store(name)).size === 0) return [];
  // Above level 0 the receivers are final; at level 0 they are part of the same fixed point.
  return s.ground.service(Stores).named(name, file).flatMap(({ frame, object, value }) => {
    const isOurs = (level: Solver) =>
      evaluate(level, frame, object).some((other) => mayBeSame(s, owner, other));
    const isOpen = owner.kind === "instance" && !file.isTyped &&
      isUnknownObject(s, frame, object) &&
      !isLiteral(frame.file.exprs[value]);
    const stored = isOurs(isOpen ? s : s.ground) ? evaluate(s, frame, value) : [];
    return isOpen ? [...stored, s.make.unknown()] : stored;
  });
}

/** Whether the object that a store or a fill goes to may be any at all. */
export function isUnknownObject(s: Solver, frame: Frame, id: ExprId): boolean {
  return evaluate(s.ground, frame, id).some(({ kind }) => kind === "unknown");
}

interface MemberStore {
  readonly frame: Frame;
  readonly object: ExprId;
  readonly value: ExprId;
}

/** The assignments to members, by name. */
export class Stores {
  readonly #named = new Map<string, MemberStore[]>();

  constructor(private readonly s: Solver) {}

  named(name: string, peer: SourceFile): MemberStore[] {
    return memo(
      this.#named,
      `${peer.language.name} ${name}`,
      () =>
        this.s.program.filesWith(Key.store(name), peer).flatMap((file) =>
          file.storesTo(name).map(({ target, value }) => (
            { frame: this.s.root(file), object: (file.exprs[target] as MemberExpr).object, value }
          ))
        ),
    );
  }
}

/** Whether a member that is set on `other` can be read off `owner`. */
export function mayBeSame(s: Solver, owner: Value, other: Value): boolean {
  if (owner.kind === "literal") {
    return other.kind === "literal" && other.origin === owner.origin &&
      other.frame.file === owner.frame.file;
  }
  // `TestCase.assertNear = near` gives the member to every subclass of that outside class.
  if (owner.kind === "instance" && other.kind === "external" && other.grade === "named") {
    return owner.definition.file.language.memberOrder === "linearized" &&
      s.program.hierarchy.orderOf(owner.definition).includes(other.name);
  }
  if (!("definition" in owner && "definition" in other) || other.kind === "label") return false;
  if (owner.kind === "function" || other.kind === "function") {
    return owner.kind === other.kind && owner.definition === other.definition;
  }
  // Python's instances see what is set on their class.
  if (
    owner.kind !== other.kind &&
    !(other.kind === "class" && other.definition.file.language.memberOrder === "linearized")
  ) {
    return false;
  }
  const { hierarchy } = s.program;
  return hierarchy.orderOf(owner.definition).includes(other.definition) ||
    (owner.kind !== "label" && owner.open &&
      hierarchy.orderOf(other.definition).includes(owner.definition));
}
