/**
 * The files that frameworks and tools load by their path, and then take names from. It errs towards
 * too many: a row only keeps an answer from calling a symbol unused.
 * @module
 */

import { FRAMEWORK_FILES } from "./frameworks.ts";

/** Files that are loaded for their name, even where the repository imports them too. */
export const LOADED_FILES: readonly RegExp[] = [
  ...FRAMEWORK_FILES,
  // File-based routers: Next.js, Expo, SvelteKit, Remix, Nuxt, Astro.
  /(?:^|\/)app\/(?:.*\/)?(?:_?layout|page|route|loading|(?:global-)?error|not-found|template|default|sitemap|robots|manifest|root|entry\.\w+|[\w-]*(?:image|icon))\.[cm]?[jt]sx?$/,
  /(?:^|\/)(?:\+[\w.@-]+|middleware|proxy|instrumentation[\w-]*|hooks\.(?:server|client)|mdx-components|gatsby-\w+|_worker)\.[cm]?[jt]sx?$/,
  // Tools' configuration, stories and benchmarks.
  /(?:[.-](?:config|conf|stories|story|setup|bench)|(?:^|\/)(?:\.\w+rc|(?:gulp|grunt|knex|danger|plop)file))\.[cm]?[jt]sx?$/i,
  /(?:^|\/)\.(?:storybook|vitepress)\//,
  // The Python tools that run a file of a fixed name.
  /(?:^|\/)(?:[aw]sgi|conftest|conf|\w+[._]conf(?:ig)?|gunicorn\w*|noxfile|fabfile|locustfile|dodo|\w*_hooks)\.py$/,
];

/** Folders whose files are loaded for being there. A file that is imported is taken for a helper. */
export const LOADED_FOLDERS =
  /(?:^|\/)(?:pages|routes|api|functions|lambdas?|handlers|plugins|middleware|layouts|composables|commands|migrations|seeds|seeders|dags|workers|entrypoints|etc|conf|configs?|deploy)\//;

/** Names that hosts look for in a file that they are pointed to. */
export const LOADED_NAMES =
  /^(?:default|app|application|create_app|(?:lambda_)?handler|loader|action|activate|deactivate|setup|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|onRequest\w*|get(?:ServerSide|Static)\w+|pytest_\w+)$/;

/** Outside decorators that only wrap or mark what they are given, and keep no hold of it. */
export const INERT_DECORATORS =
  /^(?:staticmethod|classmethod|property|(?:functools|typing|typing_extensions|abc|contextlib|dataclasses|enum|warnings|attrs?)\.\w+|.*\.(?:cached_property|deprecated))$/;

/** Outside bases that call no method and read no attribute by a name of their own choosing. */
export const INERT_BASES = /(?:^|\.)(?:object|ABC|Generic|Protocol|NamedTuple|TypedDict)$/;

/** Outside classes that call their subclasses' members, but keep no register of the subclasses. */
export const UNREGISTERED_BASES =
  /^(?:django\.(?:forms|views|http|core\.(?:signing|exceptions|validators|paginator|mail)|db\.models\.(?:Manager|QuerySet|\w*Choices))|rest_framework\.(?:serializers|views|viewsets|generics|permissions|pagination|exceptions)|pydantic\.BaseModel)(?:\.|$)/;

/** Outside functions that look at an object, and call no method of it by name. */
export const INERT_CALLEES =
  /^(?:console|JSON|Object|Promise|typing|logging|copy|dataclasses|pytest|unittest(?!\.mock)|vitest|(?:node:)?assert)\b/;
