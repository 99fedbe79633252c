/**
 * What Angular's compiler refuses in a template, as far as the repository's own directives go.
 * See https://angular.dev/errors for NG8001, NG8002 and NG8008.
 * @module
 */

import { Constants } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition } from "../../resolve/source_file.ts";
import { argumentsOf, type Spot } from "../../resolve/spots.ts";
import { allCallsNamed } from "../../resolve/written_calls.ts";
import type { Fault } from "../framework.ts";
import { decoratorsOf, memberNamed } from "../syntax.ts";
import { declaredBy, DECLARERS, type Directive, type Tag } from "./declared.ts";

export function templateFaults(program: Program): Fault[] {
  const declared = declaredBy(program);
  const check = new TagCheck(program);
  return declared.files.flatMap((file) =>
    file.definitions.filter(({ kind }) => kind === "class").flatMap((owner) =>
      check.tagsOf(owner).flatMap((tag) => {
        const directives = declared.at(tag);
        return [...check.bindings(tag, directives), ...check.imports(tag, directives, owner)];
      })
    )
  );
}

class TagCheck {
  readonly #constants: Constants;
  #inModules?: ReadonlySet<Definition>;

  constructor(private readonly program: Program) {
    this.#constants = new Constants(program);
  }

  /** Those of a component's own template, inline or not. */
  tagsOf(owner: Definition): Tag[] {
    const { program } = this;
    const { file, fact: { start, end } } = owner;
    const url = this.#option(owner, "templateUrl");
    if (!url) {
      const inline = this.#option(owner, "template") ? declaredBy(program).tagsIn(file) : [];
      return inline.filter(({ names: [{ at }] }) => start <= at && at < end);
    }
    const [path] = this.#constants.texts(url);
    const target = program.resolveModule(file, path.startsWith(".") ? path : `./${path}`);
    return target.kind === "file" ? declaredBy(program).tagsIn(program.file(target.path)) : [];
  }

  /** A required input that is not given, and a binding to a member that is no input by that name. */
  *bindings({ names: [name], attributes }: Tag, directives: readonly Directive[]): Iterable<Fault> {
    const { program } = this;
    const place = name.file.module;
    const ports = directives.flatMap(({ cls }) => declaredBy(program).portsOf(cls))
      .map((port) => ({ ...port, word: port.alias?.word ?? port.member.name }));
    const isCertain = directives.filter(({ isPlain }) => isPlain).length <= 1;
    for (const { member, word, isRequired } of ports) {
      if (!isRequired || attributes.some((it) => it.word === word)) continue;
      const message = `${member.parent!.name} requires the input "${word}"`;
      yield { place, at: name.at, cause: member, message, isCertain, kind: "arguments" };
    }
    const open = directives.filter(({ cls }) => !this.#option(cls, "inputs"));
    for (const { word, at, isBound } of attributes) {
      if (!isBound || ports.some((port) => port.word === word)) continue;
      const [cause] = open.flatMap(({ cls }) => memberNamed(program, cls, word) ?? []);
      if (!cause) continue;
      const message = `${cause.parent!.name} has no input "${word}"`;
      yield { place, at, cause, message, isCertain: !OF_ELEMENTS.test(word) };
    }
  }

  /** A standalone component sees only the components that it imports. */
  *imports({ names: [name] }: Tag, all: readonly Directive[], owner: Definition): Iterable<Fault> {
    const constants = this.#constants;
    const used = all.filter(({ isPlain }) => isPlain).map(({ cls }) => cls);
    const imported = constants.items(this.#option(owner, "imports"))
      .flatMap((item) => constants.definitions(item));
    // A module may export it.
    const isSeen = (cls: Definition) => used.includes(cls) || !this.#decoratorOf(cls);
    if (used.length === 0 || [owner, ...imported].some(isSeen)) return;
    this.#inModules ??= new Set(
      [...allCallsNamed(this.program, "NgModule")]
        .flatMap((call) => constants.items(constants.option(call, "declarations")))
        .flatMap((item) => constants.definitions(item)),
    );
    if ([owner, ...used].some((cls) => this.#inModules!.has(cls))) return;
    const message = `${owner.name} does not import ${used[0].name}`;
    const isCertain = !this.#option(owner, "schemas");
    yield { place: name.file.module, at: name.at, cause: used[0], message, isCertain };
  }

  #option(cls: Definition, name: string): Spot | undefined {
    const call = this.#decoratorOf(cls);
    return call && this.#constants.entry(argumentsOf(call)[0], name);
  }

  #decoratorOf(cls: Definition): Spot | undefined {
    return decoratorsOf(cls).find(({ name }) => DECLARERS.includes(name) || name === "Pipe");
  }
}

/** An element or a library's directive may take these, whatever the component has. */
const OF_ELEMENTS =
  /^(?:id|title|hidden|value|disabled|class|style|name|type|width|height|(?:ng|form|router|mat|cdk)[A-Z].*)$/;
