import { isV6, parseAddress } from "../../ip-addresses.js";
import type { InterfaceAddress } from "../../network.js";
import { readText } from "../node-paths.js";
import { AddressFamily, IfAddrs, SockAddr } from "./abi.js";
import type { Kernel } from "./kernel.js";

const countBits = (bytes: Uint8Array) => bytes.reduce((bits, byte) => bits + Math.clz32((~byte << 24) | 0x800000), 0);

/** The IP addresses of each interface, whether it is up or not. One with an alias is under the alias. */
export function interfaceAddresses({ libc, address: room }: Kernel): Map<string, InterfaceAddress[]> {
  const { koffi } = libc;
  const pointerAt = (entry: bigint, offset: number) => koffi.decode(entry, offset, "void *") as bigint | null;
  /** Copies a `sockaddr` into `room`, and gives its family's layout. */
  const load = (pointer: bigint | null) => {
    const number = pointer && (koffi.decode(pointer, "uint16") as number);
    const family = (["ipv4", "ipv6"] as const).find((each) => AddressFamily[each] === number);
    if (family === undefined) return null;
    room.clear().bytes.set(koffi.decode(pointer, "uint8", SockAddr[family].size) as Uint8Array);
    return family;
  };
  const list = new BigUint64Array(1);
  libc.call("getifaddrs", list);
  const found = new Map<string, InterfaceAddress[]>();
  try {
    for (let entry: bigint | null = list[0]; entry; entry = pointerAt(entry, IfAddrs.next)) {
      const family = load(pointerAt(entry, IfAddrs.address));
      if (family === null) continue;
      const address = room.get().address.split("%")[0];
      load(pointerAt(entry, IfAddrs.mask));
      const start = SockAddr[family].address;
      const prefixLength = countBits(room.bytes.subarray(start, start + (family === "ipv4" ? 4 : 16)));
      const broadcast = load(pointerAt(entry, IfAddrs.broadcast)) ? room.get().address : undefined;
      const name = koffi.decode(entry, IfAddrs.name, "str") as string;
      // The C library repeats the address where no other was set.
      const entries = [
        ...(found.get(name) ?? []),
        { address, prefixLength, broadcast: broadcast === address ? "0.0.0.0" : broadcast },
      ];
      found.set(name, entries);
    }
  } finally {
    libc.call("freeifaddrs", list[0]);
  }
  // HotSpot takes IPv6 addresses from this file, after the IPv4 ones, and programs pick the first that suits.
  const order = readText("/proc/net/if_inet6");
  const place = ({ address }: InterfaceAddress) =>
    isV6(address) ? order.indexOf(Buffer.from(parseAddress(address)).toString("hex")) : -1;
  for (const addresses of found.values()) addresses.sort((a, b) => place(a) - place(b));
  return found;
}
