import type { Handle } from "../../../../classes/objects/handle.js";
import type { FileStatus, Timespec } from "../../../../host/file-system.js";
import { HostError, orElse } from "../../../../host/host-error.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt, textAt } from "../../../os/c-memory.js";
import { descriptorOf, fileOf } from "../../../os/descriptors.js";
import { errnoOf } from "../../../os/host-errors.js";

const NANOS_PER_MICRO = 1000n;
/** Stands for the working directory where an open one is expected. */
const AT_FDCWD = -100;

/** A path relative to an open directory, as the `...at` calls take it. */
export function pathAt(env: NativeEnv, directory: number, address: bigint): string {
  const path = textAt(env, address);
  return path.startsWith("/") || directory === AT_FDCWD ? path : `${fileOf(env, directory).stablePath}/${path}`;
}

/** Where a `UnixFileAttributes` keeps each fact. */
class AttributeFields {
  private readonly offsets;

  constructor(private readonly env: NativeEnv) {
    const type = env.area.bootClass("sun/nio/fs/UnixFileAttributes");
    const at = (name: string) => type.field(`st_${name}`).offset;
    // Earlier updates of the library keep only the seconds of a birth.
    const time = (name: string) => ({ seconds: at(`${name}_sec`), nanos: type.findField(`st_${name}_nsec`)?.offset });
    this.offsets = {
      ...{ mode: at("mode"), nlink: at("nlink"), uid: at("uid"), gid: at("gid") },
      ...{ ino: at("ino"), dev: at("dev"), rdev: at("rdev"), size: at("size") },
      ...{ atime: time("atime"), mtime: time("mtime"), ctime: time("ctime"), birthtime: time("birthtime") },
      hasBirthtime: type.findField("birthtime_available")?.offset,
    };
  }

  fill(object: number, status: FileStatus): void {
    const { offsets } = this;
    const { view } = this.env.memory;
    view.setInt32(object + offsets.mode, status.mode, true);
    view.setInt32(object + offsets.nlink, status.nlink, true);
    view.setInt32(object + offsets.uid, status.uid, true);
    view.setInt32(object + offsets.gid, status.gid, true);
    view.setBigInt64(object + offsets.ino, status.ino, true);
    view.setBigInt64(object + offsets.dev, status.dev, true);
    view.setBigInt64(object + offsets.rdev, status.rdev, true);
    setLong(view, object + offsets.size, status.size);
    this.setTime(object, offsets.atime, status.atime);
    this.setTime(object, offsets.mtime, status.mtime);
    this.setTime(object, offsets.ctime, status.ctime);
    // Not every file system records births.
    this.setTime(object, offsets.birthtime, status.birthtime.seconds === 0 ? status.mtime : status.birthtime);
    if (offsets.hasBirthtime !== undefined) view.setUint8(object + offsets.hasBirthtime, 1);
  }

  private setTime(object: number, offsets: { seconds: number; nanos: number | undefined }, time: Timespec): void {
    const { view } = this.env.memory;
    setLong(view, object + offsets.seconds, time.seconds);
    if (offsets.nanos !== undefined) setLong(view, object + offsets.nanos, time.nanos);
  }
}

/** Without the cost of a `BigInt`. */
function setLong(view: DataView, address: number, value: number): void {
  view.setInt32(address, value, true);
  view.setInt32(address + 4, Math.floor(value / 2 ** 32), true);
}

function fill(env: NativeEnv, attributes: Handle, status: FileStatus | null): void {
  if (status === null) throw new HostError("ENOENT");
  env.state(AttributeFields).fill(attributes.target, status);
}

/** The part of `UnixNativeDispatcher` that reads and sets what is known about a file. */
export const { methods: fileAttributeMethods } = nativesOf("sun/nio/fs/UnixNativeDispatcher", {
  "static stat0(JLsun/nio/fs/UnixFileAttributes;)V": (env, path, into) =>
    fill(env, into, env.host.files.status(textAt(env, path), true)),
  "static stat0(JLsun/nio/fs/UnixFileAttributes;)I": (env, path, into) =>
    errnoOf(() => fill(env, into, env.host.files.status(textAt(env, path), true))),
  "static lstat0(JLsun/nio/fs/UnixFileAttributes;)V": (env, path, into) =>
    fill(env, into, env.host.files.status(textAt(env, path), false)),
  "static fstat(ILsun/nio/fs/UnixFileAttributes;)V": (env, fd, into) => fill(env, into, descriptorOf(env, fd).status()),
  /** The only flag is `AT_SYMLINK_NOFOLLOW`. */
  "static fstatat0(IJILsun/nio/fs/UnixFileAttributes;)V": (env, fd, path, flags, into) =>
    fill(env, into, env.host.files.status(pathAt(env, fd, path), flags === 0)),
  "static stat1(J)I": (env, path) => orElse(() => env.host.files.status(textAt(env, path), true), null)?.mode ?? 0,
  "static statvfs0(JLsun/nio/fs/UnixFileStoreAttributes;)V"(env, path, into) {
    const space = env.host.files.space(textAt(env, path));
    into.setLong("f_frsize", BigInt(space.blockSize));
    into.setLong("f_blocks", BigInt(space.totalBlocks));
    into.setLong("f_bfree", BigInt(space.freeBlocks));
    into.setLong("f_bavail", BigInt(space.usableBlocks));
  },

  "static chmod0(JI)V": (env, path, mode) => env.host.files.setMode(textAt(env, path), mode),
  "static fchmodat0(IJII)V": (env, fd, path, mode) => env.host.files.setMode(pathAt(env, fd, path), mode),
  /** Says that the library must open a link's target itself, to be sure that it follows none. */
  "static fchmodatNoFollowSupported0()Z": () => false,
  "static fchmod(II)V": (env, fd, mode) => fileOf(env, fd).setMode(mode),
  "static chown0(JII)V": (env, path, uid, gid) => env.host.files.setOwner(textAt(env, path), uid, gid, true),
  "static lchown0(JII)V": (env, path, uid, gid) => env.host.files.setOwner(textAt(env, path), uid, gid, false),
  "static fchown(III)V": (env, fd, uid, gid) => fileOf(env, fd).setOwner(uid, gid),
  "static utimes0(JJJ)V": (env, path, atime, mtime) =>
    env.host.files.setTimes(textAt(env, path), atime * NANOS_PER_MICRO, mtime * NANOS_PER_MICRO, true),
  "static lutimes0(JJJ)V": (env, path, atime, mtime) =>
    env.host.files.setTimes(textAt(env, path), atime * NANOS_PER_MICRO, mtime * NANOS_PER_MICRO, false),
  "static utimensat0(IJJJI)V": (env, fd, path, atime, mtime, flags) =>
    env.host.files.setTimes(pathAt(env, fd, path), atime, mtime, flags === 0),
  "static futimes(IJJ)V": (env, fd, atime, mtime) =>
    fileOf(env, fd).setTimes(atime * NANOS_PER_MICRO, mtime * NANOS_PER_MICRO),
  "static futimens(IJJ)V": (env, fd, atime, mtime) => fileOf(env, fd).setTimes(atime, mtime),

  "static flistxattr(IJI)I": (env, fd, address, size) =>
    fileOf(env, fd).extendedAttributes.list(bytesAt(env, address, size)),
  "static fgetxattr0(IJJI)I": (env, fd, name, address, size) =>
    fileOf(env, fd).extendedAttributes.get(textAt(env, name), bytesAt(env, address, size)),
  "static fsetxattr0(IJJI)V": (env, fd, name, address, size) =>
    fileOf(env, fd).extendedAttributes.set(textAt(env, name), bytesAt(env, address, size)),
  "static fremovexattr0(IJ)V": (env, fd, name) => fileOf(env, fd).extendedAttributes.remove(textAt(env, name)),
});
