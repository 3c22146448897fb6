import type { Handle } from "../../../classes/objects/handle.js";
import { construct } from "../../../classes/static-calls.js";
import type { Routine } from "../../../control/routine.js";
import { HostError } from "../../../host/host-error.js";
import type { InterfaceAddress, NetworkInterface } from "../../../host/network.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { reporting, socketException } from "../../os/host-errors.js";
import { bytesOfInt, formatAddress, intOfBytes, parseAddress } from "../../../host/ip-addresses.js";
import { addressOf, hasIpV6, newInetAddress } from "../../os/sockets.js";

const CLASS_NAME = "java/net/NetworkInterface";

const isAliasOf = (parent: NetworkInterface, each: NetworkInterface) => each.name.startsWith(`${parent.name}:`);

function* newBinding(
  env: NativeEnv,
  owner: Handle,
  source: NetworkInterface,
  { address, prefixLength, broadcast }: InterfaceAddress,
): Routine<Handle> {
  const binding = yield* construct(env.area.bootClass("java/net/InterfaceAddress"), "()V");
  const isV6 = address.includes(":");
  const inetAddress = yield* newInetAddress(env, isV6 ? `${address}%${source.name}` : address);
  binding.setObject("address", inetAddress);
  env.memory.view.setInt16(binding.slotOf("maskLength"), prefixLength, true);
  if (isV6) {
    inetAddress.getObject("holder6").setObject("scope_ifname", owner);
  } else if (!source.isLoopback && !source.isPointToPoint) {
    const highest = formatAddress(bytesOfInt(intOfBytes(parseAddress(address)) | (2 ** (32 - prefixLength) - 1)));
    binding.setObject("broadcast", yield* newInetAddress(env, broadcast ?? highest));
  }
  return binding;
}

/** An interface also has the addresses of its aliases, which are its children. */
function* newInterface(env: NativeEnv, source: NetworkInterface, all: readonly NetworkInterface[]): Routine<Handle> {
  const { objects } = env;
  const object = yield* construct(env.area.bootClass(CLASS_NAME), "()V");
  const withV6 = yield* hasIpV6(env);
  const aliases = all.filter((each) => isAliasOf(source, each));
  const bindings = [];
  // HotSpot lists addresses, and interfaces, in the reverse of the system's order.
  for (const each of [source, ...aliases].flatMap(({ addresses }) => addresses).toReversed()) {
    if (withV6 || !each.address.includes(":")) bindings.push(yield* newBinding(env, object, source, each));
  }
  object.setObject("name", objects.newString(source.name));
  object.setObject("displayName", object.getObject("name"));
  object.setInt("index", source.index);
  object.setObject("bindings", objects.arrayOf("java/net/InterfaceAddress", bindings));
  object.setObject(
    "addrs",
    objects.arrayOf(
      "java/net/InetAddress",
      bindings.map((binding) => binding.getObject("address")),
    ),
  );
  const children = [];
  for (const alias of aliases.toReversed()) {
    const child = yield* newInterface(env, alias, all);
    child.setObject("parent", object);
    children.push(child);
  }
  object.setBoolean("virtual", source.name.includes(":"));
  object.setObject("childs", objects.arrayOf(CLASS_NAME, children));
  return object;
}

function* findInterface(env: NativeEnv, matches: (each: NetworkInterface) => boolean): Routine<Handle | null> {
  const all = env.host.network.interfaces();
  const found = all.find(matches);
  return found === undefined ? null : yield* newInterface(env, found, all);
}

function hasAddress(env: NativeEnv, inetAddress: Handle): (each: NetworkInterface) => boolean {
  const wanted = parseAddress(addressOf(env, inetAddress)).join();
  return (each) => each.addresses.some(({ address }) => parseAddress(address).join() === wanted);
}

function named(env: NativeEnv, name: Handle): NetworkInterface {
  const found = env.host.network.interfaces().find((each) => each.name === name.text);
  if (found === undefined) throw new HostError("ENODEV");
  return found;
}

export const networkInterfaceNatives = reporting(
  socketException,
  nativesOf(CLASS_NAME, {
    "static init()V"() {},
    *"static getAll()[Ljava/net/NetworkInterface;"(env) {
      const all = env.host.network.interfaces();
      const objects = [];
      for (const each of all.toReversed()) {
        if (!all.some((parent) => isAliasOf(parent, each))) objects.push(yield* newInterface(env, each, all));
      }
      return objects.length === 0 ? null : env.objects.arrayOf(CLASS_NAME, objects);
    },
    "static getByName0(Ljava/lang/String;)Ljava/net/NetworkInterface;": (env, name) =>
      findInterface(env, (each) => each.name === name.text),
    "static getByIndex0(I)Ljava/net/NetworkInterface;": (env, index) =>
      findInterface(env, (each) => each.index === index),
    "static getByInetAddress0(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;": (env, address) =>
      findInterface(env, hasAddress(env, address)),
    "static boundInetAddress0(Ljava/net/InetAddress;)Z": (env, address) =>
      env.host.network.interfaces().some(hasAddress(env, address)),
    "static isUp0(Ljava/lang/String;I)Z": (env, name) => named(env, name).isUp,
    "static isLoopback0(Ljava/lang/String;I)Z": (env, name) => named(env, name).isLoopback,
    "static isP2P0(Ljava/lang/String;I)Z": (env, name) => named(env, name).isPointToPoint,
    "static supportsMulticast0(Ljava/lang/String;I)Z": (env, name) => named(env, name).supportsMulticast,
    "static getMTU0(Ljava/lang/String;I)I": (env, name) => named(env, name).mtu,
    "static getMacAddr0([BLjava/lang/String;I)[B"(env, _address, name) {
      const { hardwareAddress } = named(env, name);
      return hardwareAddress && env.objects.newBytes(hardwareAddress);
    },
  }),
);
