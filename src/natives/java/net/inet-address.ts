import type { Handle } from "../../../classes/objects/handle.js";
import { JavaError } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import type { HostError } from "../../../host/host-error.js";
import type { NativeEnv } from "../../env.js";
import { type NativeClass, nativesOf } from "../../native-method.js";
import { formatAddress, isV6 } from "../../../host/ip-addresses.js";
import { hasIpV6, newInetAddress, scopedAddress } from "../../os/sockets.js";
import { isReachable } from "./reachability.js";

/** The values of `InetAddress.preferIPv6Address` other than "as the system orders them". */
const V4_FIRST = 0;
const V6_FIRST = 1;
/** The bits of a `LookupPolicy`, which says the same from Java 21 on. */
const Policy = { v4: 1, v6: 2, v4First: 4, v6First: 8 } as const;

const unknownHost = (message: string | null) => new JavaError("java/net/UnknownHostException", message);

function* lookUp(env: NativeEnv, name: string, select: (addresses: string[]) => string[]): Routine<Handle> {
  const found = env.host.network
    .lookUp(name)
    .catch((error: HostError) => Promise.reject(unknownHost(`${name}: ${error.message}`)));
  const addresses = [];
  for (const address of select(yield* env.waitFor(found))) addresses.push(yield* newInetAddress(env, address, name));
  if (addresses.length === 0) throw unknownHost(`${name}: No address associated with hostname`);
  return env.objects.arrayOf("java/net/InetAddress", addresses);
}

function nameOf(env: NativeEnv, _self: Handle, address: Handle): Routine<string> {
  return env.waitFor(
    env.host.network.nameOf(formatAddress(address.bytes())).catch(() => Promise.reject(unknownHost(null))),
  );
}

export const inetAddressNatives: readonly NativeClass[] = [
  ...["InetAddress", "Inet4Address", "Inet6Address", "DatagramPacket"].map((name) =>
    nativesOf(`java/net/${name}`, { "static init()V"() {} }),
  ),
  nativesOf("java/net/InetAddress", { "static isIPv4Available()Z": () => true }),
  nativesOf("java/net/InetAddressImplFactory", { "static isIPv6Supported()Z": hasIpV6 }),
  nativesOf("java/net/Inet4AddressImpl", {
    "getLocalHostName()Ljava/lang/String;": (env) => env.host.system.hostName(),
    "lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;": (env, _self, name) =>
      lookUp(env, name.text, (addresses) => addresses.filter((address) => !isV6(address))),
    "getHostByAddr([B)Ljava/lang/String;": nameOf,
    "isReachable0([BI[BI)Z": (env, _self, address, timeoutMs, source, hops) =>
      isReachable(env, {
        address: formatAddress(address.bytes()),
        timeoutMs,
        source: source.isNull ? null : formatAddress(source.bytes()),
        hops,
      }),
  }),
  nativesOf("java/net/Inet6AddressImpl", {
    "getLocalHostName()Ljava/lang/String;": (env) => env.host.system.hostName(),
    "lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;"(env, _self, name) {
      const preference = env.memory.int(env.area.bootClass("java/net/InetAddress").field("preferIPv6Address").offset);
      const rank = (address: string) => Number(preference === (isV6(address) ? V4_FIRST : V6_FIRST));
      return lookUp(env, name.text, (addresses) => addresses.sort((a, b) => rank(a) - rank(b)));
    },
    "lookupAllHostAddr(Ljava/lang/String;I)[Ljava/net/InetAddress;"(env, _self, name, policy) {
      const isWanted = (address: string) => policy & (isV6(address) ? Policy.v6 : Policy.v4);
      const rank = (address: string) => policy & (isV6(address) ? Policy.v4First : Policy.v6First);
      return lookUp(env, name.text, (addresses) => addresses.filter(isWanted).sort((a, b) => rank(a) - rank(b)));
    },
    "getHostByAddr([B)Ljava/lang/String;": nameOf,
    "isReachable0([BII[BII)Z": (env, _self, address, scopeId, timeoutMs, source, hops, sourceScopeId) =>
      isReachable(env, {
        address: scopedAddress(env, address.bytes(), scopeId),
        timeoutMs,
        source: source.isNull ? null : scopedAddress(env, source.bytes(), sourceScopeId),
        hops,
      }),
  }),
];
