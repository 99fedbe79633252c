/**
 * The list of frameworks, and the tables that are made from their records.
 * @module
 */

import { once } from "../base/maps.ts";
import type { Parameter } from "../collect/facts.ts";
import type { LibraryModels } from "../resolve/libraries.ts";
import type { Program } from "../resolve/program.ts";
import type { Definition } from "../resolve/source_file.ts";
import { Key } from "../store/keys.ts";
import { ANGULAR } from "./angular/angular.ts";
import { BROWSER_ROUTERS } from "./browser_routers.ts";
import { CELERY, DRAMATIQ } from "./celery.ts";
import { CLICK } from "./click.ts";
import { DJANGO } from "./django/django.ts";
import { EXPRESS } from "./express.ts";
import { FACTORY_BOY } from "./factory_boy.ts";
import { FASTAPI } from "./fastapi.ts";
import { FLASK } from "./flask/flask.ts";
import type { Framework, Registration } from "./framework.ts";
import { HONO } from "./hono.ts";
import { NESTJS } from "./nest/nest.ts";
import { NEXT } from "./next.ts";
import { NUXT } from "./nuxt.ts";
import { PYDANTIC } from "./pydantic/pydantic.ts";
import { PYTEST_BDD } from "./pytest_bdd/steps.ts";
import { LAZY_ROUTES } from "./lazy_routes.ts";
import { TEST_FIXTURES } from "./test_fixtures.ts";
import { TRPC } from "./trpc.ts";
import { ZUSTAND } from "./zustand.ts";
import { PINIA } from "./pinia.ts";
import { SVELTE, VUE } from "./vue.ts";
import { REACT } from "./react.ts";
import { SQLALCHEMY } from "./sqlalchemy/sqlalchemy.ts";
import { TEMPLATES } from "./templates/templates.ts";
import { REACT_ROUTER } from "./react_router.ts";
import { REACT_ROUTES } from "./react_routes.ts";
import { SVELTEKIT } from "./sveltekit.ts";
import { NODE_WEB, PYTHON_WEB } from "./web.ts";

/** Where two register a function in the same way, the first counts. */
export const FRAMEWORKS: readonly Framework[] = [
  PYTHON_WEB,
  DJANGO,
  FASTAPI,
  FLASK,
  NODE_WEB,
  EXPRESS,
  HONO,
  NESTJS,
  NEXT,
  NUXT,
  SVELTEKIT,
  REACT_ROUTER,
  REACT_ROUTES,
  CLICK,
  CELERY,
  DRAMATIQ,
  PYDANTIC,
  SQLALCHEMY,
  TEMPLATES,
  REACT,
  ANGULAR,
  BROWSER_ROUTERS,
  VUE,
  PINIA,
  SVELTE,
  ZUSTAND,
  TRPC,
  TEST_FIXTURES,
  PYTEST_BDD,
  FACTORY_BOY,
  LAZY_ROUTES,
];

/** Those that a repository uses. It loads no file's facts. */
export const enabledFrameworks: (program: Program) => readonly Framework[] = once((program) =>
  FRAMEWORKS.filter((framework) => isImported(program, framework) || framework.isUsedBy?.(program))
);

export function isSupplied(program: Program, owner: Definition, parameter: Parameter): boolean {
  return enabledFrameworks(program).some((it) => it.supplies?.(program, owner, parameter));
}

/** Whether a framework checks this field's type wherever its class is made. */
export function isValidated(program: Program, field: Definition): boolean {
  return enabledFrameworks(program).some((it) => it.validates?.(program, field));
}

/** Whether a framework fills this field under another name than its own. */
export function isAliased(program: Program, field: Definition): boolean {
  return enabledFrameworks(program).some((it) => it.aliases?.(field));
}

// These tables need no enabling: each row names its own library, or only adds a caveat.
export const REGISTRATIONS: readonly Registration[] = FRAMEWORKS.flatMap((it) =>
  it.registrations ?? []
);

export const FRAMEWORK_FILES: readonly RegExp[] = FRAMEWORKS.flatMap((it) => it.loadedFiles ?? []);

const HISTORY_FILES = FRAMEWORKS.flatMap((it) => it.historyFiles ?? []);

/** Whether a file records a past state, as a migration does. */
export function isHistory(path: string): boolean {
  return HISTORY_FILES.some((pattern) => pattern.test(path));
}

const MODELS = FRAMEWORKS.flatMap(({ models }) => models ?? []);

const ARGUMENT_MEMBERS = MODELS.flatMap(({ argumentMember }) => argumentMember ?? []);

/** Every call and inherited member is offered to these, so a plain library pays one look-up. */
const importedModels = once((program: Program) =>
  FRAMEWORKS.flatMap((it) => it.models && isImported(program, it) ? it.models : [])
);

function isImported(program: Program, { packages }: Framework): boolean {
  return packages.some((name) => program.pathsWith(Key.package(name)).size > 0);
}

export const LIBRARY_MODELS: LibraryModels = {
  functions: Object.assign({}, ...MODELS.map(({ functions }) => functions)),
  methods: Object.assign({}, ...MODELS.map(({ methods }) => methods)),
  callResult(s, frame, id) {
    for (const models of importedModels(s.program)) {
      const found = models.callResult?.(s, frame, id);
      if (found) return found;
    }
    return undefined;
  },
  memberValues: (s, file, expr) =>
    importedModels(s.program).flatMap(({ memberValues }) => memberValues?.(s, file, expr) ?? []),
  handedTo(s, definition, index) {
    for (const models of importedModels(s.program)) {
      const found = models.handedTo?.(s, definition, index);
      if (found) return found;
    }
    return undefined;
  },
  templateValue: (s, frame, id) =>
    MODELS.map(({ templateValue }) => templateValue?.(s, frame, id)).find(Boolean),
  storeMethods: Object.assign({}, ...MODELS.map(({ storeMethods }) => storeMethods)),
  callbackArguments: Object.assign({}, ...MODELS.map(({ callbackArguments }) => callbackArguments)),
  argumentMember: (...given) =>
    ARGUMENT_MEMBERS.values().map((find) => find(...given)).find(Boolean),
  containerTypes: Object.assign({}, ...MODELS.map(({ containerTypes }) => containerTypes)),
  transparentTypes: MODELS.flatMap(({ transparentTypes = [] }) => transparentTypes),
  addedMember: (s, cls, name) =>
    importedModels(s.program).flatMap(({ addedMember }) => addedMember?.(s, cls, name) ?? []),
  inheritedMember(s, owner, name, bases) {
    for (const models of importedModels(s.program)) {
      const found = models.inheritedMember?.(s, owner, name, bases);
      if (found) return found;
    }
    return undefined;
  },
};
