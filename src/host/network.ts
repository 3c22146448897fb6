import type { Descriptor } from "./descriptor.js";

export type Family = "ipv4" | "ipv6" | "unix";

export interface Endpoint {
  /** An IP address as text, or a Unix socket's path, which is empty if it has none. */
  readonly address: string;
  readonly port: number;
}

/** Each option's level and number on Linux, and its value on a new socket where that does not depend on the machine. */
export const SOCKET_OPTIONS = {
  reuseAddress: [1, 2, 0],
  broadcast: [1, 6, 0],
  sendBuffer: [1, 7],
  receiveBuffer: [1, 8],
  keepAlive: [1, 9, 0],
  urgentInline: [1, 10, 0],
  /** In seconds; -1 is off. */
  linger: [1, 13, -1],
  reusePort: [1, 15, 0],
  incomingQueue: [1, 56, 0],
  noDelay: [6, 1, 0],
  keepAliveIdle: [6, 4],
  keepAliveInterval: [6, 5],
  keepAliveCount: [6, 6],
  quickAck: [6, 12],
  hops: [0, 2],
  hops6: [41, 16],
  typeOfService: [0, 1, 0],
  /** `IP_MTU_DISCOVER`, and below it the same for IPv6. */
  pathDiscovery: [0, 10, 1],
  pathDiscovery6: [41, 23, 1],
  multicastHops: [0, 33, 1],
  multicastLoop: [0, 34, 1],
  trafficClass6: [41, 67, 0],
  multicastHops6: [41, 18, 1],
  multicastLoop6: [41, 19, 1],
} as const;

export type SocketOption = keyof typeof SOCKET_OPTIONS;

/** An `ipv6` socket reaches IPv4 addresses too. A host that cannot do something at once answers with a promise. */
export interface Socket extends Descriptor {
  readonly family: Family;
  /** `isExclusive` is for Windows, where another socket could otherwise take the address over. */
  bind(local: Endpoint, isExclusive?: boolean): Promise<void> | void;
  localEndpoint(): Endpoint;
  remoteEndpoint(): Endpoint;
  option(name: SocketOption): number;
  setOption(name: SocketOption, value: number): void;
}

/** TCP, or a Unix socket. */
export interface StreamSocket extends Socket {
  listen(backlog: number): void;
  /** Null if no connection is waiting. */
  accept(): StreamSocket | null;
  /** Fails with `EAGAIN` if a Unix socket's listener has no room. */
  startConnecting(remote: Endpoint): void;
  /** False while the attempt goes on. Throws if it failed. */
  finishConnecting(): boolean;
  shutDownInput(): void;
  shutDownOutput(): void;
  /** Whether the option `linger` asks that closing wait, as the peer has yet to acknowledge something. `close` never waits. */
  readonly lingers: boolean;
  /** Like `sendfile`, if the host has it: from one of the process's descriptors. Gives the count, or `WOULD_BLOCK`. */
  sendFile?(fd: number, position: number, count: number): number;
  /** Sends one byte of TCP urgent data. Gives 1 or `WOULD_BLOCK`. */
  sendUrgent(byte: number): number;
  /** Who is at the other end of a Unix socket. */
  peerCredentials(): { readonly uid: number; readonly gid: number };
}

export interface Receipt {
  readonly count: number;
  readonly source: Endpoint;
}

export interface Membership {
  readonly group: string;
  /** The interface, by one of its IPv4 addresses or as `::%name`. A wildcard leaves the choice to the system. */
  readonly via: string;
  readonly source: string | undefined;
}

export type MembershipChange = "join" | "drop" | "block" | "unblock";

/** UDP. */
export interface DatagramSocket extends Socket {
  /** Null disconnects. */
  connect(remote: Endpoint | null): Promise<void> | void;
  /** Null sends to the connected peer. Gives the count, or `WOULD_BLOCK`. */
  send(bytes: Uint8Array, target: Endpoint | null): Promise<number> | number;
  /** Null if no datagram is waiting. Whatever does not fit is lost, unless this only `peeks`. */
  receive(into: Uint8Array, peeks?: boolean): Receipt | null;
  changeMembership(change: MembershipChange, membership: Membership): void;
  /** Where a family's multicast datagrams leave, in the form of `Membership.via`. */
  multicastInterface(family: Family): string;
  setMulticastInterface(via: string): void;
}

export const isSocket = (descriptor: Descriptor): descriptor is Socket => "localEndpoint" in descriptor;
export const isStreamSocket = (descriptor: Descriptor): descriptor is StreamSocket => "accept" in descriptor;
export const isDatagramSocket = (descriptor: Descriptor): descriptor is DatagramSocket => "receive" in descriptor;

/** The address of a socket that is not bound. */
export const WILDCARDS = { ipv4: "0.0.0.0", ipv6: "::", unix: "" } as const;

export interface InterfaceAddress {
  readonly address: string;
  readonly prefixLength: number;
  /** For IPv4, where the host knows it. */
  readonly broadcast?: string;
}

export interface NetworkInterface {
  /** An alias is named as in `eth0:1`. */
  readonly name: string;
  readonly index: number;
  readonly addresses: readonly InterfaceAddress[];
  readonly isUp: boolean;
  readonly hardwareAddress: Uint8Array | null;
  /** -1 if unknown. */
  readonly mtu: number;
  readonly isLoopback: boolean;
  readonly isPointToPoint: boolean;
  readonly supportsMulticast: boolean;
}

export interface Network {
  /** Whether sockets have the option `reusePort`. */
  readonly sharesPorts: boolean;
  streamSocket(family: Family): StreamSocket;
  datagramSocket(family: Family): DatagramSocket;
  /** A raw socket for the family's ICMP, or null if the process may not have one. */
  icmpSocket(family: Family): DatagramSocket | null;
  /** Whether the machine has an IPv6 address. */
  hasIpV6(): boolean;
  /** A name's addresses, in the resolver's order. */
  lookUp(name: string): Promise<string[]>;
  nameOf(address: string): Promise<string>;
  /** The interfaces that have an address. */
  interfaces(): NetworkInterface[];
}
