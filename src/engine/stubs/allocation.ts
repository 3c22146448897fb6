import { arraySize } from "../../heap/generated-code.js";
import { MB } from "../../memory/address-map.js";
import { HeapGlobals } from "../../memory/globals.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { ArrayHeader, OBJECT_ALIGNMENT, ObjectHeader, REFERENCE_SHIFT } from "../../memory/object-layout.js";
import { constant, int, load, type Local } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Operand, Value } from "../../wasm/value.js";
import { helper } from "./helper.js";

/** Longer arrays are left to the runtime, so that sizes here cannot overflow. */
export const MAX_LENGTH = 16 * MB;
/** Up to this many bytes, a loop beats `memory.fill` and `memory.copy`. */
export const SHORT_BLOCK = 256;

/** Takes `size` bytes of Eden into `object` and writes their header, unless `ifFull` leaves. The rest is not cleared. */
export function bumpAllocate(
  f: FunctionBuilder,
  object: Local,
  type: Operand,
  size: Operand,
  ifFull: (isFull: Value) => void,
): void {
  f.set(object, load(HeapGlobals.edenTop));
  ifFull(object.add(size).above(load(HeapGlobals.edenLimit)));
  f.store(HeapGlobals.edenTop, 0, object.add(size));
  f.store(object, ObjectHeader.class, typeof type === "number" ? constant(ValueType.i64, type) : type.toUnsignedLong());
}

/** Clears a multiple of 8 bytes. */
export function clear(f: FunctionBuilder, start: Value, end: Value): void {
  f.for(start, end, OBJECT_ALIGNMENT, (at) => f.store(at, 0, constant(ValueType.i64, 0)));
}

export const newArray = helper("newArray", "III>A", "allocates", (f, type, length, shift) => {
  f.returnIf(length.above(MAX_LENGTH), 0);
  const array = f.local();
  const size = f.let(arraySize(length, shift));
  bumpAllocate(f, array, type, size, (isFull) => f.returnIf(isFull, 0));
  f.store(array, ArrayHeader.length, length.toUnsignedLong());
  const start = array.add(ArrayHeader.end);
  f.if(
    size.above(SHORT_BLOCK),
    () => f.fill(start, 0, size.sub(ArrayHeader.end)),
    () => {
      // Whole vectors, then the last 8 bytes, which they may have missed.
      const end = f.let(array.add(size));
      f.for(start, end.sub(OBJECT_ALIGNMENT), 16, (at) => f.store(at, 0, int(0).apply("i32x4.splat")));
      f.if(length, () => f.store(end, -OBJECT_ALIGNMENT, constant(ValueType.i64, 0)));
    },
  );
  f.return(array);
});

/** Makes an array of arrays. `makeRow` gives null if Eden is full, as this does. */
function newRows(f: FunctionBuilder, type: Value, count: Value, makeRow: (rowType: Value) => Value): void {
  const rows = f.let(f.call(newArray, type, count, REFERENCE_SHIFT));
  f.returnIf(rows.isZero(), 0);
  const rowType = f.let(load(type, ClassRecord.component));
  f.for(0, count, 1, (index) => {
    const row = f.let(makeRow(rowType));
    f.returnIf(row.isZero(), 0);
    f.store(rows.add(index.shl(REFERENCE_SHIFT)), ArrayHeader.end, row);
  });
  f.return(rows);
}

export const newArray2 = helper("newArray2", "III>A", "allocates", (f, type, rows, columns) => {
  f.returnIf(columns.lt(0), 0);
  newRows(f, type, rows, (rowType) => f.call(newArray, rowType, columns, load(rowType, ClassRecord.elementShift)));
});

export const newArray3 = helper("newArray3", "IIII>A", "allocates", (f, type, planes, rows, columns) => {
  f.returnIf(rows.or(columns).lt(0), 0);
  newRows(f, type, planes, (planeType) => f.call(newArray2, planeType, rows, columns));
});
