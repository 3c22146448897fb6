import type { NetworkInterfaceInfo } from "node:os";
import { HostError, orElse } from "../host-error.js";
import type { DatagramSocket, Family, InterfaceAddress, Network, NetworkInterface, StreamSocket } from "../network.js";
import { InterfaceFlag } from "./linux/abi.js";
import { KernelDatagramSocket } from "./linux/kernel-datagram-socket.js";
import { interfaceAddresses } from "./linux/kernel-interfaces.js";
import { KernelStreamSocket } from "./linux/kernel-stream-socket.js";
import type { Kernel } from "./linux/kernel.js";
import { systemCall } from "./node-errors.js";
import { readText } from "./node-paths.js";
import { NodeDatagramSocket } from "./portable/node-datagram-socket.js";
import { NodeStreamSocket } from "./portable/node-stream-socket.js";

const resolver = () => process.getBuiltinModule("node:dns").promises;

function failLookUp(error: NodeJS.ErrnoException): never {
  throw error.code === "EAI_AGAIN"
    ? new HostError("EAGAIN", "Temporary failure in name resolution")
    : new HostError("ENOENT", "Name or service not known");
}

const nodeInterfaces = () => systemCall(() => process.getBuiltinModule("node:os").networkInterfaces());

/** Node knows the interfaces that are up. Linux has the rest in `/sys`. */
function describeInterface(
  name: string,
  addresses: InterfaceAddress[],
  infos: NetworkInterfaceInfo[] | undefined,
  position: number,
): NetworkInterface {
  const attribute = (file: string) => readText(`/sys/class/net/${name.split(":")[0]}/${file}`).trim();
  const flags = Number(attribute("flags"));
  const hardwareAddress = Uint8Array.from((infos?.[0].mac ?? attribute("address")).split(":"), (digits) =>
    parseInt(digits, 16),
  );
  return {
    name,
    index: Number(attribute("ifindex")) || infos?.find((info) => info.scopeid)?.scopeid || position + 1,
    addresses,
    isUp: infos !== undefined,
    hardwareAddress: hardwareAddress.some((byte) => byte !== 0) ? hardwareAddress : null,
    mtu: Number(attribute("mtu")) || -1,
    isLoopback: infos?.[0].internal ?? (flags & InterfaceFlag.loopback) !== 0,
    isPointToPoint: (flags & InterfaceFlag.pointToPoint) !== 0,
    supportsMulticast: (flags & InterfaceFlag.multicast) !== 0,
  };
}

const toInterfaceAddress = ({ address, cidr }: NetworkInterfaceInfo) => ({
  address,
  prefixLength: Number(cidr?.split("/")[1] ?? 0),
});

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

  icmpSocket(family: Family): DatagramSocket | null {
    return orElse(() => KernelDatagramSocket.openIcmp(this.kernel, family), null);
  }

  hasIpV6(): boolean {
    return Object.values(nodeInterfaces()).some((infos) => infos!.some(({ family }) => family === "IPv6"));
  }

  interfaces(): NetworkInterface[] {
    const running = nodeInterfaces();
    const all = this.kernel.libc.isAvailable
      ? [...interfaceAddresses(this.kernel)]
      : Object.entries(running).map(([name, infos]) => [name, infos!.map(toInterfaceAddress)] as const);
    return all.map(([name, addresses], position) => describeInterface(name, addresses, running[name], position));
  }
}
