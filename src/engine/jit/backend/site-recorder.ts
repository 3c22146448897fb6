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
  constructor(
    private readonly area: MethodArea,
    private readonly sites: SiteTable,
    private readonly code: CompiledCode,
  ) {}

  /** `live` is the values in the frame, and `offsetOf` where each is. Returns the link that names the site. */
  record(node: Node, frameBytes: number, live: readonly Node[], offsetOf: (value: Node) => number): number {
    const virtuals = node.virtuals ? [...node.virtuals.keys()] : [];
    const wordsOf = (value: Node | null): number[] => {
      if (!value) return [source(Source.constant, 0)];
      if (value.kind === "constant") return constantWords(value).map((word) => source(Source.constant, word));
      if (value.kind === "object") return [source(Source.root, rootSlotOf(value))];
      if (value.isVirtual) return [source(Source.virtual, virtuals.indexOf(value))];
      const first = source(Source.frame, offsetOf(value));
      return value.slots === 2 ? [first, first + WORD * SOURCE_KINDS] : [first];
    };
    let interpretedBytes = 0;
    const recipeOf = ({ method, bci, slots, caller }: FrameState): Position => {
      const sources: number[] = [];
      while (sources.length < slots.length) sources.push(...wordsOf(slots[sources.length]));
      interpretedBytes += method.word(MethodRecord.frameBytes);
      return { method, bci, sources, caller: caller && recipeOf(caller) };
    };
    const site: DeoptimizationSite = {
      code: this.code,
      frameBytes,
      position: recipeOf(node.state!),
      references: live.filter((value) => value.isReference).map(offsetOf),
      objects: virtuals.map((object) => ({
        type: this.area.classAt(object.number),
        fields: node
          .virtuals!.get(object)!
          .map(({ offset, storage, value }) => ({ offset, storage, sources: wordsOf(value) })),
      })),
      cause: node.kind === "call" ? "exception" : node.cause,
      returnsReference: node.kind === "call" && node.isReference,
    };
    this.code.stackBytes = Math.max(this.code.stackBytes, frameBytes, interpretedBytes);
    this.code.siteIds.push(this.sites.length);
    return ((this.sites.push(site) - 1) << Link.siteShift) | Link.compiled;
  }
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
