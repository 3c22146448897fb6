import { DirectoryEntry } from "./zip-archive.js";

const VERSIONS = "META-INF/versions/";
const SLASH = 0x2f;

/** What `find` gives for a name that no entry has, and for one whose meaning is not for this class to decide. */
export const ABSENT = -1;
const AMBIGUOUS = -2;

/** An index of a jar's central directory that makes no string. The directory may move, so each call is given a view of it. */
export class ZipDirectory {
  /** Open-addressed. Pairs of a name's hash and its entry's offset plus one. */
  private readonly table: Int32Array;
  private readonly mask: number;

  /** The directory has been checked, and has `count` entries. */
  constructor(bytes: Uint8Array, count: number) {
    const table = (this.table = new Int32Array(4 << (32 - Math.clz32(count))));
    const mask = (this.mask = table.length - 2);
    for (let entry = 0, left = count; left > 0; left--) {
      const nameEnd = entry + DirectoryEntry.size + u2(bytes, entry + DirectoryEntry.nameLength);
      const end = bytes[nameEnd - 1] === SLASH ? nameEnd - 1 : nameEnd;
      let hash = 0;
      for (let at = unversionedName(bytes, entry + DirectoryEntry.size, end); at < end; at++)
        hash = mix(hash, bytes[at]);
      let slot = hash & mask;
      while (table[slot + 1] !== 0) slot = (slot + 2) & mask;
      table[slot] = hash;
      table[slot + 1] = entry + 1;
      entry = nameEnd + u2(bytes, entry + DirectoryEntry.extraLength) + u2(bytes, entry + DirectoryEntry.commentLength);
    }
  }

  /** `name` is ASCII. */
  static hashOf(name: string): number {
    let hash = 0;
    for (let at = 0; at < name.length; at++) hash = mix(hash, name.charCodeAt(at));
    return hash;
  }

  /**
   * The offset of the only entry with this hash, which `isNamed` must confirm. A name is ambiguous if it is there twice.
   * A folder, and a release's own version of a file, have the hash of the plain file.
   */
  find(hash: number): number {
    const { table, mask } = this;
    let found = ABSENT;
    for (let slot = hash & mask; table[slot + 1] !== 0; slot = (slot + 2) & mask)
      if (table[slot] === hash) found = found === ABSENT ? table[slot + 1] - 1 : AMBIGUOUS;
    return found;
  }
}

export function isNamed(directory: Uint8Array, entry: number, name: string): boolean {
  return (
    u2(directory, entry + DirectoryEntry.nameLength) === name.length &&
    startsWith(directory, entry + DirectoryEntry.size, name)
  );
}

function mix(hash: number, byte: number): number {
  return (hash + byte + (hash << 10)) ^ (hash >>> 6);
}

function u2(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8);
}

function startsWith(bytes: Uint8Array, start: number, text: string): boolean {
  for (let at = 0; at < text.length; at++) if (bytes[start + at] !== text.charCodeAt(at)) return false;
  return true;
}

/** Where a name starts, without `META-INF/versions/N/`. */
function unversionedName(bytes: Uint8Array, start: number, end: number): number {
  if (!startsWith(bytes, start, VERSIONS)) return start;
  let at = start + VERSIONS.length;
  while (at < end && bytes[at++] !== SLASH);
  return at;
}
