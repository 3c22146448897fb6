import { MB } from "../memory/address-map.js";
import type { ReleasePages } from "../memory/memory.js";
import type { Space, Spaces } from "./spaces.js";

/** Less than this is not worth a system call and the page faults that may follow. */
const LEAST_RELEASE = 8 * MB;

/** Knows how far each space has been touched, so that the pages past its capacity can go back to the system. */
export class Footprint {
  private readonly extents: { readonly space: Space; touched: number; lately: number }[];

  constructor(
    { eden, from, to, old }: Spaces,
    private readonly release: ReleasePages,
  ) {
    this.extents = [eden, from, to, old].map((space) => ({ space, touched: 0, lately: 0 }));
  }

  /** A top falls only in a collection, so this must come before each. */
  noteTops(): void {
    for (const extent of this.extents) extent.lately = Math.max(extent.lately, extent.space.top);
  }

  /** What has been used since the last trim may well be used again, so only an eager trim takes it. */
  trim(isEager: boolean): void {
    for (const extent of this.extents) {
      const kept = Math.max(extent.space.end, isEager ? 0 : extent.lately);
      extent.touched = Math.max(extent.touched, extent.lately);
      extent.lately = 0;
      if (extent.touched - kept < LEAST_RELEASE) continue;
      this.release(kept, extent.touched);
      extent.touched = kept;
    }
  }
}
