import type { Kind } from "../../kinds.js";
import type { Node, NodeOf, SymbolIndex } from "./node.js";

/** A field or an element of an object that was never allocated, and its value in some state. */
interface VirtualField {
  readonly offset: number;
  readonly storage: Kind;
  value: Node;
}

/** The frames that the interpreter would have at some point, from the innermost inlined method outwards. */
export interface FrameState {
  readonly method: SymbolIndex;
  readonly bci: number;
  /** The locals, then the operand stack. Null is a dead slot, or a long value's second. */
  readonly slots: (Node | null)[];
  readonly caller: FrameState | null;
  /** The objects that deoptimising here must allocate. Only the innermost frame's count. */
  virtuals: Map<NodeOf<"allocate">, VirtualField[]> | null;
  /** The same for the monitors that it must enter, the outermost first. The flags are a `LockEntry`'s. */
  locks: { object: Node; readonly flags: number }[] | null;
}

/** Visits every value that a state names, some more than once. */
export function forEachCaptured(state: FrameState, visit: (value: Node) => void): void {
  for (let frame: FrameState | null = state; frame; frame = frame.caller) {
    for (const value of frame.slots) if (value) visit(value);
  }
  if (state.virtuals) for (const fields of state.virtuals.values()) for (const { value } of fields) visit(value);
  if (state.locks) for (const { object } of state.locks) visit(object);
}

export function isVirtual(value: Node, state: FrameState): value is NodeOf<"allocate"> {
  return value.kind === "allocate" && state.virtuals !== null && state.virtuals.has(value);
}
