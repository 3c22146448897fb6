import { instructionLength } from "../../classfile/bytecode.js";
import type { Code } from "../../classfile/class-file.js";
import { Op } from "../../classfile/opcodes.js";
import { call } from "../../classes/calls.js";
import type { JavaClass } from "../../classes/java-class.js";
import { abstractMethodError } from "../../classes/linking/selection.js";
import { DescriptorByte, endOf } from "../../classes/members.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { javaLang } from "../../control/java-error.js";
import { BYTECODE_END, BYTECODE_START, INSTRUCTION_DATA_SHIFT } from "../../memory/address-map.js";
import { Allocator } from "../../memory/allocator.js";
import { FRAME_HEADER_BYTES } from "../../memory/frame-layout.js";
import type { AddressRange } from "../../memory/memory.js";
import { MemberRecord, MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import { typedOpcode } from "../instructions/instruction-set.js";
import { INTRINSICS, intrinsicIndexOf } from "../intrinsics/intrinsics.js";
import { bindLibraryField } from "../intrinsics/library-fields.js";
import { Entry, STUB_COUNT } from "../linkage.js";
import type { StepObserver } from "../stepping.js";
import type { NativeCalls, NativeFunction } from "./native-calls.js";

const METHOD_HANDLE_ENTRIES: Readonly<Record<string, number>> = {
  invokeBasic: Entry.invokeBasic,
  linkToStatic: Entry.linkToExact,
  linkToSpecial: Entry.linkToExact,
  linkToVirtual: Entry.linkToSelected,
  linkToInterface: Entry.linkToSelected,
};

/** The forms of `ireturn`, by the last byte of a method's descriptor. */
const NARROWINGS = new Map([..."ZBCS"].map((letter) => [letter.charCodeAt(0), typedOpcode("ireturn", letter)]));

/** There is one more slot for a call's appendix. */
export function interpretedFrameBytes({ maxLocals, maxStack }: Code): number {
  return (maxLocals + maxStack + 1) * WORD + FRAME_HEADER_BYTES;
}

/** Gives a native method that is only an intrinsic a frame, in which a debugger can see it begin and end. */
function callerOfIntrinsic(method: Method, intrinsic: number): NativeFunction {
  const frameless = method.copy();
  frameless.setWord(MethodRecord.entry, STUB_COUNT + intrinsic);
  return (...args) => call(frameless, ...args);
}

/** Gets a method ready at its first call, so that the many that are never called cost nothing. */
export class MethodPreparation {
  observer: StepObserver | undefined;
  private readonly bytecode: Allocator;

  constructor(
    private readonly area: MethodArea,
    private readonly natives: NativeCalls,
    private readonly findNative: (method: Method) => NativeFunction | undefined,
  ) {
    this.bytecode = new Allocator(area.memory, BYTECODE_START, BYTECODE_END);
  }

  /** `fp` holds the arguments of the call. */
  prepare(method: Method, fp: number): void {
    if (method.isAbstract) throw abstractMethodError(this.area.classOfObject(this.area.memory.word(fp)), method);
    const intrinsic = intrinsicIndexOf(method);
    if (intrinsic >= 0)
      for (const field of INTRINSICS[intrinsic].needs.fields ?? []) bindLibraryField(this.area, field);
    const entry = method.isNative ? this.bindNative(method, intrinsic) : this.copyBytecode(method);
    method.setWord(MethodRecord.entry, intrinsic >= 0 ? STUB_COUNT + intrinsic : entry);
    this.observer?.methodPrepared(method);
  }

  /** The executable bytecode, and its instruction data. */
  get ranges(): AddressRange[] {
    const [start, end] = this.bytecode.range;
    return [
      [start, end],
      [start << INSTRUCTION_DATA_SHIFT, end << INSTRUCTION_DATA_SHIFT],
    ];
  }

  release(type: JavaClass): void {
    for (const method of type.methods) this.releaseMethod(method);
  }

  releaseMethod(method: Method): void {
    if (method.word(MethodRecord.bytecode) !== 0) this.bytecode.free(method.word(MethodRecord.bytecode));
  }

  /** JVMS §5.6. */
  private bindNative(method: Method, intrinsic: number): number {
    if (method.index < 0 && method.name in METHOD_HANDLE_ENTRIES) {
      // Their stubs come to the runtime only for a null receiver.
      this.natives.bind(method, () => {
        throw javaLang("NullPointerException");
      });
      return METHOD_HANDLE_ENTRIES[method.name];
    }
    const code = this.findNative(method);
    if (code) this.natives.bind(method, code);
    else if (intrinsic < 0) throw javaLang("UnsatisfiedLinkError", `'${method.toString()}'`);
    else if (this.observer) this.natives.bind(method, callerOfIntrinsic(method, intrinsic));
    return Entry.native;
  }

  private copyBytecode(method: Method): number {
    const { u8 } = this.area.memory;
    // Most methods are only ever interpreted, and need keep no view of their code.
    // A redefinition may have put the methods in another order.
    const code = method.version ? method.code : method.holder.file.methodTable.readCode(method.index)!;
    const { bytecode, maxLocals, handlers } = code;
    const start = this.bytecode.allocate(bytecode.length);
    if (start === 0) throw this.area.outOfMemory("Metaspace");
    u8.set(bytecode, start);
    u8.fill(0, start << INSTRUCTION_DATA_SHIFT, (start + bytecode.length) << INSTRUCTION_DATA_SHIFT);
    const end = endOf(u8, method.word(MemberRecord.descriptor));
    const narrowing = u8[end - 2] === DescriptorByte.close ? NARROWINGS.get(u8[end - 1]) : undefined;
    if (narrowing) {
      for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) {
        if (bytecode[bci] === Op.ireturn) u8[start + bci] = narrowing;
      }
    }
    if (handlers.length > 0) method.addTrait(MethodTrait.hasHandlers);
    method.setWord(MethodRecord.bytecode, start);
    method.setWord(MethodRecord.localBytes, maxLocals * WORD);
    method.setWord(MethodRecord.frameBytes, interpretedFrameBytes(code));
    return Entry.interpret;
  }
}
