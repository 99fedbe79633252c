/**
 * Django's and Jinja's templates. `languages/python/templates` reads them.
 * @module
 */

import { TEMPLATE_PATHS } from "../../languages/python/templates/format.ts";
import type { Framework } from "../framework.ts";
import { ContextKeys } from "./context_keys.ts";
import { TemplateFiles } from "./files.ts";
import { TemplateHelpers } from "./helpers.ts";
import { macroFaults, Macros } from "./macros.ts";
import { templateValue } from "./values.ts";

export const TEMPLATES: Framework = {
  name: "Django and Jinja templates",
  packages: ["django", "jinja2", "flask", "quart", "fastapi", "starlette", "aiohttp_jinja2"],
  // A template's name may be computed, or known to a library alone.
  loadedFiles: [TEMPLATE_PATHS],
  models: { templateValue },
  linkers: [TemplateFiles, TemplateHelpers, Macros, ContextKeys],
  faults: macroFaults,
};
