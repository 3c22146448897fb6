import { POLLIN } from "../../descriptor.js";
import { HostError } from "../../host-error.js";
import type { Socket, StreamSocket } from "../../network.js";
import { AddressFamily, HostOption, SocketType } from "./abi.js";
import { KernelDatagramSocket } from "./kernel-datagram-socket.js";
import { readOption } from "./kernel-socket.js";
import { KernelStreamSocket } from "./kernel-stream-socket.js";
import type { Kernel } from "./kernel.js";

/** It may be a blocking socket, and `accept4` and `sendfile` have no flag for not waiting. */
class AdoptedStreamSocket extends KernelStreamSocket {
  override accept(): StreamSocket | null {
    return this.readiness(POLLIN) === 0 ? null : super.accept();
  }

  override sendFile(): never {
    throw new HostError("EINVAL");
  }
}

/** Takes over a socket that the VM did not make, and leaves its flags as they are. */
export function adoptSocket(kernel: Kernel, fd: number): Socket {
  const [number] = readOption(kernel, fd, HostOption.family);
  const family = (["ipv4", "ipv6", "unix"] as const).find((each) => AddressFamily[each] === number);
  if (family === undefined) throw new HostError("EAFNOSUPPORT");
  const [type] = readOption(kernel, fd, HostOption.type);
  return type === SocketType.datagram
    ? new KernelDatagramSocket(kernel, fd, family)
    : new AdoptedStreamSocket(kernel, family, fd);
}
