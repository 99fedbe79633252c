/**
 * What a call may run because other code has replaced its callee:
 *
 *     monkeypatch.setattr(Mailer, "send", fake_send)
 *     mailer.send()  # runs Mailer.send, and may run fake_send
 *
 * It does not ask when a patch is in force, so it adds `possible` edges from calls that never meet
 * one. It misses a patched function that is read under one name and called under another.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { isNamed } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import { type Patch, patchesAt } from "../../collect/patches.ts";
import { isLiteral, Key } from "../../store/keys.ts";
import type { Frame } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import { allOf, type Value, type Values } from "../solver/values.ts";
import type { SourceFile } from "../source_file.ts";
import { asSubstitute } from "../types/substitutes.ts";
import { evaluate } from "./evaluate.ts";
import { memberOf } from "./members.ts";
import { exportValues } from "./modules.ts";
import { mayBeSame, Stores } from "./stores.ts";

/** The values of a callee, and what patches put in its place. */
export function withReplacements(s: Solver, frame: Frame, callee: ExprId): Values {
  const named = evaluate(s, frame, callee);
  const replacements = frame.file.language.enforcesTypes ? [] : replacementsOf(s, frame, callee);
  return replacements.length > 0 ? [...named, ...replacements] : named;
}

/** The members that `value`, an argument of `call`, replaces: directly, or as a mock's side effect. */
export function namesPatchedWith(file: SourceFile, value: ExprId, call: ExprId): string[] {
  const outer = file.consumersOf(call).filter(({ kind }) => kind === "part").map(({ by }) => by);
  return [call, ...outer].flatMap((id) => patchesAt(file.exprs, file.exprs[id]))
    .filter((patch) => patch.value === value).map(({ name }) => name);
}

/** A patch may replace any link of `datetime.datetime.now`. */
function replacementsOf(s: Solver, frame: Frame, id: ExprId, isCallee = true): Values {
  const expr = frame.file.exprs[id];
  if (!isNamed(expr)) return [];
  const patches = s.ground.service(Patches).named(expr.name, frame.file);
  const direct = allOf(patches, ({ root, owner, value, isAssignment }) => {
    // What is assigned to an object's field is among that field's values already.
    const holders = holdersOf(s, frame, id).filter(({ kind }) =>
      isCallee || !isAssignment || kind === "module" || kind === "external"
    );
    if (holders.length === 0) return [];
    const given = evaluate(s.ground, root, value).flatMap((found) => asSubstitute(s, found));
    if (given.length === 0) return [];
    if (owner === "outside") return holders.some(isOutsideObject) ? given : [];
    const patched = typeof owner === "number" ? evaluate(s, root, owner) : atPath(s, root, owner);
    return holders.flatMap((holder) =>
      patched.filter((other) => isSameHolder(s, holder, other))
        .flatMap((other) => given.map((found) => boundTo(s, holder, other, found)))
    );
  });
  if (expr.kind !== "member") return direct;
  const objects = replacementsOf(s, frame, expr.object, false);
  if (objects.length === 0) return direct;
  const members = objects
    .flatMap((object) => memberOf(s, frame, object, expr.name))
    .flatMap((member) => asSubstitute(s, member));
  return [...direct, ...members];
}

/** `args` in `args = parser.parse_args()`, but not the module `os`. */
function isOutsideObject(holder: Value): boolean {
  return holder.kind === "external" && holder.grade !== "named";
}

function isSameHolder(s: Solver, holder: Value, patched: Value): boolean {
  // All outside objects without a name are one value, and yet not one object.
  const isUnique = holder.kind === "module" ||
    (holder.kind === "external" && holder.grade === "named");
  return isUnique ? holder === patched : mayBeSame(s, holder, patched);
}

/** A function that is set on a class becomes a method of its instances. */
function boundTo(s: Solver, holder: Value, patched: Value, value: Value): Value {
  const becomesMethod = holder.kind === "instance" &&
    (patched.kind === "class" || patched.kind === "external");
  return becomesMethod && value.kind === "function" && !value.receiver
    ? s.make.function({ ...value, receiver: holder })
    : value;
}

/** The objects or modules in which a callee is looked up when the call runs. */
function holdersOf(s: Solver, frame: Frame, callee: ExprId): Values {
  const { file } = frame;
  const expr = file.exprs[callee];
  if (expr.kind === "member") return evaluate(s, frame, expr.object);
  if (expr.kind !== "name") return [];
  const own = s.make.module({ kind: "file", path: file.path });
  if (expr.variable === NONE) return [own, s.make.external("builtins")];
  if (file.variable(expr.variable).owner === file.module) return [own];
  // An import within a function reads its module anew on each run.
  return file.assignmentsOf(callee).flatMap((id) => {
    const source = file.exprs[id];
    return source.kind === "import" && source.name === expr.name
      ? exportValues(s, s.program.exports.moduleOf(file, source.module))
      : [];
  });
}

function atPath(s: Solver, root: Frame, [first, ...rest]: readonly string[]): Values {
  return rest.reduce(
    (owners, name) => owners.flatMap((owner) => memberOf(s, root, owner, name)),
    exportValues(s, s.program.exports.moduleOf(root.file, first)),
  );
}

interface PlacedPatch extends Patch {
  readonly root: Frame;
  readonly isAssignment?: boolean;
}

class Patches {
  readonly #named = new Map<string, PlacedPatch[]>();

  constructor(private readonly s: Solver) {}

  /** The patches of a name, and the plain assignments to a member of that name. */
  named(name: string, peer: SourceFile): PlacedPatch[] {
    const { s, s: { program } } = this;
    return this.#named.get(name) ?? memo(this.#named, name, () => {
      const patches = program.filesWith(Key.patch(name), peer).flatMap((file) =>
        file.exprs.flatMap((expr) => patchesAt(file.exprs, expr))
          .filter((patch) => patch.name === name).map((patch) => ({ ...patch, root: s.root(file) }))
      );
      const stores = s.service(Stores).named(name, peer).filter(({ frame, value }) =>
        !isLiteral(frame.file.exprs[value])
      ).map((
        { frame, object, value },
      ) => ({ root: frame, owner: object, name, value, isAssignment: true }));
      return [...patches, ...stores];
    });
  }
}
