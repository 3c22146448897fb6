import { Descriptor } from "../descriptor.js";
import { type FileStatus, hasType, joinTime, OpenFile, S_IFDIR, S_IFLNK, S_IFREG } from "../file-system.js";
import { HostError, orElse } from "../host-error.js";
import type { Host } from "../host.js";
import {
  Attribute,
  AttributeData,
  Control,
  Disposition,
  FileFlag,
  FindData,
  fromFileTime,
  HandleInformation,
  Move,
  Right,
  SYMLINK_TAG,
  toFileTime,
} from "./constants.js";
import { DRIVE, fullPath, toPosixPath, toWindowsPath } from "./paths.js";
import type { Win32Function } from "./prototypes.js";
import { standInMessage, Win32Error, WinError } from "./win32-error.js";
import { type CreateOptions, viewOf, wideBytes, type Win32, type Win32Argument } from "./win32.js";

const UTF8_CODE_PAGE = 65001;
const EN_US = { id: 0x409, name: "en-US" };
const DRIVE_FIXED = 3;
/** Names are case-sensitive and keep their case, are Unicode, and may be links. */
const VOLUME_FLAGS = 0x87;
const MAX_NAME = 255;
const COPY_FAIL_IF_EXISTS = 1;
const COPY_CHUNK = 65536;
/** A symbolic link's `REPARSE_DATA_BUFFER`. */
const Reparse = { tag: 0, targetBytes: 10, isRelative: 16, target: 20 } as const;
/** Stands for the one user's token. */
const TOKEN = 1n;

/** What is opened for its attributes alone, as a folder or a link must be. */
class NamedFile extends Descriptor {
  constructor(private readonly lookUp: () => FileStatus) {
    super();
  }

  override status(): FileStatus {
    return this.lookUp();
  }
}

/** Gives the length, or the capacity that it takes. */
function putText(into: Uint8Array, text: string): number {
  if (2 * text.length >= into.length) return text.length + 1;
  into.set(wideBytes(`${text}\0`));
  return text.length;
}

function putHalves(view: DataView, at: number, value: bigint): void {
  view.setUint32(at, Number(BigInt.asUintN(32, value >> 32n)), true);
  view.setUint32(at + 4, Number(BigInt.asUintN(32, value)), true);
}

/**
 * Enough of Windows for its class library to use the files of any host, as drive C. The sandbox has no other Windows.
 * Each capitalised method is the function of that name. Names stay case-sensitive, and open files may be deleted.
 */
export class EmulatedWin32 implements Win32 {
  private readonly paths = new WeakMap<Descriptor, string>();
  private readonly searches = new Map<number, { folder: string; names: string[] }>();
  private lastSearch = 0;

  constructor(private readonly host: Host) {}

  call(name: Win32Function, ...args: Win32Argument[]): number {
    const code = (this as unknown as Partial<Record<Win32Function, (...args: Win32Argument[]) => number | undefined>>)[
      name
    ];
    if (!code) throw new Win32Error(WinError.notSupported, `The sandbox has no ${name}`);
    return code.apply(this, args) ?? 1;
  }

  messageOf = standInMessage;

  resolverSettings() {
    return { servers: [], domains: [] };
  }

  hostPath(path: string): string {
    return toPosixPath(path, this.host.system.cwd());
  }

  createFile(name: string, { access, disposition, flags, append }: CreateOptions): Descriptor {
    const { files } = this.host;
    const path = this.hostPath(name);
    const followsLinks = !(flags & FileFlag.openReparsePoint);
    const status = files.status(path, followsLinks);
    const isOther = hasType(status, S_IFDIR) || hasType(status, S_IFLNK);
    const write = (access & (Right.genericWrite | Right.writeData | Right.appendData)) !== 0;
    const read = (access & (Right.genericRead | Right.readData)) !== 0;
    const create = disposition !== Disposition.openExisting && disposition !== Disposition.truncateExisting;
    if (status && disposition === Disposition.createNew) throw new Win32Error(WinError.fileExists);
    if (!status && (!create || this.missing(path).number === WinError.pathNotFound)) throw this.missing(path);
    if (hasType(status, S_IFDIR) && !(flags & FileFlag.backupSemantics)) throw new Win32Error(WinError.accessDenied);
    const file =
      isOther || !(read || write || create)
        ? new NamedFile(() => this.statusOf(path, followsLinks))
        : files.open(path, {
            ...{ read: read || !write, write, append, create, mode: 0o666 },
            truncate: disposition === Disposition.createAlways || disposition === Disposition.truncateExisting,
          });
    this.paths.set(file, hasType(status, S_IFLNK) ? path : files.realPath(path));
    if (flags & FileFlag.deleteOnClose) files.unlink(path);
    return file;
  }

  changesOf(): never {
    throw new Win32Error(WinError.notSupported, "The sandbox cannot watch directories");
  }

  private pathOf(file: Descriptor): string {
    const path = this.paths.get(file);
    if (path === undefined) throw new HostError("EBADF");
    return path;
  }

  private missing(path: string): Win32Error {
    const parent = orElse(() => this.host.files.status(path.replace(/[^/]*$/, ""), true), null);
    return new Win32Error(hasType(parent, S_IFDIR) ? WinError.fileNotFound : WinError.pathNotFound);
  }

  private statusOf(path: string, followsLinks = false): FileStatus {
    const status = this.host.files.status(path, followsLinks);
    if (status === null) throw this.missing(path);
    return status;
  }

  private attributesOf(status: FileStatus, path: string | undefined): number {
    const isLink = hasType(status, S_IFLNK);
    const target = isLink ? orElse(() => this.host.files.status(path!, true), null) : status;
    if (hasType(target, S_IFDIR)) return Attribute.directory | (isLink ? Attribute.reparsePoint : 0);
    return Attribute.archive | (isLink ? Attribute.reparsePoint : status.mode & 0o200 ? 0 : Attribute.readOnly);
  }

  private describe(into: Uint8Array, status: FileStatus, path?: string, sizeAt: number = AttributeData.fileSize) {
    const view = viewOf(into);
    view.setUint32(AttributeData.attributes, this.attributesOf(status, path), true);
    view.setBigInt64(AttributeData.created, toFileTime(status.birthtime), true);
    view.setBigInt64(AttributeData.accessed, toFileTime(status.atime), true);
    view.setBigInt64(AttributeData.modified, toFileTime(status.mtime), true);
    putHalves(view, sizeAt, hasType(status, S_IFREG) ? BigInt(status.size) : 0n);
    return view;
  }

  GetFileAttributesW(name: string): number {
    const path = this.hostPath(name);
    return this.attributesOf(this.statusOf(path), path);
  }

  GetFileAttributesExW(name: string, _level: number, into: Uint8Array): void {
    const path = this.hostPath(name);
    this.describe(into, this.statusOf(path), path);
  }

  GetFileInformationByHandle(file: Descriptor, into: Uint8Array): void {
    const status = file.status();
    const view = this.describe(into, status, this.paths.get(file), HandleInformation.fileSize);
    view.setUint32(HandleInformation.volume, Number(status.dev), true);
    view.setUint32(HandleInformation.links, status.nlink, true);
    putHalves(view, HandleInformation.index, status.ino);
  }

  /** Only "read-only" is kept, and only for a file. */
  SetFileAttributesW(name: string, attributes: number): void {
    const path = this.hostPath(name);
    const status = this.statusOf(path);
    const mode = attributes & Attribute.readOnly ? status.mode & ~0o222 : status.mode | 0o200;
    if (hasType(status, S_IFREG) && mode !== status.mode) this.host.files.setMode(path, mode);
  }

  SetFileTime(
    file: Descriptor,
    _created: unknown,
    accessed: BigInt64Array | null,
    modified: BigInt64Array | null,
  ): void {
    const { atime, mtime } = file.status();
    const times = [accessed ? fromFileTime(accessed[0]) : atime, modified ? fromFileTime(modified[0]) : mtime];
    if (file instanceof OpenFile) file.setTimes(joinTime(times[0]), joinTime(times[1]));
    else this.host.files.setTimes(this.pathOf(file), joinTime(times[0]), joinTime(times[1]), false);
  }

  /** The library's patterns are one name, or all of a folder. */
  FindFirstFileW(pattern: string, into: Uint8Array): number {
    const listsAll = pattern.endsWith("*");
    const path = this.hostPath(listsAll ? `${pattern.slice(0, -1)}.` : pattern);
    if (!hasType(this.statusOf(path, listsAll), S_IFDIR) && listsAll) throw new Win32Error(WinError.notDirectory);
    const split = path.lastIndexOf("/");
    const search = listsAll
      ? { folder: path, names: [".", ...this.host.files.list(path)].reverse() }
      : { folder: path.slice(0, split), names: [path.slice(split + 1)] };
    this.searches.set(++this.lastSearch, search);
    this.FindNextFileW(this.lastSearch, into);
    return this.lastSearch;
  }

  FindNextFileW(search: number, into: Uint8Array): number {
    const { folder, names } = this.searches.get(search) ?? { folder: "", names: [] };
    for (let name; (name = names.pop()) !== undefined;) {
      const path = `${folder}/${name}`;
      const status = this.host.files.status(path, false);
      if (status === null) continue;
      this.describe(into, status, path).setUint32(
        FindData.reparseTag,
        hasType(status, S_IFLNK) ? SYMLINK_TAG : 0,
        true,
      );
      putText(into.subarray(FindData.name), name);
      return 1;
    }
    return 0;
  }

  /** Only the end of a search fails without throwing. */
  GetLastError = () => WinError.noMoreFiles;

  FindClose(search: number): void {
    this.searches.delete(search);
  }

  CreateDirectoryW(name: string): void {
    const path = this.hostPath(name);
    if (this.host.files.status(path, false)) throw new Win32Error(WinError.alreadyExists);
    if (this.missing(path).number === WinError.pathNotFound) throw this.missing(path);
    this.host.files.makeDirectory(path, 0o777);
  }

  RemoveDirectoryW(name: string): void {
    const path = this.hostPath(name);
    if (hasType(this.statusOf(path), S_IFLNK)) this.host.files.unlink(path);
    else this.host.files.removeDirectory(path);
  }

  DeleteFileW(name: string): void {
    if (this.GetFileAttributesW(name) & Attribute.readOnly) throw new Win32Error(WinError.accessDenied);
    this.host.files.unlink(this.hostPath(name));
  }

  MoveFileExW(from: string, to: string, flags: number): void {
    const { files } = this.host;
    const [source, target] = [this.hostPath(from), this.hostPath(to)];
    if (source !== target && !(flags & Move.replaceExisting) && files.status(target, false))
      throw new Win32Error(WinError.alreadyExists);
    try {
      files.rename(source, target);
    } catch (error) {
      const isAcross = error instanceof HostError && error.code === "EXDEV";
      if (!isAcross || !(flags & Move.copyAllowed) || !hasType(this.statusOf(source), S_IFREG)) throw error;
      this.CopyFileExW(from, to, null, null, null, 0);
      files.unlink(source);
    }
  }

  CopyFileExW(from: string, to: string, _progress: null, _data: null, _cancel: null, flags: number): void {
    const { files } = this.host;
    const source = files.open(this.hostPath(from), { read: true });
    let target;
    try {
      const { mode, atime, mtime } = source.status();
      const exclusive = (flags & COPY_FAIL_IF_EXISTS) !== 0;
      target = files.open(this.hostPath(to), { write: true, create: true, truncate: true, exclusive, mode });
      const buffer = new Uint8Array(COPY_CHUNK);
      for (let count; (count = source.read(buffer)) > 0;)
        for (let done = 0; done < count;) done += target.write(buffer.subarray(done, count));
      if (target instanceof OpenFile) target.setTimes(joinTime(atime), joinTime(mtime));
    } finally {
      source.close();
      target?.close();
    }
  }

  CreateHardLinkW(name: string, existing: string): void {
    this.host.files.link(this.hostPath(existing), this.hostPath(name));
  }

  CreateSymbolicLinkW(name: string, target: string): void {
    const isAbsolute = /^(\\|[a-z]:)/i.test(target);
    this.host.files.symlink(isAbsolute ? this.hostPath(target) : target.replaceAll("\\", "/"), this.hostPath(name));
  }

  /** Any file may have holes already. */
  DeviceIoControl(file: Descriptor, code: number, _input: null, _inputBytes: number, into: Uint8Array): void {
    if (code === Control.setSparse) return;
    if (!hasType(file.status(), S_IFLNK)) throw new Win32Error(WinError.notReparsePoint);
    const link = this.host.files.readLink(this.pathOf(file));
    const isRelative = !link.startsWith("/");
    const target = wideBytes(isRelative ? link.replaceAll("/", "\\") : `\\??\\${toWindowsPath(link)}`);
    const view = viewOf(into.fill(0, 0, Reparse.target));
    view.setUint32(Reparse.tag, SYMLINK_TAG, true);
    view.setUint16(Reparse.targetBytes, target.length, true);
    view.setUint32(Reparse.isRelative, Number(isRelative), true);
    into.set(target, Reparse.target);
  }

  GetFullPathNameW = (name: string, _capacity: number, into: Uint8Array) =>
    putText(into, fullPath(name, this.host.system.cwd()));

  GetFinalPathNameByHandleW = (file: Descriptor, into: Uint8Array) =>
    putText(into, `\\\\?\\${toWindowsPath(this.pathOf(file))}`);

  GetTempPathW = (_capacity: number, into: Uint8Array) => putText(into, toWindowsPath("/tmp/"));

  GetLogicalDrives = () => 1 << (DRIVE.charCodeAt(0) - "A".charCodeAt(0));
  GetDriveTypeW = () => DRIVE_FIXED;

  GetVolumePathNameW(name: string, into: Uint8Array): void {
    this.hostPath(name);
    putText(into, toWindowsPath("/"));
  }

  GetVolumeInformationW(root: string, ...args: Win32Argument[]): void {
    const [, , serial, longestName, flags] = args as Int32Array[];
    serial[0] = Number(this.statusOf(this.hostPath(root)).dev);
    longestName[0] = MAX_NAME;
    flags[0] = VOLUME_FLAGS;
    putText(args[5] as Uint8Array, "sandbox");
  }

  GetDiskFreeSpaceExW(name: string, ...into: BigInt64Array[]): void {
    const { blockSize, usableBlocks, totalBlocks, freeBlocks } = this.host.files.space(this.hostPath(name));
    [usableBlocks, totalBlocks, freeBlocks].forEach((blocks, index) => (into[index][0] = BigInt(blocks * blockSize)));
  }

  GetDiskFreeSpaceW(name: string, ...into: Int32Array[]): void {
    const { blockSize, totalBlocks, freeBlocks } = this.host.files.space(this.hostPath(name));
    [1, blockSize, freeBlocks, totalBlocks].forEach((figure, index) => (into[index][0] = figure));
  }

  /** A security descriptor is here one word: the rights that the user lacks. Only `AccessCheck` reads it. */
  GetFileSecurityW(name: string, _parts: number, into: Uint8Array, _capacity: number, needed: Int32Array): void {
    const path = this.hostPath(name);
    this.statusOf(path);
    needed[0] = Int32Array.BYTES_PER_ELEMENT;
    if (into.length < needed[0]) throw new Win32Error(WinError.insufficientBuffer);
    const lacks = (mode: number) => orElse(() => this.host.files.access(path, mode), false) === false;
    const rights = [lacks(4) && Right.readData, lacks(2) && Right.writeData, lacks(1) && Right.execute];
    viewOf(into).setInt32(
      0,
      rights.map(Number).reduce((all, right) => all | right),
      true,
    );
  }

  AccessCheck(descriptor: Uint8Array, _token: bigint, wanted: number, ...rest: Int32Array[]): void {
    rest.at(-1)![0] = Number((viewOf(descriptor).getInt32(0, true) & wanted) === 0);
  }

  OpenProcessToken = (...args: BigInt64Array[]) => void (args.at(-1)![0] = TOKEN);
  OpenThreadToken = this.OpenProcessToken;
  CloseHandle = () => 1;

  GetACP = () => UTF8_CODE_PAGE;
  GetConsoleCP = this.GetACP;
  GetConsoleOutputCP = this.GetACP;
  GetUserDefaultUILanguage = () => EN_US.id;
  GetUserDefaultLocaleName = (into: Uint8Array) => putText(into, EN_US.name);
  LCIDToLocaleName = (_id: number, into: Uint8Array) => putText(into, EN_US.name);
}
