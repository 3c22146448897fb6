import type { MethodArea } from "../../../classes/method-area.js";
import { Link } from "../../../memory/frame-layout.js";
import { MethodRecord } from "../../../memory/metadata-layout.js";
import { WORD } from "../../../memory/record.js";
import { type Position, type SiteTable, Source, SOURCE_KINDS } from "../../../threads/sites.js";
import { ValueType } from "../../../wasm/operators.js";
import type { CompiledCode, DeoptimizationSite } from "../compiled-code.js";
import type { FrameState, Node } from "../ir/node.js";

/** The root slot from which code reads a constant object. */
export function rootSlotOf({ object, number }: Node): number {
  return (object.slot ||= object.arena!.allocateRoot(number));
}

/** Describes a compiled frame at its calls and exits, for the collector, the stack walker and the deoptimiser. */
export class SiteRecorder {
  private readonly framesAtCalls = new Map<FrameState, Position>();

  constructor(
    private readonly area: MethodArea,
    private readonly sites: SiteTable,
    private readonly code: CompiledCode,
  ) {}

  /** `live` is the values in the frame, and `offsetOf` where each is. Returns the link that names the site. */
  record(node: Node, frameBytes: number, live: readonly Node[], offsetOf: (value: Node) => number): number {
    const virtuals = node.virtuals ? [...node.virtuals.keys()] : NONE;
    // At a call everything is in its home, so the frames of the methods that it is inlined into are described once.
    const shared = node.kind === "call" && virtuals.length === 0 ? this.framesAtCalls : null;
    const describe = (state: FrameState): Position => {
      let position = shared?.get(state);
      if (position) return position;
      const { method, bci, slots, caller } = state;
      position = { method, bci, sources: sourcesOf(slots, virtuals, offsetOf), caller: caller && describe(caller) };
      shared?.set(state, position);
      return position;
    };
    let interpretedBytes = 0;
    for (let { state } = node; state; state = state.caller)
      interpretedBytes += state.method.word(MethodRecord.frameBytes);
    const site: DeoptimizationSite = {
      code: this.code,
      frameBytes,
      position: describe(node.state!),
      references: live.filter((value) => value.isReference).map(offsetOf),
      objects: virtuals.map((object) => ({
        type: this.area.classAt(object.number),
        fields: node
          .virtuals!.get(object)!
          .map(({ offset, storage, value }) => ({ offset, storage, sources: sourcesOf([value], virtuals, offsetOf) })),
      })),
      cause: node.kind === "call" ? "exception" : node.cause,
      returnsReference: node.kind === "call" && node.isReference,
    };
    this.code.stackBytes = Math.max(this.code.stackBytes, frameBytes, interpretedBytes);
    this.code.siteIds.push(this.sites.length);
    return ((this.sites.push(site) - 1) << Link.siteShift) | Link.compiled;
  }
}

const NONE: readonly Node[] = [];

/** A source for each word of the slots. */
function sourcesOf(
  slots: readonly (Node | null)[],
  virtuals: readonly Node[],
  offsetOf: (value: Node) => number,
): number[] {
  const sources: number[] = [];
  while (sources.length < slots.length) {
    const value = slots[sources.length];
    if (!value) sources.push(source(Source.constant, 0));
    else if (value.kind === "constant")
      for (const word of constantWords(value)) sources.push(source(Source.constant, word));
    else if (value.kind === "object") sources.push(source(Source.root, rootSlotOf(value)));
    else if (value.isVirtual) sources.push(source(Source.virtual, virtuals.indexOf(value)));
    else
      for (let word = 0; word < value.slots; word++) sources.push(source(Source.frame, offsetOf(value) + word * WORD));
  }
  // Sites last long, and a copy has no spare capacity.
  return sources.slice();
}

function source(kind: number, payload: number): number {
  return (payload >>> 0) * SOURCE_KINDS + kind;
}

function constantWords({ type, value }: Node): number[] {
  if (type === ValueType.i32) return [value as number];
  const bits =
    type === ValueType.i64
      ? BigInt64Array.of(value as bigint)
      : (type === ValueType.f32 ? Float32Array : Float64Array).of(value as number);
  return [...new Int32Array(bits.buffer)];
}
