/**
 * Changes one value in a JSON file and leaves every other byte alone: comments, indentation, line
 * ends and trailing commas. Removing what was added gives the old text back, which the library's
 * own `modify` does not, since it reformats neighbours and drops their comments.
 * @module
 */

import { isDeepStrictEqual } from "node:util";
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
} from "jsonc-parser";
import { RippleError } from "@ripple/analysis/internal/error";

/** Keys and indexes, from the top. */
export type JsonPath = readonly (string | number)[];

/** A JSON object with comments, as text. */
export class JsonDocument {
  readonly #indent: string;
  readonly #lineEnd: string;

  /** `name` is what errors call it. */
  constructor(private readonly name: string, public text: string) {
    if (text.trim() === "") this.text = "{}\n";
    this.#indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    this.#lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  }

  get(path: JsonPath): unknown {
    const node = this.#node(path);
    return node && valueOf(node);
  }

  /** Sets a key, and makes the objects on the way to it. */
  set(path: JsonPath, value: unknown): void {
    const node = this.#node(path);
    if (node) {
      if (isDeepStrictEqual(valueOf(node), value)) return;
      return this.#splice(node.offset, end(node), this.#format(value, this.#indentAt(node.offset)));
    }
    const [above, key] = [path.slice(0, -1), path.at(-1)!];
    if (!this.#node(above)) return this.set(above, { [key]: value });
    this.#insert(this.#container(above, "object"), `${JSON.stringify(key)}: `, value);
  }

  /** Adds to the end of a list, and makes that list where there is none. */
  append(path: JsonPath, value: unknown): void {
    if (this.#node(path)) this.#insert(this.#container(path, "array"), "", value);
    else this.set(path, [value]);
  }

  /** Removes a value, and the containers that it leaves empty. */
  remove(path: JsonPath): void {
    const node = this.#node(path);
    if (!node?.parent) return;
    const member = node.parent.type === "property" ? node.parent : node;
    const siblings = member.parent!.children!;
    const previous = siblings[siblings.indexOf(member) - 1];
    const comma = this.#commaAfter(member) ?? (previous && this.#commaAfter(previous));
    if (comma && comma > member.offset) this.#splice(comma, comma + 1, "");
    const before = this.text.slice(0, member.offset);
    // Code that follows on this line must not be pulled up into a comment.
    const isJoinable = /^[ \t]*\r?\n/.test(this.text.slice(end(member))) ||
      !/\/\/.*\r?\n\s*$/.test(before);
    this.#splice(isJoinable ? before.trimEnd().length : member.offset, end(member), "");
    if (comma && comma < member.offset) this.#splice(comma, comma + 1, "");

    const container = this.#node(path.slice(0, -1))!;
    if (this.text.slice(container.offset + 1, end(container) - 1).trim() !== "") return;
    this.#splice(container.offset + 1, end(container) - 1, "");
    this.remove(path.slice(0, -1));
  }

  #insert(container: Node, label: string, value: unknown): void {
    const last = container.children!.at(-1);
    const close = end(container) - 1;
    const at = this.text.slice(0, close).trimEnd().length;
    const hasTrailingComma = last && this.#commaAfter(last) !== undefined;
    const comma = hasTrailingComma ? "," : "";
    const outer = this.#indentAt(container.offset);
    const closesOnSameLine = !this.text.slice(at, close).includes("\n");
    const inner = last ? this.#indentAt(last.offset) : outer + this.#indent;
    const member = `${this.#lineEnd}${inner}${label}${this.#format(value, inner)}${comma}`;
    if (last && closesOnSameLine) this.#splice(at, at, ` ${label}${JSON.stringify(value)}${comma}`);
    else if (closesOnSameLine) this.#splice(at, close, member + this.#lineEnd + outer);
    else this.#splice(at, at, member);
    if (last && !hasTrailingComma) this.#splice(end(last), end(last), ",");
  }

  #node(path: JsonPath): Node | undefined {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { allowTrailingComma: true });
    if (errors.length > 0) {
      const line = this.text.slice(0, errors[0].offset).split("\n").length;
      throw this.#invalid(`line ${line} is not valid JSON`);
    }
    if (root?.type !== "object") throw this.#invalid("it holds no JSON object");
    return findNodeAtLocation(root, [...path]);
  }

  #container(path: JsonPath, type: "object" | "array"): Node {
    const node = this.#node(path)!;
    if (node.type !== type) throw this.#invalid(`${path.join(".")} is not an ${type}`);
    return node;
  }

  #commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(end(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf("\n", offset) + 1))![0];
  }

  #format(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.#indent).replaceAll("\n", this.#lineEnd + indent);
  }

  #splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
  }

  #invalid(cause: string): RippleError {
    return new RippleError("invalid_config", `Cannot read "${this.name}": ${cause}; mend it first`);
  }
}

function end(node: Node): number {
  return node.offset + node.length;
}

function valueOf({ type, value, children = [] }: Node): unknown {
  if (type === "object") return Object.fromEntries(children.map(valueOf) as [string, unknown][]);
  return type === "array" || type === "property" ? children.map(valueOf) : value;
}
