import type { ProgramCache } from "../cache/program-cache.js";
import type { ClassFile } from "../classfile/class-file.js";
import { KB } from "../memory/address-map.js";

/**
 * What a verification asked of other classes: a hash of what it knew at the start, then, for each class that it had loaded,
 * the name and the hash of all that it knew from then on. Empty for a class file that passed only the format check.
 */
export type Transcript = readonly (string | number)[];

const SECTION = "checks";

/** Checking this much takes no longer than opening the cache, or writing it. */
const NEGLIGIBLE_BYTES = 16 * KB;

/** A class that a run did not use may be needed with other arguments, or may have been generated and never come again. */
const MAX_UNUSED = 5000;
const MAX_USED = 30_000;

/** The class files that earlier runs found well formed and type-safe, by fingerprint. A failure is never kept. */
export class PassedChecks {
  private earlier: Map<string, Transcript> | null = null;
  private readonly used = new Map<string, Transcript>();
  private seenBytes = 0;
  private newBytes = 0;

  constructor(private readonly cache: ProgramCache) {}

  /** False for as long as the program is too small to gain. */
  get isOpen(): boolean {
    return this.earlier !== null;
  }

  /** To be told of each class file that needs checking. */
  expect(bytes: Uint8Array): void {
    if (this.earlier || (this.seenBytes += bytes.length) < NEGLIGIBLE_BYTES) return;
    const section = this.cache.read(SECTION);
    this.earlier = new Map(section && (JSON.parse(new TextDecoder().decode(section)) as [string, Transcript][]));
    this.cache.writeAtExit(SECTION, () => (this.newBytes < NEGLIGIBLE_BYTES ? undefined : this.encode()));
  }

  find(fingerprint: string): Transcript | undefined {
    const transcript = this.used.get(fingerprint) ?? this.earlier!.get(fingerprint);
    if (transcript) this.used.set(fingerprint, transcript);
    return transcript;
  }

  add(fingerprint: string, file: ClassFile, transcript: Transcript): void {
    // A program may define classes without end.
    if (this.used.size >= MAX_USED) return;
    this.used.set(fingerprint, transcript);
    this.newBytes += file.bytes.length;
  }

  private encode(): Uint8Array {
    const unused = [...this.earlier!].filter(([fingerprint]) => !this.used.has(fingerprint));
    return new TextEncoder().encode(JSON.stringify([...this.used, ...unused.slice(0, MAX_UNUSED)]));
  }
}
