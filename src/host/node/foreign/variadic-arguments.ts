// Variadic calls on 64-bit Linux. Integers and doubles each fill their own registers, and then share the stack's words.
import type { CType, CValue, ForeignCode, VariadicArguments } from "../../foreign-code.js";

const IS_ARM = process.arch === "arm64";
export const INTEGER_REGISTERS = IS_ARM ? 8 : 6;
const DOUBLE_REGISTERS = 8;
/** As many as fit in koffi's limit of 64 parameters would make every variadic call slower. */
const STACK_WORDS = 24;

/** A function with these parameters receives all that a variadic call may have passed. */
export function everyArgumentPlace(): CType[] {
  const many = (count: number, type: CType) => new Array<CType>(count).fill(type);
  return [...many(INTEGER_REGISTERS, "int64"), ...many(DOUBLE_REGISTERS, "double"), ...many(STACK_WORDS, "int64")];
}

/** `places` are the values of `everyArgumentPlace`, of which the first `fixedCount` are taken. */
export function argumentsInPlaces(places: readonly CValue[], fixedCount: number): VariadicArguments {
  const firstOnStack = INTEGER_REGISTERS + DOUBLE_REGISTERS;
  let [integer, double, stack] = [fixedCount, INTEGER_REGISTERS, firstOnStack];
  const fromStack = (): bigint => {
    if (stack === places.length) throw new RangeError(`a variadic call has more than ${STACK_WORDS} stack arguments`);
    return BigInt(places[stack++]);
  };
  return {
    integer: () => (integer < INTEGER_REGISTERS ? BigInt(places[integer++]) : fromStack()),
    double: () => (double < firstOnStack ? Number(places[double++]) : doubleOfBits(fromStack())),
  };
}

/** A run of 8-byte arguments in memory. */
interface Area {
  next: number;
  readonly end: number;
  readonly step: number;
}

export function argumentsInList(code: Pick<ForeignCode, "read">, vaList: number): VariadicArguments {
  const view = new DataView(new ArrayBuffer(IS_ARM ? 32 : 24));
  code.read(vaList, new Uint8Array(view.buffer));
  const { integers, doubles, stack } = areasOf(view);
  const take = (registers: Area): DataView => {
    const area = registers.next < registers.end ? registers : stack;
    code.read(area.next, new Uint8Array(view.buffer, 0, 8));
    area.next += area.step;
    return view;
  };
  return { integer: () => take(integers).getBigInt64(0, true), double: () => take(doubles).getFloat64(0, true) };
}

/** `va_list` as AAPCS64 and the System V AMD64 ABI lay it out. */
function areasOf(list: DataView): { integers: Area; doubles: Area; stack: Area } {
  const pointer = (at: number) => Number(list.getBigUint64(at, true));
  const offset = (at: number) => list.getInt32(at, true);
  const stack = { next: pointer(IS_ARM ? 0 : 8), end: Infinity, step: 8 };
  if (IS_ARM) {
    const integers = { next: pointer(8) + offset(24), end: pointer(8), step: 8 };
    return { integers, doubles: { next: pointer(16) + offset(28), end: pointer(16), step: 16 }, stack };
  }
  const saved = pointer(16);
  const integers = { next: saved + offset(0), end: saved + INTEGER_REGISTERS * 8, step: 8 };
  return { integers, doubles: { next: saved + offset(4), end: integers.end + DOUBLE_REGISTERS * 16, step: 16 }, stack };
}

function doubleOfBits(bits: bigint): number {
  return new Float64Array(BigInt64Array.of(bits).buffer)[0];
}
