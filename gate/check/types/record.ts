/**
 * Keeps what the last runs of the checkers showed, for the gate. A record speaks only for the content
 * that was checked, however it is laid out, against the commit that it was compared with.
 * @module
 */

import { decode, type FilePair, type Version } from "@ripple/analysis/internal";
import { syntaxKey } from "../../workspace/state/baseline.ts";
import { isRecord } from "../../workspace/state/files.ts";
import { Store } from "../../workspace/state/store.ts";
import { digest, Vault } from "../../workspace/state/vault.ts";
import { bearsOnTypes } from "./projects.ts";
import { suppressionsIn } from "./suppressions.ts";

/** What one check of types showed. */
export interface TypeRecord {
  /** The projects that ran to their end and showed no new error. */
  readonly clean: readonly string[];
  /** The affected files that those checked. */
  readonly read: readonly string[];
  /** The projects whose checker seemed to be installed, and turned out not to be. */
  readonly absent: readonly string[];
  /** The names of the checkers that were asked. Only the files that those read bear on the record. */
  readonly checkers: readonly string[];
  /** The files in which the change added an error. */
  readonly faulty?: readonly string[];
}

/** Where records are kept. */
export interface RecordContext {
  readonly root: string;
  readonly folders: { readonly state: string };
}

/** `pairs` is the work tree against `base`. */
export async function keepRecord(
  context: RecordContext,
  base: string | undefined,
  pairs: readonly FilePair[],
  record: TypeRecord,
): Promise<void> {
  const vault = new Vault(context);
  const files = await editsIn(pairs, record);
  const store = storeOf(vault);
  for (const name of store.names()) if (store.age(name) > MAX_AGE_MS) store.remove(name);
  store.write(base ?? NO_COMMIT, vault.signed({ ...record, base, files }));
}

/** The record for this content, if there is one. New files may have been left out of it since. */
export async function recordFor(
  context: RecordContext,
  base: string | undefined,
  pairs: readonly FilePair[],
): Promise<TypeRecord | undefined> {
  const record = lastRecord(context, base);
  if (!record) return undefined;
  const judged = new Map((await editsIn(pairs, record)).map(({ path, key }) => [path, key]));
  const checked = record.files.filter(({ path, isNew }) => !isNew || judged.has(path));
  const isSame = checked.length === judged.size &&
    checked.every(({ path, key }) => judged.get(path) === key);
  return isSame ? record : undefined;
}

/**
 * The files in which the last run found new errors. Like a failed test, that stands until another
 * run answers it, or until all the edits that it saw are undone.
 */
export function faultyFiles(
  context: RecordContext,
  base: string | undefined,
  pairs: readonly FilePair[],
): readonly string[] {
  const { faulty = [], files = [] } = lastRecord(context, base) ?? {};
  const edited = new Set(pairs.map(({ path }) => path));
  return files.some(({ path }) => edited.has(path)) ? faulty : [];
}

function lastRecord(context: RecordContext, base: string | undefined): StoredRecord | undefined {
  const vault = new Vault(context);
  const record = storeOf(vault).read<StoredRecord>(base ?? NO_COMMIT);
  return record?.checkers && vault.isAuthentic(record) && record.base === base ? record : undefined;
}

interface StoredRecord extends TypeRecord {
  readonly base: string | undefined;
  readonly files: readonly EditedFile[];
}

interface EditedFile {
  readonly path: string;
  readonly key: string;
  readonly isNew: boolean;
}

const NO_COMMIT = "none";
const MAX_AGE_MS = 30 * 24 * 3600 * 1000;

/** The files that these checkers read, and in which more than the layout differs. */
async function editsIn(pairs: readonly FilePair[], { checkers }: TypeRecord) {
  const files: EditedFile[] = [];
  for (const { path, before, after } of pairs) {
    if (isRecord(path) || !bearsOnTypes(path, checkers)) continue;
    const key = await keyOf(path, after);
    if (key !== await keyOf(path, before)) files.push({ path, key, isNew: !before });
  }
  return files;
}

async function keyOf(path: string, version: Version | undefined): Promise<string> {
  const text = version?.bytes && decode(path, version.bytes)?.text || "";
  // JavaScript's types are written in its comments.
  const types = /\.[cm]?jsx?$/.test(path) &&
    text.match(/\/\*\*[^]*?\*\//g)?.join().match(/[^\s*]/g);
  return digest([await syntaxKey(path, version), suppressionsIn(text), types]);
}

function storeOf(vault: Vault): Store {
  return new Store(vault.folder).within("types");
}
