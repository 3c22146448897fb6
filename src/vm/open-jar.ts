import type { Handle } from "../classes/objects/handle.js";
import type { OpenFile } from "../host/file-system.js";
import { orElse } from "../host/host-error.js";
import { DirectoryEntry, readEntry } from "../host/zip-archive.js";
import { isNamed, ZipDirectory } from "../host/zip-directory.js";
import { ArrayHeader } from "../memory/object-layout.js";
import type { NativeEnv } from "../natives/env.js";
import { fileOf } from "../natives/os/descriptors.js";

/** A file system's clock may tick this slowly, so a second change this soon after the first could keep its time. */
const SETTLING_SECONDS = 2;

/** A jar that the application loader has open, and never closes. `source` is its `ZipFile.Source`. */
export class OpenJar {
  readonly directory: ZipDirectory;
  /** Its entries are checked as they are read, which only the library can do. */
  readonly isSigned: boolean;
  /** Names the file in its present state: no program can change a file and keep its `ctime`. Null if it may yet change so. */
  private readonly version: string | null;
  private readonly file: OpenFile;
  private readonly start: number;
  /** The root slot of the array that holds the central directory. */
  private readonly directorySlot: number;

  constructor(
    private readonly env: NativeEnv,
    source: Handle,
  ) {
    const array = source.getObject("cen");
    this.directorySlot = env.area.bootLoader.arena.allocateRoot(array.address);
    this.directory = new ZipDirectory(array.bytes(), source.getInt("total"));
    this.isSigned = !source.getObject("signatureMetaNames").isNull;
    this.start = Number(source.getLong("locpos"));
    this.file = fileOf(env, source.getObject("zfile").getObject("fd"));
    const { ino, size, ctime } = this.file.status();
    const hasSettled = Math.abs(env.host.epochMs() / 1000 - ctime.seconds) > SETTLING_SECONDS + 1;
    this.version = hasSettled ? [ino, size, ctime.seconds, ctime.nanos].join() : null;
  }

  isNamed(entry: number, name: string): boolean {
    return isNamed(this.env.memory.u8, this.addressOf(entry), name);
  }

  /** Differs from that of any other content that the entry has had, and has the entry's own checksum too. */
  keyOf(entry: number): string | null {
    const checksum = this.env.memory.view.getInt32(this.addressOf(entry) + DirectoryEntry.checksum, true);
    return this.version && `${this.version},${entry},${checksum}`;
  }

  read(entry: number): Uint8Array | null {
    const { host, memory } = this.env;
    return orElse(
      () => readEntry(host, this.file, this.start, memory.bytes(this.addressOf(entry), DirectoryEntry.size)),
      null,
    );
  }

  private addressOf(entry: number): number {
    return this.env.memory.word(this.directorySlot) + ArrayHeader.end + entry;
  }
}
