import {
  type FileStatus,
  type LockKind,
  type Mapping,
  type MappingKind,
  OpenFile,
  S_IFCHR,
  S_IFDIR,
  S_IFIFO,
  S_IFREG,
  splitTime,
} from "../../file-system.js";
import { HostError } from "../../host-error.js";
import {
  Attribute,
  AttributeData,
  FileType,
  fromFileTime,
  halvesAt,
  HandleInformation,
  toFileTime,
} from "../../windows/constants.js";
import { unless, WinError } from "../../windows/win32-error.js";
import { textFrom, viewOf } from "../../windows/win32.js";
import type { SystemLibraries } from "./system-libraries.js";

const InfoClass = { basic: 0, endOfFile: 6 } as const;
/** The place of the time of the last change, among the five words of a `FILE_BASIC_INFO`. */
const CHANGE_TIME = 3;
const From = { start: 0, current: 1 } as const;
const Lock = { failImmediately: 1, exclusive: 2 } as const;
/** A mapping's protection, and its view's access. */
const MAPPINGS = { shared: [0x4, 0x2], private: [0x8, 0x1], readOnly: [0x2, 0x4] } as const;
/** The offset in an `OVERLAPPED`, which has four words. */
const OFFSET = 2;
const AT_END = -1;
const LONGEST_LOCK = 2n ** 63n - 1n;

const halves = (value: bigint) => [Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n))];

const unsupported = (): never => {
  throw new HostError("ENOTSUP");
};

export function statusOfStream(type: number): FileStatus {
  const time = { seconds: 0, nanos: 0 };
  const times = { atime: time, mtime: time, ctime: time, birthtime: time };
  return { mode: type, dev: 0n, ino: 0n, rdev: 0n, nlink: 1, uid: -1, gid: -1, size: 0, ...times };
}

/** A file, folder or device that `CreateFile` has opened, or a standard stream. Its transfers wait until they are done. */
export class WindowsFile extends OpenFile {
  override readonly fd: number;
  protected readonly type: number;
  /** A positioned transfer moves Windows' own pointer, so the position is kept here; unless others share it, or there is none. */
  private offset: number | null;
  private readonly overlapped = new BigInt64Array(new ArrayBuffer(32));
  protected readonly count = new Int32Array(new ArrayBuffer(4));

  constructor(
    protected readonly system: SystemLibraries,
    readonly handle: number,
    private readonly isAppending = false,
    standardStream?: number,
  ) {
    super();
    this.fd = standardStream ?? system.newNumber();
    this.type = system.c.GetFileType(handle);
    this.offset = this.type === FileType.disk && standardStream === undefined && !isAppending ? 0 : null;
  }

  get stablePath(): string {
    return textFrom((buffer, capacity) => this.system.call("GetFinalPathNameByHandleW", this, buffer, capacity, 0));
  }

  /** HotSpot takes any such device for a console, `NUL` too. */
  override get isTerminal(): boolean {
    return this.type === FileType.character;
  }

  private at(position: number | bigint): BigInt64Array {
    this.overlapped.fill(0n)[OFFSET] = BigInt(position);
    return this.overlapped;
  }

  private transfer(name: "ReadFile" | "WriteFile", bytes: Uint8Array, position: number | null): number {
    const { c } = this.system;
    if (c[name](this.handle, bytes, bytes.length, this.count, position === null ? null : this.at(position)))
      return this.count[0];
    const error = c.GetLastError();
    if (name === "ReadFile" && (error === WinError.endOfFile || error === WinError.brokenPipe)) return 0;
    throw this.system.error(error);
  }

  private advance(count: number): number {
    if (this.offset !== null) this.offset += count;
    return count;
  }

  override read(into: Uint8Array): number {
    return this.advance(this.transfer("ReadFile", into, this.offset));
  }

  override write(bytes: Uint8Array): number {
    return this.isAppending ? this.append(bytes) : this.advance(this.transfer("WriteFile", bytes, this.offset));
  }

  override append(bytes: Uint8Array): number {
    return this.transfer("WriteFile", bytes, this.type === FileType.disk ? AT_END : null);
  }

  readAt(into: Uint8Array, position: number): number {
    return this.keepingPosition(() => this.transfer("ReadFile", into, position));
  }

  writeAt(bytes: Uint8Array, position: number): number {
    return this.keepingPosition(() => this.transfer("WriteFile", bytes, position));
  }

  private keepingPosition(transfer: () => number): number {
    const position = this.position();
    try {
      return transfer();
    } finally {
      this.seek(position);
    }
  }

  position(): number {
    if (this.offset !== null) return this.offset;
    const position = new BigInt64Array(1);
    this.system.call("SetFilePointerEx", this, 0, position, From.current);
    return Number(position[0]);
  }

  seek(position: number): void {
    if (position > Number.MAX_SAFE_INTEGER) throw new HostError("EINVAL");
    if (this.offset === null || position < 0) this.system.call("SetFilePointerEx", this, position, null, From.start);
    else this.offset = position;
  }

  override available(): number {
    if (this.type === FileType.disk) return this.status().size - this.position();
    return this.type === FileType.pipe && this.system.c.PeekNamedPipe(this.handle, null, 0, null, this.count, null)
      ? this.count[0]
      : 0;
  }

  override status(): FileStatus {
    if (this.type !== FileType.disk) return statusOfStream(this.type === FileType.pipe ? S_IFIFO : S_IFCHR);
    const { system } = this;
    const bytes = new Uint8Array(HandleInformation.size);
    system.call("GetFileInformationByHandle", this, bytes);
    const view = viewOf(bytes);
    const timeAt = (at: number) => fromFileTime(view.getBigInt64(at, true));
    const changeTime = () => {
      const basic = new BigInt64Array(5);
      system.call("GetFileInformationByHandleEx", this, InfoClass.basic, basic, basic.byteLength);
      return fromFileTime(basic[CHANGE_TIME]);
    };
    return {
      ...statusOfStream(view.getUint32(AttributeData.attributes, true) & Attribute.directory ? S_IFDIR : S_IFREG),
      dev: BigInt(view.getUint32(HandleInformation.volume, true)),
      ino: halvesAt(view, HandleInformation.index),
      nlink: view.getUint32(HandleInformation.links, true),
      size: Number(halvesAt(view, HandleInformation.fileSize)),
      atime: timeAt(AttributeData.accessed),
      mtime: timeAt(AttributeData.modified),
      birthtime: timeAt(AttributeData.created),
      get ctime() {
        return changeTime();
      },
    };
  }

  truncate(size: number): void {
    this.system.call("SetFileInformationByHandle", this, InfoClass.endOfFile, BigInt64Array.of(BigInt(size)), 8);
  }

  sync(): void {
    this.system.call("FlushFileBuffers", this);
  }

  setTimes(atime: bigint, mtime: bigint): void {
    const times = [atime, mtime].map((time) => BigInt64Array.of(toFileTime(splitTime(time))));
    this.system.call("SetFileTime", this, null, ...times);
  }

  tryLock(kind: LockKind, position: bigint, length: bigint): boolean {
    const range = [0, ...halves(length || LONGEST_LOCK), this.at(position)];
    if (kind === "none")
      return unless([WinError.notLocked], () => this.system.call("UnlockFileEx", this, ...range), 1) !== 0;
    const flags = Lock.failImmediately | (kind === "exclusive" ? Lock.exclusive : 0);
    return unless([WinError.lockViolation], () => this.system.call("LockFileEx", this, flags, ...range), 0) !== 0;
  }

  override get canMapAnywhere(): boolean {
    return true;
  }

  /** Windows maps nothing over memory that is in use. */
  override get canMapInPlace(): boolean {
    return false;
  }

  map(kind: MappingKind, length: Uint8Array | number, position: number): Mapping {
    const { system } = this;
    const [protection, access] = MAPPINGS[kind];
    const section = system.call("CreateFileMappingW", this, null, protection, 0, 0, null);
    try {
      // The last page may be only part of one, and a view must not reach past the file.
      const size = Math.min(Number(length), this.status().size - position);
      const address = system.call("MapViewOfFile", section, access, ...halves(BigInt(position)).reverse(), size);
      return {
        address,
        sync: (offset, count) => void system.call("FlushViewOfFile", address + offset, count),
        // Windows has no call that says, and HotSpot answers the same.
        isResident: () => false,
        unmap: () => void system.call("UnmapViewOfFile", address),
      };
    } finally {
      system.c.CloseHandle(section);
    }
  }

  setMode = unsupported;
  setOwner = unsupported;
  bypassCache = unsupported;

  get extendedAttributes(): never {
    return unsupported();
  }

  override close(): void {
    this.system.call("CloseHandle", this);
  }
}
