// The constants and 64-bit layouts of the Windows API, as its documentation gives them.
import type { Timespec } from "../file-system.js";
import type { SocketOption } from "../network.js";

export const CURRENT_PROCESS = -1;
export const CURRENT_THREAD = -2;
export const STILL_ACTIVE = 259;
/** Where a mapping may start in a file. */
export const ALLOCATION_GRANULARITY = 65536;

export const Right = {
  readData: 0x1,
  writeData: 0x2,
  appendData: 0x4,
  execute: 0x20,
  writeAttributes: 0x100,
  genericWrite: 0x4000_0000,
  genericRead: 0x8000_0000 | 0,
  /** `FILE_GENERIC_WRITE` without `FILE_WRITE_DATA`. */
  appendOnly: 0x12_0114,
} as const;
export const Share = { readWrite: 3, all: 7 } as const;
export const Disposition = {
  createNew: 1,
  createAlways: 2,
  openExisting: 3,
  openAlways: 4,
  truncateExisting: 5,
} as const;
export const FileFlag = {
  openReparsePoint: 0x20_0000,
  backupSemantics: 0x200_0000,
  deleteOnClose: 0x400_0000,
  overlapped: 0x4000_0000,
  writeThrough: 0x8000_0000 | 0,
} as const;
export const Attribute = {
  readOnly: 0x1,
  hidden: 0x2,
  directory: 0x10,
  archive: 0x20,
  normal: 0x80,
  reparsePoint: 0x400,
} as const;
export const FileType = { disk: 1, character: 2, pipe: 3 } as const;
export const Move = { replaceExisting: 1, copyAllowed: 2 } as const;
export const Control = { getReparsePoint: 0x9_00a8, setSparse: 0x9_00c4 } as const;
export const SYMLINK_TAG = 0xa000_000c;

/** `WIN32_FILE_ATTRIBUTE_DATA`. The next two begin as it does. A size or an index has its high half first. */
export const AttributeData = { attributes: 0, created: 4, accessed: 12, modified: 20, fileSize: 28, size: 36 } as const;
/** `WIN32_FIND_DATAW`. */
export const FindData = { reparseTag: 36, name: 44, size: 592 } as const;
/** `BY_HANDLE_FILE_INFORMATION`. */
export const HandleInformation = { volume: 28, fileSize: 32, links: 40, index: 44, size: 52 } as const;

export const halvesAt = (view: DataView, at: number): bigint =>
  (BigInt(view.getUint32(at, true)) << 32n) | BigInt(view.getUint32(at + 4, true));

/** A `FILETIME` counts tenths of a microsecond since 1601. */
export const TICKS_PER_MS = 10_000n;
const TICKS_PER_SECOND = 10_000_000n;
const SECONDS_BEFORE_1970 = 11_644_473_600;

export const toFileTime = ({ seconds, nanos }: Timespec): bigint =>
  BigInt(seconds + SECONDS_BEFORE_1970) * TICKS_PER_SECOND + BigInt(Math.floor(nanos / 100));

export const fromFileTime = (ticks: bigint): Timespec => ({
  seconds: Number(ticks / TICKS_PER_SECOND) - SECONDS_BEFORE_1970,
  nanos: Number(ticks % TICKS_PER_SECOND) * 100,
});

export const epochMsOf = (ticks: bigint): bigint => ticks / TICKS_PER_MS - BigInt(1000 * SECONDS_BEFORE_1970);
export const fileTimeAt = (epochMs: bigint): bigint => (epochMs + BigInt(1000 * SECONDS_BEFORE_1970)) * TICKS_PER_MS;

export const SOL_SOCKET = 0xffff;

/** Each option's level and number. */
export const WINSOCK_OPTIONS: Partial<Record<SocketOption, readonly [level: number, number: number]>> = {
  reuseAddress: [0xffff, 0x4],
  keepAlive: [0xffff, 0x8],
  broadcast: [0xffff, 0x20],
  linger: [0xffff, 0x80],
  urgentInline: [0xffff, 0x100],
  sendBuffer: [0xffff, 0x1001],
  receiveBuffer: [0xffff, 0x1002],
  noDelay: [6, 1],
  keepAliveIdle: [6, 3],
  keepAliveCount: [6, 16],
  keepAliveInterval: [6, 17],
  typeOfService: [0, 3],
  hops: [0, 4],
  multicastHops: [0, 10],
  multicastLoop: [0, 11],
  pathDiscovery: [0, 71],
  hops6: [41, 4],
  multicastHops6: [41, 10],
  multicastLoop6: [41, 11],
  trafficClass6: [41, 39],
  pathDiscovery6: [41, 71],
};
