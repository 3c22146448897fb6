import { inflateRaw } from "pako";
import type { OpenFile } from "./file-system.js";
import type { Host } from "./host.js";

/** The records of PKWARE's APPNOTE §4.3: each one's signature and fixed size, and the offsets of the fields that matter here. */
export const LocalHeader = { signature: 0x04034b50, nameLength: 26, extraLength: 28, size: 30 } as const;
export const DirectoryEntry = {
  signature: 0x02014b50,
  version: 6,
  flags: 8,
  method: 10,
  checksum: 16,
  compressedSize: 20,
  plainSize: 24,
  nameLength: 28,
  extraLength: 30,
  commentLength: 32,
  localHeader: 42,
  size: 46,
} as const;
export const DirectoryEnd = {
  signature: 0x06054b50,
  directorySize: 12,
  directoryOffset: 16,
  commentLength: 20,
  size: 22,
} as const;
/** An archive with more than 65,535 entries has this record and a locator between the directory and its end. */
const Zip64End = { signature: 0x06064b50, sizeWithLocator: 76 } as const;

const MAX_COMMENT = 0xffff;
export const STORED = 0;
/** No ordinary class file is larger. */
const MAX_ENTRY_BYTES = 2 ** 20;
/** A local header's extra field is seldom longer, so one read gets the header and the data. */
const USUAL_EXTRA_BYTES = 64;
const ZIP64_MARK = 0xffffffff;

/**
 * Reads the entry that `directory` starts with, from an archive that begins at `start` of a file.
 * Null if it is large, or not as the directory describes it.
 */
export function readEntry(host: Host, file: OpenFile, start: number, directory: Uint8Array): Uint8Array | null {
  const entry = new DataView(directory.buffer, directory.byteOffset, DirectoryEntry.size);
  const compressedSize = entry.getUint32(DirectoryEntry.compressedSize, true);
  const size = entry.getUint32(DirectoryEntry.plainSize, true);
  const offset = entry.getUint32(DirectoryEntry.localHeader, true);
  if (Math.max(compressedSize, size) > MAX_ENTRY_BYTES || offset === ZIP64_MARK) return null;
  const nameLength = entry.getUint16(DirectoryEntry.nameLength, true);
  const bytes = new Uint8Array(LocalHeader.size + nameLength + USUAL_EXTRA_BYTES + compressedSize);
  const count = file.readAt(bytes, start + offset);
  const header = new DataView(bytes.buffer);
  const dataStart =
    LocalHeader.size + header.getUint16(LocalHeader.nameLength, true) + header.getUint16(LocalHeader.extraLength, true);
  if (header.getUint32(0, true) !== LocalHeader.signature || dataStart + compressedSize > count) return null;
  const data = bytes.subarray(dataStart, dataStart + compressedSize);
  const content = entry.getUint16(DirectoryEntry.method, true) === STORED ? data : host.inflate(data, size);
  return content?.length === size ? content : null;
}

/** A jar, for the bootstrap loader, which must read classes before `java.util.zip` can run. */
export class ZipArchive {
  private readonly view: DataView;
  /** Where each name's entry in the central directory is. */
  private readonly entries = new Map<string, number>();
  /** How many bytes, such as a shell script, come before the archive proper. */
  private prefix = 0;

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  /** A file that is no archive has no entries. */
  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const last = bytes.length - DirectoryEnd.size;
    for (let at = last; at >= Math.max(0, last - MAX_COMMENT); at--) {
      if (this.u4(at) === DirectoryEnd.signature && this.readDirectory(at)) break;
    }
  }

  /** Null if the entry is absent or damaged. */
  read(name: string): Uint8Array | null {
    const entry = this.entries.get(name);
    if (entry === undefined) return null;
    try {
      const header = this.prefix + this.u4(entry + DirectoryEntry.localHeader);
      const start =
        header +
        LocalHeader.size +
        this.u2(header + LocalHeader.nameLength) +
        this.u2(header + LocalHeader.extraLength);
      const data = this.bytes.subarray(start, start + this.u4(entry + DirectoryEntry.compressedSize));
      return this.u2(entry + DirectoryEntry.method) === STORED ? data : inflateRaw(data);
    } catch {
      return null;
    }
  }

  private readDirectory(endRecord: number): boolean {
    const zip64 = endRecord - Zip64End.sizeWithLocator;
    const end = zip64 >= 0 && this.u4(zip64) === Zip64End.signature ? zip64 : endRecord;
    let at = end - this.u4(endRecord + DirectoryEnd.directorySize);
    this.prefix = at - this.u4(endRecord + DirectoryEnd.directoryOffset);
    if (this.prefix < 0) return false;
    const decoder = new TextDecoder();
    while (at + DirectoryEntry.size <= end && this.u4(at) === DirectoryEntry.signature) {
      const name = at + DirectoryEntry.size;
      const nameEnd = name + this.u2(at + DirectoryEntry.nameLength);
      this.entries.set(decoder.decode(this.bytes.subarray(name, nameEnd)), at);
      at = nameEnd + this.u2(at + DirectoryEntry.extraLength) + this.u2(at + DirectoryEntry.commentLength);
    }
    return at === end;
  }

  private u2(at: number): number {
    return this.view.getUint16(at, true);
  }

  private u4(at: number): number {
    return this.view.getUint32(at, true);
  }
}
