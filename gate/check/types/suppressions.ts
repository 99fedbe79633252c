/**
 * The comments that tell a checker to look away, from one line or from a whole file.
 * @module
 */

/** Whether a file turns its own errors off. */
export function isSilenced(text: string): boolean {
  return WHOLE_FILE.test(text);
}

/**
 * Each comment that a checker obeys, with its own line and the next. A formatter that breaks those
 * lines elsewhere changes what the comment covers.
 */
export function suppressionsIn(text: string): string[] {
  const lines = text.split("\n");
  const plain = (line = "") => line.replace(/[\s;,"']/g, "");
  return lines.flatMap((line, at) =>
    IN_PYTHON.test(line)
      ? plain(line)
      : IN_TYPESCRIPT.test(line)
      ? plain(line) + plain(lines[at + 1])
      : []
  );
}

const IN_PYTHON = /#\s*(type|mypy|pyright|ty):/;
const IN_TYPESCRIPT = /@ts-(ignore|expect-error|nocheck|check)\b/;

/** A `type: ignore` covers the file where no code precedes it. */
const WHOLE_FILE =
  /^(?:[ \t]*(?:#.*)?\r?\n)*?#\s*type:\s*ignore[ \t]*\r?\n|(?:^|\n)(?:#\s*mypy:\s*ignore.errors\b(?!\s*=\s*False)|\s*\/\/\s*@ts-nocheck\b)/;
