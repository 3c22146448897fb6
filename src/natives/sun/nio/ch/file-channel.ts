import { HostError } from "../../../../host/host-error.js";
import { nativesOf } from "../../../native-method.js";
import { fileOf, write } from "../../../os/descriptors.js";
import { ioException, reporting } from "../../../os/host-errors.js";
import { Mappings } from "../../../os/mappings.js";

/** `FileChannelImpl.MAP_RW`. */
const READ_WRITE = 1;
const TRANSFER_CHUNK = 256 * 1024;

export const fileChannelNatives = reporting(
  ioException,
  nativesOf("sun/nio/ch/FileChannelImpl", {
    /** Gives the unit in which files are mapped. */
    "static initIDs()J": (env) => BigInt(env.host.files.pageSize),
    "static maxDirectTransferSize0()I": () => 2 ** 31 - 1,
    "map0(IJJZ)J"(env, self, mode, position, size, isSync) {
      if (isSync) throw new HostError("ENOTSUP", "map with mode MAP_SYNC unsupported");
      const file = fileOf(env, self.getObject("fd"));
      return BigInt(
        env.state(Mappings).map(file, mode === READ_WRITE ? "shared" : "private", Number(position), Number(size)),
      );
    },
    "static unmap0(JJ)I"(env, address) {
      env.state(Mappings).unmap(Number(address));
      return 0;
    },
    /** Like `sendfile`. */
    *"transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)J"(env, _self, source, position, size, target) {
      const buffer = new Uint8Array(Math.min(Number(size), TRANSFER_CHUNK));
      let done = 0;
      while (done < size) {
        const count = fileOf(env, source).readAt(buffer.subarray(0, Number(size) - done), Number(position) + done);
        if (count === 0) break;
        const written = yield* write(env, target, buffer.subarray(0, count));
        if (written < 0) return BigInt(done || written);
        done += written;
        if (written < count) break;
      }
      return BigInt(done);
    },
  }),
);
