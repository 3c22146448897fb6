import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { hasType, OpenFile, S_IFDIR, S_IFREG } from "../../../../host/file-system.js";
import { HostError } from "../../../../host/host-error.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt } from "../../../os/c-memory.js";
import {
  awaited,
  close,
  descriptorOf,
  type Fd,
  fileOf,
  numberOf,
  read,
  RETRY_MS,
  type Soon,
  write,
} from "../../../os/descriptors.js";
import { ioException, reporting } from "../../../os/host-errors.js";
import { awaitChange } from "../../../os/waiting.js";
import { END_OF_FILE, gather, scatter } from "./transfers.js";

/** What `lock0` answers. */
const NO_LOCK = -1;
const LOCKED = 0;
const LOCK_INTERRUPTED = 2;

/** Java's size for a lock that has no end, and the host's. */
const lockLength = (size: bigint) => (size === 2n ** 63n - 1n ? 0n : size);

function readChannel(env: NativeEnv, fd: Handle, into: Uint8Array): Soon<number> {
  const count = read(env, fd, into);
  return typeof count === "number" ? count || END_OF_FILE : orEnd(count);
}

function* orEnd(reading: Routine<number>): Routine<number> {
  return (yield* reading) || END_OF_FILE;
}

function* closeUnlessClosed(env: NativeEnv, fd: Fd): Routine {
  if (numberOf(fd) !== -1) yield* close(env, numberOf(fd));
}

const reading = nativesOf("sun/nio/ch/SocketDispatcher", {
  "static read0(Ljava/io/FileDescriptor;JI)I": (env, fd, address, length) =>
    readChannel(env, fd, bytesAt(env, address, length)),
  "static readv0(Ljava/io/FileDescriptor;JI)J": (env, fd, address, count) =>
    scatter(env, address, count, (into) => awaited(readChannel(env, fd, into))),
});

export const socketDispatcherNatives = reporting(
  (error) =>
    error.code === "ECONNRESET"
      ? new JavaError("sun/net/ConnectionResetException", "Connection reset")
      : ioException(error),
  reading,
);

const { className, methods } = nativesOf("sun/nio/ch/FileDispatcherImpl", {
  "static init()V"() {},
  "static pread0(Ljava/io/FileDescriptor;JIJ)I": (env, fd, address, length, position) =>
    fileOf(env, fd).readAt(bytesAt(env, address, length), Number(position)) || END_OF_FILE,
  "static pwrite0(Ljava/io/FileDescriptor;JIJ)I": (env, fd, address, length, position) =>
    fileOf(env, fd).writeAt(bytesAt(env, address, length), Number(position)),
  "static write0(Ljava/io/FileDescriptor;JI)I": (env, fd, address, length) =>
    write(env, fd, bytesAt(env, address, length)),
  *"static writev0(Ljava/io/FileDescriptor;JI)J"(env, fd, address, count) {
    return BigInt(yield* awaited(write(env, fd, gather(env, address, count))));
  },
  /** A negative position only asks for the current one. */
  "static seek0(Ljava/io/FileDescriptor;J)J"(env, fd, position) {
    const file = fileOf(env, fd);
    if (position >= 0n) file.seek(Number(position));
    return BigInt(file.position());
  },
  "static size0(Ljava/io/FileDescriptor;)J": (env, fd) => BigInt(descriptorOf(env, fd).status().size),
  "static available0(Ljava/io/FileDescriptor;)I": (env, fd) =>
    Math.max(0, Math.min(descriptorOf(env, fd).available(), 2 ** 31 - 1)),
  "static isOther0(Ljava/io/FileDescriptor;)Z"(env, fd) {
    const status = descriptorOf(env, fd).status();
    return !hasType(status, S_IFREG) && !hasType(status, S_IFDIR);
  },
  "static truncate0(Ljava/io/FileDescriptor;J)I"(env, fd, size) {
    fileOf(env, fd).truncate(Number(size));
    return 0;
  },
  "static force0(Ljava/io/FileDescriptor;Z)I"(env, fd, withMetadata) {
    const file = descriptorOf(env, fd);
    if (!(file instanceof OpenFile)) throw new HostError("EINVAL");
    file.sync(withMetadata ? "all" : "data");
    return 0;
  },
  *"static lock0(Ljava/io/FileDescriptor;ZJJZ)I"(env, fd, waits, position, size, isShared) {
    while (!fileOf(env, fd).tryLock(isShared ? "shared" : "exclusive", position, lockLength(size))) {
      if (!waits) return NO_LOCK;
      if (!(yield* awaitChange(env, [], RETRY_MS))) return LOCK_INTERRUPTED;
    }
    return LOCKED;
  },
  "static release0(Ljava/io/FileDescriptor;JJ)V": (env, fd, position, size) =>
    void fileOf(env, fd).tryLock("none", position, lockLength(size)),
  "static close0(Ljava/io/FileDescriptor;)V": closeUnlessClosed,
  "static closeIntFD(I)V": closeUnlessClosed,
  "static preClose0(Ljava/io/FileDescriptor;)V": (env, fd) =>
    env.host.descriptors.replace(numberOf(fd), descriptorOf(env, fd).hangUp()),
  "static dup0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V": (env, from, to) =>
    env.host.descriptors.replace(numberOf(to), descriptorOf(env, from)),
  /** As on Linux. */
  "static canTransferToFromOverlappedMap0()Z": () => true,
  "static setDirect0(Ljava/io/FileDescriptor;)I": (env, fd) => fileOf(env, fd).bypassCache(),
});

export const fileDispatcherNatives = reporting(ioException, { className, methods: { ...methods, ...reading.methods } });

export const fileKeyNatives = reporting(
  ioException,
  nativesOf("sun/nio/ch/FileKey", {
    "static initIDs()V"() {},
    "init(Ljava/io/FileDescriptor;)V"(env, self, fd) {
      const { dev, ino } = descriptorOf(env, fd).status();
      self.setLong("st_dev", dev);
      self.setLong("st_ino", ino);
    },
    "static init(Ljava/io/FileDescriptor;[J)V"(env, fd, into) {
      const { dev, ino } = descriptorOf(env, fd).status();
      into.longs().set([dev, ino]);
    },
  }),
);
