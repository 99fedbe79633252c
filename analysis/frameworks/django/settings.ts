/**
 * The uses of a setting: through `django.conf.settings`, and through the ways in which tests change it.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { ExprId } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, callAt } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import type { Link, Linker, Span } from "../framework.ts";
import { libraryNameOf, membersIn, partsOf, wordsIn } from "../syntax.ts";

export class Settings implements Linker {
  readonly #program: Program;

  constructor({ program }: Solver) {
    this.#program = program;
  }

  wordsFor({ name, parent, file }: Definition): string[] {
    return parent === file.module && NAME.test(name) && this.#isSettings(file) ? [name] : [];
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    if (!file.language.hasKeywordArguments) return [];
    const read = membersIn(file, (name) => name.includes(word) && NAME.test(name))
      .filter(({ object }) => this.#isProxy(file, object))
      .flatMap((span) => this.#links(span, span.kind, span.kind === "write"));
    const written = wordsIn(file, word).flatMap((span) => {
      const last = partsOf(span, ".").at(-1)!;
      if (!NAME.test(last.word)) return [];
      const isSetting = span.isKeyword ? this.#overrides(span) : this.#isSpelled(span);
      return isSetting ? this.#links(last, span.isKeyword ? "keyword" : "string", true) : [];
    });
    return [...read, ...written];
  }

  /** The variables of this name in the settings modules. */
  named(name: string): Definition[] {
    return [...this.#program.pathsWith(Key.symbol(name))].flatMap((path) => {
      const file = this.#program.file(path);
      return this.#isSettings(file) ? file.module.members.get(name)?.symbol ?? [] : [];
    });
  }

  #links(span: Span, kind: Link["kind"], isOptional: boolean): Link[] {
    const hasFallback = isOptional || DJANGOS_OWN.test(span.word);
    return this.named(span.word).map((target) => ({ ...span, target, kind, hasFallback }));
  }

  /** The object that Django exports, or pytest-django's fixture. */
  #isProxy(file: SourceFile, id: ExprId): boolean {
    if (this.#program.externalNameOf(file, id) === PROXY) return true;
    return lastName(file.exprs, id) === "settings" && /(?:^|\/)(?:conf)?test/.test(file.path) &&
      file.assignmentsOf(id).some((value) => file.exprs[value].kind === "parameter");
  }

  #overrides({ file, id }: Span): boolean {
    const call = callAt(file, id)!;
    return /^django\.test\.(?:utils\.)?(?:override|modify)_settings$/
      .test(libraryNameOf(this.#program, call)) ||
      (/^(?:modify_)?settings$/.test(call.name) && call.receiver >= 0 &&
        lastName(file.exprs, call.receiver) === "self");
  }

  /** `getattr(settings, "DEBUG")`, or `patch("shop.views.settings.DEBUG")`. */
  #isSpelled({ file, id, word }: Span): boolean {
    const names = word.split(".").slice(0, -1);
    if (names.length > 0) {
      return names.join(".") === PROXY ||
        this.#program.declarations.alongPath(file, names).at(-1)!
          .some((found) => found.kind === "external" && found.name === PROXY);
    }
    return file.consumersOf(id).some(({ kind, by }) => {
      const call = kind === "part" ? callAt(file, by) : undefined;
      return call && argumentOf(call, "", 1) === id && /attr$|^object$/.test(call.name) &&
        this.#isProxy(file, call.expr.arguments[0].value);
    });
  }

  /** A module that sets what every site needs, or that is named like one and lies beside it. */
  #isSettings({ path, module, facts }: SourceFile): boolean {
    if (module.members.has("INSTALLED_APPS")) return true;
    if (!/(?:^|\/)(?:\w*settings\w*\.py$|settings\/)/.test(path)) return false;
    return facts.stars.length > 0 || path.includes("settings/") ||
      /(?:^|\/)local_settings/.test(path) ||
      ["SECRET_KEY", "DATABASES", "ROOT_URLCONF"].some((name) => module.members.has(name));
  }
}

const PROXY = "django.conf.settings";
const NAME = /^_*[A-Z][A-Z\d_]*$/;

/** The families of `django.conf.global_settings`, which have a value where the site gives none. */
const DJANGOS_OWN =
  /^(?:DEBUG|ADMINS|MANAGERS|DATABASES|CACHES|TEMPLATES|STORAGES|MIDDLEWARE|LANGUAGES|LOGGING|(?:ALLOWED|APPEND|AUTH|AUTHENTICATION|CACHE|CSRF|DATA|DATE|DATETIME|DEFAULT|EMAIL|FILE|FORCE|INSTALLED|INTERNAL|LANGUAGE|LOCALE|LOGIN|LOGOUT|MEDIA|PASSWORD|SECRET|SECURE|SERVER|SESSION|STATIC|STATICFILES|TEST|TIME|USE|WSGI|X)_\w+)$/;
