/**
 * Flask, and Quart, which has the same interface.
 * @module
 */

import type { Framework } from "../framework.ts";
import { Endpoints } from "../routing/endpoints.ts";
import { flaskRoutes, PACKAGES } from "./routes.ts";

export const FLASK: Framework = {
  name: "Flask",
  packages: PACKAGES,
  routes: flaskRoutes,
  linkers: [
    class extends Endpoints {
      protected routes = flaskRoutes;
    },
  ],
};
