import { resolvingFor } from "../../classes/class-version.js";
import { initialize, isUsable } from "../../classes/initialization.js";
import type { JavaClass } from "../../classes/java-class.js";
import { resolveClass, resolveLoadedClass } from "../../classes/linking/class-resolution.js";
import { resolveCallSite, resolveConstant, resolvePolymorphicCall } from "../../classes/linking/dynamic-resolution.js";
import { linkFieldEntry, linkMethodEntry } from "../../classes/linking/member-use.js";
import { resolvesQuietly } from "../../classes/linking/quiet-resolution.js";
import { checkIsCallable, wrongReceiver } from "../../classes/linking/selection.js";
import { isMethodHandleIntrinsic, isSignaturePolymorphic } from "../../classes/linking/signature-polymorphism.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { Access } from "../../classfile/access-flags.js";
import { constantIndex, newArrayClass } from "../../classfile/bytecode.js";
import { ReferenceKind } from "../../classfile/constant-pool.js";
import { mnemonicOf, Op } from "../../classfile/opcodes.js";
import { JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { INSTRUCTION_DATA_SHIFT } from "../../memory/address-map.js";
import { InterpreterGlobals } from "../../memory/globals.js";
import { CallSiteRecord, Dispatch, MethodRecord } from "../../memory/metadata-layout.js";
import { type Family, opcodeOf, type QuickName, typedOpcode } from "../instructions/instruction-set.js";
import { DataWord } from "../instructions/instruction-data.js";
import { slotKindOf } from "../kinds.js";
import type { InterpretedFrame } from "./interpreted-frame.js";
import { plainFormOf, type QuickForm } from "./plain-quickening.js";

/** How each field and invocation instruction uses its member. */
const KINDS: Readonly<Record<number, number>> = {
  [Op.getstatic]: ReferenceKind.getStatic,
  [Op.putstatic]: ReferenceKind.putStatic,
  [Op.getfield]: ReferenceKind.getField,
  [Op.putfield]: ReferenceKind.putField,
  [Op.invokevirtual]: ReferenceKind.invokeVirtual,
  [Op.invokespecial]: ReferenceKind.invokeSpecial,
  [Op.invokestatic]: ReferenceKind.invokeStatic,
  [Op.invokeinterface]: ReferenceKind.invokeInterface,
};

/** Arrays of other than two dimensions are always made by the runtime. */
function hasQuickForm({ code: { bytecode } }: Method, bci: number): boolean {
  return bytecode[bci] !== Op.multianewarray || bytecode[bci + 3] === 2;
}

/**
 * Resolves an instruction's symbolic reference at its first execution, and rewrites it to a quick form that checks nothing more.
 * While a class's `<clinit>` runs, only that thread may use the class, so such rewriting is undone before another thread runs.
 */
export class Quickening {
  private readonly provisional = new Map<JavaClass, { pc: number; opcode: number }[]>();

  constructor(
    private readonly area: MethodArea,
    /** Code that counted on the class's being usable must go. */
    private readonly invalidate: (type: JavaClass) => void,
  ) {}

  /** Gives a routine only if the instruction needs one. */
  resolve(frame: InterpretedFrame): Routine | undefined {
    const { pc } = frame;
    const form = frame.method.isObsolete ? null : plainFormOf(frame.method, pc);
    if (!form || (form.needs && !isUsable(form.needs))) return this.resolveInFull(frame, form);
    this.area.memory.setWord(InterpreterGlobals.isRetry, 1);
    this.rewrite(pc, this.area.memory.u8[pc], form);
    return undefined;
  }

  /** For the JIT: resolves ahead of time, if no program could tell. Returns whether the instruction is in its quick form. */
  resolveQuietly(method: Method, bci: number): boolean {
    const { bytecode } = method.code;
    const opcode = bytecode[bci];
    const pc = method.word(MethodRecord.bytecode) + bci;
    if (this.area.memory.u8[pc] !== opcode) return true;
    if (!hasQuickForm(method, bci)) return false;
    if (opcode !== Op.newarray && !resolvesQuietly(method.holder, constantIndex(bytecode, bci))) return false;
    try {
      const plain = plainFormOf(method, pc);
      const { done, value: form } = plain
        ? { done: true as const, value: plain }
        : this.quickFormOf(method, bci, null).next();
      if (!done || (form.needs && !form.needs.isInitialized)) return false;
      this.rewrite(pc, opcode, form);
      return true;
    } catch (error) {
      if (error instanceof JavaError) return false;
      throw error;
    }
  }

  private *resolveInFull(frame: InterpretedFrame, plainForm: QuickForm | null): Routine {
    const { method, bci, pc } = frame;
    const original = method.code.bytecode[bci];
    if (!hasQuickForm(method, bci)) return yield* this.newMultiArray(frame);
    const form = plainForm ?? (yield* resolvingFor(method, this.quickFormOf(method, bci, frame)));
    if (form.needs && !form.needs.isInitialized) yield* initialize(form.needs);
    this.area.memory.setWord(InterpreterGlobals.isRetry, 1);
    this.rewrite(pc, original, form);
  }

  private *newMultiArray(frame: InterpretedFrame): Routine {
    const { method, bci } = frame;
    const dimensions = method.code.bytecode[bci + 3];
    const lengths = frame.peek(dimensions);
    const type = yield* resolvingFor(method, resolveClass(method.holder, constantIndex(method.code.bytecode, bci)));
    frame.again.complete(dimensions, this.area.objects.newMultiArray(type, lengths).address);
  }

  private rewrite(pc: number, original: number, { opcode, resolved, needs, extra }: QuickForm): void {
    const { memory } = this.area;
    // Another thread may have got here first, and then its call site stands.
    if (memory.u8[pc] !== original) return;
    if (needs && !needs.isInitialized) {
      if (!this.provisional.has(needs)) this.provisional.set(needs, []);
      this.provisional.get(needs)!.push({ pc, opcode: original });
    }
    const data = pc << INSTRUCTION_DATA_SHIFT;
    memory.setWord(data + DataWord.resolved, resolved);
    if (extra) memory.setWord(data + extra.word, extra.value);
    memory.u8[pc] = opcode;
  }

  initializationEnded(type: JavaClass): void {
    if (!type.isInitialized) this.undo(type);
    this.provisional.delete(type);
  }

  undoProvisional(): void {
    if (this.provisional.size === 0) return;
    for (const type of this.provisional.keys()) this.undo(type);
    this.provisional.clear();
  }

  private undo(type: JavaClass): void {
    for (const { pc, opcode } of this.provisional.get(type) ?? []) this.area.memory.u8[pc] = opcode;
    this.invalidate(type);
  }

  /** `frame` is the one that is about to run the instruction, if any is. */
  private *quickFormOf(method: Method, bci: number, frame: InterpretedFrame | null): Routine<QuickForm> {
    const from = method.holder;
    const { bytecode } = method.code;
    const opcode = bytecode[bci];
    const index = constantIndex(bytecode, bci);
    const quick = (name: QuickName, { address }: JavaClass): QuickForm => ({
      opcode: opcodeOf(name),
      resolved: address,
    });
    switch (opcode) {
      case Op.ldc:
      case Op.ldc_w:
      case Op.ldc2_w: {
        const { letter } = slotKindOf(from.file.pool.constantType(index));
        return {
          opcode: typedOpcode(opcode === Op.ldc ? "ldc" : "getstatic", letter),
          resolved: yield* resolveConstant(from, index),
        };
      }
      case Op.getstatic:
      case Op.putstatic:
      case Op.getfield:
      case Op.putfield: {
        const field = yield* linkFieldEntry(method, index, KINDS[opcode]);
        const needs = field.isStatic ? field.holder : undefined;
        return { opcode: typedOpcode(mnemonicOf(opcode) as Family, field.descriptor), resolved: field.offset, needs };
      }
      case Op.invokedynamic:
        return this.linkedCall("invoke_dynamic", yield* resolveCallSite(from, index, `${method.index}@${bci}`));
      case Op.new: {
        const type = yield* resolveClass(from, index);
        if (type.is(Access.abstract | Access.interface)) throw javaLang("InstantiationError", type.externalName);
        return { ...quick("new_quick", type), needs: type };
      }
      case Op.newarray:
        return quick("newarray_quick", this.area.bootClass(newArrayClass(bytecode, bci)));
      case Op.anewarray:
        return quick("anewarray_quick", this.area.arrayOf(yield* resolveClass(from, index)));
      case Op.multianewarray:
        return quick("multianewarray_2", yield* resolveClass(from, index));
      case Op.checkcast:
        return quick("checkcast_quick", yield* resolveClass(from, index));
      case Op.instanceof:
        return quick("instanceof_quick", yield* resolveClass(from, index));
      default:
        return yield* this.invocation(from, opcode, index, frame);
    }
  }

  private *invocation(
    from: JavaClass,
    opcode: number,
    index: number,
    frame: InterpretedFrame | null,
  ): Routine<QuickForm> {
    const { classIndex, name } = from.file.pool.member(index);
    const named = resolveLoadedClass(from, classIndex) ?? (yield* resolveClass(from, classIndex));
    if (opcode === Op.invokevirtual && isSignaturePolymorphic(named, name) && !isMethodHandleIntrinsic(named, name))
      return this.linkedCall("invoke_handle", yield* resolvePolymorphicCall(from, index, named));

    const method = yield* linkMethodEntry(from, index, named, KINDS[opcode]);
    const resolved = method.address;
    if (opcode === Op.invokestatic) return { opcode: opcodeOf("invoke_static"), resolved, needs: method.holder };
    if (opcode === Op.invokeinterface) {
      const extra = { word: DataWord.interface, value: named.address };
      return { opcode: opcodeOf("invoke_interface"), resolved, extra };
    }
    if (opcode === Op.invokespecial) {
      // The receiver must be of the current type, and the verifier lets any object pass for an interface.
      const isChecked = from.isInterface && name !== "<init>";
      const receiver = isChecked && frame ? frame.again.peek(method.argumentSlots)[0] >>> 0 : 0;
      const receiverClass = receiver === 0 ? from : this.area.classOfObject(receiver);
      if (!receiverClass.isSubtypeOf(from)) throw wrongReceiver(receiverClass, from);
      checkIsCallable(named, method);
      const extra = { word: DataWord.receiverType, value: isChecked ? from.address : 0 };
      return { opcode: opcodeOf("invoke_exact"), resolved, extra };
    }
    const offset = method.word(MethodRecord.vtableOffset);
    return {
      opcode: opcodeOf(
        offset === Dispatch.direct ? "invoke_exact" : offset === Dispatch.lookup ? "invoke_lookup" : "invoke_vtable",
      ),
      resolved,
    };
  }

  private linkedCall(name: QuickName, callSite: number): QuickForm {
    const { memory } = this.area;
    const slot = memory.word(callSite + CallSiteRecord.appendixSlot);
    const extra = { word: DataWord.appendixSlot, value: memory.word(slot) === 0 ? 0 : slot };
    return { opcode: opcodeOf(name), resolved: memory.word(callSite + CallSiteRecord.method), extra };
  }
}
