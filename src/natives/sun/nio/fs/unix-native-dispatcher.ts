import { initialize } from "../../../../classes/initialization.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import type { Routine } from "../../../../control/routine.js";
import { WOULD_BLOCK } from "../../../../host/descriptor.js";
import { hasType, type OpenOptions, S_IFDIR } from "../../../../host/file-system.js";
import { HostError, orElse } from "../../../../host/host-error.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt, offsetOf, PointerTable, textAsBytes, textAt } from "../../../os/c-memory.js";
import { awaited, descriptorOf, fileOf, open, read, type Soon, write } from "../../../os/descriptors.js";
import { errnoOf, reporting } from "../../../os/host-errors.js";
import { fileAttributeMethods, pathAt } from "./file-attributes.js";
import { MountTables } from "./mount-table.js";
import { unixException } from "./unix-exception.js";

/** The bits with which `init` says what the system has. */
const HAS_OPENAT = 1 << 1;
const HAS_TIMES_AND_XATTRS = 0b1111 << 2;
const HAS_BIRTH_TIME = 1 << 16;

const COPY_CHUNK = 256 * 1024;

/** The flags' values are the library's own, because some differ between architectures. */
class OpenFlags {
  readonly byName: Readonly<Record<string, number>>;

  constructor({ area, memory }: NativeEnv) {
    const fields = area.bootClass("sun/nio/fs/UnixConstants").fields.filter(({ name }) => name.startsWith("O_"));
    this.byName = Object.fromEntries(fields.map(({ name, offset }) => [name, memory.int(offset)]));
  }
}

function* openPath(env: NativeEnv, path: string, flags: number, mode: number): Routine<number> {
  const { byName } = env.state(OpenFlags);
  const has = (name: string) => (flags & byName[name]) === byName[name];
  const options: OpenOptions = {
    read: !has("O_WRONLY"),
    write: has("O_WRONLY") || has("O_RDWR"),
    append: has("O_APPEND"),
    create: has("O_CREAT"),
    exclusive: has("O_EXCL"),
    truncate: has("O_TRUNC"),
    noFollow: has("O_NOFOLLOW"),
    sync: has("O_SYNC") ? "all" : has("O_DSYNC") ? "data" : undefined,
    mode,
  };
  return env.host.descriptors.add(yield* open(env, path, options));
}

function* orTryAgain(transfer: Soon<number>): Routine<number> {
  const count = yield* awaited(transfer);
  if (count < 0) throw new HostError(count === WOULD_BLOCK ? "EAGAIN" : "EINTR");
  return count;
}

/** A listing is read whole when it is opened. `fd` is closed with it. */
export class Directories extends PointerTable<{ names: Iterator<string, undefined>; fd?: number }> {}

function nameOfAccount(env: NativeEnv, kind: "user" | "group", id: number): Handle {
  const name = env.host.system.account(kind, id >>> 0)?.name;
  if (name === undefined) throw new HostError("ENOENT");
  return textAsBytes(env, name);
}

function idOfAccount(env: NativeEnv, kind: "user" | "group", name: string): number {
  return env.host.system.account(kind, name)?.id ?? -1;
}

const { className, methods } = nativesOf("sun/nio/fs/UnixNativeDispatcher", {
  *"static init()I"(env) {
    yield* initialize(env.area.bootClass("sun/nio/fs/UnixConstants"));
    return (env.host.files.hasStablePaths ? HAS_OPENAT : 0) | HAS_TIMES_AND_XATTRS | HAS_BIRTH_TIME;
  },
  "static getcwd()[B": (env) => textAsBytes(env, env.host.system.cwd()),
  "static strerror(I)[B": (env, errno) => textAsBytes(env, HostError.ofErrno(errno).message),

  "static open0(JII)I": (env, path, flags, mode) => openPath(env, textAt(env, path), flags, mode),
  "static openat0(IJII)I": (env, fd, path, flags, mode) => openPath(env, pathAt(env, fd, path), flags, mode),
  "static dup(I)I": (env, fd) => env.host.descriptors.add(descriptorOf(env, fd)),
  "static close0(I)V": (env, fd) => env.host.descriptors.close(fd),
  "static read(IJI)I": (env, fd, address, length) => orTryAgain(read(env, fd, bytesAt(env, address, length))),
  "static write(IJI)I": (env, fd, address, length) => orTryAgain(write(env, fd, bytesAt(env, address, length))),

  "static access0(JI)V": (env, path, mode) => env.host.files.access(textAt(env, path), mode),
  "static access0(JI)I": (env, path, mode) => errnoOf(() => env.host.files.access(textAt(env, path), mode)),
  "static exists0(J)Z": (env, path) => orElse(() => env.host.files.status(textAt(env, path), true), null) !== null,
  "static readlink0(J)[B": (env, path) => textAsBytes(env, env.host.files.readLink(textAt(env, path))),
  "static realpath0(J)[B": (env, path) => textAsBytes(env, env.host.files.realPath(textAt(env, path))),
  "static link0(JJ)V": (env, existing, path) => env.host.files.link(textAt(env, existing), textAt(env, path)),
  "static symlink0(JJ)V": (env, target, path) => env.host.files.symlink(textAt(env, target), textAt(env, path)),
  "static mknod0(JIJ)V": (env, path, mode, device) => env.host.files.makeNode(textAt(env, path), mode, device),
  "static mkdir0(JI)V": (env, path, mode) => env.host.files.makeDirectory(textAt(env, path), mode),
  "static rename0(JJ)V": (env, from, to) => env.host.files.rename(textAt(env, from), textAt(env, to)),
  "static renameat0(IJIJ)V": (env, fromFd, from, toFd, to) =>
    env.host.files.rename(pathAt(env, fromFd, from), pathAt(env, toFd, to)),
  "static rmdir0(J)V": (env, path) => env.host.files.removeDirectory(textAt(env, path)),
  "static unlink0(J)V": (env, path) => env.host.files.unlink(textAt(env, path)),
  /** The only flag is `AT_REMOVEDIR`. */
  "static unlinkat0(IJI)V": (env, fd, path, flags) =>
    env.host.files[flags === 0 ? "unlink" : "removeDirectory"](pathAt(env, fd, path)),

  "static opendir0(J)J": (env, path) =>
    env.state(Directories).add({ names: env.host.files.list(textAt(env, path)).values() }),
  "static fdopendir(I)J"(env, fd) {
    if (!hasType(descriptorOf(env, fd).status(), S_IFDIR)) throw new HostError("ENOTDIR");
    return env.state(Directories).add({ names: fileOf(env, fd).list(env.host.files).values(), fd });
  },
  "static readdir(J)[B"(env, directory) {
    const name = env.state(Directories).get(directory).names.next().value;
    return name === undefined ? null : textAsBytes(env, name);
  },
  "static closedir(J)V"(env, directory) {
    const { fd } = env.state(Directories).remove(directory);
    if (fd !== undefined) env.host.descriptors.close(fd);
  },

  "static getpwuid(I)[B": (env, uid) => nameOfAccount(env, "user", uid),
  "static getgrgid(I)[B": (env, gid) => nameOfAccount(env, "group", gid),
  "static getpwnam0(J)I": (env, name) => idOfAccount(env, "user", textAt(env, name)),
  "static getgrnam0(J)I": (env, name) => idOfAccount(env, "group", textAt(env, name)),

  /** The only C streams that the library opens are mount tables. */
  "static getlinelen(J)I": (env, table) => env.state(MountTables).nextLine(table)?.length ?? -1,
  "static rewind(J)V": (env, table) => void (env.state(MountTables).get(table).position = 0),
});

export const unixNativeDispatcherNatives = reporting(unixException, {
  className,
  methods: { ...methods, ...fileAttributeMethods },
});

/** Another thread cancels the copy by storing to `cancelFlag`, if that is not 0. */
function* copy(env: NativeEnv, target: number, source: number, cancelFlag: bigint): Routine {
  const buffer = new Uint8Array(Math.min(descriptorOf(env, source).status().size || COPY_CHUNK, COPY_CHUNK));
  for (let count; (count = yield* orTryAgain(read(env, source, buffer))) > 0;) {
    if (cancelFlag !== 0n && env.memory.int(offsetOf(env, cancelFlag)) !== 0) throw new HostError("ECANCELED");
    for (let done = 0; done < count;) done += yield* orTryAgain(write(env, target, buffer.subarray(done, count)));
    yield* env.scheduler.yield();
  }
}

/** Copying a file's contents, where Java 17 has it and where later libraries do. */
export const unixCopyFileNatives = [
  nativesOf("sun/nio/fs/UnixCopyFile", { "static transfer(IIJ)V": copy }),
  nativesOf("sun/nio/fs/LinuxNativeDispatcher", {
    /** Advice to the kernel, which may be ignored. */
    "static posix_fadvise(IJJI)I": () => 0,
    *"static directCopy0(IIJ)I"(env, ...args) {
      yield* copy(env, ...args);
      return 0;
    },
  }),
].map((natives) => reporting(unixException, natives));
