// `WindowsNativeDispatcher` has a native method for each function of Windows that java.nio.file calls.
import { type Handle, Thrown } from "../../classes/objects/handle.js";
import { construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { Descriptor } from "../../host/descriptor.js";
import { asFile } from "../os/descriptors.js";
import type { HostError } from "../../host/host-error.js";
import { AttributeData, Control, FindData, HandleInformation } from "../../host/windows/constants.js";
import { unless, Win32Error, win32Number, WinError } from "../../host/windows/win32-error.js";
import { viewOf, wideText } from "../../host/windows/win32.js";
import type { NativeEnv } from "../env.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { bytesAt } from "../os/c-memory.js";
import { reporting } from "../os/host-errors.js";
import {
  descriptorAt,
  finalPathOf,
  fullPathOf,
  newHandle,
  sectorSizeOf,
  spaceOf,
  volumeOf,
  volumePathOf,
  wideTextAt,
  win32,
  win32Of,
} from "./win32.js";

export const DISPATCHER = "sun/nio/fs/WindowsNativeDispatcher";

/** `WIN32_FIND_STREAM_DATA`. */
const StreamData = { name: 8, size: 600 } as const;
const LINK_WITHOUT_PRIVILEGE = 2;
const PRIVILEGE_NOT_HELD = 1314;
/** What the library gives for a time that is to stay as it is. */
const UNCHANGED = -1n;

export function* windowsException(error: HostError, env: NativeEnv): Routine<never> {
  throw new Thrown(yield* construct(env.area.bootClass("sun/nio/fs/WindowsException"), "(I)V", win32Number(error)));
}

/** A listing under way. */
class Search extends Descriptor {
  constructor(
    private readonly env: NativeEnv,
    private readonly search: number,
  ) {
    super();
  }

  /** False at the end. */
  next(name: "FindNextFileW" | "FindNextStreamW", into: Uint8Array): boolean {
    if (win32(this.env, name, this.search, into)) return true;
    const error = win32(this.env, "GetLastError");
    if (error === WinError.noMoreFiles || error === WinError.endOfFile) return false;
    throw new Win32Error(error);
  }

  override close(): void {
    win32(this.env, "FindClose", this.search);
  }
}

const findFirst = (env: NativeEnv, pattern: bigint, into: Uint8Array) =>
  newHandle(env, new Search(env, win32(env, "FindFirstFileW", wideTextAt(env, pattern), into)));

const searchAt = (env: NativeEnv, handle: bigint) => descriptorAt(env, handle) as Search;

export function setText(env: NativeEnv, object: Handle, field: string, text: string): void {
  object.setObject(field, env.objects.newString(text));
}

/** The functions that take paths, and then perhaps numbers. */
function onPaths(name: Parameters<typeof win32>[1], count: number, ...last: null[]) {
  return (env: NativeEnv, ...args: (bigint | number)[]) =>
    void win32(env, name, ...args.map((arg, index) => (index < count ? wideTextAt(env, BigInt(arg)) : arg)), ...last);
}

export const nativeDispatcherNatives = (): NativeClass[] => [
  reporting(
    windowsException,
    nativesOf(DISPATCHER, {
      "static initIDs()V"() {},
      "static CreateFile0(JIIJII)J": (env, path, access, share, security, disposition, flags) =>
        newHandle(env, win32Of(env).createFile(wideTextAt(env, path), { access, share, security, disposition, flags })),
      "static CloseHandle(J)V"({ host: { descriptors } }, handle) {
        if (descriptors.find(Number(handle))) descriptors.close(Number(handle));
      },
      "static DeleteFile0(J)V": onPaths("DeleteFileW", 1),
      "static CreateDirectory0(JJ)V": onPaths("CreateDirectoryW", 1),
      "static RemoveDirectory0(J)V": onPaths("RemoveDirectoryW", 1),
      "static MoveFileEx0(JJI)V": onPaths("MoveFileExW", 2),
      "static CreateHardLink0(JJ)V": onPaths("CreateHardLinkW", 2, null),
      "static SetFileAttributes0(JI)V": onPaths("SetFileAttributesW", 1),
      "static CreateSymbolicLink0(JJI)V"(env, link, target, flags) {
        const create = (more: number) =>
          win32(env, "CreateSymbolicLinkW", wideTextAt(env, link), wideTextAt(env, target), flags | more);
        if (!unless([PRIVILEGE_NOT_HELD], () => create(0), 0)) create(LINK_WITHOUT_PRIVILEGE);
      },
      /** No other thread runs meanwhile, so none could cancel it. */
      "static CopyFileEx0(JJIJ)V": (env, from, to, flags) =>
        void win32(env, "CopyFileExW", wideTextAt(env, from), wideTextAt(env, to), null, null, null, flags),
      "static DeviceIoControlSetSparse(J)V": (env, file) =>
        void win32(
          env,
          "DeviceIoControl",
          descriptorAt(env, file),
          Control.setSparse,
          null,
          0,
          null,
          0,
          new Int32Array(1),
          null,
        ),
      "static DeviceIoControlGetReparsePoint(JJI)V"(env, file, address, size) {
        const output = [bytesAt(env, address, size), size, new Int32Array(1)];
        win32(env, "DeviceIoControl", descriptorAt(env, file), Control.getReparsePoint, null, 0, ...output, null);
      },

      "static GetFileAttributes0(J)I": (env, path) => win32(env, "GetFileAttributesW", wideTextAt(env, path)),
      "static GetFileAttributesEx0(JJ)V": (env, path, into) =>
        void win32(env, "GetFileAttributesExW", wideTextAt(env, path), 0, bytesAt(env, into, AttributeData.size)),
      "static GetFileInformationByHandle(JJ)V": (env, file, into) =>
        void win32(
          env,
          "GetFileInformationByHandle",
          descriptorAt(env, file),
          bytesAt(env, into, HandleInformation.size),
        ),
      "static GetFileSizeEx(J)J": (env, file) => BigInt(descriptorAt(env, file).status().size),
      "static SetFileTime(JJJJ)V"(env, file, ...times) {
        const given = times.map((time) => (time === UNCHANGED ? null : BigInt64Array.of(time)));
        win32(env, "SetFileTime", descriptorAt(env, file), ...given);
      },
      "static SetEndOfFile(J)V"(env, handle) {
        const file = asFile(descriptorAt(env, handle));
        file.truncate(file.position());
      },
      "static GetFullPathName0(J)Ljava/lang/String;": (env, path) => fullPathOf(env, wideTextAt(env, path)),
      "static GetFinalPathNameByHandle(J)Ljava/lang/String;": (env, file) => finalPathOf(env, descriptorAt(env, file)),

      "static FindFirstFile0(JLsun/nio/fs/WindowsNativeDispatcher$FirstFile;)V"(env, pattern, first) {
        const data = new Uint8Array(FindData.size);
        first.setLong("handle", findFirst(env, pattern, data));
        first.setInt("attributes", viewOf(data).getInt32(AttributeData.attributes, true));
        setText(env, first, "name", wideText(data.subarray(FindData.name)));
      },
      "static FindFirstFile1(JJ)J": (env, pattern, into) => findFirst(env, pattern, bytesAt(env, into, FindData.size)),
      "static FindNextFile(JJ)Ljava/lang/String;"(env, search, into) {
        const data = bytesAt(env, into, FindData.size);
        return searchAt(env, search).next("FindNextFileW", data) ? wideText(data.subarray(FindData.name)) : null;
      },
      "static FindFirstStream0(JLsun/nio/fs/WindowsNativeDispatcher$FirstStream;)V"(env, path, first) {
        const data = new Uint8Array(StreamData.size);
        const find = () => win32(env, "FindFirstStreamW", wideTextAt(env, path), 0, data, 0);
        const search = unless([WinError.endOfFile], find, null);
        first.setLong("handle", search === null ? -1n : newHandle(env, new Search(env, search)));
        setText(env, first, "name", wideText(data.subarray(StreamData.name)));
      },
      "static FindNextStream(J)Ljava/lang/String;"(env, search) {
        const data = new Uint8Array(StreamData.size);
        return searchAt(env, search).next("FindNextStreamW", data) ? wideText(data.subarray(StreamData.name)) : null;
      },
      "static FindClose(J)V": (env, search) => env.host.descriptors.close(Number(search)),

      "static GetLogicalDrives()I": (env) => win32(env, "GetLogicalDrives"),
      "static GetDriveType0(J)I": (env, root) => win32(env, "GetDriveTypeW", wideTextAt(env, root)),
      "static GetVolumePathName0(J)Ljava/lang/String;": (env, path) => volumePathOf(env, wideTextAt(env, path)),
      "static GetVolumeInformation0(JLsun/nio/fs/WindowsNativeDispatcher$VolumeInformation;)V"(env, root, into) {
        const { name, fileSystem, serial, flags } = volumeOf(env, wideTextAt(env, root));
        setText(env, into, "fileSystemName", fileSystem);
        setText(env, into, "volumeName", name);
        into.setInt("volumeSerialNumber", serial);
        into.setInt("flags", flags);
      },
      "static GetDiskFreeSpaceEx0(JLsun/nio/fs/WindowsNativeDispatcher$DiskFreeSpace;)V"(env, path, into) {
        const { usable, total, free } = spaceOf(env, wideTextAt(env, path));
        into.setLong("freeBytesAvailable", usable);
        into.setLong("totalNumberOfBytes", total);
        into.setLong("totalNumberOfFreeBytes", free);
      },
      "static GetDiskFreeSpace0(JLsun/nio/fs/WindowsNativeDispatcher$DiskFreeSpace;)V": (env, root, into) =>
        into.setLong("bytesPerSector", BigInt(sectorSizeOf(env, wideTextAt(env, root)))),
      "static FormatMessage(I)Ljava/lang/String;": (env, number) =>
        win32Of(env).messageOf(number)?.replace(/\.$/, "") ?? null,
    }),
  ),
];
