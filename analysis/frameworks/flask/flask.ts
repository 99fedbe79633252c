/**
 * Flask, and Quart, which has the same interface.
 * @module
 */

import type { Framework } from "../framework.ts";
import { Endpoints } from "./endpoints.ts";
import { flaskRoutes, PACKAGES } from "./routes.ts";

export const FLASK: Framework = {
  name: "Flask",
  packages: PACKAGES,
  routes: flaskRoutes,
  linkers: [Endpoints],
};
