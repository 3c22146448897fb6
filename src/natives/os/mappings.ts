import { javaLang } from "../../control/java-error.js";
import type { Mapping, MappingKind, OpenFile } from "../../host/file-system.js";
import { HostError } from "../../host/host-error.js";
import { Globals } from "../../memory/globals.js";
import type { NativeEnv } from "../env.js";

interface MappedRange {
  /** The off-heap block that the pages lie in. */
  readonly block: number;
  readonly length: number;
  readonly mapping: Mapping;
}

/** The files that are mapped into off-heap memory, by address. */
export class Mappings {
  private readonly ranges = new Map<number, MappedRange>();

  constructor(private readonly env: NativeEnv) {}

  get isEmpty(): boolean {
    return this.ranges.size === 0;
  }

  map(file: OpenFile, kind: MappingKind, position: number, size: number): number {
    const { offHeap, memory, host } = this.env;
    const toPages = (bytes: number) => Math.ceil(bytes / host.files.pageSize) * host.files.pageSize;
    const length = toPages(size);
    // A page more, so that whole pages fit wherever the block starts and none holds the allocator's own words.
    const block = offHeap.allocate(length + host.files.pageSize);
    if (block === 0) throw javaLang("OutOfMemoryError", "Map failed");
    const address = toPages(block);
    try {
      const mapping = file.map(kind, memory.bytes(address, length), position, (repair) => this.noteFault(repair));
      this.ranges.set(address, { block, length, mapping });
    } catch (error) {
      offHeap.free(block);
      throw error;
    }
    return address;
  }

  /** As on HotSpot, the error comes soon after the access. */
  private noteFault(repair: () => void): void {
    const { thread, memory } = this.env;
    const earlier = thread.takeFault;
    thread.takeFault = () => {
      earlier?.();
      repair();
      thread.takeFault = null;
      return javaLang("InternalError", "a fault occurred in an unsafe memory access operation");
    };
    memory.setWord(Globals.ticks, -1);
  }

  unmap(address: number): void {
    const range = this.ranges.get(address);
    if (range === undefined) throw new HostError("EINVAL");
    range.mapping.unmap();
    this.ranges.delete(address);
    this.env.offHeap.free(range.block);
  }

  /** The mapping that holds an address, and the address's offset in it. */
  find(address: number): [Mapping, number] {
    for (const [start, { length, mapping }] of this.ranges) {
      if (address >= start && address <= start + length) return [mapping, address - start];
    }
    throw new HostError("ENOMEM");
  }
}
