import type { Handle } from "../../../classes/objects/handle.js";
import { type FileStatus, type FileSystem, hasType, joinTime, S_IFDIR, S_IFREG } from "../../../host/file-system.js";
import { HostError, orElse } from "../../../host/host-error.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { ioException, reporting } from "../../os/host-errors.js";

/** The bits of `getBooleanAttributes0`. */
const EXISTS = 1;
const REGULAR = 2;
const DIRECTORY = 4;

/** `ACCESS_WRITE`. Java's access bits are those of one digit of a mode. */
const WRITE = 2;
const NAME_MAX = 255n;
const NANOS_PER_MILLI = 1_000_000n;

const pathOf = (file: Handle) => file.getObject("path").text;

function statusOf(env: NativeEnv, file: Handle): FileStatus | null {
  return orElse(() => env.host.files.status(pathOf(file), true), null);
}

function succeeds(action: () => void): boolean {
  return orElse(action, false) !== false;
}

function setPermission(env: NativeEnv, file: Handle, access: number, enable: boolean, ownerOnly: boolean): boolean {
  const status = statusOf(env, file);
  if (status === null) return false;
  const bits = access * (ownerOnly ? 0o100 : 0o111);
  return succeeds(() => env.host.files.setMode(pathOf(file), enable ? status.mode | bits : status.mode & ~bits));
}

/** Resolves as much of an absolute path as exists, and tidies the rest by its names alone. */
function canonicalize(files: FileSystem, path: string): string {
  const names = path.split("/");
  for (let count = names.length; count > 1; count--) {
    try {
      return appendNames(files.realPath(names.slice(0, count).join("/")), names.slice(count));
    } catch (error) {
      if (!(error instanceof HostError && ["ENOENT", "ENOTDIR", "EACCES"].includes(error.code))) throw error;
    }
  }
  return appendNames("/", names);
}

function appendNames(directory: string, names: readonly string[]): string {
  const kept: string[] = [];
  for (const name of [...directory.split("/"), ...names]) {
    if (name === ".." && kept.length > 0) kept.pop();
    else if (name !== "." && name !== "") kept.push(name);
  }
  return `/${kept.join("/")}`;
}

export const unixFileSystemNatives = reporting(
  ioException,
  nativesOf("java/io/UnixFileSystem", {
    "static initIDs()V"() {},
    "canonicalize0(Ljava/lang/String;)Ljava/lang/String;": (env, _self, path) => {
      const canonical = canonicalize(env.host.files, path.text);
      // Java 25 also knows that the root is its own parent.
      return env.image.featureVersion >= 25 ? canonical.replace(/^(\/\.\.)+(\/|$)/, "/") : canonical;
    },
    "getBooleanAttributes0(Ljava/io/File;)I"(env, _self, file) {
      const status = statusOf(env, file);
      if (status === null) return 0;
      return EXISTS | (hasType(status, S_IFREG) ? REGULAR : 0) | (hasType(status, S_IFDIR) ? DIRECTORY : 0);
    },
    "checkAccess(Ljava/io/File;I)Z": (env, _self, file, access) =>
      succeeds(() => env.host.files.access(pathOf(file), access)),
    "getLastModifiedTime(Ljava/io/File;)J"(env, _self, file) {
      const time = statusOf(env, file)?.mtime;
      return BigInt(time ? time.seconds * 1000 + Math.floor(time.nanos / 1e6) : 0);
    },
    "getLength(Ljava/io/File;)J": (env, _self, file) => BigInt(statusOf(env, file)?.size ?? 0),
    "setPermission(Ljava/io/File;IZZ)Z": (env, _self, file, access, enable, ownerOnly) =>
      setPermission(env, file, access, enable, ownerOnly),
    "setReadOnly(Ljava/io/File;)Z": (env, _self, file) => setPermission(env, file, WRITE, false, false),
    "createFileExclusively(Ljava/lang/String;)Z"(env, _self, path) {
      if (path.text === "/") return false;
      try {
        env.host.files.open(path.text, { write: true, create: true, exclusive: true, mode: 0o666 }).close();
        return true;
      } catch (error) {
        if (error instanceof HostError && error.code === "EEXIST") return false;
        throw error;
      }
    },
    "delete0(Ljava/io/File;)Z": ({ host: { files } }, _self, file) =>
      succeeds(() => files.unlink(pathOf(file))) || succeeds(() => files.removeDirectory(pathOf(file))),
    "list(Ljava/io/File;)[Ljava/lang/String;"(env, _self, file) {
      const names = orElse(() => env.host.files.list(pathOf(file)), null);
      return names && env.objects.arrayOf("java/lang/String", names);
    },
    "createDirectory(Ljava/io/File;)Z": (env, _self, file) =>
      succeeds(() => env.host.files.makeDirectory(pathOf(file), 0o777)),
    "rename0(Ljava/io/File;Ljava/io/File;)Z": (env, _self, from, to) =>
      succeeds(() => env.host.files.rename(pathOf(from), pathOf(to))),
    "setLastModifiedTime(Ljava/io/File;J)Z"(env, _self, file, time) {
      const status = statusOf(env, file);
      return (
        status !== null &&
        succeeds(() => env.host.files.setTimes(pathOf(file), joinTime(status.atime), time * NANOS_PER_MILLI, true))
      );
    },
    "getSpace(Ljava/io/File;I)J"(env, _self, file, kind) {
      const space = orElse(() => env.host.files.space(pathOf(file)), null);
      if (space === null) return 0n;
      return BigInt(space.blockSize) * BigInt([space.totalBlocks, space.freeBlocks, space.usableBlocks][kind]);
    },
    /** The library's own fallback where `pathconf` has no answer. It only shortens the names of temporary files. */
    "getNameMax0(Ljava/lang/String;)J": () => NAME_MAX,
  }),
);
