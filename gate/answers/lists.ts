/**
 * Keeps an answer short unless `detail` is `full`, and has it say what was left out.
 * @module
 */

/** For one answer. */
export class Lists {
  readonly #isFull: boolean;
  readonly #omitted: Record<string, number> = {};

  constructor(detail?: string) {
    this.#isFull = detail === "full";
  }

  /** The first few. */
  cut<Item>(name: string, items: readonly Item[], limit: number): readonly Item[] {
    if (this.#isFull || items.length <= limit) return items;
    this.#omitted[name] = items.length - limit;
    return items.slice(0, limit);
  }

  /** Fields that only a full answer has. */
  bulk<Fields extends object>(fields: Fields): Partial<Fields> {
    return this.#isFull ? fields : {};
  }

  /** How many entries each list lost. Spread it after the last `cut`. */
  omitted(): { omitted?: Record<string, number> } {
    return Object.keys(this.#omitted).length > 0 ? { omitted: this.#omitted } : {};
  }
}
