import { closeSync } from "node:fs";
import { type Descriptor, POLLIN } from "../../descriptor.js";
import type { DirectoryWatcher, Events, Pipe, Selector } from "../../events.js";
import { HostError, orElse } from "../../host-error.js";
import { systemCall } from "../node-errors.js";
import { Open, SPLICE_F_NONBLOCK } from "./abi.js";
import { KernelDescriptor } from "./kernel-descriptor.js";
import type { Kernel } from "./kernel.js";
import { Epoll } from "./poller.js";

const FLAGS = Open.nonBlocking | Open.closeOnExec;

function kernelPipe(kernel: Kernel): Pipe {
  kernel.libc.call("pipe2", kernel.words, FLAGS);
  const [source, sink] = kernel.words;
  return { source: new KernelDescriptor(kernel, source), sink: new KernelDescriptor(kernel, sink) };
}

/** A pipe that Node has opened by name, without blocking. */
export class OpenedPipe extends KernelDescriptor {
  /** Only a read tells an idle writer from none, and `tee` is a read that takes nothing. */
  override get awaitsWriter(): boolean {
    if (this.readiness(POLLIN) !== 0) return false;
    const { source, sink } = kernelPipe(this.kernel);
    const copied = this.kernel.libc.c.tee(this.fd, sink.fd!, 1, SPLICE_F_NONBLOCK);
    source.close();
    sink.close();
    return copied === 0;
  }

  /** In a worker, Node keeps a list of what it has opened. */
  protected override closeNumber(): void {
    systemCall(() => closeSync(this.fd));
  }
}

class KernelSelector extends KernelDescriptor implements Selector {
  constructor(
    kernel: Kernel,
    private readonly epoll = new Epoll(kernel.libc),
  ) {
    super(kernel, epoll.fd);
  }

  control(operation: number, fd: number, descriptor: Descriptor, interest: number): void {
    if (descriptor.fd === undefined) throw new HostError("EPERM");
    this.epoll.control(operation, descriptor.fd, interest, fd);
  }

  collect(events: Int32Array): number {
    const count = this.epoll.wait(0, events.length / 2);
    for (let index = 0; index < count; index++) {
      events[2 * index] = this.epoll.readinessAt(index);
      events[2 * index + 1] = this.epoll.dataAt(index);
    }
    return count;
  }
}

class Inotify extends KernelDescriptor implements DirectoryWatcher {
  addWatch(path: string, mask: number): number {
    return this.kernel.libc.call("inotify_add_watch", this.fd, path, mask);
  }

  /** The kernel has already removed the watch of a directory that is gone. */
  removeWatch(id: number): void {
    orElse(() => this.kernel.libc.call("inotify_rm_watch", this.fd, id), 0);
  }
}

export class KernelEvents implements Events {
  constructor(private readonly kernel: Kernel) {}

  pipe(): Pipe {
    return kernelPipe(this.kernel);
  }

  counter(): Descriptor {
    return new KernelDescriptor(this.kernel, this.kernel.libc.call("eventfd", 0, FLAGS));
  }

  selector(): Selector {
    return new KernelSelector(this.kernel);
  }

  directoryWatcher(): DirectoryWatcher {
    return new Inotify(this.kernel, this.kernel.libc.call("inotify_init1", FLAGS));
  }
}
