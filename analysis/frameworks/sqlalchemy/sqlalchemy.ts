/**
 * SQLAlchemy, also through Flask-SQLAlchemy and SQLModel.
 * @module
 */

import type { Framework } from "../framework.ts";
import { Columns } from "./columns.ts";
import { VERSIONS } from "./mapped.ts";
import { SQLALCHEMY_MODELS } from "./values.ts";

const LIBRARY = /^sqlalchemy\./;

export const SQLALCHEMY: Framework = {
  name: "SQLAlchemy",
  packages: ["sqlalchemy", "flask_sqlalchemy", "sqlmodel"],
  loadedFiles: [/(?:^|\/)alembic\/.*\.py$/],
  historyFiles: VERSIONS,
  registrations: [
    { kind: "hook", by: "decorator", library: LIBRARY, name: /^(?:listens_for|validates)$/ },
    { kind: "hook", by: "argument", library: LIBRARY, name: /^listen$/ },
  ],
  models: SQLALCHEMY_MODELS,
  linkers: [Columns],
};
