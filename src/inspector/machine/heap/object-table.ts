import { OBJECT_ALIGNMENT } from "../../../memory/object-layout.js";

const PAGE_SHIFT = 16;
const PAGE_BYTES = 1 << PAGE_SHIFT;

/** A number for each object, by address, outside the VM's memory. 0 stands for none. It takes half the size of what it covers. */
export class ObjectTable {
  private readonly pages = new Array<Int32Array | undefined>(2 ** (32 - PAGE_SHIFT));

  get(object: number): number {
    return this.pages[object >>> PAGE_SHIFT]?.[(object & (PAGE_BYTES - 1)) / OBJECT_ALIGNMENT] ?? 0;
  }

  set(object: number, value: number): void {
    const page = (this.pages[object >>> PAGE_SHIFT] ??= new Int32Array(PAGE_BYTES / OBJECT_ALIGNMENT));
    page[(object & (PAGE_BYTES - 1)) / OBJECT_ALIGNMENT] = value;
  }

  /** In the order of their addresses. */
  forEachIn(start: number, end: number, visit: (object: number, value: number) => void): void {
    for (let base = start - (start % PAGE_BYTES); base < end; base += PAGE_BYTES) {
      const page = this.pages[base >>> PAGE_SHIFT];
      if (!page) continue;
      const last = Math.min(end - base, PAGE_BYTES) / OBJECT_ALIGNMENT;
      for (let index = Math.max(start - base, 0) / OBJECT_ALIGNMENT; index < last; index++) {
        if (page[index] !== 0) visit(base + index * OBJECT_ALIGNMENT, page[index]);
      }
    }
  }
}
