/**
 * Files that hold code, or name some, in a language that ripple does not parse: templates, settings,
 * shell scripts, MDX pages, Cython, and source that the index had to skip. Code that
 * names such a file reaches every name among its words.
 * @module
 */

import { posix } from "node:path";
import { append } from "../../base/maps.ts";
import { nameOf } from "../../base/paths.ts";
import type { Language } from "../../languages/language.ts";
import { formatOf, languageOf, LANGUAGES } from "../../languages/languages.ts";
import { PYTHON_TEMPLATES } from "../../languages/python/templates/format.ts";
import type { Index } from "../../store/index.ts";
import { REPOSITORY, type WebBuilder } from "./builder.ts";
import { TEMPLATE_CODE, wordsIn } from "./text.ts";
import type { Node } from "./web.ts";

export class UnparsedFiles {
  #files?: Files;
  #named?: ReadonlySet<string>;

  constructor(private readonly builder: WebBuilder) {}

  /** The files that a string may name. */
  named(text: string): Node[] {
    const name = nameOf(text);
    if (!name.includes(".")) return [];
    // A name with folders that fits some files means those, and not their namesakes.
    const fitting = this.#all.byName.get(name)?.filter((path) => path.endsWith(`/${text}`)) ?? [];
    const isTemplate = fitting.length > 0 && fitting.every((path) => TEMPLATES.test(path));
    return isTemplate ? fitting.map((path) => this.#nodeOf(path)) : this.#called(name);
  }

  /** The files that an import may name, where it leads to no source file. */
  imported(specifier: string, language: Language): Node[] {
    const name = language.hasDottedModules
      ? specifier.split(".").at(-1)!
      : nameOf(specifier.replace(/\?.*/s, ""));
    return this.#called(name.replace(/\.[cm]?js$/, ""));
  }

  /** The templates that a computed name with this start may be. */
  startingWith(start: string): Node[] {
    return (this.builder.usesDjango ? this.#all.templates : [])
      .filter((path) => path.replace(TEMPLATES, "").startsWith(start))
      .map((path) => this.#nodeOf(path));
  }

  /** Django can render any template, whether or not something names it. */
  nameTemplates(): void {
    if (this.builder.usesDjango) this.#all.templates.forEach((path) => this.#nodeOf(path));
  }

  /** Every template, for a framework that finds them by convention. It comes after all files. */
  templates(): { path: string; node: Node; isNamed: boolean }[] {
    const named = new Set(
      [...this.builder.parts].flatMap(([path, { unparsed }]) =>
        path === REPOSITORY ? [] : unparsed.filter((other) => other !== path)
      ),
    );
    return this.#all.templates
      .map((path) => ({ path, node: this.#node(path), isNamed: named.has(path) }));
  }

  /** The members that the tags of a Python template read. */
  membersIn(path: string): string[] {
    const { index } = this.builder.graph;
    const code = isJinja(index, path) ? index.text(path)?.match(TEMPLATE_CODE) ?? [] : [];
    const members = code.join(" ").replace(QUOTED_IN_TAG, "").match(/(?<=\.)[A-Za-z_]\w*/g);
    return [...new Set(members)];
  }

  /** Any test may render a template whose name is only computed. It comes after all files. */
  linkUnnamed(): void {
    const { nodes, outlines, parts, dynamic } = this.builder;
    for (const [path, { mentioned }] of outlines) {
      if (parts.has(path)) continue;
      dynamic.linkWords(nodes.everyTest(LANGUAGES.python), mentioned.join(" "));
    }
  }

  /** In the finished web, the node of a file that code or another file names. */
  find(path: string): Node | undefined {
    this.#named ??= new Set(this.builder.noted("unparsed"));
    return this.#named.has(path) ? this.#node(path) : undefined;
  }

  /** Reads a file that has been named. */
  link(path: string): void {
    const { nodes, dynamic, unresolvedImports, graph, usesDjango } = this.builder;
    // Django serves these, and runs nothing that they name.
    if (usesDjango && /(^|\/)static\//.test(path) && !TEMPLATES.test(path)) return;
    const node = this.#node(path);
    const isProgram = this.#all.programs.has(path);
    const text = (graph.index.text(path) ?? "").slice(0, MAX_CHARACTERS);
    const link = (to: Node) => nodes.web.link(node, to, { deferred: true });
    if (usesDjango && TEMPLATES.test(path) && !isProgram) {
      return this.linkTemplateCode(node, text.match(TEMPLATE_CODE)?.join(" ") ?? "");
    }
    if (isJinja(graph.index, path)) return this.#linkJinja(node, text);
    // The words of a stylesheet or a translation are no code's names, though it may load other files.
    if (!NAMES_NOTHING.test(path)) dynamic.linkWords(node, text);
    for (const name of new Set(text.match(FILE_NAME))) this.named(name).forEach(link);
    if (!isProgram) return;
    for (const word of wordsIn(text)) {
      // A component can be used by its tag, with no import.
      this.#called(word).forEach(link);
      if (this.builder.isDefined(word)) link(nodes.global(word));
    }
    for (const [, script, python] of text.matchAll(IMPORT)) {
      const language = script ? LANGUAGES.typescript : LANGUAGES.python;
      for (const file of unresolvedImports.filesLike(script ?? python, language)) {
        link(nodes.module(file));
      }
    }
  }

  /** Links what stands in a template's tags: other templates, filters and tags, and members. */
  linkTemplateCode(from: Node, code: string): void {
    const { nodes, dynamic } = this.builder;
    const named = [...new Set(code.match(FILE_NAME))].flatMap((name) => this.named(name));
    for (
      const to of [
        ...named,
        ...wordsIn(code).values().map((word) => nodes.templateWord(word)),
      ]
    ) {
      nodes.web.link(from, to, { deferred: true });
    }
    dynamic.linkWords(from, code.replace(NAMES_NO_MEMBER, "").match(MEMBER)?.join(" ") ?? "");
  }

  /** Only its tags are code. The scripts that it names are a browser's to run. */
  #linkJinja(from: Node, text: string): void {
    const { nodes, dynamic } = this.builder;
    const code = text.match(JINJA_CODE)?.join(" ") ?? "";
    dynamic.linkWords(from, code);
    for (const name of new Set(code.match(FILE_NAME))) {
      if (languageOf(name)) continue;
      for (const file of this.named(name)) nodes.web.link(from, file, { deferred: true });
    }
  }

  #called(name: string): Node[] {
    return (this.#all.byName.get(name) ?? []).map((path) => this.#nodeOf(path));
  }

  /** Notes that the present part names the file. */
  #nodeOf(path: string): Node {
    const node = this.#node(path);
    return this.builder.once(node, () => {
      this.builder.notes.unparsed.push(path);
      return node;
    });
  }

  #node(path: string): Node {
    return this.builder.nodes.web.named(path, "unparsed");
  }

  get #all(): Files {
    return this.#files ??= filesOf(this.builder.graph.index);
  }
}

interface Files {
  /** By file name. Those that can be imported are also there without their extension. */
  readonly byName: ReadonlyMap<string, string[]>;
  readonly programs: ReadonlySet<string>;
  readonly templates: readonly string[];
}

function filesOf({ snapshot, blindSpots }: Index): Files {
  const { paths } = snapshot.list();
  const programs = new Set([
    ...blindSpots.map(({ path }) => path),
    ...paths.filter((path) => PROGRAM.test(path)),
  ]);
  const byName = Map.groupBy(
    paths.filter((path) => (NAMES_CODE.test(path) || TEMPLATES.test(path)) && !languageOf(path)),
    nameOf,
  );
  for (const path of programs) {
    const { base, name } = posix.parse(path);
    for (const key of new Set([base, name])) append(byName, key, path);
  }
  const templates = [...new Set([...byName.values()].flat())].filter((one) => TEMPLATES.test(one));
  return { byName, programs, templates };
}

/** Whether it is a template that the index reads as Python's, and that is written as Jinja's are. */
function isJinja(index: Index, path: string): boolean {
  return formatOf(path) === PYTHON_TEMPLATES && index.isIndexed(path) &&
    !OTHER_SYNTAX.test(index.text(path) ?? "");
}

const QUOTED_IN_TAG = /"[^"\n]*"|'[^'\n]*'/g;
const JINJA_CODE = /\{\{[^]*?\}\}|\{%[^]*?%\}/g;

/** Mako's and Chameleon's tags, and Jinja's own statements by the line. */
const OTHER_SYNTAX = /<%|\btal:|^\s*[%#] ?(for|if) .*:?$/m;

const NAMES_NOTHING =
  /\.(s[ac]ss|less|css)$|(^|\/)(locales?|i18n|langs?|translations)\/(.*\/)?[a-z]{2}([-_][A-Z]\w+)?\.json$/;

/** Files that import source and call it. */
const PROGRAM = /\.(marko|mdx|gjs|gts|coffee|pyx|pxd|pxi|ipynb)$/;

/** Files whose words can be the names of members, functions, programs or other such files. */
const NAMES_CODE = new RegExp(
  String
    .raw`\.(html?|xml|txt|jinja2?|j2|tmpl|tpl|mako|hbs|handlebars|mustache|ejs|pug|njk|liquid|` +
    String
      .raw`s[ac]ss|less|css|graphql|gql|sql|ya?ml|json|toml|ini|cfg|conf|sh|bash|bat|ps1|feature)$`,
);

const TEMPLATES = /^(.*\/)?templates\//;
const NAMES_NO_MEMBER = /\{%\s*(url|static|include|extends)\s+(["']).*?\2/g;
const MEMBER = /\.\w+|["'][\w.]+["']/g;
const FILE_NAME = /(?<![\w./-])[\w./-]{1,200}\.\w+/g;
const IMPORT =
  /(?:from|import|require)[ (]+["']([^"'\n]+)["']|(?:^|")[ \t]*(?:from|c?import) ([\w.]+)/gm;

/** What goes on for longer is data, and its start shows the names that it uses. */
const MAX_CHARACTERS = 500_000;
