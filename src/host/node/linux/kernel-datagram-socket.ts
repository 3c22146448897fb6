import { WOULD_BLOCK } from "../../descriptor.js";
import { orElse } from "../../host-error.js";
import { formatAddress, isV6, parseAddress } from "../../ip-addresses.js";
import type { DatagramSocket, Endpoint, Family, Membership, MembershipChange, Receipt } from "../../network.js";
import { GroupSourceReq, HostOption, Icmp, IpMreqSource, Message, Multicast, SockAddr, SocketType } from "./abi.js";
import { KernelSocket, newSocket, TRANSFER_FLAGS } from "./kernel-socket.js";
import type { Kernel } from "./kernel.js";

export class KernelDatagramSocket extends KernelSocket implements DatagramSocket {
  static open(kernel: Kernel, family: Family): KernelDatagramSocket {
    const socket = new KernelDatagramSocket(kernel, newSocket(kernel, family, SocketType.datagram), family);
    // By default Linux also delivers the groups that other sockets have joined. Older kernels lack these options.
    for (const key of [HostOption.multicastAll, HostOption.multicastAll6])
      orElse(() => socket.writeOption(key, Int32Array.of(0)), undefined);
    // The default is the route's, where Java's is 1.
    if (family === "ipv6") socket.setOption("multicastHops6", 1);
    return socket;
  }

  static openIcmp(kernel: Kernel, family: Family): KernelDatagramSocket {
    const fd = newSocket(kernel, family, SocketType.raw, family === "ipv6" ? Icmp.ipv6 : Icmp.ipv4);
    return new KernelDatagramSocket(kernel, fd, family);
  }

  connect(remote: Endpoint | null): void {
    const { libc, address } = this.kernel;
    const length = remote === null ? address.clear().bytes.length : address.set(this.family, remote);
    libc.call("connect", this.fd, address.bytes, length);
  }

  send(bytes: Uint8Array, target: Endpoint | null): number {
    if (target === null) return this.write(bytes);
    const { libc, address } = this.kernel;
    const length = address.set(this.family, target);
    return this.kernel.unlessBlocked(
      libc.c.sendto(this.fd, bytes, bytes.length, TRANSFER_FLAGS, address.bytes, length),
    );
  }

  receive(into: Uint8Array, peeks = false): Receipt | null {
    const { libc, address } = this.kernel;
    const flags = Message.dontWait | (peeks ? Message.peek : 0);
    const result = libc.c.recvfrom(this.fd, into, into.length, flags, address.clear().bytes, address.length);
    const count = this.kernel.unlessBlocked(result);
    return count === WOULD_BLOCK ? null : { count, source: address.get() };
  }

  changeMembership(change: MembershipChange, membership: Membership): void {
    const family = isV6(membership.via) ? "ipv6" : "ipv4";
    const number = Multicast[family][change][Number(membership.source !== undefined)];
    const request = family === "ipv6" ? this.v6Request(membership) : v4Request(membership);
    this.writeOption([Multicast[family].level, number], request);
  }

  /** Without a source, this and `v4Request` give the shorter structure that the longer one starts with. */
  private v6Request({ group, via, source }: Membership): Uint8Array {
    const { address } = this.kernel;
    const request = new Uint8Array(source === undefined ? GroupSourceReq.source : GroupSourceReq.size);
    new DataView(request.buffer).setUint32(GroupSourceReq.index, address.indexOfZone(via), true);
    const put = (offset: number, ip: string) => {
      address.set("ipv6", { address: ip, port: 0 });
      request.set(address.bytes.subarray(0, SockAddr.ipv6.size), offset);
    };
    put(GroupSourceReq.group, group);
    if (source !== undefined) put(GroupSourceReq.source, source);
    return request;
  }

  multicastInterface(family: Family): string {
    if (family === "ipv6") return this.kernel.address.inZone(this.readOption(HostOption.multicastInterface6)[0]);
    return formatAddress(new Uint8Array(this.readOption(HostOption.multicastInterface).buffer, 0, 4));
  }

  setMulticastInterface(via: string): void {
    if (!isV6(via)) this.writeOption(HostOption.multicastInterface, parseAddress(via));
    else this.writeOption(HostOption.multicastInterface6, Int32Array.of(this.kernel.address.indexOfZone(via)));
  }
}

function v4Request({ group, via, source }: Membership): Uint8Array {
  const request = new Uint8Array(source === undefined ? IpMreqSource.source : IpMreqSource.size);
  request.set(parseAddress(group), IpMreqSource.group);
  request.set(parseAddress(via), IpMreqSource.via);
  if (source !== undefined) request.set(parseAddress(source), IpMreqSource.source);
  return request;
}
