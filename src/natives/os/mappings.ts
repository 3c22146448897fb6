import { javaLang } from "../../control/java-error.js";
import type { Mapping, MappingKind, OpenFile } from "../../host/file-system.js";
import { HostError } from "../../host/host-error.js";
import { Registers } from "../../memory/globals.js";
import type { NativeEnv } from "../env.js";

/** Mappings leave this share of the off-heap memory to direct buffers and `Unsafe`, if they can lie elsewhere. */
const RESERVED_SHARE = 0.25;

interface MappedRange {
  /** The off-heap block that the pages lie in, or 0. */
  readonly block: number;
  readonly length: number;
  readonly mapping: Mapping;
}

/** The files that are mapped, by address: in off-heap memory, where access is fastest, and elsewhere once that is full. */
export class Mappings {
  private readonly ranges = new Map<number, MappedRange>();

  constructor(private readonly env: NativeEnv) {}

  get isEmpty(): boolean {
    return this.ranges.size === 0;
  }

  map(file: OpenFile, kind: MappingKind, position: number, size: number): number {
    const { offHeap, memory, nativeMemory, host } = this.env;
    const { pageSize } = host.files;
    const toPages = (bytes: number) => Math.ceil(bytes / pageSize) * pageSize;
    const length = toPages(size);
    const isRoomy = offHeap.freeBytes - length > RESERVED_SHARE * (offHeap.freeBytes + offHeap.usedBytes);
    // A page more, so that whole pages fit wherever the block starts and none holds the allocator's own words.
    const block = (isRoomy && file.canMapInPlace) || !file.canMapAnywhere ? offHeap.allocate(length + pageSize) : 0;
    if (block === 0 && !file.canMapAnywhere) throw javaLang("OutOfMemoryError", "Map failed");
    try {
      const pages = block === 0 ? length : memory.bytes(toPages(block), length);
      const mapping = file.map(kind, pages, position, memory.bytes(Registers.ticks, 8));
      this.env.scheduler.repairMappings = () => mapping.repair?.();
      const address = block === 0 ? mapping.address! : nativeMemory.addressOf(toPages(block));
      this.ranges.set(address, { block, length, mapping });
      // Generated code must know where the linear memory is, to tell that this lies outside of it.
      void nativeMemory.base;
      return address;
    } catch (error) {
      offHeap.free(block);
      throw error instanceof HostError && error.code === "ENOMEM" ? javaLang("OutOfMemoryError", "Map failed") : error;
    }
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
      if (address >= start && address < start + length) return [mapping, address - start];
    }
    throw new HostError("ENOMEM");
  }
}
