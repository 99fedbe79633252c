/**
 * Django and Django REST framework.
 * @module
 */

import type { Framework } from "../framework.ts";
import { Commands, Signals } from "./calls.ts";
import { Annotations, Permissions } from "./derived_names.ts";
import { Lookups } from "./lookups.ts";
import { MIGRATIONS } from "./models.ts";
import { djangoRoutes } from "./routes.ts";
import { Settings } from "./settings.ts";
import { UrlNames } from "./url_names.ts";
import { DJANGO_MODELS } from "./values.ts";

const LIBRARY = /^(?:django|rest_framework)\./;

export const DJANGO: Framework = {
  name: "Django",
  packages: ["django", "rest_framework"],
  loadedFiles: [
    /(?:^|\/)(?:\w*settings\w*|urls|apps|search_indexes)\.py$/,
    /(?:^|\/)(?:settings|migrations|management\/commands)\/.*\.py$/,
  ],
  registrations: [
    { kind: "route", by: "argument", library: LIBRARY, name: /^(?:path|re_path|url)$/ },
    { kind: "route", by: "decorator", library: LIBRARY, name: /^(?:api_view|action)$/ },
    {
      kind: "route",
      by: "method",
      library: /^(?:django\.views|rest_framework\.(?:views|viewsets|generics))\./,
      name:
        /^(?:get|post|put|patch|delete|head|options|dispatch|list|create|retrieve|update|partial_update|destroy)$/,
    },
    { kind: "hook", by: "decorator", library: LIBRARY, name: /^receiver$/ },
    { kind: "command", by: "method", library: /^django\.core\.management\./, name: /^handle$/ },
  ],
  routes: djangoRoutes,
  models: DJANGO_MODELS,
  historyFiles: MIGRATIONS,
  linkers: [Lookups, Settings, UrlNames, Signals, Commands, Permissions, Annotations],
};
