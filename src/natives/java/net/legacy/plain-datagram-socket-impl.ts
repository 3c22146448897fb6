import type { Handle } from "../../../../classes/objects/handle.js";
import { callStatic } from "../../../../classes/static-calls.js";
import { JavaError } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { WOULD_BLOCK } from "../../../../host/descriptor.js";
import { HostError, orElse } from "../../../../host/host-error.js";
import { intOfBytes, isV6, parseAddress } from "../../../../host/ip-addresses.js";
import { type MembershipChange, type NetworkInterface, type Receipt, WILDCARDS } from "../../../../host/network.js";
import type { NativeEnv } from "../../../env.js";
import { type NativeClass, nativesOf } from "../../../native-method.js";
import { numberOf } from "../../../os/descriptors.js";
import { reporting, socketException } from "../../../os/host-errors.js";
import { addressOf, datagramSocketOf, endpointFor, newInetAddress, sendDatagram } from "../../../os/sockets.js";
import { settled } from "../../../os/waiting.js";
import { bind, blocking, create, fdOf, isNumeric, OPTIONS, setOption, SO_BINDADDR } from "./legacy-sockets.js";

/** The interface as an address, the same as a `NetworkInterface`, and whether looping back is *off*. */
const Multicast = { address: 0x10, interface: 0x1f, noLoop: 0x12 };

const socketIn = (env: NativeEnv, impl: Handle) => datagramSocketOf(env, fdOf(env, impl));
const v4AddressOf = (each: NetworkInterface) => each.addresses.find(({ address }) => !isV6(address))?.address;

function receive(env: NativeEnv, self: Handle, into: () => Uint8Array, peeks: boolean): Routine<Receipt> {
  const [fd, timeoutMs] = [fdOf(env, self), self.getInt("timeout")];
  const attempt = () => datagramSocketOf(env, fd).receive(into(), peeks) ?? WOULD_BLOCK;
  return blocking(env, fd, timeoutMs, peeks ? "Peek" : "Receive", attempt);
}

/** Gives the sender's port. */
function* receivePacket(env: NativeEnv, self: Handle, packet: Handle, peeks: boolean): Routine<number> {
  const buffer = packet.getObject("buf");
  const into = () => buffer.bytes(packet.getInt("offset"), packet.getInt("bufLength"));
  const { count, source } = yield* receive(env, self, into, peeks);
  packet.setObject("address", yield* newInetAddress(env, source.address));
  packet.setInt("port", source.port);
  packet.setInt("length", count);
  return source.port;
}

/** An IPv6 socket has each multicast option twice, once for each family. */
function setForBothFamilies(
  env: NativeEnv,
  self: Handle,
  name: "multicastHops" | "multicastLoop",
  value: number,
): void {
  const socket = socketIn(env, self);
  socket.setOption(name, value);
  if (socket.family === "ipv6") socket.setOption(`${name}6`, value);
}

function multicastOption(env: NativeEnv, self: Handle, name: "multicastHops" | "multicastLoop"): number {
  const socket = socketIn(env, self);
  return socket.option(socket.family === "ipv6" ? `${name}6` : name);
}

/** By a `NetworkInterface`, or by one of its `InetAddress`es. */
function interfaceFor(env: NativeEnv, key: Handle): NetworkInterface {
  const bytesOf = (address: string) => parseAddress(address).join();
  const matches = (each: NetworkInterface) =>
    key.class.name === "java/net/NetworkInterface"
      ? each.index === key.getInt("index")
      : each.addresses.some(({ address }) => bytesOf(address) === bytesOf(addressOf(env, key)));
  const found = env.host.network.interfaces().find(matches);
  if (found === undefined) throw new HostError("ENODEV");
  return found;
}

function setInterface(env: NativeEnv, self: Handle, key: Handle): void {
  const [socket, chosen] = [socketIn(env, self), interfaceFor(env, key)];
  socket.setMulticastInterface(v4AddressOf(chosen) ?? WILDCARDS.ipv4);
  if (socket.family === "ipv6") socket.setMulticastInterface(`${WILDCARDS.ipv6}%${chosen.name}`);
}

/** Undefined while the system chooses. */
function currentInterface(env: NativeEnv, self: Handle): NetworkInterface | undefined {
  const socket = socketIn(env, self);
  const via = socket.multicastInterface(socket.family);
  return env.host.network.interfaces().find((each) => via.endsWith(`%${each.name}`) || via === v4AddressOf(each));
}

function changeMembership(env: NativeEnv, self: Handle, change: MembershipChange, address: Handle, key: Handle): void {
  const group = addressOf(env, address).split("%")[0];
  const chosen = key.isNull ? currentInterface(env, self) : interfaceFor(env, key);
  const via = isV6(group)
    ? WILDCARDS.ipv6 + (chosen ? `%${chosen.name}` : "")
    : ((chosen && v4AddressOf(chosen)) ?? WILDCARDS.ipv4);
  socketIn(env, self).changeMembership(change, { group, via, source: undefined });
}

function* getOption(env: NativeEnv, self: Handle, option: number): Routine<Handle | null> {
  const call = (className: string, method: string, value: number | boolean) =>
    callStatic(env.area.bootClass(className), `${method}L${className};`, value) as Routine<Handle>;
  const socket = socketIn(env, self);
  if (option === SO_BINDADDR) return yield* newInetAddress(env, socket.localEndpoint().address);
  if (option === Multicast.noLoop)
    return yield* call("java/lang/Boolean", "valueOf(Z)", multicastOption(env, self, "multicastLoop") === 0);
  if (option === Multicast.address || option === Multicast.interface) {
    const chosen = currentInterface(env, self);
    if (option === Multicast.interface)
      return chosen ? yield* call("java/net/NetworkInterface", "getByIndex(I)", chosen.index) : null;
    return yield* newInetAddress(env, chosen?.addresses.at(-1)?.address ?? WILDCARDS.ipv4);
  }
  const value = socket.option(OPTIONS[option]);
  return yield* isNumeric(OPTIONS[option])
    ? call("java/lang/Integer", "valueOf(I)", value)
    : call("java/lang/Boolean", "valueOf(Z)", value !== 0);
}

const implementation = nativesOf("java/net/PlainDatagramSocketImpl", {
  "static init()V"() {},
  *"datagramSocketCreate()V"(env, self) {
    (yield* create(env, self, (family) => env.host.network.datagramSocket(family))).setOption("broadcast", 1);
  },
  "datagramSocketClose()V"(env, self) {
    const fd = self.getObject("fd");
    const number = numberOf(fd);
    fd.setInt("fd", -1);
    if (number !== -1) env.host.descriptors.close(number);
  },
  *"bind0(ILjava/net/InetAddress;)V"(env, self, port, address) {
    self.setInt("localPort", yield* bind(env, self, address, port));
  },
  "connect0(Ljava/net/InetAddress;I)V"(env, self, address, port) {
    const socket = socketIn(env, self);
    return settled(env, socket.connect(endpointFor(env, socket, address, port)));
  },
  /** Linux takes back a port that it chose itself. */
  *"disconnect0(I)V"(env, self) {
    const socket = socketIn(env, self);
    yield* settled(env, socket.connect(null));
    const { address, port } = socket.localEndpoint();
    if (port === 0) yield* settled(env, socket.bind({ address, port: self.getInt("localPort") }));
  },

  *"send0(Ljava/net/DatagramPacket;)V"(env, self, packet) {
    const target = self.getBoolean("connected")
      ? null
      : endpointFor(env, socketIn(env, self), packet.getObject("address"), packet.getInt("port"));
    const bytes = packet.getObject("buf").bytes(packet.getInt("offset"), packet.getInt("length")).slice();
    yield* sendDatagram(env, fdOf(env, self), bytes, target);
  },
  *"receive0(Ljava/net/DatagramPacket;)V"(env, self, packet) {
    yield* receivePacket(env, self, packet, false);
  },
  "peekData(Ljava/net/DatagramPacket;)I": (env, self, packet) => receivePacket(env, self, packet, true),
  *"peek(Ljava/net/InetAddress;)I"(env, self, sender) {
    const { source } = yield* receive(env, self, () => new Uint8Array(1), true);
    if (!isV6(source.address)) sender.getObject("holder").setInt("address", intOfBytes(parseAddress(source.address)));
    return source.port;
  },
  "dataAvailable()I": (env, self) => orElse(() => socketIn(env, self).available(), -1),

  "setTimeToLive(I)V": (env, self, hops) => setForBothFamilies(env, self, "multicastHops", hops),
  "setTTL(B)V": (env, self, hops) => setForBothFamilies(env, self, "multicastHops", hops & 0xff),
  "getTimeToLive()I": (env, self) => multicastOption(env, self, "multicastHops"),
  "getTTL()B": (env, self) => (multicastOption(env, self, "multicastHops") << 24) >> 24,
  "join(Ljava/net/InetAddress;Ljava/net/NetworkInterface;)V": (env, self, group, via) =>
    changeMembership(env, self, "join", group, via),
  "leave(Ljava/net/InetAddress;Ljava/net/NetworkInterface;)V": (env, self, group, via) =>
    changeMembership(env, self, "drop", group, via),
  "socketGetOption(I)Ljava/lang/Object;": getOption,
  "socketSetOption0(ILjava/lang/Object;)V"(env, self, option, value) {
    if (option === Multicast.address || option === Multicast.interface) return setInterface(env, self, value);
    if (option === Multicast.noLoop)
      return setForBothFamilies(env, self, "multicastLoop", Number(!value.getBoolean("value")));
    const name = OPTIONS[option];
    setOption(socketIn(env, self), name, isNumeric(name) ? value.getInt("value") : Number(value.getBoolean("value")));
  },
});

const failure = (error: HostError) =>
  error.code === "ECONNREFUSED"
    ? new JavaError("java/net/PortUnreachableException", "ICMP Port Unreachable")
    : socketException(error);

export const plainDatagramSocketNatives: readonly NativeClass[] = [
  nativesOf("java/net/AbstractPlainDatagramSocketImpl", {
    "static isReusePortAvailable0()Z": (env) => env.host.network.sharesPorts,
  }),
  reporting(failure, implementation),
];
