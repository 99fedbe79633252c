/**
 * Three habits of maps.
 * @module
 */

/** Adds to the list under a key. */
export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/** The entry under a key, made on first use. `make` may not give undefined. */
export function memo<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, value = make());
  return value;
}

/** The map under a key, where each entry is a map of its own. */
export function mapIn<K, InnerKey, V>(maps: Map<K, Map<InnerKey, V>>, key: K): Map<InnerKey, V> {
  let map = maps.get(key);
  if (!map) maps.set(key, map = new Map());
  return map;
}

/** A function that works out its answer once for each object, and lets the object be collected. */
export function once<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key)!;
  };
}
