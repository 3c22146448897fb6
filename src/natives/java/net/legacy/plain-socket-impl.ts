import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { WOULD_BLOCK } from "../../../../host/descriptor.js";
import { HostError, orElse } from "../../../../host/host-error.js";
import type { NativeEnv } from "../../../env.js";
import { type NativeClass, nativesOf } from "../../../native-method.js";
import { close, descriptorOf, numberOf } from "../../../os/descriptors.js";
import { reporting, socketException } from "../../../os/host-errors.js";
import { endpointFor, newInetAddress, streamSocketOf } from "../../../os/sockets.js";
import { bind, blocking, create, fdOf, isNumeric, OPTIONS, setOption, SO_BINDADDR } from "./legacy-sockets.js";

const SHUT_RD = 0;
/** What `socketGetOption` answers for an option that is off. */
const OFF = -1;

const socketIn = (env: NativeEnv, impl: Handle) => streamSocketOf(env, fdOf(env, impl));

function* connect(env: NativeEnv, self: Handle, address: Handle, port: number, timeoutMs: number): Routine {
  const socket = socketIn(env, self);
  socket.startConnecting(endpointFor(env, socket, address, port));
  yield* blocking(env, fdOf(env, self), timeoutMs, "connect", () => socket.finishConnecting() || WOULD_BLOCK);
  self.setObject("address", address);
  self.setInt("port", port);
  self.setInt("localport", socket.localEndpoint().port);
}

function* accept(env: NativeEnv, self: Handle, into: Handle): Routine {
  const [listener, timeoutMs] = [socketIn(env, self), self.getInt("timeout")];
  const socket = yield* blocking(env, fdOf(env, self), timeoutMs, "Accept", () => listener.accept() ?? WOULD_BLOCK);
  into.getObject("fd").setInt("fd", env.host.descriptors.add(socket));
  const { address, port } = socket.remoteEndpoint();
  into.setObject("address", yield* newInetAddress(env, address));
  into.setInt("port", port);
  into.setInt("localport", self.getInt("localport"));
}

const implementation = nativesOf("java/net/PlainSocketImpl", {
  "static initProto()V"() {},
  *"socketCreate(ZZ)V"(env, self, isStream, isServer) {
    // Only a deprecated constructor of `Socket` asks for UDP.
    if (!isStream) throw new HostError("EPROTOTYPE");
    const socket = yield* create(env, self, (family) => env.host.network.streamSocket(family));
    if (isServer) socket.setOption("reuseAddress", 1);
  },
  "socketConnect(Ljava/net/InetAddress;II)V": connect,
  *"socketBind(Ljava/net/InetAddress;I)V"(env, self, address, port) {
    self.setInt("localport", yield* bind(env, self, address, port));
    self.setObject("address", address);
  },
  "socketListen(I)V": (env, self, backlog) => socketIn(env, self).listen(backlog),
  "socketAccept(Ljava/net/SocketImpl;)V": accept,
  "socketAvailable()I": (env, self) => socketIn(env, self).available(),
  *"socketClose0(Z)V"(env, self, isDeferred) {
    const fd = self.getObject("fd");
    const number = numberOf(fd);
    if (number === -1) return;
    if (isDeferred) return env.host.descriptors.replace(number, descriptorOf(env, fd).hangUp());
    fd.setInt("fd", -1);
    yield* close(env, number);
  },
  "socketShutdown(I)V"(env, self, how) {
    const socket = socketIn(env, self);
    orElse(() => (how === SHUT_RD ? socket.shutDownInput() : socket.shutDownOutput()), undefined);
  },
  "socketSetOption0(IZLjava/lang/Object;)V"(env, self, option, isOn, value) {
    const socket = socketIn(env, self);
    // The library keeps `SO_TIMEOUT` itself.
    if (!(option in OPTIONS)) return;
    const name = OPTIONS[option];
    setOption(socket, name, !isNumeric(name) ? Number(isOn) : isOn ? value.getInt("value") : OFF);
  },
  *"socketGetOption(ILjava/lang/Object;)I"(env, self, option, container) {
    const socket = socketIn(env, self);
    if (option === SO_BINDADDR) {
      container.setObject("addr", yield* newInetAddress(env, socket.localEndpoint().address));
      return 0;
    }
    const value = socket.option(OPTIONS[option]);
    return isNumeric(OPTIONS[option]) ? value : value || OFF;
  },
  *"socketSendUrgentData(I)V"(env, self, byte) {
    yield* blocking(env, fdOf(env, self), 0, "Write", () => socketIn(env, self).sendUrgent(byte));
  },
});

const output = nativesOf("java/net/SocketOutputStream", {
  "static init()V"() {},
  *"socketWrite0(Ljava/io/FileDescriptor;[BII)V"(env, _self, fd, array, offset, length) {
    for (const end = offset + length; offset < end;)
      offset += yield* blocking(env, fd, 0, "Write", () =>
        descriptorOf(env, fd).write(array.bytes(offset, end - offset)),
      );
  },
});

const input = nativesOf("java/net/SocketInputStream", {
  "static init()V"() {},
  "socketRead0(Ljava/io/FileDescriptor;[BIII)I": (env, _self, fd, array, offset, length, timeoutMs) =>
    blocking(env, fd, timeoutMs, "Read", () => descriptorOf(env, fd).read(array.bytes(offset, length))),
});

const readFailure = (error: HostError) =>
  error.code === "ECONNRESET" || error.code === "EPIPE"
    ? new JavaError("sun/net/ConnectionResetException", "Connection reset")
    : new JavaError("java/net/SocketException", error.message);

export const plainSocketNatives: readonly NativeClass[] = [
  nativesOf("java/net/AbstractPlainSocketImpl", {
    "static isReusePortAvailable0()Z": (env) => env.host.network.sharesPorts,
  }),
  reporting(socketException, implementation),
  reporting(socketException, output),
  reporting(readFailure, input),
  reporting(
    socketException,
    nativesOf("java/net/SocketCleanable", { "static cleanupClose0(I)V": (env, fd) => env.host.descriptors.close(fd) }),
  ),
];
