import type { Handle } from "../../../../classes/objects/handle.js";
import { construct } from "../../../../classes/static-calls.js";
import type { Routine } from "../../../../control/routine.js";
import { POLLERR, POLLHUP, POLLIN, POLLOUT } from "../../../../host/descriptor.js";
import { HostError } from "../../../../host/host-error.js";
import { isDatagramSocket, isStreamSocket, SOCKET_OPTIONS, type SocketOption } from "../../../../host/network.js";
import { WINSOCK_OPTIONS } from "../../../../host/windows/constants.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { descriptorOf, numberOf } from "../../../os/descriptors.js";
import { reporting, socketException } from "../../../os/host-errors.js";
import {
  accept,
  connect,
  endpointFor,
  hasIpV6,
  newInetAddress,
  socketOf,
  streamSocketOf,
} from "../../../os/sockets.js";
import { polling, retrying, settled } from "../../../os/waiting.js";
import { multicastMethods } from "./datagrams.js";
import { POLLNVAL } from "./selectors.js";

const SHUT_RD = 0;
const SHUT_WR = 1;

/** The library has its own system's numbers. */
function optionNamed({ image }: NativeEnv, level: number, number: number): SocketOption {
  const options = image.isWindows ? WINSOCK_OPTIONS : SOCKET_OPTIONS;
  const names = Object.keys(options) as SocketOption[];
  const name = names.find((each) => options[each]![0] === level && options[each]![1] === number);
  if (name === undefined) throw new HostError("ENOPROTOOPT");
  return name;
}

function* poll(env: NativeEnv, fd: Handle, interest: number, timeoutMs: bigint): Routine<number> {
  const { descriptors } = env.host;
  const readiness = () => descriptors.find(numberOf(fd))?.readiness(interest) ?? POLLNVAL;
  const descriptor = descriptors.find(numberOf(fd));
  return Math.max(0, yield* polling(env, descriptor ? [descriptor] : [], Number(timeoutMs), readiness));
}

const { className, methods } = nativesOf("sun/nio/ch/Net", {
  "static initIDs()V"() {},
  "static isIPv6Available0()Z": hasIpV6,
  "static isReusePortAvailable0()Z": (env) => env.host.network.sharesPorts,
  "static isExclusiveBindAvailable()I": (env) => (env.image.isWindows ? 1 : -1),
  /** Where that is needed, the host sees to it. */
  "static shouldShutdownWriteBeforeClose0()Z": () => false,
  "static pollinValue()S": () => POLLIN,
  "static polloutValue()S": () => POLLOUT,
  "static pollerrValue()S": () => POLLERR,
  "static pollhupValue()S": () => POLLHUP,
  "static pollnvalValue()S": () => POLLNVAL,
  "static pollconnValue()S": () => POLLOUT,

  *"static socket0(ZZZZ)I"(env, prefersV6, isStream, reusesAddress) {
    const { network, descriptors } = env.host;
    const family = prefersV6 && (yield* hasIpV6(env)) ? "ipv6" : "ipv4";
    const socket = isStream ? network.streamSocket(family) : network.datagramSocket(family);
    // On Windows the option would let this socket take an address that is in use.
    if (reusesAddress && !env.image.isWindows) socket.setOption("reuseAddress", 1);
    return descriptors.add(socket);
  },
  "static bind0(Ljava/io/FileDescriptor;ZZLjava/net/InetAddress;I)V"(env, fd, _prefersV6, isExclusive, address, port) {
    const socket = socketOf(env, fd);
    return settled(env, socket.bind(endpointFor(env, socket, address, port), isExclusive));
  },
  "static listen(Ljava/io/FileDescriptor;I)V": (env, fd, backlog) => streamSocketOf(env, fd).listen(backlog),
  *"static connect0(ZLjava/io/FileDescriptor;Ljava/net/InetAddress;I)I"(env, _prefersV6, fd, address, port) {
    const socket = socketOf(env, fd);
    const remote = endpointFor(env, socket, address, port);
    if (!isDatagramSocket(socket)) return yield* connect(env, fd, remote);
    yield* settled(env, socket.connect(remote));
    return 1;
  },
  *"static pollConnect(Ljava/io/FileDescriptor;J)Z"(env, fd, timeoutMs) {
    return (yield* poll(env, fd, POLLOUT, timeoutMs)) !== 0 && streamSocketOf(env, fd).finishConnecting();
  },
  *"static accept(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)I"(
    env,
    fd,
    into,
    peer,
  ) {
    const status = yield* accept(env, fd, into);
    if (status < 0) return status;
    const { address, port } = socketOf(env, into).remoteEndpoint();
    const type = env.area.bootClass("java/net/InetSocketAddress");
    peer.setElement(0, yield* construct(type, "(Ljava/net/InetAddress;I)V", yield* newInetAddress(env, address), port));
    return status;
  },
  "static shutdown(Ljava/io/FileDescriptor;I)V"(env, fd, how) {
    const socket = descriptorOf(env, fd);
    try {
      if (isStreamSocket(socket) && how !== SHUT_WR) socket.shutDownInput();
      if (isStreamSocket(socket) && how !== SHUT_RD) socket.shutDownOutput();
    } catch (error) {
      if (!(error instanceof HostError && error.code === "ENOTCONN")) throw error;
    }
  },

  "static localPort(Ljava/io/FileDescriptor;)I": (env, fd) => socketOf(env, fd).localEndpoint().port,
  "static localInetAddress(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;": (env, fd) =>
    newInetAddress(env, socketOf(env, fd).localEndpoint().address),
  "static remotePort(Ljava/io/FileDescriptor;)I": (env, fd) => socketOf(env, fd).remoteEndpoint().port,
  "static remoteInetAddress(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;": (env, fd) =>
    newInetAddress(env, socketOf(env, fd).remoteEndpoint().address),
  "static getIntOption0(Ljava/io/FileDescriptor;ZII)I": (env, fd, _converts, level, number) =>
    socketOf(env, fd).option(optionNamed(env, level, number)),
  "static setIntOption0(Ljava/io/FileDescriptor;ZIIIZ)V": (env, fd, _converts, level, number, value) =>
    socketOf(env, fd).setOption(optionNamed(env, level, number), value),

  "static poll(Ljava/io/FileDescriptor;IJ)I": poll,
  "static available(Ljava/io/FileDescriptor;)I": (env, fd) => descriptorOf(env, fd).available(),
  "static sendOOB(Ljava/io/FileDescriptor;B)I": (env, fd, byte) =>
    retrying(
      env,
      () => descriptorOf(env, fd),
      () => streamSocketOf(env, fd).sendUrgent(byte),
    ),
});

export const netNatives = reporting(socketException, { className, methods: { ...methods, ...multicastMethods } });

export const asynchronousSocketChannelNatives = reporting(
  socketException,
  nativesOf("sun/nio/ch/UnixAsynchronousSocketChannelImpl", {
    "static checkConnect(I)V": (env, fd) => void streamSocketOf(env, fd).finishConnecting(),
  }),
);
