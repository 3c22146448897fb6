import type { Descriptor } from "../descriptor.js";
import { OpenedPipe } from "./linux/kernel-events.js";
import type { Kernel } from "./linux/kernel.js";
import { NodePipe, type PipeKind } from "./portable/node-pipe.js";

/** Takes over a pipe that Node has opened without blocking. */
export function openedPipe(kernel: Kernel, fd: number, kind: PipeKind): Descriptor {
  return kernel.libc.isAvailable ? new OpenedPipe(kernel, fd) : new NodePipe(fd, kind);
}
