import { sizeShiftOf } from "../classes/field.js";
import { type Operator, operator, ValueType } from "../wasm/operators.js";
import type { Value } from "../wasm/value.js";

/** How a Java type's values are kept in memory and in Wasm. */
export interface Kind {
  /** As in a descriptor; `A` for references. */
  readonly letter: string;
  readonly type: ValueType;
  /** Slots taken in a frame. */
  readonly slots: number;
  /** Log2 of the bytes taken in an object. */
  readonly shift: number;
  readonly load: Operator;
  readonly store: Operator;
  readonly isReference: boolean;
}

function kind(letter: string, load: string, store: string, shift = sizeShiftOf(letter)): Kind {
  const type = operator(load).result;
  return {
    letter,
    type,
    slots: shift === 3 ? 2 : 1,
    shift,
    load: operator(load),
    store: operator(store),
    isReference: letter === "A",
  };
}

export const Kinds = {
  Z: kind("Z", "i32.load8_u", "i32.store8"),
  B: kind("B", "i32.load8_s", "i32.store8"),
  C: kind("C", "i32.load16_u", "i32.store16"),
  S: kind("S", "i32.load16_s", "i32.store16"),
  I: kind("I", "i32.load", "i32.store"),
  J: kind("J", "i64.load", "i64.store"),
  F: kind("F", "f32.load", "f32.store"),
  D: kind("D", "f64.load", "f64.store"),
  A: kind("A", "i32.load", "i32.store"),
  /** A Wasm vector, which only the JIT's graph holds. */
  W: kind("W", "v128.load", "v128.store", 4),
} as const;

/** For a field descriptor or one of the letters above. */
export function kindOf(descriptor: string): Kind {
  return (Kinds as Record<string, Kind | undefined>)[descriptor[0]] ?? Kinds.A;
}

/** The kind as it is in a frame, where the small types are `int`s (JVMS §2.11.1). */
export function slotKindOf(descriptor: string): Kind {
  const stored = kindOf(descriptor);
  return stored.shift < 2 ? Kinds.I : stored;
}

/** What storing an `int` in a smaller type and loading it again gives. */
export function narrow(value: Value, to: Kind): Value {
  if (to === Kinds.Z) return value.and(1);
  if (to === Kinds.C) return value.and(0xffff);
  return to.shift < 2 ? value.unary(to === Kinds.B ? "extend8_s" : "extend16_s") : value;
}

/** Every method returns an `i64`, which holds the bits of its result. */
export function toResult(value: Value): Value {
  if (value.type === ValueType.f64) return value.apply("i64.reinterpret_f64");
  if (value.type === ValueType.f32) return value.apply("i32.reinterpret_f32").toUnsignedLong();
  return value.type === ValueType.i32 ? value.toUnsignedLong() : value;
}

export function fromResult(bits: Value, type: ValueType): Value {
  if (type === ValueType.f64) return bits.apply("f64.reinterpret_i64");
  if (type === ValueType.f32) return bits.toInt().apply("f32.reinterpret_i32");
  return type === ValueType.i32 ? bits.toInt() : bits;
}
