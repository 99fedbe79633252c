/**
 * The kinds of node in the web. Each node stands for a statement about one test, such as "it imports
 * this file", which holds if the test reaches the node.
 * @module
 */

import { memo } from "../../base/maps.ts";
import type { Language } from "../../languages/language.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition, Variable } from "../../resolve/source_file.ts";
import { StableKeys } from "./keys.ts";
import type { Node, Web } from "./web.ts";

export class Nodes {
  readonly keys: StableKeys;
  /** The test can load code that a string names. */
  readonly loadsByName: Node;
  /** The test can load a module whose name is put together at run time. */
  readonly loadsComputed: Node;
  /** The test can list a folder, and load the modules in it. */
  readonly discovers: Node;
  /** The test can load what installed packages declare as entry points. */
  readonly loadsPlugins: Node;
  /** The test calls something that no definition is named for. */
  readonly callsValues: Node;
  /** The test calls what it took out of a list or a table. */
  readonly callsEntries: Node;
  /** The test reads an attribute by a string. */
  readonly readsByName: Node;
  /** The test can build objects from annotations, as an injector does. */
  readonly readsTypes: Node;
  /** The test can ask for a fixture by a string. */
  readonly namesFixtures: Node;
  /** The test can start a process. */
  readonly spawns: Node;
  /** The test can copy or pickle an object. */
  readonly pickles: Node;
  /** The test can render a template that a string names in part, or not at all. */
  readonly renders: Node;
  /** The test can run a view that takes its template's name from its model. */
  readonly genericViews: Node;
  /** The test can start a management command by its name. */
  readonly runsCommands: Node;
  /** The test uses Celery itself, which can find a task by its name. */
  readonly sendsTasks: Node;
  /** The test can run a handler that answers with a redirect. */
  readonly redirects: Node;
  /** The test's client follows redirects. */
  readonly follows: Node;
  /** The test can open a session of SQLAlchemy. */
  readonly hasSession: Node;
  readonly #code = new Map<Definition | Variable, Node>();
  readonly #objects = new Map<Definition, Node>();

  /** From now on, the definitions of the web's nodes are this program's. */
  constructor(readonly program: Program, readonly web: Web) {
    this.keys = new StableKeys(program);
    web.definitionOf = (key) =>
      isDefinitionKey(key) ? this.keys.definition(key.slice(3)) : undefined;
    this.loadsByName = web.named("code that is loaded by name");
    this.loadsComputed = web.named("an import of a computed name");
    this.discovers = web.named("code that loads a folder");
    this.loadsPlugins = web.named("an entry point");
    this.callsValues = web.named("a call of some value");
    this.callsEntries = web.named("a call of a table's entry");
    this.readsByName = web.named("getattr");
    this.readsTypes = web.named("a reader of annotations");
    this.namesFixtures = web.named("a fixture that is asked for by name");
    this.spawns = web.named("a child process");
    this.pickles = web.named("copying or pickling");
    this.renders = web.named("a template of a computed name");
    this.genericViews = web.named("a generic view");
    this.runsCommands = web.named("call_command");
    this.sendsTasks = web.named("a task that is sent by name");
    this.redirects = web.named("a redirect");
    this.hasSession = web.named("a database session");
    this.follows = web.named("a client that follows redirects");
  }

  /** The test may run this function, read this variable or name this class, so a change matters. */
  code(definition: Definition): Node {
    return memo(this.#code, definition, () => this.web.named("", CODE + this.keys.of(definition)));
  }

  /** The same for a variable, which need not be a symbol. */
  variable(variable: Variable): Node {
    if (variable.definition) return this.code(variable.definition);
    return memo(
      this.#code,
      variable,
      () => this.hidden("variable", this.keys.ofVariable(variable)),
    );
  }

  /** The test holds it as a value. For a class, its instances and members come within reach. */
  value(definition: Definition): Node {
    if (definition.fact.kind !== "class") return this.code(definition);
    const make = () => this.web.named("", OBJECT + this.keys.of(definition));
    return memo(this.#objects, definition, make);
  }

  /** A node that several parts name, and that no chain shows. */
  hidden(kind: string, key = "", toll = 0): Node {
    return this.web.named("", `${kind} ${key}`, toll);
  }

  /** What every test in a language reaches, since its runner or framework loads it first. */
  everyTest(language: Language): Node {
    return this.hidden("every test", language.name, 4);
  }

  /** A member of this name is read off some object. */
  member(name: string): Node {
    return this.web.named(`.${name}`);
  }

  /** Something of this name is read off a module that is not known. */
  global(name: string): Node {
    return this.web.named(`the name ${name}`);
  }

  /** This word stands in a string. */
  word(text: string): Node {
    return this.web.named(`"${text}"`);
  }

  /** This word is a part of a query's look-up, as `order` is of `order__paid`. */
  lookup(text: string): Node {
    return this.web.named(`the look-up ${text}`);
  }

  /** This word stands in a template's code. */
  templateWord(text: string): Node {
    return this.web.named(`{{ ${text} }}`);
  }

  /** The test's process imports the file. */
  imported(path: string): Node {
    return this.web.named(`an import of ${path}`);
  }

  /** The test holds the module itself, and can read any of its names. */
  module(path: string): Node {
    return this.web.named(`the module ${path}`);
  }

  /** The test holds the module, but hands it to nothing that could list its names. */
  moduleReference(path: string): Node {
    return this.web.named(`a reference to ${path}`);
  }

  /** The file is run as a program. */
  script(path: string): Node {
    return this.web.named(`${path} as a program`);
  }

  /** A root: what runs while the file loads. If that fails, so does every test that imports it. */
  loading(path: string): Node {
    return this.web.named(`the top level of ${path}`);
  }
}

const [CODE, OBJECT] = ["=", "+"];

/** The file of the definition that a node's key stands for. */
export function pathIn(key: string): string {
  return key.slice(3, key.indexOf("\0", 3));
}

/** Whether a node's key is that of a definition. It loads no facts. */
export function isDefinitionKey(key: string): boolean {
  return key[1] === "\0" && (key[2] === CODE || key[2] === OBJECT);
}
