/**
 * The words in which the graph answers: symbol, call site, edge, reference.
 * @module
 */

import type { Link } from "../frameworks/framework.ts";
import type { Argument, DefinitionFact, DefinitionKind, Expr, ExprId } from "../collect/facts.ts";
import type { Reason } from "../resolve/reasons.ts";

/** A named definition. Within one graph, the same symbol is always the same object. */
export interface CodeSymbol {
  readonly id: string;
  readonly kind: DefinitionKind;
  readonly name: string;
  /** Its name within its file, such as `Session.refresh`; empty for a module. Unique there. */
  readonly qualifiedName: string;
  readonly path: string;
  readonly line: number;
  readonly parent: CodeSymbol | undefined;
  readonly fact: DefinitionFact;
}

/** `exact` is the target that the source names; `possible` is one that really can arrive there. */
export type Certainty = "exact" | "possible";

/** A place in the code. */
export interface CodePlace {
  /** The innermost symbol that runs it: for top-level code, the module. */
  readonly within: CodeSymbol;
  readonly path: string;
  readonly line: number;
  /** The offset of the name. */
  readonly at: number;
  readonly exprId: ExprId;
  readonly expr: Expr;
}

/** A place that calls something. A written call has edges, or is external, or has a `doubt`. */
export interface CallSite extends CodePlace {
  /** The called name, or null for `handlers[key]()`. */
  readonly name: string | null;
  /** Exact ones first. The calls of a method with many overrides share one list. */
  readonly edges: readonly OutEdge[];
  /** True where it can reach code outside the repository. */
  readonly external: boolean;
  /** Why it may reach code of the repository that `edges` lacks. A site with edges can have one. */
  readonly doubt: Reason | undefined;
}

/** An edge with its site. `edgesOf` makes them, where each pair is needed. */
export interface Edge extends OutEdge {
  readonly site: CallSite;
}

/** An edge as its site holds it: what may run, and how. */
export interface OutEdge {
  readonly callee: CodeSymbol;
  readonly certainty: Certainty;
  /** The rule that found it: `import`, `self`, `override`, `constructor`, `property`, … */
  readonly via: string;
  /** Whether the site's own arguments go to the callee: not so for a callback or an operator. */
  readonly passesArguments: boolean;
  /** How many leading parameters are filled before those arguments: 1 for Python's bound `self`. */
  readonly bound: number;
  /** What the callee is given, where a framework repacks the site's arguments. */
  readonly arguments?: readonly Argument[];
}

/** A use of a symbol that does not call it. */
export interface Reference extends CodePlace {
  readonly target: CodeSymbol;
  readonly kind: ReferenceKind;
  /** Present where a framework makes it, and the language does not. */
  readonly link?: Link;
}

/** How a reference uses its symbol. */
export type ReferenceKind =
  | "import"
  | "export"
  | "base"
  | "annotation"
  | "read"
  | "write"
  /** A key of an object or dict literal, or a JSX attribute. */
  | "key"
  /** A keyword argument that sets a field. */
  | "keyword"
  | "string"
  /** A template is rendered or included, or uses a filter or a tag. */
  | "template";

/** What sort of text a word stands in, from the likeliest to run to the least. */
export type TextKind = "code" | "template" | "string" | "config" | "comment" | "prose";

/** A whole word in a text file. */
export interface Occurrence {
  readonly path: string;
  readonly line: number;
  /** Its offsets in the decoded text. */
  readonly at: number;
  readonly end: number;
  readonly kind: TextKind;
}

/** An occurrence of a symbol's name that the graph tied neither to that symbol nor to another. */
export interface Mention extends Occurrence {
  /** Whether the text also spells its owner or its path: `shop.cli:main`, `./src/cart.ts`. */
  readonly isQualified: boolean;
}

/** An occurrence of a symbol's name that is no use of that symbol. */
export interface Namesake extends Occurrence {
  readonly proof: Proof;
}

/** What a namesake is instead. */
export type Proof =
  /** The name of another definition. */
  | "definition"
  /** It was resolved to another symbol. */
  | "other_symbol"
  /** A variable. */
  | "local"
  /** A parameter, or a keyword that fills one. */
  | "parameter"
  /** A library's name or member, or an attribute of an HTML tag. */
  | "outside"
  /** A member of an object whose type is known, and is not the symbol's owner. */
  | "other_type"
  /** A bare name, where the symbol is a member or is in the other language. */
  | "other_scope"
  /** It lies outside the function or file that defines the symbol and never lets it out. */
  | "out_of_scope"
  /** A step in the path of an import. */
  | "module_path"
  /** A field's name in an old migration, which records what was. */
  | "history"
  /** The end of a JSX element, whose opening tag is judged. */
  | "closing_tag";

/** A way in which code that ripple does not read can get hold of a symbol. */
export interface OutsideHold {
  readonly kind:
    | "entry_point"
    | "decorator"
    | "test_runner"
    | "loaded_file"
    | "published"
    | "outside_base"
    | "handed_on"
    | "language"
    | "unread_files";
  /** One sentence, without a final period. */
  readonly reason: string;
  /** For a `loaded_file`: all that is known is that some text holds the file's name. */
  readonly isByMention?: true;
}

/** A place that asks a module or a class for a name that it lacks. */
export interface DanglingName {
  readonly path: string;
  readonly line: number;
  readonly name: string;
}
