/**
 * The words for HTTP. A *route* is a method and a full path that the application answers. A
 * *request* is a call that asks for a URL.
 * @module
 */

import type { DeclaredRoute } from "../../frameworks/routing/declared.ts";
import type { ExprId } from "../../collect/facts.ts";
import type { SourceFile } from "../../resolve/source_file.ts";

export interface Route extends DeclaredRoute {
  /** As answers show it: `/api/items/{id}`. */
  readonly path: string;
  /** The method and the path. */
  readonly label: string;
  /** Whether it may be served under a prefix that ripple could not read. */
  readonly isPartial: boolean;
}

export interface HttpRequest {
  /** The call. For a URL that is handed to a wrapper, the call that hands it over. */
  readonly file: SourceFile;
  readonly id: ExprId;
  /** Empty where it is not known. */
  readonly method: string;
  /** With a `HOLE` for each part that is not known. */
  readonly url: string;
  readonly routes: readonly Route[];
  /**
   * - `one`: it reaches `routes`, which share a handler.
   * - `several`: it may reach any of `routes`.
   * - `none`: no route fits.
   * - `unknown`: too little of the URL is known to tell.
   * - `elsewhere`: it names another host.
   */
  readonly fit: "one" | "several" | "none" | "unknown" | "elsewhere";
  /** Whether the callee is a client, by its library or its name. Else only its URL suggests so. */
  readonly isClient: boolean;
  /** False where the client, the host or the method is only likely. */
  readonly isSure: boolean;
  /** Whether its URL comes from a list that was read only in part, so the call asks for more. */
  readonly hasOthers: boolean;
}
