import { WORD } from "../../../memory/record.js";
import { ByteWriter } from "../../../wasm/byte-writer.js";
import { ValueType } from "../../../wasm/operators.js";
import { ENCODED_SOURCE_KINDS, EncodedSource } from "../compiled-code.js";
import { type FrameState, isVirtual } from "../ir/frame-state.js";
import { type Cause, CAUSES, type Node, type NodeOf } from "../ir/node.js";

type OffsetOf = (value: Node) => number;

/**
 * Describes a compiled frame at each safepoint, for the collector, the stack walker and the deoptimiser.
 *
 *   stack map: cause, whether a reference is returned, where its position is, the references' offsets, the virtual objects,
 *              and a source and flags for each elided monitor
 *   position:  method, bci, 1 plus where its caller is, a source for each word
 *   object:    class, 1 plus its length, and for each field its offset, the letter of its kind and its sources
 */
export class StackMapWriter {
  readonly maps = new ByteWriter(1024);
  readonly safepoints = new ByteWriter();
  /** The largest frame, and the states that the frames may turn into. */
  maxFrameBytes = 0;
  readonly states: FrameState[] = [];
  private readonly positionsAtCalls = new Map<FrameState, number>();

  /** `live` is the values in the frame, and `offsetOf` where each is. Returns the safepoint's number. */
  add(node: Node, cause: Cause, frameBytes: number, live: readonly Node[], offsetOf: OffsetOf): number {
    const { maps } = this;
    const state = node.state!;
    // At a call everything is in its spill slot, so the frames of the methods that it is inlined into are described once.
    const position = this.writePosition(state, state, offsetOf, node.kind === "call" && !state.virtuals);
    this.safepoints.unsigned(maps.length);
    this.safepoints.unsigned(frameBytes);
    maps.byte(CAUSES.indexOf(cause));
    maps.byte(Number(node.kind === "call" && node.isReference));
    maps.unsigned(position);
    maps.vector(
      live.filter((value) => value.isReference),
      (value) => maps.unsigned(offsetOf(value)),
    );
    maps.unsigned(state.virtuals?.size ?? 0);
    for (const [{ data }, fields] of state.virtuals ?? []) {
      maps.unsigned(data.type);
      maps.unsigned((data.length ?? -1) + 1);
      maps.vector(fields, ({ offset, storage, value }) => {
        maps.unsigned(offset);
        maps.byte(storage.letter.charCodeAt(0));
        maps.byte(value.words);
        this.writeSources(value, state, offsetOf);
      });
    }
    maps.vector(state.locks ?? [], ({ object, flags }) => {
      this.writeSources(object, state, offsetOf);
      maps.byte(flags);
    });
    this.maxFrameBytes = Math.max(this.maxFrameBytes, frameBytes);
    return this.states.push(state) - 1;
  }

  private writePosition(frame: FrameState, state: FrameState, offsetOf: OffsetOf, isShared: boolean): number {
    const { maps } = this;
    const shared = isShared ? this.positionsAtCalls.get(frame) : undefined;
    if (shared !== undefined) return shared;
    const caller = frame.caller ? this.writePosition(frame.caller, state, offsetOf, isShared) : -1;
    const start = maps.length;
    const { method, bci, slots } = frame;
    maps.unsigned(method);
    maps.unsigned(bci);
    maps.unsigned(caller + 1);
    maps.unsigned(slots.length);
    for (let slot = 0; slot < slots.length; slot++) {
      // What is left of a long value whose second slot was used again is dead.
      const value = slots[slot]?.words === 2 && slots[slot + 1] !== null ? null : slots[slot];
      if (value) this.writeSources(value, state, offsetOf);
      else maps.byte(EncodedSource.dead);
      if (value?.words === 2) slot++;
    }
    if (isShared) this.positionsAtCalls.set(frame, start);
    return start;
  }

  private writeSources(value: Node, state: FrameState, offsetOf: OffsetOf): void {
    if (value.kind === "constant") {
      for (const word of constantWords(value)) {
        this.maps.byte(EncodedSource.constant);
        this.maps.unsigned(word >>> 0);
      }
    } else if (value.kind === "object") this.writeSource(EncodedSource.object, value.data);
    else if (value.kind === "record" || value.kind === "datum") {
      this.writeSource(EncodedSource.address, value.data);
      if (value.words === 2) this.writeSource(EncodedSource.highWord, value.data);
    } else if (state.virtuals && isVirtual(value, state))
      this.writeSource(EncodedSource.virtual, [...state.virtuals.keys()].indexOf(value));
    else
      for (let word = 0; word < value.words; word++)
        this.writeSource(EncodedSource.frame, offsetOf(value) / WORD + word);
  }

  private writeSource(kind: number, payload: number): void {
    this.maps.unsigned(payload * ENCODED_SOURCE_KINDS + kind);
  }
}

/** The only vector constant is zero. */
function constantWords({ type, data }: NodeOf<"constant">): Iterable<number> {
  if (type === ValueType.i32) return [Number(data)];
  if (type === ValueType.v128) return [0, 0, 0, 0];
  const bits =
    type === ValueType.i64
      ? BigInt64Array.of(BigInt(data))
      : (type === ValueType.f32 ? Float32Array : Float64Array).of(Number(data));
  return new Int32Array(bits.buffer);
}
