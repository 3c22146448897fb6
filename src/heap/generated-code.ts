/** What generated code must know of the heap, be it the program's or the collector's. */
import { CARD_DIRTY, CARD_SHIFT, CARD_TABLE } from "../memory/address-map.js";
import { ArrayHeader, OBJECT_ALIGNMENT } from "../memory/object-layout.js";
import type { FunctionBuilder } from "../wasm/function-builder.js";
import type { Value } from "../wasm/value.js";

/** The write barrier. */
export function markCard(f: FunctionBuilder, slot: Value): void {
  f.store(slot.ushr(CARD_SHIFT), CARD_TABLE, CARD_DIRTY, "i32.store8");
}

export function arraySize(length: Value, shift: Value): Value {
  return length
    .shl(shift)
    .add(ArrayHeader.end + OBJECT_ALIGNMENT - 1)
    .and(-OBJECT_ALIGNMENT);
}
