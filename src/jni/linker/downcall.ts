import type { Value } from "../../classes/objects/values.js";
import type { Routine } from "../../control/routine.js";
import type { CValue } from "../../host/foreign-code.js";
import { CFunction } from "../c-function.js";
import type { JniEnv } from "../jni-env.js";
import { type Conversion, typeOf } from "../types.js";
import { type Arrangement, isFloating, RETURN_BUFFER_BYTES, toStackWord } from "./moves.js";

/** One shape of call from Java to C, which any function of that shape can take. */
export class Downcall {
  private readonly functions = new Map<bigint, CFunction>();
  private readonly result: Conversion;
  /** The indices of the arguments that are for the VM, or -1. */
  private readonly own: Record<"target" | "returnBuffer" | "capturedState", number>;

  constructor(
    private readonly env: JniEnv,
    private readonly arrangement: Arrangement,
    private readonly isCritical: boolean,
  ) {
    const find = (wanted: string) => arrangement.moves.findIndex(({ place }) => place === wanted);
    this.own = { target: find("target"), returnBuffer: find("returnBuffer"), capturedState: find("capturedState") };
    this.result = typeOf(arrangement.resultType);
  }

  *call(args: readonly Value[]): Routine<unknown> {
    const { env, own, arrangement } = this;
    const { thread } = env;
    const result = yield* env.crossings.call(thread, this.functionAt(args[own.target] as bigint), () => this.toC(args));
    if (own.capturedState >= 0) this.viewAt(args, own.capturedState, 4).setInt32(0, thread.errno, true);
    if (typeof result !== "object") return this.result.fromC(env, result);
    const buffer = this.viewAt(args, own.returnBuffer, RETURN_BUFFER_BYTES);
    arrangement.resultOffsets.forEach((offset, index) => {
      if (arrangement.signature.result[index] === "double") buffer.setFloat64(offset, Number(result[index]), true);
      else buffer.setBigInt64(offset, BigInt(result[index]), true);
    });
    return undefined;
  }

  /** A library has been closed, and another function may come at the same address. */
  forgetFunctions(): void {
    this.functions.clear();
  }

  private functionAt(address: bigint): CFunction {
    const { functions, env, arrangement, isCritical } = this;
    if (!functions.has(address))
      functions.set(address, new CFunction(env.code, Number(address), arrangement.signature, isCritical));
    return functions.get(address)!;
  }

  private toC(args: readonly Value[]): CValue[] {
    const { moves, signature } = this.arrangement;
    const values = new Array<CValue>(signature.parameters.length).fill(0);
    for (let i = 0; i < moves.length; i++) {
      const { place, type, index } = moves[i];
      if (index < 0) continue;
      const value = this.valueAt(args, i);
      values[index] = place === "stack" && isFloating(type) ? toStackWord(type, value as number) : value;
    }
    return values;
  }

  /** A segment that may be in the heap comes as a base and an offset. */
  private valueAt(args: readonly Value[], index: number): CValue {
    const value = args[index];
    if (typeof value !== "object") return value as CValue;
    return (args[index + 1] as bigint) + BigInt(this.env.vm.nativeMemory.addressOf(value.address));
  }

  private viewAt(args: readonly Value[], index: number, length: number): DataView {
    const { buffer, byteOffset } = this.env.vm.nativeMemory.bytes(Number(this.valueAt(args, index)), length);
    return new DataView(buffer, byteOffset, length);
  }
}
