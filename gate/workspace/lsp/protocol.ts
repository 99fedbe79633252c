/**
 * The shapes of the Language Server Protocol 3.17 that ripple reads. Lines and characters start at 0,
 * and characters are UTF-16 code units, as in a JavaScript string.
 * @module
 */

export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface Location {
  readonly uri: string;
  readonly range: Range;
}

/** A provider is offered where its field is true or an object. */
export interface Capabilities {
  readonly documentSymbolProvider?: unknown;
  readonly referencesProvider?: unknown;
  readonly definitionProvider?: unknown;
  readonly workspaceSymbolProvider?: unknown;
  readonly callHierarchyProvider?: unknown;
  readonly diagnosticProvider?: unknown;
  readonly executeCommandProvider?: { readonly commands?: readonly string[] };
}

/** The protocol's `DocumentSymbol`, or its flat `SymbolInformation`. */
export interface ProtocolSymbol {
  readonly name: string;
  readonly kind: number;
  readonly range?: Range;
  readonly selectionRange?: Range;
  readonly children?: readonly ProtocolSymbol[];
  readonly location?: Location;
  readonly containerName?: string;
}

/** It goes back to the server unchanged, since `data` is the server's own. */
export interface CallHierarchyItem extends Location {
  readonly name: string;
  readonly kind: number;
  readonly detail?: string;
  readonly selectionRange: Range;
  readonly data?: unknown;
}

export interface Diagnostic {
  readonly range: Range;
  /** 1 is an error. Where it is absent, the client decides. */
  readonly severity?: number;
  readonly code?: string | number;
  readonly message: string;
}

/** The parameters of `textDocument/publishDiagnostics`. */
export interface Published {
  readonly uri: string;
  readonly version?: number | null;
  readonly diagnostics: readonly Diagnostic[];
}

/** The values of `SymbolKind` that ripple tells apart. */
export const Kind = { method: 6, constructor: 9, function: 12 } as const;
