import { ArrayHeader, ObjectHeader } from "../../memory/object-layout.js";
import type { Local } from "../../wasm/expression.js";
import type { Callee, FunctionBuilder, Label } from "../../wasm/function-builder.js";
import type { ValueType } from "../../wasm/operators.js";
import type { Operand, Value } from "../../wasm/value.js";
import { type Kind, Kinds } from "../kinds.js";
import { Service } from "../linkage.js";

/** Which stores can change what a load gives. */
type Region =
  /** None: an object's class, an array's length, most of the method area. */
  | "fixed"
  /** Stores to elements of the same kind. */
  | "element"
  /** Stores to the field that the current instruction names. */
  | "field"
  | "anywhere";

/**
 * The memory at `base + (index << shift) + offset`. Never compute with a reference to make an address:
 * the result would not follow the object when it moves.
 */
export interface Place {
  readonly kind: Kind;
  readonly region: Region;
  readonly base: Value;
  readonly index?: Value;
  readonly shift?: number;
  readonly offset?: number;
}

export type Shortcut = (f: FunctionBuilder, giveUp: Label, scratch: readonly Local[], ...args: Value[]) => Operand;

/** A Wasm function of the core module that both tiers call. It never collects, throws or blocks. */
export interface Helper extends Callee {
  /** `pure` depends on its arguments alone; `allocates` gives a new object, or null if Eden is full; `locks` touches no field or element. */
  readonly effect: "pure" | "reads" | "allocates" | "locks" | "writes elements" | "writes";
  /** Null for an import, which the core module passes on. */
  readonly body: ((f: FunctionBuilder) => void) | null;
  /** Its commonest case, for compiled code to have in place. It gives the result, or branches to `giveUp` before any change. */
  readonly shortcut?: Shortcut;
}

/** What an instruction's or an intrinsic's meaning is written in. One implementation writes Wasm, the other the JIT's graph. */
export interface Builder {
  constant(type: ValueType, value: number | bigint): Value;
  int(value: number): Value;
  null(): Value;
  load(place: Place): Value;
  /** A reference is stored through the write barrier. */
  store(place: Place, value: Value): void;
  call(helper: Helper, ...args: Value[]): Value;

  /**
   * Hands the whole instruction to the runtime if the condition holds, so nothing may have been changed yet.
   * Compiled code does that by leaving for the interpreter.
   */
  slowIf(condition: Value, service: Service, ...operands: Value[]): void;

  /** The same for what has not happened so far. If it does, compiled code is soon made anew. */
  surpriseIf(condition: Value): void;

  /** Runs one of two computations. No slow path may follow a change in either. */
  choose(condition: Value, ifTrue: () => Value, ifFalse: () => Value): Value;
  /** Whether the value is known, as the code is written, to be a constant other than zero or null. */
  isKnown(value: Value): boolean;

  /** An instance in Eden, with default field values. */
  allocate(type: Value): Value;
  /** Both are class records. The subtype may be 0, which is what `classOf` gives for null, and then the answer is no. */
  isSubtype(subtype: Value, supertype: Value): Value;
  /** 1, -1 or 0, from two conditions that exclude each other. */
  sign(isPositive: Value, isNegative: Value): Value;
  /** The object must not be collected before this point. */
  keepAlive(object: Value): void;
}

/** What an instruction can ask about its place in the code. */
export interface InstructionBuilder extends Builder {
  /** An operand in the bytecode, `at` bytes after the opcode. */
  immediate(at: number, kind: "u1" | "s1" | "s2"): Value;
  /** What resolution left in the first word of the instruction's data. */
  resolved(): Value;
  /** Has the instruction resolved and run again if the condition holds. */
  unresolvedIf(condition: Value): void;
  /** The class of an object, or 0 for null. The interpreter notes it in the profile, and compiled code may count on that. */
  profiledClassOf(object: Value): Value;
}

/** Computes an instruction's result, if it has one, from what it pops. */
export type Meaning = (b: InstructionBuilder, ...operands: Value[]) => Value | void;

export function nonNull(b: Builder, object: Value): Value {
  b.slowIf(object.isZero(), Service.nullPointer);
  return object;
}

/** A word of a record that never changes once code can see it. */
export function fixedWord(b: Builder, record: Value, offset: number): Value {
  return b.load({ kind: Kinds.I, region: "fixed", base: record, offset });
}

/** 0 for null: the lowest addresses are never written. */
export function classOf(b: Builder, object: Value): Value {
  return fixedWord(b, object, ObjectHeader.class);
}

export function lengthOf(b: Builder, array: Value): Value {
  return fixedWord(b, nonNull(b, array), ArrayHeader.length);
}

/** With no checks. */
export function elementAt(kind: Kind, array: Value, index: Value): Place {
  return { kind, region: "element", base: array, index, shift: kind.shift, offset: ArrayHeader.end };
}

/** A constant of the same type as `value`. */
export function like(b: Builder, value: Value, constant: number): Value {
  return b.constant(value.type, constant);
}
