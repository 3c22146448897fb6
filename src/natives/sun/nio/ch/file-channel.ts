import type { Handle } from "../../../../classes/objects/handle.js";
import type { Routine } from "../../../../control/routine.js";
import { type Descriptor, WOULD_BLOCK } from "../../../../host/descriptor.js";
import { HostError } from "../../../../host/host-error.js";
import { isStreamSocket } from "../../../../host/network.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { awaited, descriptorOf, fileOf, write } from "../../../os/descriptors.js";
import { ioException, reporting } from "../../../os/host-errors.js";
import { Mappings } from "../../../os/mappings.js";
import { awaitChange, INTERRUPTED } from "../../../os/waiting.js";

/** By `FileChannelImpl`'s `MAP_` constants. */
const MAPPING_KINDS = ["readOnly", "shared", "private"] as const;
const TRANSFER_CHUNK = 256 * 1024;
/** `IOStatus.UNSUPPORTED`, upon which the library does the work with reads and writes. */
const UNSUPPORTED = -4n;

const pageSize = (env: NativeEnv) => BigInt(env.host.files.pageSize);

function map(env: NativeEnv, fd: Handle, mode: number, position: bigint, size: bigint, isSync: boolean): bigint {
  if (isSync) throw new HostError("ENOTSUP", "map with mode MAP_SYNC unsupported");
  return BigInt(env.state(Mappings).map(fileOf(env, fd), MAPPING_KINDS[mode], Number(position), Number(size)));
}

function unmap(env: NativeEnv, address: bigint): number {
  env.state(Mappings).unmap(Number(address));
  return 0;
}

/** Within the kernel. Null if the host cannot do that for these two. */
function sendFile(env: NativeEnv, source: Handle, position: bigint, size: bigint, target: Descriptor): number | null {
  const { fd } = fileOf(env, source);
  try {
    return fd !== undefined && isStreamSocket(target)
      ? (target.sendFile?.(fd, Number(position), Number(size)) ?? null)
      : null;
  } catch (error) {
    if (error instanceof HostError && error.code === "EINVAL") return null;
    throw error;
  }
}

/** Like `sendfile`, which for a blocking target goes on to the end. */
function* transferTo(env: NativeEnv, source: Handle, position: bigint, size: bigint, target: Handle): Routine<bigint> {
  for (let done = 0n; ;) {
    const descriptor = descriptorOf(env, target);
    const count = sendFile(env, source, position + done, size - done, descriptor);
    if (count === null) return done || (yield* copyTo(env, source, position, size, target));
    if (count > 0) done += BigInt(count);
    if (count === 0 || done === size || !descriptor.isBlocking) return done || BigInt(count);
    if (count === WOULD_BLOCK && !(yield* awaitChange(env, [descriptor]))) return done || BigInt(INTERRUPTED);
  }
}

function* copyTo(env: NativeEnv, source: Handle, position: bigint, size: bigint, target: Handle): Routine<bigint> {
  const buffer = new Uint8Array(Math.min(Number(size), TRANSFER_CHUNK));
  let done = 0;
  while (done < size) {
    const count = fileOf(env, source).readAt(buffer.subarray(0, Number(size) - done), Number(position) + done);
    if (count === 0) break;
    const written = yield* awaited(write(env, target, buffer.subarray(0, count)));
    if (written < 0) return BigInt(done || written);
    done += written;
    if (written < count) break;
  }
  return BigInt(done);
}

/** Mapping and transfers, where Java 17 has them and where later libraries do. */
export const fileChannelNatives = [
  nativesOf("sun/nio/ch/FileChannelImpl", {
    /** Gives the unit in which files are mapped. */
    "static initIDs()J": pageSize,
    "static maxDirectTransferSize0()I": () => 2 ** 31 - 1,
    "map0(IJJZ)J": (env, self, ...range) => map(env, self.getObject("fd"), ...range),
    "static unmap0(JJ)I": unmap,
    "transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)J": (env, _self, ...args) =>
      transferTo(env, ...args),
  }),
  nativesOf("sun/nio/ch/UnixFileDispatcherImpl", {
    "static allocationGranularity0()J": pageSize,
    "static map0(Ljava/io/FileDescriptor;IJJZ)J": map,
    "static unmap0(JJ)I": unmap,
  }),
  nativesOf("sun/nio/ch/FileDispatcherImpl", {
    "static init0()V"() {},
    "static transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J": transferTo,
    "static transferFrom0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J": () => UNSUPPORTED,
  }),
].map((natives) => reporting(ioException, natives));
