import { HostError } from "../../../../host/host-error.js";
import { nativesOf } from "../../../native-method.js";
import { ioException, reporting } from "../../../os/host-errors.js";

const READ_OR_WRITE_BY_OTHERS = 0o066;

/** Remote JMX refuses a password file that others can use. */
export const agentFileSystemNatives = reporting(
  ioException,
  nativesOf("jdk/internal/agent/FileSystemImpl", {
    "static isAccessUserOnly0(Ljava/lang/String;)Z": ({ host }, path) => {
      const status = host.files.status(path.text, true);
      if (!status) throw new HostError("ENOENT");
      return (status.mode & READ_OR_WRITE_BY_OTHERS) === 0;
    },
  }),
);
