import type { FileStatus } from "../../file-system.js";
import { errnoNamed } from "../../host-error.js";
import { decodeSystemText, encodeSystemText } from "../../system-text.js";
import type { Libc } from "../libc.js";
import { At, Dirent, PATH_MAX, Statx, STATX_WANTED, SYS_GETDENTS64 } from "./abi.js";

/** Roughly how many microseconds longer Node takes for each, and how many loading koffi takes. */
const NODE_EXTRA_US = { transfer: 0.3, status: 1.5, access: 4, list: 20 };
const LOAD_US = 8000;
const DIRECTORY_CHUNK = 32 * 1024;
const ENOENT = errnoNamed("ENOENT");

/** As the C library's `makedev`. */
function deviceNumber(major: number, minor: number): bigint {
  const low = (((major & 0xfff) << 8) | (minor & 0xff)) + (minor >>> 8) * 2 ** 20;
  return major <= 0xfff ? BigInt(low) : (BigInt(major >>> 12) << 44n) | BigInt(low);
}

/** The commonest calls on files, which Node has too, but slower. */
export class KernelFiles {
  private lostUs = 0;
  private readonly encoder = new TextEncoder();
  private readonly path = new Uint8Array(PATH_MAX);
  private readonly record = new Uint8Array(Statx.end);
  private readonly fields = new DataView(this.record.buffer);
  private entries: Uint8Array | undefined;

  constructor(private readonly libc: Libc) {}

  /** Whether to make this call here: koffi is loaded, or Node has by now lost the time that loading it takes. */
  takes(call: keyof typeof NODE_EXTRA_US): boolean {
    return this.libc.isLoaded || ((this.lostUs += NODE_EXTRA_US[call]) > LOAD_US && this.libc.isAvailable);
  }

  /** Null if there is no such file. Undefined after any other failure, which may be that `statx` is missing. */
  status(path: string, followLinks: boolean): FileStatus | null | undefined {
    return this.statx(At.workingDirectory, path, followLinks ? 0 : At.noFollow);
  }

  statusOf(fd: number): FileStatus | undefined {
    return this.statx(fd, "", At.emptyPath) ?? undefined;
  }

  private statx(fd: number, path: string, flags: number): FileStatus | null | undefined {
    const { libc, fields } = this;
    if (!libc.has("statx")) return undefined;
    if (libc.c.statx(fd, this.cString(path), flags, STATX_WANTED, this.record) < 0)
      return libc.errno === ENOENT ? null : undefined;
    const word = (offset: number) => fields.getUint32(offset, true);
    const long = (offset: number) => word(offset) + fields.getInt32(offset + 4, true) * 2 ** 32;
    const time = (offset: number) => ({ seconds: long(offset), nanos: word(offset + 8) });
    return {
      mode: fields.getUint16(Statx.mode, true),
      dev: deviceNumber(word(Statx.dev), word(Statx.dev + 4)),
      ino: fields.getBigUint64(Statx.ino, true),
      rdev: deviceNumber(word(Statx.rdev), word(Statx.rdev + 4)),
      nlink: word(Statx.nlink),
      uid: word(Statx.uid),
      gid: word(Statx.gid),
      size: long(Statx.size),
      atime: time(Statx.atime),
      mtime: time(Statx.mtime),
      ctime: time(Statx.ctime),
      birthtime: time(Statx.birthtime),
    };
  }

  access(path: string, mode: number): void {
    this.libc.checked(this.libc.c.access(this.cString(path), mode));
  }

  /** The entries of an open directory, from its position on. */
  list(fd: number): string[] {
    const entries = (this.entries ??= new Uint8Array(DIRECTORY_CHUNK));
    const names = [];
    for (
      let end;
      (end = this.libc.checked(this.libc.c.syscall_into(SYS_GETDENTS64, fd, entries, entries.length))) > 0;
    ) {
      for (let at = 0; at < end; at += entries[at + Dirent.length] | (entries[at + Dirent.length + 1] << 8)) {
        const name = decodeSystemText(entries.subarray(at + Dirent.name, entries.indexOf(0, at + Dirent.name)));
        if (name !== "." && name !== "..") names.push(name);
      }
    }
    return names;
  }

  /** Good until the next call. */
  private cString(text: string): Uint8Array {
    if (3 * text.length >= PATH_MAX || !text.isWellFormed()) return encodeSystemText(`${text}\0`);
    this.path[this.encoder.encodeInto(text, this.path).written] = 0;
    return this.path;
  }
}
