import type { Handle } from "../../classes/objects/handle.js";
import { JavaError } from "../../control/java-error.js";
import type { Descriptor } from "../../host/descriptor.js";
import { HostError, orElse } from "../../host/host-error.js";
import {
  Attribute,
  AttributeData,
  Disposition,
  epochMsOf,
  FileFlag,
  fileTimeAt,
  FindData,
  halvesAt,
  HandleInformation,
  Move,
  Right,
  Share,
} from "../../host/windows/constants.js";
import { unless, win32Number, WinError } from "../../host/windows/win32-error.js";
import { type CreateOptions, viewOf, wideText } from "../../host/windows/win32.js";
import type { NativeEnv } from "../env.js";
import { Mode } from "../java/io/file-streams.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { ioException, reporting } from "../os/host-errors.js";
import {
  finalPathOf,
  fullPathOf,
  located,
  newHandle,
  spaceOf,
  volumeOf,
  volumePathOf,
  win32,
  win32Of,
} from "./win32.js";

/** The bits of `getBooleanAttributes`. */
const Bit = { exists: 1, regular: 2, directory: 4, hidden: 8 } as const;
const ACCESS_WRITE = 2;
/** A folder's path must leave room for a short name in the 260 characters that Windows takes without a prefix. */
const LONGEST_PLAIN_PATH = 247;
const LONG_PREFIX = "\\\\?\\";
const DEVICE_PREFIX = "\\\\.\\";
const DRIVE_NO_ROOT = 1;
/** Why a part of a path may have no name to be found, which is no fault: not found, denied, or on no reachable volume. */
const UNNAMED = [2, 3, 5, 21, 53, 65, 67, 267, 1231];

/** A path as Windows takes it at any length. */
function win32Path(env: NativeEnv, path: string): string {
  if (path === "" || path.startsWith(LONG_PREFIX) || path.startsWith(DEVICE_PREFIX)) return path;
  const full = path.length <= LONGEST_PLAIN_PATH && /^.:\\/.test(path) ? path : fullPathOf(env, path);
  if (full.length <= LONGEST_PLAIN_PATH) return located(env, path);
  return LONG_PREFIX + full.replace(/^\\\\/, "UNC\\");
}

const withoutPrefix = (path: string) => path.replace(/^\\\\\?\\UNC\\/, "\\\\").replace(/^\\\\\?\\/, "");

const pathOf = (env: NativeEnv, file: Handle) => win32Path(env, file.getObject("path").text);

const succeeds = (action: () => unknown) => orElse(action, false) !== false;

/** Opens any kind of file, through links, without hindering anyone. */
function withFile<Result>(env: NativeEnv, path: string, access: number, use: (file: Descriptor) => Result): Result {
  const options = { access, share: Share.all, disposition: Disposition.openExisting, flags: FileFlag.backupSemantics };
  const file = win32Of(env).createFile(path, options);
  try {
    return use(file);
  } finally {
    file.close();
  }
}

/** The `WIN32_FIND_DATA` of the first match. */
function findOne(env: NativeEnv, pattern: string): Uint8Array {
  const data = new Uint8Array(FindData.size);
  win32(env, "FindClose", win32(env, "FindFirstFileW", pattern, data));
  return data;
}

/** What a path leads to in the end. */
function describe(env: NativeEnv, path: string): { attributes: number; modified: bigint; size: bigint } {
  let data: Uint8Array = new Uint8Array(HandleInformation.size);
  let sizeAt: number = AttributeData.fileSize;
  // The paging file can only be asked about in its folder.
  if (!unless([WinError.sharingViolation], () => win32(env, "GetFileAttributesExW", path, 0, data), 0))
    data = findOne(env, path);
  const view = viewOf(data);
  if (view.getUint32(AttributeData.attributes, true) & Attribute.reparsePoint) {
    withFile(env, path, 0, (file) => win32(env, "GetFileInformationByHandle", file, data));
    sizeAt = HandleInformation.fileSize;
  }
  return {
    attributes: view.getUint32(AttributeData.attributes, true),
    modified: view.getBigInt64(AttributeData.modified, true),
    size: halvesAt(view, sizeAt),
  };
}

const describeFile = (env: NativeEnv, file: Handle) => orElse(() => describe(env, pathOf(env, file)), null);

function setWritable(env: NativeEnv, file: Handle, isWritable: boolean): boolean {
  return succeeds(() => {
    let path = pathOf(env, file);
    if (win32(env, "GetFileAttributesW", path) & Attribute.reparsePoint)
      path = withFile(env, path, 0, (target) => finalPathOf(env, target));
    const attributes = win32(env, "GetFileAttributesW", path);
    if (attributes & Attribute.directory) return false;
    return win32(
      env,
      "SetFileAttributesW",
      path,
      isWritable ? attributes & ~Attribute.readOnly : attributes | Attribute.readOnly,
    );
  });
}

/** Gives each part that exists the spelling that it has on the disk. */
function canonicalize(env: NativeEnv, path: string): string {
  if (/[*?]/.test(withoutPrefix(path))) throw ioException({ message: "Invalid argument" });
  const full = withoutPrefix(fullPathOf(env, path));
  if (full.startsWith(DEVICE_PREFIX)) return full;
  const root = /^([a-z]:|\\\\[^\\]+\\[^\\]+)/i.exec(full)?.[0];
  if (root === undefined || /\.(\\|$)/.test(full)) throw ioException({ message: "Invalid argument" });
  let result = root.endsWith(":") ? root.toUpperCase() : root;
  const names = full.slice(root.length).split("\\").slice(1);
  for (let name; (name = names[0]) && name !== ""; names.shift()) {
    const data = unless(UNNAMED, findOne.bind(null, env, win32Path(env, `${result}\\${name}`)), null);
    if (data === null) break;
    result += `\\${wideText(data.subarray(FindData.name))}`;
  }
  return [result, ...names].join("\\");
}

function list(env: NativeEnv, folder: string): string[] {
  const data = new Uint8Array(FindData.size);
  const pattern = win32Path(env, fullPathOf(env, folder)).replace(/[\\ ]*$/, "\\*");
  const search = unless([WinError.fileNotFound], () => win32(env, "FindFirstFileW", pattern, data), null);
  if (search === null) return [];
  const names = [];
  do names.push(wideText(data.subarray(FindData.name)));
  while (win32(env, "FindNextFileW", search, data));
  const hasEnded = win32(env, "GetLastError") === WinError.noMoreFiles;
  win32(env, "FindClose", search);
  if (!hasEnded) throw new HostError("EIO");
  return names.filter((name) => name !== "." && name !== "..");
}

function remove(env: NativeEnv, file: Handle, evenIfReadOnly: boolean): boolean {
  return succeeds(() => {
    const path = pathOf(env, file);
    const attributes = win32(env, "GetFileAttributesW", path);
    if (evenIfReadOnly && attributes & Attribute.readOnly)
      win32(env, "SetFileAttributesW", path, attributes & ~Attribute.readOnly);
    win32(env, attributes & Attribute.directory ? "RemoveDirectoryW" : "DeleteFileW", path);
  });
}

const isReservedName = (env: NativeEnv, path: string) =>
  /^\\\\\.\\(CON|PRN|AUX|NUL|(COM|LPT)\d)$/i.test(orElse(() => fullPathOf(env, path), ""));

/** Others may read and write the file, but not delete it. */
export function openForStream(
  env: NativeEnv,
  path: string,
  options: Partial<CreateOptions> & { access: number },
): bigint {
  const defaults = { share: Share.readWrite, disposition: Disposition.openExisting, flags: Attribute.normal };
  try {
    return newHandle(env, win32Of(env).createFile(win32Path(env, path), { ...defaults, ...options }));
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    throw new JavaError("java/io/FileNotFoundException", path === "" ? path : `${path} (${error.message})`);
  }
}

function openStream(env: NativeEnv, stream: Handle, path: Handle, options: Parameters<typeof openForStream>[2]): void {
  const fd = stream.getObject("fd");
  fd.setLong("handle", openForStream(env, path.text, options));
  fd.setBoolean("append", options.append ?? false);
}

export const javaIoNatives = (): NativeClass[] =>
  [
    nativesOf("java/io/FileInputStream", {
      "open0(Ljava/lang/String;)V": (env, self, path) => openStream(env, self, path, { access: Right.genericRead }),
    }),
    nativesOf("java/io/FileOutputStream", {
      "open0(Ljava/lang/String;Z)V": (env, self, path, append) =>
        openStream(env, self, path, {
          access: Right.genericWrite,
          disposition: append ? Disposition.openAlways : Disposition.createAlways,
          append,
        }),
    }),
    nativesOf("java/io/RandomAccessFile", {
      "open0(Ljava/lang/String;I)V": (env, self, path, mode) =>
        openStream(env, self, path, {
          access: Right.genericRead | (mode & Mode.readWrite ? Right.genericWrite : 0),
          disposition: mode & Mode.readWrite ? Disposition.openAlways : Disposition.openExisting,
          flags:
            Attribute.normal |
            (mode & (Mode.sync | Mode.dataSync) ? FileFlag.writeThrough : 0) |
            (mode & Mode.temporary ? FileFlag.deleteOnClose : 0),
        }),
    }),
    nativesOf("java/io/WinNTFileSystem", {
      "static initIDs()V"() {},
      "canonicalize0(Ljava/lang/String;)Ljava/lang/String;": (env, _self, path) => canonicalize(env, path.text),
      "canonicalizeWithPrefix0(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;": (env, _self, _prefix, path) =>
        canonicalize(env, path.text),
      "getFinalPath0(Ljava/lang/String;)Ljava/lang/String;": (env, _self, path) =>
        withoutPrefix(withFile(env, win32Path(env, path.text), 0, (file) => finalPathOf(env, file))),
      /** The working folder on a drive, which is numbered from 1. */
      "getDriveDirectory(I)Ljava/lang/String;"(env, _self, number) {
        const drive = `${String.fromCharCode("A".charCodeAt(0) + number - 1)}:`;
        if (win32(env, "GetDriveTypeW", `${drive}\\`) <= DRIVE_NO_ROOT) return null;
        return fullPathOf(env, drive).slice(drive.length);
      },
      "getBooleanAttributes(Ljava/io/File;)I"(env, _self, file) {
        const attributes = describeFile(env, file)?.attributes;
        if (attributes === undefined || isReservedName(env, file.getObject("path").text)) return 0;
        return (
          Bit.exists |
          (attributes & Attribute.directory ? Bit.directory : Bit.regular) |
          (attributes & Attribute.hidden ? Bit.hidden : 0)
        );
      },
      "checkAccess(Ljava/io/File;I)Z"(env, _self, file, access) {
        const attributes = describeFile(env, file)?.attributes;
        if (attributes === undefined) return false;
        return (
          access !== ACCESS_WRITE || (attributes & (Attribute.directory | Attribute.readOnly)) !== Attribute.readOnly
        );
      },
      "getLastModifiedTime(Ljava/io/File;)J"(env, _self, file) {
        const time = describeFile(env, file)?.modified;
        return time === undefined ? 0n : epochMsOf(time);
      },
      "getLength(Ljava/io/File;)J": (env, _self, file) => describeFile(env, file)?.size ?? 0n,
      /** Reading and executing cannot be forbidden. */
      "setPermission(Ljava/io/File;IZZ)Z": (env, _self, file, access, enable) =>
        access === ACCESS_WRITE ? setWritable(env, file, enable) : enable,
      "setReadOnly(Ljava/io/File;)Z": (env, _self, file) => setWritable(env, file, false),
      "createFileExclusively(Ljava/lang/String;)Z"(env, _self, { text }) {
        if (isReservedName(env, text)) return false;
        const path = win32Path(env, text);
        const access = Right.genericRead | Right.genericWrite;
        const flags = Attribute.normal | FileFlag.openReparsePoint;
        try {
          win32Of(env)
            .createFile(path, { access, share: Share.readWrite, disposition: Disposition.createNew, flags })
            .close();
          return true;
        } catch (error) {
          const exists = error instanceof HostError && win32Number(error) === WinError.fileExists;
          if (exists || succeeds(() => win32(env, "GetFileAttributesW", path))) return false;
          throw error;
        }
      },
      "delete0(Ljava/io/File;)Z": (env, _self, file) => remove(env, file, true),
      "delete0(Ljava/io/File;Z)Z": (env, _self, file, evenIfReadOnly) => remove(env, file, evenIfReadOnly),
      "list(Ljava/io/File;)[Ljava/lang/String;"(env, _self, file) {
        if (!((describeFile(env, file)?.attributes ?? 0) & Attribute.directory)) return null;
        const names = orElse(() => list(env, file.getObject("path").text), null);
        return names && env.objects.arrayOf("java/lang/String", names);
      },
      "createDirectory(Ljava/io/File;)Z": (env, _self, file) =>
        succeeds(() => win32(env, "CreateDirectoryW", pathOf(env, file), null)),
      "rename0(Ljava/io/File;Ljava/io/File;)Z": (env, _self, from, to) =>
        succeeds(() => win32(env, "MoveFileExW", pathOf(env, from), pathOf(env, to), Move.copyAllowed)),
      "setLastModifiedTime(Ljava/io/File;J)Z": (env, _self, file, time) =>
        succeeds(() =>
          withFile(env, pathOf(env, file), Right.writeAttributes, (target) =>
            win32(env, "SetFileTime", target, null, null, BigInt64Array.of(fileTimeAt(time))),
          ),
        ),
      "static listRoots0()I": (env) => win32(env, "GetLogicalDrives"),
      "getSpace0(Ljava/io/File;I)J"(env, _self, file, kind) {
        const space = orElse(() => spaceOf(env, volumePathOf(env, pathOf(env, file))), null);
        return space ? [space.total, space.free, space.usable][kind] : 0n;
      },
      "getNameMax0(Ljava/lang/String;)I": (env, _self, root) =>
        volumeOf(env, root.textOrNull ?? volumePathOf(env, ".")).longestName,
    }),
  ].map((natives) => reporting(ioException, natives));
