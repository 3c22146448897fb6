import type { SavedArea } from "../../classes/saved-area.js";
import { type AddressRange, Memory } from "../../memory/memory.js";

/** A call of a native method that has an effect outside the VM's memory, and so was put off until the snapshot is restored. */
export interface DeferredCall {
  readonly method: number;
  /** A reference is given by the root slot that holds it, and a `long` by its digits. */
  readonly args: readonly (number | boolean | string | { readonly slot: number })[];
}

/** What a snapshot holds beside memory, as plain data. */
export interface SavedVm {
  /** The parts of memory that are in use. */
  readonly ranges: readonly AddressRange[];
  readonly area: SavedArea;
}

/** That of a VM whose library has booted, and whose main thread has yet to run a program. */
export interface SnapshotState extends SavedVm {
  readonly kind: "boot";
  readonly mainThreadSlot: number;
  /** Whether the module system has started. */
  readonly hasLayer: boolean;
  /** Every property that the library may have looked up, each between spaces. */
  readonly consulted: string;
  /** For each property that the library keeps a copy of: the root slot of the string that stands in for its value. */
  readonly placeholderSlots: Readonly<Record<string, number>>;
  readonly deferredCalls: readonly DeferredCall[];
}

/** One VM takes its memory over. */
export interface Snapshot<State extends SavedVm = SnapshotState> {
  readonly memory: Memory;
  readonly state: State;
}

/** As bytes, a snapshot is the length of its state's JSON, the JSON, then each range of memory. */
export function encodeSnapshot<State extends SavedVm>({ memory, state }: Snapshot<State>): Uint8Array<ArrayBuffer> {
  const json = new TextEncoder().encode(JSON.stringify(state));
  return concatenate([new Uint8Array(Uint32Array.of(json.length).buffer), json, ...rangesOf(memory, state)]);
}

export function concatenate(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

/** `read` fills its argument with the next bytes, so that a file can go straight into the VM's memory. */
export function readSnapshot<State extends SavedVm = SnapshotState>(
  read: (into: Uint8Array) => void,
  memory = new Memory(),
): Snapshot<State> {
  const length = new Uint32Array(1);
  read(new Uint8Array(length.buffer));
  const json = new Uint8Array(length[0]);
  read(json);
  const state = JSON.parse(new TextDecoder().decode(json)) as State;
  rangesOf(memory, state).forEach(read);
  return { memory, state };
}

export function decodeSnapshot<State extends SavedVm = SnapshotState>(
  bytes: Uint8Array,
  memory?: Memory,
): Snapshot<State> {
  let at = 0;
  return readSnapshot((into) => into.set(bytes.subarray(at, (at += into.length))), memory);
}

function rangesOf(memory: Memory, { ranges }: SavedVm): Uint8Array[] {
  return ranges.map(([start, end]) => memory.bytes(start, end - start));
}
