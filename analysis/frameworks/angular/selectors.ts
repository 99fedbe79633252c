/**
 * The selectors of Angular's directives. See https://angular.dev/guide/components/selectors
 * @module
 */

/** One of a selector's alternatives. Offsets count from the selector's start. */
export interface Selector {
  readonly element?: Part;
  /** Each as `name`, `name=value` or `class=value`. */
  readonly attributes: readonly (Part & { readonly value?: string })[];
  readonly excluded: readonly Selector[];
}

export interface Part {
  readonly name: string;
  readonly offset: number;
}

/** An element's attributes by their bare names. A bound one has no value. */
export type Attributes = ReadonlyMap<string, string | undefined>;

export function parseSelectors(text: string): Selector[] {
  const start = () => ({ attributes: [], excluded: [] });
  const all: Draft[] = [start()];
  let current = all[0];
  for (const { 0: token, groups, index } of text.matchAll(TOKEN)) {
    const { element, attribute, value, style } = groups!;
    const offset = index + token.indexOf(element ?? attribute ?? style);
    if (element) current.element = { name: element, offset };
    else if (attribute) current.attributes.push({ name: attribute, offset, value });
    else if (style) current.attributes.push({ name: "class", offset, value: style });
    else if (token === ":not(") all.at(-1)!.excluded.push(current = start());
    else if (token === ")") current = all.at(-1)!;
    else all.push(current = start());
  }
  return all.filter(({ element, attributes }) => element || attributes.length > 0);
}

export function matches(selector: Selector, element: string, attributes: Attributes): boolean {
  return (selector.element?.name ?? element) === element &&
    selector.attributes.every(({ name, value }) =>
      attributes.has(name) &&
      (!value || (name === "class" ? attributes.get(name)?.split(/\s+/) : [attributes.get(name)])
        ?.includes(value))
    ) && !selector.excluded.some((it) => matches(it, element, attributes));
}

interface Draft {
  element?: Part;
  readonly attributes: Selector["attributes"][number][];
  readonly excluded: Draft[];
}

const TOKEN =
  /:not\(|[),]|\[(?<attribute>[\w.$-]+)(?:=["']?(?<value>[^\]"']*)["']?)?\]|\.(?<style>[\w-]+)|(?<element>[\w-]+)/g;
