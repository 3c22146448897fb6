import { Descriptor, POLLIN, WOULD_BLOCK } from "../descriptor.js";
import type { DirectoryWatcher, Events, Pipe, Selector } from "../events.js";
import type { Host } from "../host.js";
import { memoryPipe } from "./memory-pipe.js";
import { MemorySelector } from "./memory-selector.js";
import { MemoryWatcher } from "./memory-watcher.js";

/** A counter as far as waking a selector needs one: it knows only whether it is 0. */
class EventFlag extends Descriptor {
  private isSet = false;

  override write(bytes: Uint8Array): number {
    this.isSet = true;
    this.notifyWatchers();
    return bytes.length;
  }

  override read(): number {
    if (!this.isSet) return WOULD_BLOCK;
    this.isSet = false;
    return BigUint64Array.BYTES_PER_ELEMENT;
  }

  override readiness(interest: number): number {
    return this.isSet ? interest & POLLIN : 0;
  }
}

/** For a host without the system calls. These work with any `Descriptor`, and only inside one VM. */
export class MemoryEvents implements Events {
  constructor(private readonly host: Pick<Host, "descriptors" | "files">) {}

  pipe(): Pipe {
    return memoryPipe();
  }

  counter(): Descriptor {
    return new EventFlag();
  }

  selector(): Selector {
    return new MemorySelector(this.host.descriptors);
  }

  directoryWatcher(): DirectoryWatcher {
    return new MemoryWatcher(this.host.files);
  }
}
