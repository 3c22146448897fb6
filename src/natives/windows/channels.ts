// What the Windows library's channels need beyond the natives that it has in common with Linux's.
import type { Handle } from "../../classes/objects/handle.js";
import { JavaError } from "../../control/java-error.js";
import { EPOLL_CTL_ADD, EPOLL_CTL_DEL, EPOLL_CTL_MOD, EPOLLONESHOT, type Selector } from "../../host/events.js";
import { OpenFile } from "../../host/file-system.js";
import { HostError } from "../../host/host-error.js";
import type { SocketOption } from "../../host/network.js";
import { ALLOCATION_GRANULARITY } from "../../host/windows/constants.js";
import type { NativeEnv } from "../env.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { bytesAt, offsetOf } from "../os/c-memory.js";
import { awaited, descriptorOf, type Soon, write } from "../os/descriptors.js";
import { errnoOf, ioException, reporting, socketException } from "../os/host-errors.js";
import { socketOf } from "../os/sockets.js";
import { polling } from "../os/waiting.js";
import { gather } from "../sun/nio/ch/transfers.js";
import { descriptorAt, newHandle } from "./win32.js";

/** wepoll's operations, from 1, as the host's. */
const OPERATIONS = [EPOLL_CTL_ADD, EPOLL_CTL_MOD, EPOLL_CTL_DEL];
const WEPOLL_ONESHOT = 1 << 31;
/** An event is laid out here as a word of readiness and, after a gap, 64 bits for the socket. */
const Event = { readiness: 0, socket: 8, size: 16 } as const;
/** `IP_PMTUDISC_DO` and `IP_PMTUDISC_DONT`. */
const PathDiscovery = { on: 1, off: 2 } as const;

function writeOrAppend(env: NativeEnv, fd: Handle, bytes: Uint8Array, appends: boolean): Soon<number> {
  const file = descriptorOf(env, fd);
  return appends && file instanceof OpenFile ? file.append(bytes) : write(env, fd, bytes);
}

/** The volume's serial number, and the halves of the file's index. */
function keyOf(env: NativeEnv, fd: Handle): bigint[] {
  const { dev, ino } = descriptorOf(env, fd).status();
  return [dev, ino >> 32n, BigInt.asUintN(32, ino)];
}

const selectorAt = (env: NativeEnv, handle: bigint) => descriptorAt(env, handle) as Selector;

const getter = (name: SocketOption) => (env: NativeEnv, fd: number) => socketOf(env, fd).option(name);
const setter = (name: SocketOption) => (env: NativeEnv, fd: number, value: number) =>
  socketOf(env, fd).setOption(name, value);
const discovery = (isV6: boolean) => (isV6 ? "pathDiscovery6" : "pathDiscovery");

function socketFailure(error: HostError): JavaError {
  const isReset = error.code === "ECONNRESET";
  return isReset ? new JavaError("java/net/SocketException", "Connection reset by peer") : socketException(error);
}

export const channelNatives = (): NativeClass[] => [
  ...[
    nativesOf("sun/nio/ch/FileChannelImpl", { "static initIDs()J": () => BigInt(ALLOCATION_GRANULARITY) }),
    nativesOf("sun/nio/ch/FileDispatcherImpl", {
      "static allocationGranularity0()J": () => BigInt(ALLOCATION_GRANULARITY),
      "static write0(Ljava/io/FileDescriptor;JIZ)I": (env, fd, address, length, appends) =>
        writeOrAppend(env, fd, bytesAt(env, address, length), appends),
      *"static writev0(Ljava/io/FileDescriptor;JIZ)J"(env, fd, address, count, appends) {
        return BigInt(yield* awaited(writeOrAppend(env, fd, gather(env, address, count), appends)));
      },
      /** A second number keeps the file open for a mapping. */
      "static duplicateHandle(J)J": (env, handle) => newHandle(env, descriptorAt(env, handle)),
      "static setDirect0(Ljava/io/FileDescriptor;Ljava/nio/CharBuffer;)I"() {
        throw new HostError("ENOTSUP", "Dalgona has no direct I/O on Windows");
      },
    }),
    nativesOf("sun/nio/ch/FileKey", {
      "init(Ljava/io/FileDescriptor;)V"(env, self, fd) {
        const fields = ["dwVolumeSerialNumber", "nFileIndexHigh", "nFileIndexLow"];
        keyOf(env, fd).forEach((part, index) => self.setLong(fields[index], part));
      },
      "static init(Ljava/io/FileDescriptor;[I)V": (env, fd, into) => into.ints().set(keyOf(env, fd).map(Number)),
    }),
    nativesOf("sun/nio/ch/IOUtil", {
      /** Says that the library must find its own. */
      "static randomBytes([B)Z": () => false,
    }),
    nativesOf("sun/nio/ch/WEPoll", {
      "static eventSize()I": () => Event.size,
      "static eventsOffset()I": () => Event.readiness,
      "static dataOffset()I": () => Event.socket,
      "static create()J": (env) => newHandle(env, env.host.events.selector()),
      "static close(J)V": (env, self) => env.host.descriptors.close(Number(self)),
      "static ctl(JIJI)I"(env, self, operation, socket, events) {
        const interest = events & WEPOLL_ONESHOT ? (events & ~WEPOLL_ONESHOT) | EPOLLONESHOT : events;
        return errnoOf(() =>
          selectorAt(env, self).control(OPERATIONS[operation - 1], Number(socket), descriptorAt(env, socket), interest),
        );
      },
      *"static wait(JJII)I"(env, self, address, capacity, timeoutMs) {
        const selector = selectorAt(env, self);
        const pairs = new Int32Array(2 * capacity);
        const count = yield* polling(env, [selector], timeoutMs, () => selector.collect(pairs));
        for (let index = 0, at = offsetOf(env, address); index < count; index++, at += Event.size) {
          env.memory.view.setInt32(at + Event.readiness, pairs[2 * index], true);
          env.memory.view.setBigInt64(at + Event.socket, BigInt(pairs[2 * index + 1]), true);
        }
        return count;
      },
    }),
  ].map((natives) => reporting(ioException, natives)),
  ...[
    nativesOf("sun/nio/ch/SocketDispatcher", {
      "static write0(Ljava/io/FileDescriptor;JI)I": (env, fd, address, length) =>
        write(env, fd, bytesAt(env, address, length)),
      *"static writev0(Ljava/io/FileDescriptor;JI)J"(env, fd, address, count) {
        return BigInt(yield* awaited(write(env, fd, gather(env, address, count))));
      },
      "static close0(I)V": (env, fd) => env.host.descriptors.close(fd),
    }),
    nativesOf("sun/nio/ch/UnixDomainSockets", {
      /** Says that the system has none. */
      "static init()Z": () => false,
    }),
    nativesOf("jdk/net/WindowsSocketOptions", {
      "static keepAliveOptionsSupported0()Z": () => true,
      "static getTcpKeepAliveTime0(I)I": getter("keepAliveIdle"),
      "static getTcpKeepAliveIntvl0(I)I": getter("keepAliveInterval"),
      "static getTcpKeepAliveProbes0(I)I": getter("keepAliveCount"),
      "static setTcpKeepAliveTime0(II)V": setter("keepAliveIdle"),
      "static setTcpKeepAliveIntvl0(II)V": setter("keepAliveInterval"),
      "static setTcpKeepAliveProbes0(II)V": setter("keepAliveCount"),
      "static getIpDontFragment0(IZ)Z": (env, fd, isV6) => getter(discovery(isV6))(env, fd) === PathDiscovery.on,
      "static setIpDontFragment0(IZZ)V": (env, fd, isOn, isV6) =>
        setter(discovery(isV6))(env, fd, isOn ? PathDiscovery.on : PathDiscovery.off),
    }),
  ].map((natives) => reporting(socketFailure, natives)),
  nativesOf("sun/nio/ch/Net", { "static canUseIPv6OptionsWithIPv4LocalAddress0()Z": () => false }),
];
