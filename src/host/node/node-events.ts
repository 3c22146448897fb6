import type { Descriptor } from "../descriptor.js";
import type { DirectoryWatcher, Events, Pipe, Selector } from "../events.js";
import { KernelEvents } from "./linux/kernel-events.js";
import type { Kernel } from "./linux/kernel.js";

/** The kernel's own where it can be reached. */
export class NodeEvents implements Events {
  constructor(
    private readonly kernel: Kernel,
    private readonly portable: Events,
  ) {}

  private get chosen(): Events {
    return this.kernel.libc.isSupported ? new KernelEvents(this.kernel) : this.portable;
  }

  pipe(): Pipe {
    return this.chosen.pipe();
  }

  counter(): Descriptor {
    return this.chosen.counter();
  }

  selector(): Selector {
    return this.chosen.selector();
  }

  directoryWatcher(): DirectoryWatcher {
    return this.chosen.directoryWatcher();
  }
}
