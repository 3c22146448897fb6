import { HostError, orElse } from "../../host-error.js";
import { formatAddress, parseAddress, toV6 } from "../../ip-addresses.js";
import { type Endpoint, type Family, WILDCARDS } from "../../network.js";
import { decodeSystemText, encodeSystemText } from "../../system-text.js";
import type { Libc } from "../libc.js";
import { AddressFamily, IF_NAMESIZE, SockAddr } from "./abi.js";

const beforeZero = (bytes: Uint8Array) => bytes.subarray(0, bytes.includes(0) ? bytes.indexOf(0) : undefined);

/** A `struct sockaddr` and its length, for one call at a time. */
export class SocketAddress {
  readonly bytes = new Uint8Array(SockAddr.unix.size);
  readonly length = new Int32Array(new ArrayBuffer(4));
  private readonly view = new DataView(this.bytes.buffer);

  constructor(private readonly libc: Libc) {}

  /** Makes room for the kernel to fill. An address of no family is also what disconnects. */
  clear(): this {
    this.bytes.fill(0);
    this.length[0] = this.bytes.length;
    return this;
  }

  /** Gives the length. */
  set(family: Family, { address, port }: Endpoint): number {
    const { bytes, view } = this.clear();
    view.setUint16(0, AddressFamily[family], true);
    if (family === "unix") {
      const path = encodeSystemText(address);
      if (SockAddr.unix.path + path.length + 1 >= bytes.length)
        throw new HostError("ENAMETOOLONG", "Unix domain path too long");
      bytes.set(path, SockAddr.unix.path);
      return bytes.length;
    }
    const layout = SockAddr[family];
    const ip = parseAddress(address);
    if (family === "ipv4" && ip.length > 4) throw new HostError("EAFNOSUPPORT");
    view.setUint16(layout.port, port);
    bytes.set(family === "ipv6" ? toV6(ip) : ip, layout.address);
    if (family === "ipv6") view.setUint32(SockAddr.ipv6.scopeId, this.indexOfZone(address), true);
    return layout.size;
  }

  get(): Endpoint {
    const { bytes, view } = this;
    const family = view.getUint16(0, true);
    const { ipv4, ipv6, unix } = SockAddr;
    if (family === AddressFamily.ipv4)
      return {
        address: formatAddress(bytes.subarray(ipv4.address, ipv4.address + 4)),
        port: view.getUint16(ipv4.port),
      };
    if (family !== AddressFamily.ipv6)
      return { address: decodeSystemText(beforeZero(bytes.subarray(unix.path))), port: 0 };
    const address = formatAddress(bytes.subarray(ipv6.address, ipv6.scopeId));
    return { address: this.inZone(view.getUint32(ipv6.scopeId, true), address), port: view.getUint16(ipv6.port) };
  }

  /** The index of the interface that an IPv6 address names, or 0. */
  indexOfZone(address: string): number {
    const start = address.indexOf("%") + 1;
    return start === 0 ? 0 : this.libc.call("if_nametoindex", address.slice(start));
  }

  inZone(index: number, address: string = WILDCARDS.ipv6): string {
    if (index === 0) return address;
    const name = new Uint8Array(IF_NAMESIZE);
    const isKnown = orElse(() => this.libc.call("if_indextoname", index, name), 0) !== 0;
    return isKnown ? `${address}%${decodeSystemText(beforeZero(name))}` : address;
  }
}
