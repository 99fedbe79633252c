import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { runs } from "../property_testing.ts";
import { TestFolder } from "../snapshot/testing.ts";
import { Cache, clearCache } from "./cache.ts";

const entries = (count, size) =>
  Array.from({ length: count }, (_, i) => [`key ${i}`, new Uint8Array(size).fill(i)]);
const keysOf = (entries) => entries.map(([key]) => key);
const fileIn = (folder) => `${folder}/${[...Deno.readDirSync(folder)][0].name}`;

Deno.test("what one process writes, the next reads", () => {
  using folder = new TestFolder();
  const written = entries(3, 10);
  new Cache(folder.cache).write(written);
  assert.deepEqual(new Cache(folder.cache).read([...keysOf(written), "other"]), new Map(written));
});

Deno.test("any damage loses entries but never alters one, and the cache recovers", async () => {
  using folder = new TestFolder();
  const cache = new Cache(folder.cache);
  const written = entries(30, 700);
  cache.write(written);
  const file = fileIn(folder.cache);
  const sound = Deno.readFileSync(file);
  const place = fc.oneof(
    fc.nat(200),
    fc.nat(sound.length - 1),
    fc.integer({ min: 3900, max: 4200 }),
  );
  await fc.assert(
    fc.property(
      place,
      fc.uint8Array({ minLength: 1, maxLength: 40 }),
      fc.boolean(),
      (at, noise, cut) => {
        const damaged = Buffer.from(sound);
        Buffer.from(noise).copy(damaged, at);
        Deno.writeFileSync(file, cut ? damaged.subarray(0, at) : damaged);
        for (const [key, value] of cache.read(keysOf(written))) {
          assert.deepEqual(value, new Map(written).get(key));
        }
        cache.write(written);
        assert.equal(cache.trouble, undefined);
      },
    ),
    runs(200),
  );
});

Deno.test("a cache that cannot be written says why, and throws nothing", () => {
  using folder = new TestFolder({ "../cache": "a file where the folder should be" });
  const cache = new Cache(folder.cache);
  cache.write(entries(1, 1));
  assert.match(cache.trouble, /unable to open/);
  assert.equal(cache.read(["key 0"]).size, 0);
});

Deno.test("a cache that another process has locked is absent, until it is free again", () => {
  using folder = new TestFolder();
  const cache = new Cache(folder.cache);
  cache.write(entries(1, 1));
  const other = new DatabaseSync(fileIn(folder.cache));
  other.exec("BEGIN EXCLUSIVE");
  assert.equal(cache.read(["key 0"]).size, 0);
  cache.write(entries(2, 1));
  assert.match(cache.trouble, /locked/);
  other.close();
  assert.deepEqual([...cache.read(["key 0", "key 1"]).keys()], ["key 0"]);
});

Deno.test("past its bound, the oldest entries go and the file stops growing", () => {
  using folder = new TestFolder();
  const cache = new Cache(folder.cache, 200_000);
  const written = entries(100, 10_000);
  for (const entry of written) cache.write([entry]);
  assert.deepEqual([...cache.read(["key 0", "key 99"]).keys()], ["key 99"]);
  assert.ok(Deno.statSync(fileIn(folder.cache)).size < 250_000);
});

Deno.test("clearing removes ripple's files and no others", () => {
  using folder = new TestFolder();
  new Cache(folder.cache).write(entries(1, 50_000));
  folder.write({ "../cache/notes.txt": "mine" });
  assert.ok(clearCache(folder.cache).bytes > 50_000);
  assert.deepEqual([...Deno.readDirSync(folder.cache)].map(({ name }) => name), ["notes.txt"]);
  assert.deepEqual(clearCache(`${folder.cache}/absent`), { bytes: 0 });
});
