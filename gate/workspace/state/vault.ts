/**
 * What the gate keeps outside the repository, where an ordinary edit does not reach: the signing
 * key, the lock, the audit trail, and a folder for each work tree.
 * @module
 */

import { createHash, createHmac, randomBytes } from "node:crypto";
import { join } from "node:path";
import { causeOf, RippleError } from "@ripple/analysis/internal/error";
import { isAgentsShell } from "../agent_shell.ts";
import { readBytes } from "./files.ts";

/** One line of the audit trail. */
export interface AuditEvent {
  readonly at: string;
  readonly event: string;
  readonly intentId?: string;
  readonly detail: string;
}

/** The private records of one work tree. */
export class Vault {
  /** This work tree's own folder. It may not exist yet. */
  readonly folder: string;
  readonly #shared: string;

  constructor({ root, folders }: { root: string; folders: { state: string } }) {
    this.#shared = join(folders.state, "gate");
    this.folder = join(this.#shared, digest(root).slice(0, 24));
  }

  /**
   * Runs `work` while no other process does. The lock is the operating system's, so it ends with
   * its holder. `work` is synchronous: nothing slow, and no human, is waited for under it.
   */
  locked<Result>(work: () => Result): Result {
    return this.#withFile("lock", (lock) => {
      lock.lockSync(true);
      return work();
    });
  }

  /** The record with a signature over all its other fields. */
  signed<Fields extends object>(record: Fields): Fields & { signature: string } {
    return { ...record, signature: signatureOf(record, this.#key() ?? this.#createKey()) };
  }

  /** Whether this user's ripple wrote the record, exactly as it is. */
  isAuthentic(record: object): boolean {
    const key = this.#key();
    return key !== undefined && "signature" in record &&
      record.signature === signatureOf(record, key);
  }

  /** Adds to the audit trail. One appending write needs no lock. */
  log(event: Omit<AuditEvent, "at">): void {
    const line = JSON.stringify({ version: 1, at: new Date().toISOString(), ...event });
    this.#withFile(TRAIL, (trail) => trail.writeSync(new TextEncoder().encode(`${line}\n`)));
  }

  /** The audit trail, oldest first. A line that a dying process cut short is left out. */
  trail(): AuditEvent[] {
    const lines = new TextDecoder().decode(readBytes(this.folder, TRAIL)).split("\n");
    return lines.flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch {
        return [];
      }
    });
  }

  #withFile<Result>(name: string, work: (file: Deno.FsFile) => Result): Result {
    const file = this.#open(name);
    try {
      return work(file);
    } finally {
      file.close();
    }
  }

  #open(name: string): Deno.FsFile {
    try {
      Deno.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      return Deno.openSync(join(this.folder, name), { append: true, create: true, mode: 0o600 });
    } catch (error) {
      // Another folder would give an agent a key of its own, and the sandbox must not reach this one.
      const advice = isAgentsShell()
        ? "from a sandboxed shell, call ripple's MCP tool instead: ripple_plan_context to plan, " +
          "check to run tests, ripple_record_verification to verify, ripple_gate or ripple_audit_change to decide"
        : "set XDG_STATE_HOME to a folder that you can write";
      throw new RippleError(
        "not_written",
        `Cannot write "${this.folder}": ${causeOf(error)}; ${advice}`,
      );
    }
  }

  #key(): Uint8Array | undefined {
    return readBytes(this.#shared, KEY);
  }

  /** Linking fails where the name is taken, so of two first runs both end with the same key. */
  #createKey(): Uint8Array {
    const draft = join(this.#shared, `${KEY}-${crypto.randomUUID()}`);
    Deno.mkdirSync(this.#shared, { recursive: true, mode: 0o700 });
    Deno.writeFileSync(draft, randomBytes(32), { mode: 0o600 });
    try {
      Deno.linkSync(draft, join(this.#shared, KEY));
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    } finally {
      Deno.removeSync(draft);
    }
    return this.#key()!;
  }
}

/** SHA-256 of a value's JSON, with sorted keys and no whitespace. */
export function digest(value: unknown): string {
  return createHash("sha256").update(canonical(value)).digest("hex");
}

const KEY = "key-v1";
const TRAIL = "audit.jsonl";

function signatureOf(record: object, key: Uint8Array): string {
  return createHmac("sha256", key).update(canonical({ ...record, signature: undefined }))
    .digest("hex");
}

function canonical(value: unknown): string {
  return JSON.stringify(
    value,
    (_, part) =>
      part && typeof part === "object" && !Array.isArray(part)
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => a < b ? -1 : 1))
        : part,
  );
}
