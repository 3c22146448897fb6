import type { NetworkInterfaceInfo } from "node:os";
import { HostError } from "../host-error.js";
import type { DatagramSocket, Family, Network, NetworkInterface, StreamSocket } from "../network.js";
import { KernelDatagramSocket } from "./linux/kernel-datagram-socket.js";
import { KernelStreamSocket } from "./linux/kernel-stream-socket.js";
import type { Kernel } from "./linux/kernel.js";
import { systemCall } from "./node-errors.js";
import { readText } from "./node-paths.js";
import { NodeDatagramSocket } from "./portable/node-datagram-socket.js";
import { NodeStreamSocket } from "./portable/node-stream-socket.js";

const IFF_POINTOPOINT = 0x10;
const IFF_MULTICAST = 0x1000;

const resolver = () => process.getBuiltinModule("node:dns").promises;

function failLookUp(error: NodeJS.ErrnoException): never {
  throw error.code === "EAI_AGAIN"
    ? new HostError("EAGAIN", "Temporary failure in name resolution")
    : new HostError("ENOENT", "Name or service not known");
}

/** Node knows the addresses. Linux has the rest in `/sys`. */
function describeInterface(name: string, infos: NetworkInterfaceInfo[], position: number): NetworkInterface {
  const attribute = (file: string) => Number(readText(`/sys/class/net/${name}/${file}`));
  const flags = attribute("flags");
  const hardwareAddress = Uint8Array.from(infos[0].mac.split(":"), (digits) => parseInt(digits, 16));
  return {
    name,
    index: attribute("ifindex") || infos.find((info) => info.scopeid)?.scopeid || position + 1,
    addresses: infos.map(({ address, cidr }) => ({ address, prefixLength: Number(cidr?.split("/")[1] ?? 0) })),
    hardwareAddress: hardwareAddress.some((byte) => byte !== 0) ? hardwareAddress : null,
    mtu: attribute("mtu") || -1,
    isLoopback: infos[0].internal,
    isPointToPoint: (flags & IFF_POINTOPOINT) !== 0,
    supportsMulticast: (flags & IFF_MULTICAST) !== 0,
  };
}

export class NodeNetwork implements Network {
  constructor(private readonly kernel: Kernel) {}

  get sharesPorts(): boolean {
    return this.kernel.libc.isAvailable;
  }

  streamSocket(family: Family): StreamSocket {
    return this.kernel.libc.isSupported ? new KernelStreamSocket(this.kernel, family) : new NodeStreamSocket(family);
  }

  datagramSocket(family: Family): DatagramSocket {
    const { kernel } = this;
    return kernel.libc.isSupported ? KernelDatagramSocket.open(kernel, family) : new NodeDatagramSocket(family);
  }

  async lookUp(name: string): Promise<string[]> {
    const found = await resolver().lookup(name, { all: true, order: "verbatim" }).catch(failLookUp);
    return [...new Set(found.map(({ address }) => address))];
  }

  async nameOf(address: string): Promise<string> {
    return (await resolver().lookupService(address, 0).catch(failLookUp)).hostname;
  }

  interfaces(): NetworkInterface[] {
    const byName = systemCall(() => process.getBuiltinModule("node:os").networkInterfaces());
    return Object.entries(byName).map(([name, infos], position) => describeInterface(name, infos!, position));
  }
}
