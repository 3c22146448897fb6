import { callVirtual } from "../../classes/calls.js";
import type { Handle } from "../../classes/objects/handle.js";
import { construct } from "../../classes/static-calls.js";
import { JavaError } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { type Descriptor, WOULD_BLOCK } from "../../host/descriptor.js";
import { HostError } from "../../host/host-error.js";
import { type Endpoint, isDatagramSocket, isSocket, isStreamSocket, type Socket } from "../../host/network.js";
import type { NativeEnv } from "../env.js";
import { descriptorOf, type Fd, RETRY_MS } from "./descriptors.js";
import { bytesOfInt, formatAddress, isV6, parseAddress } from "../../host/ip-addresses.js";
import { ioException } from "./host-errors.js";
import { awaitChange, catchUp, INTERRUPTED, retrying, settled } from "./waiting.js";

/** `InetAddress.IPv4`. */
const IPV4 = 1;

function narrow<Type extends Descriptor>(descriptor: Descriptor, is: (each: Descriptor) => each is Type): Type {
  if (is(descriptor)) return descriptor;
  throw new HostError("ENOTSOCK");
}

export const socketOf = (env: NativeEnv, fd: Fd) => narrow(descriptorOf(env, fd), isSocket);
export const streamSocketOf = (env: NativeEnv, fd: Fd) => narrow(descriptorOf(env, fd), isStreamSocket);
export const datagramSocketOf = (env: NativeEnv, fd: Fd) => narrow(descriptorOf(env, fd), isDatagramSocket);

/** Like `retrying`, for what a host may learn of only through its event loop: a connection or a datagram. */
export function* awaitArrival(env: NativeEnv, fd: Fd, attempt: () => number): Routine<number> {
  const lookUp = () => descriptorOf(env, fd);
  const result = yield* retrying(env, lookUp, attempt);
  if (result !== WOULD_BLOCK || lookUp().worksWithoutEventLoop) return result;
  yield* catchUp(env);
  return attempt();
}

/** Accepts a connection into the `FileDescriptor` `into`. Gives 1, or why there is none. */
export function* accept(env: NativeEnv, fd: Fd, into: Handle): Routine<number> {
  try {
    return yield* awaitArrival(env, fd, () => {
      const socket = streamSocketOf(env, fd).accept();
      if (socket === null) return WOULD_BLOCK;
      into.setInt("fd", env.host.descriptors.add(socket));
      return 1;
    });
  } catch (error) {
    throw error instanceof HostError && error.isShortage ? ioException(error) : error;
  }
}

/** A blocking socket waits for room at a Unix socket's listener. */
function startsConnecting(env: NativeEnv, fd: Fd, remote: Endpoint): boolean {
  const socket = streamSocketOf(env, fd);
  try {
    socket.startConnecting(remote);
    return true;
  } catch (error) {
    if (error instanceof HostError && error.code === "EAGAIN" && socket.isBlocking) return false;
    throw error;
  }
}

/** Gives 1 once connected, or why not yet. */
export function* connect(env: NativeEnv, fd: Fd, remote: Endpoint): Routine<number> {
  while (!startsConnecting(env, fd, remote)) if (!(yield* awaitChange(env, [], RETRY_MS))) return INTERRUPTED;
  return yield* retrying(
    env,
    () => descriptorOf(env, fd),
    () => (streamSocketOf(env, fd).finishConnecting() ? 1 : WOULD_BLOCK),
  );
}

/** Null sends to the connected peer. `bytes` must not move. */
export function* sendDatagram(env: NativeEnv, fd: Fd, bytes: Uint8Array, target: Endpoint | null): Routine<number> {
  for (;;) {
    const socket = datagramSocketOf(env, fd);
    const count = yield* settled(env, socket.send(bytes, target));
    if (count !== WOULD_BLOCK || !socket.isBlocking) return count;
    if (!(yield* awaitChange(env, [socket]))) return INTERRUPTED;
  }
}

class IpStack {
  hasV6: boolean | undefined;
}

/** The library keeps the answer for good. So during a shortage, which hides it, it is the usual one. */
function machineHasV6({ host }: NativeEnv): boolean {
  try {
    return host.network.hasIpV6();
  } catch (error) {
    if (error instanceof HostError) return error.isShortage;
    throw error;
  }
}

/** Decided once: the machine has an IPv6 address, and `java.net.preferIPv4Stack` is not set. */
export function* hasIpV6(env: NativeEnv): Routine<boolean> {
  const stack = env.state(IpStack);
  if (stack.hasV6 !== undefined) return stack.hasV6;
  const system = env.area.bootClass("java/lang/System");
  const properties = system.mirror.getObject(system.field("props"));
  const getProperty = "getProperty(Ljava/lang/String;)Ljava/lang/String;";
  const prefersV4 = (yield* callVirtual(properties, getProperty, "java.net.preferIPv4Stack")).textOrNull;
  return (stack.hasV6 = prefersV4?.toLowerCase() !== "true" && machineHasV6(env));
}

/** An address with the zone that an IPv6 scope id stands for. */
export function scopedAddress(env: NativeEnv, bytes: Uint8Array, scopeId: number): string {
  const zone = scopeId > 0 ? env.host.network.interfaces().find(({ index }) => index === scopeId) : undefined;
  return formatAddress(bytes) + (zone === undefined ? "" : `%${zone.name}`);
}

/** 0 for an address that has no zone. */
export function scopeIdOf(env: NativeEnv, address: string): number {
  const zone = address.split("%")[1];
  return zone === undefined ? 0 : (env.host.network.interfaces().find(({ name }) => name === zone)?.index ?? 0);
}

/** The host's text for an `InetAddress`. */
export function addressOf(env: NativeEnv, inetAddress: Handle): string {
  const holder = inetAddress.getObject("holder");
  if (holder.getInt("family") === IPV4) return formatAddress(bytesOfInt(holder.getInt("address")));
  const holder6 = inetAddress.getObject("holder6");
  return scopedAddress(env, holder6.getObject("ipaddress").bytes(), holder6.getInt("scope_id"));
}

/** On an IPv6 socket, IPv4's wildcard stands for both families' wildcards. */
export function endpointFor(env: NativeEnv, socket: Socket, inetAddress: Handle, port: number): Endpoint {
  const address = addressOf(env, inetAddress);
  if (socket.family === "ipv6") return { address: address === "0.0.0.0" ? "::" : address, port };
  if (isV6(address)) throw new JavaError("java/net/SocketException", "Protocol family unavailable");
  return { address, port };
}

export function newInetAddress(env: NativeEnv, address: string, hostName: string | null = null): Routine<Handle> {
  const { area, objects } = env;
  const bytes = objects.newBytes(parseAddress(address));
  if (bytes.length === 4)
    return construct(area.bootClass("java/net/Inet4Address"), "(Ljava/lang/String;[B)V", hostName, bytes);
  const scopeId = scopeIdOf(env, address) || -1;
  return construct(area.bootClass("java/net/Inet6Address"), "(Ljava/lang/String;[BI)V", hostName, bytes, scopeId);
}
