import { callVirtual } from "../../classes/calls.js";
import type { Handle } from "../../classes/objects/handle.js";
import { construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { type Descriptor, WOULD_BLOCK } from "../../host/descriptor.js";
import { HostError, orElse } from "../../host/host-error.js";
import { DatagramSocket, type Endpoint, Socket, StreamSocket } from "../../host/network.js";
import type { NativeEnv } from "../env.js";
import { descriptorOf, type Fd } from "./descriptors.js";
import { bytesOfInt, formatAddress, parseAddress } from "./ip-addresses.js";
import { catchUp, retrying } from "./waiting.js";

/** `InetAddress.IPv4`. */
const IPV4 = 1;

function narrow<Type>(descriptor: Descriptor, type: abstract new () => Type): Type {
  if (descriptor instanceof type) return descriptor;
  throw new HostError("ENOTSOCK");
}

export const socketOf = (env: NativeEnv, fd: Fd) => narrow(descriptorOf(env, fd), Socket);
export const streamSocketOf = (env: NativeEnv, fd: Fd) => narrow(descriptorOf(env, fd), StreamSocket);
export const datagramSocketOf = (env: NativeEnv, fd: Fd) => narrow(descriptorOf(env, fd), DatagramSocket);

/** Like `retrying`, for what the host learns of only through its event loop: a connection or a datagram. */
export function* awaitArrival(env: NativeEnv, fd: Fd, attempt: () => number): Routine<number> {
  const lookUp = () => descriptorOf(env, fd);
  const result = yield* retrying(env, lookUp, attempt);
  if (result !== WOULD_BLOCK) return result;
  yield* catchUp(env);
  return attempt();
}

/** Accepts a connection into the `FileDescriptor` `into`. Gives 1, or why there is none. */
export function accept(env: NativeEnv, fd: Fd, into: Handle): Routine<number> {
  return awaitArrival(env, fd, () => {
    const socket = streamSocketOf(env, fd).accept();
    if (socket === null) return WOULD_BLOCK;
    into.setInt("fd", env.host.descriptors.add(socket));
    return 1;
  });
}

/** Gives 1 once connected, or why not yet. */
export function connect(env: NativeEnv, fd: Fd, remote: Endpoint): Routine<number> {
  streamSocketOf(env, fd).startConnecting(remote);
  return retrying(
    env,
    () => descriptorOf(env, fd),
    () => (streamSocketOf(env, fd).finishConnecting() ? 1 : WOULD_BLOCK),
  );
}

class IpStack {
  hasV6: boolean | undefined;
}

/** Decided once: the machine has an IPv6 address, and `java.net.preferIPv4Stack` is not set. */
export function* hasIpV6(env: NativeEnv): Routine<boolean> {
  const stack = env.state(IpStack);
  if (stack.hasV6 !== undefined) return stack.hasV6;
  const system = env.area.bootClass("java/lang/System");
  const properties = system.mirror.getObject(system.field("props"));
  const getProperty = "getProperty(Ljava/lang/String;)Ljava/lang/String;";
  const prefersV4 = (yield* callVirtual(properties, getProperty, "java.net.preferIPv4Stack")).textOrNull;
  const addresses = orElse(() => env.host.network.interfaces(), []).flatMap((each) => each.addresses);
  return (stack.hasV6 = prefersV4?.toLowerCase() !== "true" && addresses.some(({ address }) => address.includes(":")));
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

export function newInetAddress(env: NativeEnv, address: string, hostName: string | null = null): Routine<Handle> {
  const { area, objects } = env;
  const bytes = objects.newBytes(parseAddress(address));
  if (bytes.length === 4)
    return construct(area.bootClass("java/net/Inet4Address"), "(Ljava/lang/String;[B)V", hostName, bytes);
  const scopeId = scopeIdOf(env, address) || -1;
  return construct(area.bootClass("java/net/Inet6Address"), "(Ljava/lang/String;[BI)V", hostName, bytes, scopeId);
}
