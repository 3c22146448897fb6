import { Descriptor } from "./descriptor.js";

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
  noDelay: [6, 1, 0],
  keepAliveIdle: [6, 4],
  keepAliveInterval: [6, 5],
  keepAliveCount: [6, 6],
  quickAck: [6, 12],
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

/** An `ipv6` socket reaches IPv4 addresses too. */
export abstract class Socket extends Descriptor {
  abstract readonly family: Family;
  abstract bind(local: Endpoint): Promise<void>;
  abstract localEndpoint(): Endpoint;
  abstract remoteEndpoint(): Endpoint;
  abstract option(name: SocketOption): number;
  abstract setOption(name: SocketOption, value: number): void;
}

/** TCP, or a Unix socket. */
export abstract class StreamSocket extends Socket {
  abstract listen(): void;
  /** Null if no connection is waiting. */
  abstract accept(): StreamSocket | null;
  abstract startConnecting(remote: Endpoint): void;
  /** False while the attempt goes on. Throws if it failed. */
  abstract finishConnecting(): boolean;
  abstract shutDownInput(): void;
  abstract shutDownOutput(): void;
  /** Sends one byte of TCP urgent data. */
  abstract sendUrgent(byte: number): void;
  /** Who is at the other end of a Unix socket. */
  abstract peerCredentials(): { readonly uid: number; readonly gid: number };
}

export interface Datagram {
  readonly bytes: Uint8Array;
  readonly source: Endpoint;
}

export interface Membership {
  readonly group: string;
  /** The interface, by one of its IPv4 addresses or as `::%name`. */
  readonly via: string | undefined;
  readonly source: string | undefined;
}

/** UDP. */
export abstract class DatagramSocket extends Socket {
  /** Null disconnects. */
  abstract connect(remote: Endpoint | null): Promise<void>;
  /** Null sends to the connected peer. */
  abstract send(bytes: Uint8Array, target: Endpoint | null): Promise<void>;
  /** Null if no datagram is waiting. */
  abstract receive(): Datagram | null;
  abstract setMembership(membership: Membership, join: boolean): void;
  /** Where multicast datagrams leave, in the form of `Membership.via`. */
  abstract multicastInterface: string | undefined;
}

export interface NetworkInterface {
  readonly name: string;
  readonly index: number;
  readonly addresses: readonly { readonly address: string; readonly prefixLength: number }[];
  readonly hardwareAddress: Uint8Array | null;
  /** -1 if unknown. */
  readonly mtu: number;
  readonly isLoopback: boolean;
  readonly isPointToPoint: boolean;
  readonly supportsMulticast: boolean;
}

export interface Network {
  streamSocket(family: Family): StreamSocket;
  datagramSocket(family: Family): DatagramSocket;
  /** A name's addresses, in the resolver's order. */
  lookUp(name: string): Promise<string[]>;
  nameOf(address: string): Promise<string>;
  /** The interfaces that are up and have an address. */
  interfaces(): NetworkInterface[];
}
