import { nativesOf } from "../../native-method.js";
import { ioException, reporting } from "../../os/host-errors.js";
import { Mappings } from "../../os/mappings.js";

export const mappedMemoryUtilsNatives = reporting(
  ioException,
  nativesOf("java/nio/MappedMemoryUtils", {
    "static registerNatives()V"() {},
    "static isLoaded0(JJJ)Z"(env, address, length) {
      const [mapping, offset] = env.state(Mappings).find(Number(address));
      return mapping.isResident(offset, Number(length));
    },
    /** These two are advice to the kernel. To load a buffer, the library goes on to touch each page. */
    "static load0(JJ)V"() {},
    "static unload0(JJ)V"() {},
    "static force0(Ljava/io/FileDescriptor;JJ)V"(env, _fd, address, length) {
      const [mapping, offset] = env.state(Mappings).find(Number(address));
      mapping.sync(offset, Number(length));
    },
  }),
);
