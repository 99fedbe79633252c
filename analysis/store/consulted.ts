/**
 * Remembers which files were read through a snapshot. An answer rests on the listing and the source,
 * but also on whatever config was consulted for it, files that were looked for and absent included.
 * @module
 */

import type { Listing, Snapshot } from "../snapshot/snapshot.ts";
import { checksumOf } from "../base/checksum.ts";

/** One look at a file, as JSON: its stamp before the look, and a fingerprint of what was seen. */
export type Reading = readonly [path: string, stamp: string | null, fingerprint: string];

/** The fingerprint of a file of which only the stamp was seen. No content has it. */
const UNREAD = "";

export class ConsultedSnapshot implements Snapshot {
  /** Whether a source changed between its scan and a read, so that its facts and text disagree. */
  isTorn = false;
  readonly #readings = new Map<string, Reading>();
  /** The stamp that each file last showed. */
  readonly #stamps = new Map<string, string>();
  #listing?: Listing;

  constructor(private base: Snapshot) {}

  /** A file that was seen in two states is here twice, so that the answer is never reused. */
  get readings(): readonly Reading[] {
    return [...this.#readings.values()];
  }

  /** Those of the readings that saw more than a stamp. */
  get contentReadings(): readonly Reading[] {
    return this.readings.filter(([, , fingerprint]) => fingerprint !== UNREAD);
  }

  /** Counts readings as made here. They must be known to hold. */
  adopt(readings: readonly Reading[]): void {
    for (const [path, , fingerprint] of readings) {
      const stamp = this.base.list().stamp(path) ?? null;
      this.#readings.set(`${path}\0${fingerprint}`, [path, stamp, fingerprint]);
    }
  }

  /** To ask for a file's stamp is to consult it: something kept under that stamp may be used. */
  list(): Listing {
    return this.#listing ??= {
      ...this.base.list(),
      stamp: (path) => {
        const stamp = this.base.list().stamp(path);
        if (stamp === undefined || this.#stamps.get(path) === stamp) return stamp;
        // Every file may come here, and its path is a quicker key than a joined one.
        const key = this.#stamps.has(path) ? `${path}\0\0${stamp}` : path;
        this.#readings.set(key, [path, stamp, UNREAD]);
        this.#stamps.set(path, stamp);
        return stamp;
      },
    };
  }

  read(path: string): Uint8Array | undefined {
    const stamp = this.base.list().stamp(path) ?? null;
    const bytes = this.base.read(path);
    const fingerprint = fingerprintOf(bytes);
    this.#readings.set(`${path}\0${fingerprint}`, [path, stamp, fingerprint]);
    return bytes;
  }

  /**
   * Goes on with a later state that lists the same files, and says whether every file would be read
   * as it was. Updates the stamps of files that were only touched.
   */
  moveTo(later: Snapshot): boolean {
    this.base = later;
    return !this.isTorn && this.readings.every((reading) => {
      if (hasSameStamp(this.base, reading)) return true;
      const [path, , fingerprint] = reading;
      return fingerprintOf(this.read(path)) === fingerprint;
    });
  }
}

/** Whether `snapshot` would give what was seen at this reading. */
export function stillHolds(snapshot: Snapshot, reading: Reading): boolean {
  const [path, , fingerprint] = reading;
  return hasSameStamp(snapshot, reading) || fingerprintOf(snapshot.read(path)) === fingerprint;
}

function hasSameStamp(snapshot: Snapshot, [path, stamp]: Reading): boolean {
  return snapshot.list().stamp(path) === stamp;
}

/** It tells one file's states apart, and only where the stamp cannot, so a checksum is enough. */
function fingerprintOf(bytes: Uint8Array | undefined): string {
  return bytes ? `${bytes.length}:${checksumOf(bytes)}` : "absent";
}
