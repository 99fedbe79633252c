/**
 * Pairs the tags that open a block in a Django or Jinja template with those that end one.
 * @module
 */

import { markupIn, type Token } from "../../languages/python/templates/tokens.ts";

/** The name of a tag that lacks its partner, if there is one. A library's own blocks are not known. */
export function unpairedTagIn(text: string): Token | undefined {
  const open: Token[] = [];
  for (const { isTag, tokens: [name] } of markupIn(text)) {
    if (!isTag || name?.kind !== "name" || !BLOCK.test(name.text)) continue;
    if (!name.text.startsWith("end")) open.push(name);
    else if (name.text === `end${open.at(-1)?.text}`) open.pop();
    else return open.some((it) => name.text === `end${it.text}`) ? open.at(-1) : name;
  }
  return open.at(-1);
}

const BLOCK = /^(end)?(if|for|block|with|macro|filter|autoescape|spaceless|blocktrans(late)?)$/;
