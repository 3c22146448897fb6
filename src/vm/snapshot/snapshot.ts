import type { SavedArea } from "../../classes/saved-area.js";
import type { AddressRange, Memory } from "../../memory/memory.js";

/** A call of a native method that has an effect outside the VM's memory, and so was put off until the snapshot is restored. */
export interface DeferredCall {
  readonly method: number;
  /** A reference is given by the root slot that holds it, and a `long` by its digits. */
  readonly args: readonly (number | boolean | string | { readonly slot: number })[];
}

/** What a snapshot holds beside memory, as plain data. */
export interface SnapshotState {
  /** The parts of memory that are in use. */
  readonly ranges: readonly AddressRange[];
  readonly area: SavedArea;
  readonly mainThreadSlot: number;
  /** For each property that differs from run to run: the root slot of the string that stands in for its value. */
  readonly placeholderSlots: Readonly<Record<string, number>>;
  readonly deferredCalls: readonly DeferredCall[];
}

/** A VM whose library has booted and whose main thread has yet to run a program. */
export interface Snapshot {
  readonly memory: Memory;
  readonly state: SnapshotState;
}
