import type { Callee, Signature } from "../wasm/function-builder.js";
import { ValueType } from "../wasm/operators.js";

const { i32, i64, f64, none } = ValueType;

/** Every method's code, whatever made it, is `(fp, method) → result`. The caller has written the arguments and the link. */
export const METHOD_SIGNATURE: Signature = { parameters: [i32, i32], result: i64 };

export function methodCode(name: string): Callee {
  return { name, ...METHOD_SIGNATURE };
}

/** The code at the start of the function table. Intrinsics follow it, then compiled methods. */
export const Stubs = {
  /** Every method's entry until it is first called, and again when it is to be compiled at its next call. */
  firstCall: methodCode("firstCall"),
  interpret: methodCode("interpret"),
  native: methodCode("native"),
  /** Selects the implementation of the method for the receiver in the frame. */
  select: methodCode("select"),
  invokeBasic: methodCode("invokeBasic"),
  linkToExact: methodCode("linkToExact"),
  linkToSelected: methodCode("linkToSelected"),
} as const;

export const STUB_COUNT = Object.keys(Stubs).length;

/** Each stub's index in the table. */
export const Entry = Object.fromEntries(Object.keys(Stubs).map((name, index) => [name, index])) as Readonly<
  Record<keyof typeof Stubs, number>
>;

/** A call heats a method as much as this many loop iterations. */
export const CALL_WARMTH = 4;

/** Passed to the interpreter in place of a method, with the stack's top in place of a frame. */
export const Resume = {
  /** Goes on at the top frame's `pc`, or throws the pending exception there. */
  instruction: 0,
  /** The top frame's call has ended with `Registers.result`, or with the pending exception. */
  afterCall: 1,
} as const;

/** What Wasm calls in TypeScript. Only those that are given a frame or a stack's top may collect, throw or unwind. */
export const Imports = {
  /** `(fp, method)`: gives a method its real entry. */
  prepare: { name: "prepare", parameters: [i32, i32], result: none },
  /** `(fp, method)` */
  callNative: { name: "callNative", parameters: [i32, i32], result: none },
  /** `(fp, method)`: the frame does not fit. Throws or unwinds. */
  stackLimit: { name: "stackLimit", parameters: [i32, i32], result: none },
  /** `(fp, method)`: leaves the selected method in `operand0`, and if it can in the receiver's lookup table. Or throws. */
  learnSelection: { name: "learnSelection", parameters: [i32, i32], result: none },
  /** `(top, service) → answer`, which is 0 unless the service says otherwise. */
  serve: { name: "serve", parameters: [i32, i32], result: i32 },
  /** `(fp, link) → top`: turns the top frame, a compiled one, into interpreted frames. */
  unpack: { name: "unpack", parameters: [i32, i32], result: i32 },
  /** `(subtype, supertype)`: adds the answer to the lookup table. */
  learnSubtype: { name: "learnSubtype", parameters: [i32, i32], result: none },
  /** `(object)`: releases a monitor that threads are queued for. */
  releaseContended: { name: "releaseContended", parameters: [i32], result: none },
  remainder: { name: "remainder", parameters: [f64, f64], result: f64 },
} as const satisfies Record<string, Callee>;

/** What the interpreter asks of the runtime, with the operands that it passes. */
export const Service = {
  /** Rewrites the instruction to its quick form. */
  resolve: 0,
  nullPointer: 1,
  divisionByZero: 2,
  /** `(index, length)` */
  indexOutOfBounds: 3,
  /** `(value)` */
  arrayStore: 4,
  /** `(object, class)` */
  classCast: 5,
  /** `(subtype, supertype)`: the lookup table has no answer yet. */
  learnSubtype: 6,
  /** `(class, interface)` */
  notImplemented: 7,
  /** `(class)` */
  newInstance: 8,
  /** `(class, dimensions)` */
  newArray: 9,
  enterMonitor: 10,
  exitMonitor: 11,
  /** `(object)` */
  enterMethodMonitor: 12,
  /** The monitors that a `synchronized` method leaves behind are not those it started with. */
  exitMethodMonitor: 13,
  /** Finds the pending exception's handler in this frame. Answers 1 if there is none. */
  catch: 14,
  poll: 15,
  /** These two answer with the entry of code that can take the frame over, or 0. */
  hotMethod: 16,
  hotLoop: 17,
  /** Only the stepping build asks for this. */
  step: 18,
  /** `(class, method)`: an `invokeinterface` of one of `Object`'s methods selects one that is not public. */
  checkPublic: 19,
  /** The stepping build asks for this before the pending exception looks for a handler. Answers 1 if it may go on. */
  thrown: 20,
} as const;
export type Service = (typeof Service)[keyof typeof Service];

/** The services that throw because one of an instruction's own checks has failed, and what each throws. */
export const IMPLICIT_EXCEPTIONS: Readonly<Partial<Record<Service, string>>> = {
  [Service.nullPointer]: "NullPointerException",
  [Service.divisionByZero]: "ArithmeticException",
  [Service.indexOutOfBounds]: "ArrayIndexOutOfBoundsException",
  [Service.arrayStore]: "ArrayStoreException",
  [Service.classCast]: "ClassCastException",
};
