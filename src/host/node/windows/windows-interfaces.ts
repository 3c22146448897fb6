import { formatAddress } from "../../ip-addresses.js";
import type { NetworkInterface } from "../../network.js";
import { viewOf, wideText } from "../../windows/win32.js";
import type { SystemLibraries } from "./system-libraries.js";
import { AddressFamily } from "./winsock.js";

/** `sockaddr_in` and `sockaddr_in6`. */
export const SockAddr = { port: 2, ipv4: 4, ipv6: 8, scopeId: 24, size: 28 } as const;
/** `IP_ADAPTER_ADDRESSES`. It and the entries of its lists have their successor in the same place. */
const Adapter = {
  ...{ index: 4, next: 8, unicast: 24, nameServers: 48, domain: 56, name: 72, hardware: 80, hardwareLength: 88 },
  ...{ flags: 92, mtu: 96, type: 100, status: 104, index6: 108 },
} as const;
const AddressEntry = { address: 16, prefixLength: 56 } as const;
const Type = { ppp: 23, loopback: 24, tunnel: 131 } as const;
const NO_MULTICAST = 0x10;
const UP = 1;
const BUFFER_OVERFLOW = 111;
const NO_DATA = 232;

export function ipAt(bytes: Uint8Array): string {
  const isV4 = viewOf(bytes).getUint16(0, true) === AddressFamily.ipv4;
  return formatAddress(
    isV4 ? bytes.subarray(SockAddr.ipv4, SockAddr.ipv6) : bytes.subarray(SockAddr.ipv6, SockAddr.scopeId),
  );
}

export function adapters(system: SystemLibraries): (NetworkInterface & { servers: string[]; domain: string })[] {
  const size = Int32Array.of(16384);
  let bytes: Uint8Array, result;
  do result = system.c.GetAdaptersAddresses(0, 0, null, (bytes = new Uint8Array(size[0])), size);
  while (result === BUFFER_OVERFLOW);
  if (result === NO_DATA) return [];
  if (result !== 0) throw system.error(result);

  // Every pointer leads to somewhere in the buffer.
  const base = system.koffi.address(bytes);
  const view = viewOf(bytes);
  const word = (at: number) => view.getInt32(at, true);
  const follow = (at: number) => Number(view.getBigUint64(at, true) - base);
  const listFrom = (first: number): number[] => (first < 0 ? [] : [first, ...listFrom(follow(first + Adapter.next))]);
  const addressOf = (entry: number) => ipAt(bytes.subarray(follow(entry + AddressEntry.address)));
  const textAt = (at: number) => (follow(at) < 0 ? "" : wideText(bytes.subarray(follow(at))));
  return listFrom(0).map((at) => {
    const hardware = bytes.slice(at + Adapter.hardware, at + Adapter.hardware + word(at + Adapter.hardwareLength));
    const type = word(at + Adapter.type);
    return {
      name: textAt(at + Adapter.name),
      index: word(at + Adapter.index) || word(at + Adapter.index6),
      addresses: listFrom(follow(at + Adapter.unicast)).map((entry) => ({
        address: addressOf(entry),
        prefixLength: bytes[entry + AddressEntry.prefixLength],
      })),
      isUp: word(at + Adapter.status) === UP,
      hardwareAddress: hardware.some((byte) => byte !== 0) ? hardware : null,
      mtu: word(at + Adapter.mtu),
      isLoopback: type === Type.loopback,
      isPointToPoint: type === Type.ppp || type === Type.tunnel,
      supportsMulticast: !(word(at + Adapter.flags) & NO_MULTICAST),
      servers: listFrom(follow(at + Adapter.nameServers)).map(addressOf),
      domain: textAt(at + Adapter.domain),
    };
  });
}

/** The index of the interface that an IPv6 address names, or 0. */
export function indexOfZone(system: SystemLibraries, address: string): number {
  const start = address.indexOf("%") + 1;
  return start && (adapters(system).find(({ name }) => name === address.slice(start))?.index ?? 0);
}

export function inZone(system: SystemLibraries, index: number, address: string): string {
  const zone = index === 0 ? undefined : adapters(system).find((adapter) => adapter.index === index);
  return zone ? `${address}%${zone.name}` : address;
}
