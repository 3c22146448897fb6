// What the two implementations share that Java 17 keeps behind `jdk.net.usePlainSocketImpl` and its datagram twin.
import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { HungUp, WOULD_BLOCK } from "../../../../host/descriptor.js";
import type { Family, Socket, SocketOption } from "../../../../host/network.js";
import type { NativeEnv } from "../../../env.js";
import { numberOf } from "../../../os/descriptors.js";
import { endpointFor, hasIpV6, socketOf } from "../../../os/sockets.js";
import { awaitChange, settled } from "../../../os/waiting.js";

/** The constants of `java.net.SocketOptions` that stand for one option of the host's. */
export const OPTIONS: Readonly<Record<number, SocketOption>> = {
  0x1: "noDelay",
  0x3: "typeOfService",
  0x4: "reuseAddress",
  0x8: "keepAlive",
  0xe: "reusePort",
  0x20: "broadcast",
  0x80: "linger",
  0x1001: "sendBuffer",
  0x1002: "receiveBuffer",
  0x1003: "urgentInline",
};
export const SO_BINDADDR = 0xf;

export const isNumeric = (name: SocketOption) =>
  ["typeOfService", "linger", "sendBuffer", "receiveBuffer"].includes(name);

/** Throws if the `FileDescriptor` has been closed, as another thread may do during any wait. */
function whileOpen(env: NativeEnv, fd: Handle): Handle {
  if (fd.isNull || numberOf(fd) < 0 || env.host.descriptors.get(numberOf(fd)) instanceof HungUp)
    throw new JavaError("java/net/SocketException", "Socket closed");
  return fd;
}

export const fdOf = (env: NativeEnv, impl: Handle) => whileOpen(env, impl.getObject("fd"));

export function* create<Kind extends Socket>(
  env: NativeEnv,
  impl: Handle,
  make: (family: Family) => Kind,
): Routine<Kind> {
  const socket = make((yield* hasIpV6(env)) ? "ipv6" : "ipv4");
  impl.getObject("fd").setInt("fd", env.host.descriptors.add(socket));
  return socket;
}

/** Gives the port. */
export function* bind(env: NativeEnv, impl: Handle, address: Handle, port: number): Routine<number> {
  const socket = socketOf(env, fdOf(env, impl));
  yield* settled(env, socket.bind(endpointFor(env, socket, address, port)));
  return socket.localEndpoint().port;
}

export function setOption(socket: Socket, name: SocketOption, value: number): void {
  if (name === "typeOfService" && socket.family === "ipv6") socket.setOption("trafficClass6", value);
  socket.setOption(name, value);
}

/** Repeats an attempt for as long as it would block. A timeout of 0 has no end. */
export function* blocking<Result>(
  env: NativeEnv,
  fd: Handle,
  timeoutMs: number,
  verb: string,
  attempt: () => Result | typeof WOULD_BLOCK,
): Routine<Result> {
  const deadline = timeoutMs > 0 ? env.host.monotonicMs() + timeoutMs : Infinity;
  for (;;) {
    const socket = socketOf(env, whileOpen(env, fd));
    const result = attempt();
    if (result !== WOULD_BLOCK) return result;
    const left = deadline - env.host.monotonicMs();
    if (left <= 0) throw new JavaError("java/net/SocketTimeoutException", `${verb} timed out`);
    yield* awaitChange(env, [socket], left);
  }
}
