import { JavaError } from "../../../control/java-error.js";
import { Descriptor } from "../../../host/descriptor.js";
import { HostError } from "../../../host/host-error.js";
import { nativesOf } from "../../native-method.js";
import { fileOf, numberOf } from "../../os/descriptors.js";
import { ioException, reporting } from "../../os/host-errors.js";

const STANDARD_ERROR = 2;

/** Takes the place of a standard stream that was closed, so that no file gets its number. */
class NullDevice extends Descriptor {
  override read(): number {
    return 0;
  }

  override write(bytes: Uint8Array): number {
    return bytes.length;
  }
}

export const fileDescriptorNatives = reporting(
  ioException,
  nativesOf("java/io/FileDescriptor", {
    "static initIDs()V"() {},
    /** Only the Windows library has handles. They are descriptors' numbers too. */
    "static getHandle(I)J": (env, fd) => (env.image.isWindows ? BigInt(fd) : -1n),
    /** Asked of the standard streams. The host leaves their position to the system, appended to or not. */
    "static getAppend(I)Z": () => false,
    "sync()V"(env, self) {
      try {
        fileOf(env, self).sync("all");
      } catch (error) {
        throw error instanceof HostError ? new JavaError("java/io/SyncFailedException", "sync failed") : error;
      }
    },
    "close0()V"(env, self) {
      const fd = numberOf(self);
      if (fd === -1) return;
      self.setInt("fd", -1);
      self.setLong("handle", -1n);
      if (fd <= STANDARD_ERROR) env.host.descriptors.replace(fd, new NullDevice());
      else env.host.descriptors.close(fd);
    },
  }),
);

export const fileCleanableNatives = reporting(
  ioException,
  nativesOf("java/io/FileCleanable", {
    "static cleanupClose0(IJ)V"(env, fd, handle) {
      if (fd !== -1 || handle !== -1n) env.host.descriptors.close(fd === -1 ? Number(handle) : fd);
    },
  }),
);
