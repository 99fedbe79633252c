/**
 * Two habits of maps.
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

/** For `memo`, where each entry is a map of its own. */
export function newMap<K, V>(): Map<K, V> {
  return new Map();
}
