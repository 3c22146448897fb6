import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { WOULD_BLOCK } from "../../../../host/descriptor.js";
import { HostError } from "../../../../host/host-error.js";
import type { Membership, MembershipChange } from "../../../../host/network.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt } from "../../../os/c-memory.js";
import { ioException, reporting, socketException } from "../../../os/host-errors.js";
import { bytesOfInt, formatAddress, intOfBytes, parseAddress } from "../../../../host/ip-addresses.js";
import { awaitArrival, datagramSocketOf, scopedAddress, scopeIdOf, sendDatagram } from "../../../os/sockets.js";
import { settled } from "../../../os/waiting.js";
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
    const receipt = datagramSocketOf(env, fd).receive(into);
    if (receipt === null) return WOULD_BLOCK;
    if (sourceAddress !== undefined) writeSocketAddress(env, sourceAddress, receipt.source);
    return receipt.count;
  });
}

/** The refusal of an earlier datagram means nothing to a socket that is no longer connected. */
function* receiveFrom(
  env: NativeEnv,
  fd: Handle,
  into: Uint8Array,
  source: bigint,
  isConnected: boolean,
): Routine<number> {
  for (;;) {
    try {
      return yield* receive(env, fd, into, source);
    } catch (error) {
      if (isConnected || !(error instanceof HostError && error.code === "ECONNREFUSED")) throw error;
    }
  }
}

export const datagramChannelNatives = reporting(
  unlessUnreachable(socketException),
  nativesOf("sun/nio/ch/DatagramChannelImpl", {
    "static disconnect0(Ljava/io/FileDescriptor;Z)V": (env, fd) =>
      settled(env, datagramSocketOf(env, fd).connect(null)),
    "static receive0(Ljava/io/FileDescriptor;JIJZ)I": (env, fd, address, length, source, isConnected) =>
      receiveFrom(env, fd, bytesAt(env, address, length), source, isConnected),
    "static send0(Ljava/io/FileDescriptor;JIJI)I": (env, fd, address, length, target) =>
      sendDatagram(env, fd, bytesAt(env, address, length), readSocketAddress(env, target)),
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
      sendDatagram(env, fd, bytesAt(env, address, length), null),
    *"static writev0(Ljava/io/FileDescriptor;JI)J"(env, fd, address, count) {
      return BigInt(yield* sendDatagram(env, fd, gather(env, address, count), null));
    },
  }),
);

const v4Of = (address: number) => formatAddress(bytesOfInt(address));
const interfaceAt = (env: NativeEnv, index: number) => scopedAddress(env, new Uint8Array(16), index);

function changeMembership(env: NativeEnv, fd: Handle, change: MembershipChange, membership: Membership): number {
  try {
    datagramSocketOf(env, fd).changeMembership(change, membership);
    return 0;
  } catch (error) {
    if (error instanceof HostError && ["ENOSYS", "ENOPROTOOPT", "ENOTSUP"].includes(error.code)) return UNAVAILABLE;
    throw error;
  }
}

const membership4 = (group: number, via: number, source: number): Membership => ({
  group: v4Of(group),
  via: v4Of(via),
  source: source === 0 ? undefined : v4Of(source),
});

const membership6 = (env: NativeEnv, group: Handle, index: number, source: Handle): Membership => ({
  group: formatAddress(group.bytes()),
  via: interfaceAt(env, index),
  source: source.isNull ? undefined : formatAddress(source.bytes()),
});

/** The part of `Net` that is about multicast. */
export const { methods: multicastMethods } = nativesOf("sun/nio/ch/Net", {
  /** These four answer as on Linux. */
  "static shouldSetBothIPv4AndIPv6Options0()Z": () => true,
  "static canIPv6SocketJoinIPv4Group0()Z": () => true,
  "static canJoin6WithIPv4Group0()Z": () => false,
  "static canUseIPv6OptionsWithIPv4LocalAddress0()Z": () => true,
  "static joinOrDrop4(ZLjava/io/FileDescriptor;III)I": (env, joins, fd, ...rest) =>
    changeMembership(env, fd, joins ? "join" : "drop", membership4(...rest)),
  "static joinOrDrop6(ZLjava/io/FileDescriptor;[BI[B)I": (env, joins, fd, ...rest) =>
    changeMembership(env, fd, joins ? "join" : "drop", membership6(env, ...rest)),
  "static blockOrUnblock4(ZLjava/io/FileDescriptor;III)I": (env, blocks, fd, ...rest) =>
    changeMembership(env, fd, blocks ? "block" : "unblock", membership4(...rest)),
  "static blockOrUnblock6(ZLjava/io/FileDescriptor;[BI[B)I": (env, blocks, fd, ...rest) =>
    changeMembership(env, fd, blocks ? "block" : "unblock", membership6(env, ...rest)),
  "static setInterface4(Ljava/io/FileDescriptor;I)V": (env, fd, address) =>
    datagramSocketOf(env, fd).setMulticastInterface(v4Of(address)),
  "static getInterface4(Ljava/io/FileDescriptor;)I": (env, fd) =>
    intOfBytes(parseAddress(datagramSocketOf(env, fd).multicastInterface("ipv4"))),
  "static setInterface6(Ljava/io/FileDescriptor;I)V": (env, fd, index) =>
    datagramSocketOf(env, fd).setMulticastInterface(interfaceAt(env, index)),
  "static getInterface6(Ljava/io/FileDescriptor;)I": (env, fd) =>
    scopeIdOf(env, datagramSocketOf(env, fd).multicastInterface("ipv6")),
});
