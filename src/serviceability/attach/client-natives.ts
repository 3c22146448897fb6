import { HostError } from "../../host/host-error.js";
import type { StreamSocket } from "../../host/network.js";
import type { NativeEnv } from "../../natives/env.js";
import { nativesOf } from "../../natives/native-method.js";
import { awaited, descriptorOf, write } from "../../natives/os/descriptors.js";
import { ioException, reporting } from "../../natives/os/host-errors.js";
import { retrying } from "../../natives/os/waiting.js";
import { Connection } from "../connection.js";

const OPEN_TO_OTHERS = 0o066;

const connectionOf = (env: NativeEnv, fd: number) => new Connection(env, descriptorOf(env, fd) as StreamSocket);

/** The tools' side of attaching. */
export const attachClientNatives = reporting(
  ioException,
  nativesOf("sun/tools/attach/VirtualMachineImpl", {
    "static sendQuitTo(I)V": ({ host }, pid) => host.processes.kill(pid, "SIGQUIT"),

    /** Anyone can make a file of that name, and must not get to pose as the VM. */
    "static checkPermissions(Ljava/lang/String;)V"({ host }, { text: path }) {
      const status = host.files.status(path, true);
      const { uid } = host.system.user();
      if (!status) throw new HostError("ENOENT");
      if ((uid !== 0 && status.uid !== uid) || status.mode & OPEN_TO_OTHERS)
        throw new HostError("EACCES", `well-known file ${path} is not secure: it must belong to this user alone`);
    },

    "static socket()I": ({ host }) => host.descriptors.add(host.network.streamSocket("unix")),
    "static connect(ILjava/lang/String;)V": (env, fd, path) =>
      connectionOf(env, fd).connect({ address: path.text, port: 0 }),
    "static close(I)V": ({ host }, fd) => host.descriptors.close(fd),

    *"static read(I[BII)I"(env, fd, buffer, offset, length) {
      const count = yield* retrying(
        env,
        () => descriptorOf(env, fd),
        (socket) => socket.read(buffer.bytes(offset, length)),
      );
      return count > 0 ? count : -1;
    },

    *"static write(I[BII)V"(env, fd, buffer, offset, length) {
      yield* awaited(write(env, fd, buffer.bytes(offset, length).slice()));
    },
  }),
);
