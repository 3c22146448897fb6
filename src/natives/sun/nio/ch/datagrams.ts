import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { WOULD_BLOCK } from "../../../../host/descriptor.js";
import type { HostError } from "../../../../host/host-error.js";
import type { Endpoint } from "../../../../host/network.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt } from "../../../os/c-memory.js";
import { ioException, reporting, socketException } from "../../../os/host-errors.js";
import { bytesOfInt, formatAddress, intOfBytes, parseAddress } from "../../../os/ip-addresses.js";
import { awaitArrival, datagramSocketOf, scopedAddress, scopeIdOf } from "../../../os/sockets.js";
import { readSocketAddress, writeSocketAddress } from "./native-socket-address.js";
import { gather, scatter } from "./transfers.js";

/** What the multicast natives answer for something that the system cannot do. */
const UNAVAILABLE = -2;

function unlessUnreachable(translate: (error: HostError) => JavaError): (error: HostError) => JavaError {
  return (error) =>
    error.code === "ECONNREFUSED" ? new JavaError("java/net/PortUnreachableException") : translate(error);
}

/** Whatever does not fit is lost. */
function receive(env: NativeEnv, fd: Handle, into: Uint8Array, sourceAddress?: bigint): Routine<number> {
  return awaitArrival(env, fd, () => {
    const datagram = datagramSocketOf(env, fd).receive();
    if (datagram === null) return WOULD_BLOCK;
    if (sourceAddress !== undefined) writeSocketAddress(env, sourceAddress, datagram.source);
    into.set(datagram.bytes.subarray(0, into.length));
    return Math.min(datagram.bytes.length, into.length);
  });
}

function* send(env: NativeEnv, fd: Handle, bytes: Uint8Array, target: Endpoint | null): Routine<number> {
  yield* env.waitFor(datagramSocketOf(env, fd).send(bytes, target));
  return bytes.length;
}

export const datagramChannelNatives = reporting(
  unlessUnreachable(socketException),
  nativesOf("sun/nio/ch/DatagramChannelImpl", {
    "static disconnect0(Ljava/io/FileDescriptor;Z)V": (env, fd) => env.waitFor(datagramSocketOf(env, fd).connect(null)),
    "static receive0(Ljava/io/FileDescriptor;JIJZ)I": (env, fd, address, length, source) =>
      receive(env, fd, bytesAt(env, address, length), source),
    "static send0(Ljava/io/FileDescriptor;JIJI)I": (env, fd, address, length, target) =>
      send(env, fd, bytesAt(env, address, length), readSocketAddress(env, target)),
  }),
);

export const datagramDispatcherNatives = reporting(
  unlessUnreachable(ioException),
  nativesOf("sun/nio/ch/DatagramDispatcher", {
    "static read0(Ljava/io/FileDescriptor;JI)I": (env, fd, address, length) =>
      receive(env, fd, bytesAt(env, address, length)),
    "static readv0(Ljava/io/FileDescriptor;JI)J": (env, fd, address, count) =>
      scatter(env, address, count, (into) => receive(env, fd, into)),
    "static write0(Ljava/io/FileDescriptor;JI)I": (env, fd, address, length) =>
      send(env, fd, bytesAt(env, address, length), null),
    *"static writev0(Ljava/io/FileDescriptor;JI)J"(env, fd, address, count) {
      return BigInt(yield* send(env, fd, gather(env, address, count), null));
    },
  }),
);

const v4OrNone = (address: number) => (address === 0 ? undefined : formatAddress(bytesOfInt(address)));
const interfaceOrNone = (env: NativeEnv, index: number) =>
  index === 0 ? undefined : scopedAddress(env, new Uint8Array(16), index);

/** The part of `Net` that is about multicast. */
export const { methods: multicastMethods } = nativesOf("sun/nio/ch/Net", {
  /** These four answer as on Linux. */
  "static shouldSetBothIPv4AndIPv6Options0()Z": () => true,
  "static canIPv6SocketJoinIPv4Group0()Z": () => true,
  "static canJoin6WithIPv4Group0()Z": () => false,
  "static canUseIPv6OptionsWithIPv4LocalAddress0()Z": () => true,
  "static joinOrDrop4(ZLjava/io/FileDescriptor;III)I"(env, join, fd, group, via, source) {
    const membership = { group: formatAddress(bytesOfInt(group)), via: v4OrNone(via), source: v4OrNone(source) };
    datagramSocketOf(env, fd).setMembership(membership, join);
    return 0;
  },
  "static joinOrDrop6(ZLjava/io/FileDescriptor;[BI[B)I"(env, join, fd, group, index, sender) {
    const source = sender.isNull ? undefined : formatAddress(sender.bytes());
    datagramSocketOf(env, fd).setMembership(
      { group: formatAddress(group.bytes()), via: interfaceOrNone(env, index), source },
      join,
    );
    return 0;
  },
  "static blockOrUnblock4(ZLjava/io/FileDescriptor;III)I": () => UNAVAILABLE,
  "static blockOrUnblock6(ZLjava/io/FileDescriptor;[BI[B)I": () => UNAVAILABLE,
  "static setInterface4(Ljava/io/FileDescriptor;I)V"(env, fd, address) {
    const socket = datagramSocketOf(env, fd);
    // On an IPv6 socket the library has just named the same interface by its index.
    if (socket.family === "ipv4") socket.multicastInterface = v4OrNone(address);
  },
  "static getInterface4(Ljava/io/FileDescriptor;)I": (env, fd) =>
    intOfBytes(parseAddress(datagramSocketOf(env, fd).multicastInterface ?? "0.0.0.0")),
  "static setInterface6(Ljava/io/FileDescriptor;I)V": (env, fd, index) =>
    void (datagramSocketOf(env, fd).multicastInterface = interfaceOrNone(env, index)),
  "static getInterface6(Ljava/io/FileDescriptor;)I": (env, fd) =>
    scopeIdOf(env, datagramSocketOf(env, fd).multicastInterface ?? "::"),
});
