import type { ProgramCache } from "./program-cache.js";

export interface DigestedBytes {
  readonly bytes: Uint8Array;
  readonly digest: string;
}

/** The section is the length of an index in JSON, the index, then the class files in its order. */
type Index = (readonly [key: string, digest: string, length: number])[];

const SECTION = "classes";
const HEADER_BYTES = 4;

/** Every run reads the whole section, and keeps it in memory. */
const MAX_BYTES = 24 * 2 ** 20;
const MAX_UNUSED_BYTES = 4 * 2 ** 20;

/** Writing the section takes about as long as inflating this share of it. */
const SHARE_WORTH_WRITING = 1 / 16;

/** Class files as they came out of a program's jars, with their digests. A key must change whenever the entry does. */
export class InflatedClasses {
  private readonly earlier = new Map<string, DigestedBytes>();
  private readonly used = new Map<string, DigestedBytes>();
  private usedBytes = 0;
  private newBytes = 0;

  constructor(private readonly cache: ProgramCache) {
    const section = cache.read(SECTION);
    if (section) this.decode(section);
    cache.writeAtExit(SECTION, () =>
      this.newBytes > SHARE_WORTH_WRITING * this.usedBytes ? this.encode() : undefined,
    );
  }

  /** Calls `read` unless an earlier run has. */
  obtain(key: string, read: () => Uint8Array | null): DigestedBytes | null {
    const known = this.earlier.get(key);
    const bytes = known?.bytes ?? read();
    if (!bytes) return null;
    const entry = known ?? { bytes, digest: this.cache.digest(bytes) };
    if (this.usedBytes + bytes.length > MAX_BYTES) return entry;
    this.used.set(key, entry);
    this.usedBytes += bytes.length;
    if (!known) this.newBytes += bytes.length;
    return entry;
  }

  private decode(section: Uint8Array): void {
    let at = HEADER_BYTES + new DataView(section.buffer, section.byteOffset).getUint32(0, true);
    const index = JSON.parse(new TextDecoder().decode(section.subarray(HEADER_BYTES, at))) as Index;
    for (const entry of index)
      this.earlier.set(entry[0], { bytes: section.subarray(at, (at += entry[2])), digest: entry[1] });
  }

  /** What this run did not use may be needed with other arguments, or may be from a jar that is gone. */
  private encode(): Uint8Array {
    const entries = [...this.used];
    let size = this.usedBytes;
    for (const [key, entry] of this.earlier) {
      if (this.used.has(key) || size + entry.bytes.length > this.usedBytes + MAX_UNUSED_BYTES) continue;
      entries.push([key, entry]);
      size += entry.bytes.length;
    }
    const index: Index = entries.map(([key, { digest, bytes }]) => [key, digest, bytes.length]);
    const json = new TextEncoder().encode(JSON.stringify(index));
    let at = HEADER_BYTES + json.length;
    const section = new Uint8Array(at + size);
    new DataView(section.buffer).setUint32(0, json.length, true);
    section.set(json, HEADER_BYTES);
    for (const [, { bytes }] of entries) section.set(bytes, (at += bytes.length) - bytes.length);
    return section;
  }
}
