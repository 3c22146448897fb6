import { WOULD_BLOCK } from "../../../../host/descriptor.js";
import { nativesOf } from "../../../native-method.js";
import { Scratch } from "../../../os/c-memory.js";
import { descriptorOf, numberOf, write } from "../../../os/descriptors.js";
import { ioException, reporting } from "../../../os/host-errors.js";
import { interruptWait } from "../../../os/waiting.js";

/** Linux's limit on the buffers of one `writev`. */
const IOV_MAX = 1024;

export const ioUtilNatives = reporting(
  ioException,
  nativesOf("sun/nio/ch/IOUtil", {
    "static initIDs()V"() {},
    "static iovMax()I": () => IOV_MAX,
    "static writevMax()J": () => 2n ** 63n - 1n,
    "static fdLimit()I": (env) => Math.min(env.host.system.descriptorLimit(), 2 ** 31 - 1),
    "static fdVal(Ljava/io/FileDescriptor;)I": (_env, fd) => numberOf(fd),
    "static setfdVal(Ljava/io/FileDescriptor;I)V": (_env, fd, number) => fd.setInt("fd", number),
    "static configureBlocking(Ljava/io/FileDescriptor;Z)V": (env, fd, isBlocking) =>
      void (descriptorOf(env, fd).isBlocking = isBlocking),
    /** Gives the reading end in the high half. */
    "static makePipe(Z)J"({ host: { descriptors, events } }, isBlocking) {
      const { source, sink } = events.pipe();
      source.isBlocking = sink.isBlocking = isBlocking;
      return (BigInt(descriptors.add(source)) << 32n) | BigInt(descriptors.add(sink));
    },
    "static write1(IB)I": (env, fd, byte) => write(env, fd, Uint8Array.of(byte)),
    "static drain(I)Z"(env, fd) {
      const { bytes } = env.state(Scratch);
      let total = 0;
      for (let count = bytes.length; count === bytes.length; total += Math.max(count, 0))
        count = descriptorOf(env, fd).read(bytes);
      return total > 0;
    },
    "static drain1(I)I"(env, fd) {
      const count = descriptorOf(env, fd).read(env.state(Scratch).byte);
      return count === WOULD_BLOCK ? 0 : count;
    },
  }),
);

export const nativeThreadNatives = nativesOf("sun/nio/ch/NativeThread", {
  "static init()V"() {},
  /** Says that the library may replace a descriptor before it signals those who wait on it, as on Linux. */
  "static supportPendingSignals0()Z": () => true,
  "static current()J": (env) => BigInt(env.thread.id),
  "static signal(J)V": (env, id) => interruptWait(env, Number(id)),
});
