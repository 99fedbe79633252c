/**
 * Estimates with their 95% intervals.
 * @module
 */

export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** NaN where there are no values. */
export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** A rate with Wilson's interval, which still has a width where every try succeeded. */
export function rate(hits: number, tries: number): Estimate {
  const value = hits / tries;
  const weight = Z ** 2 / tries;
  const centre = (value + weight / 2) / (1 + weight);
  const margin = Z * Math.sqrt((value * (1 - value) + weight / 4) / tries) / (1 + weight);
  return { value, low: centre - margin, high: centre + margin };
}

/** One rate less another, with Newcombe's interval. */
export function difference(a: Estimate, b: Estimate): Estimate {
  const value = a.value - b.value;
  return {
    value,
    low: value - Math.hypot(a.value - a.low, b.high - b.value),
    high: value + Math.hypot(a.high - a.value, b.value - b.low),
  };
}

/** An estimate whose interval also covers that of another method, where that one has any. */
export function widened({ value, low, high }: Estimate, other: Estimate): Estimate {
  return {
    value,
    low: other.low < low ? other.low : low,
    high: other.high > high ? other.high : high,
  };
}

/**
 * A statistic with a bootstrap interval. It resamples whole groups, since the runs of one task are
 * more alike than those of two; with one group the bounds are NaN. The seed is fixed, so a report
 * is the same each time.
 */
export function bootstrap<Item>(
  groups: readonly (readonly Item[])[],
  statistic: (items: Item[]) => number,
): Estimate {
  let state = 1;
  // Park and Miller's generator.
  const pick = () => groups[(state = state * 48271 % 2147483647) % groups.length];
  const length = groups.length > 1 ? RESAMPLES : 0;
  const values = Array.from({ length }, () => statistic(groups.flatMap(pick)))
    .filter(Number.isFinite);
  return {
    value: statistic(groups.flat()),
    low: quantile(values, 0.025),
    high: quantile(values, 0.975),
  };
}

const Z = 1.96;
const RESAMPLES = 1000;

function quantile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}
