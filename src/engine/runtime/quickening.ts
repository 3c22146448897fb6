import { Access } from "../../classfile/access-flags.js";
import { constantIndex } from "../../classfile/bytecode.js";
import { mnemonicOf, Op } from "../../classfile/opcodes.js";
import type { Field } from "../../classes/field.js";
import { initialize } from "../../classes/initialization.js";
import type { JavaClass } from "../../classes/java-class.js";
import { resolveClass } from "../../classes/linking/class-resolution.js";
import {
  constantType,
  resolveCallSite,
  resolveConstant,
  resolvePolymorphicCall,
} from "../../classes/linking/dynamic-resolution.js";
import {
  resolveFieldEntry,
  resolveMethodEntry,
  selectSpecial,
  staticnessError,
} from "../../classes/linking/member-resolution.js";
import {
  isMethodHandleIntrinsic,
  isSignaturePolymorphic,
  methodHandleIntrinsic,
} from "../../classes/linking/signature-polymorphism.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { CallSiteRecord, Dispatch, MethodRecord } from "../../memory/metadata-layout.js";
import { opcodeOf, typedOpcode } from "../instructions/instruction-set.js";
import { MANY_CLASSES, siteOf, SiteWord } from "../instructions/site-words.js";
import { slotKindOf } from "../kinds.js";
import type { InterpretedFrame } from "./interpreted-frame.js";

/** The array classes of `newarray`, from `atype` 4 on. */
const PRIMITIVE_ARRAYS = ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"];
const FIRST_ATYPE = 4;
/** From Java 9's class files on, only an initialiser may set a final field. */
const STRICT_FINAL_VERSION = 53;

interface QuickForm {
  readonly opcode: number;
  readonly resolved: number;
  /** The class that the instruction must find initialised (JVMS §5.5). */
  readonly needs?: JavaClass;
  readonly extra?: { readonly word: number; readonly value: number };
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

  *resolve(frame: InterpretedFrame): Routine {
    const { memory } = this.area;
    const { method, bci, pc } = frame;
    const original = method.code.bytecode[bci];
    const form = yield* this.quickFormOf(frame, original);
    if (!form) return;
    if (form.needs && !form.needs.isInitialized) yield* initialize(form.needs);
    // Another thread may have got here first, and then its call site stands.
    if (memory.u8[pc] !== original) return;
    if (form.needs && !form.needs.isInitialized) {
      if (!this.provisional.has(form.needs)) this.provisional.set(form.needs, []);
      this.provisional.get(form.needs)!.push({ pc, opcode: original });
    }
    memory.setWord(siteOf(method, bci) + SiteWord.resolved, form.resolved);
    if (form.extra) memory.setWord(siteOf(method, bci) + form.extra.word, form.extra.value);
    memory.u8[pc] = form.opcode;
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

  private *quickFormOf(frame: InterpretedFrame, opcode: number): Routine<QuickForm | null> {
    const { method, bci } = frame;
    const from = method.holder;
    const { bytecode } = method.code;
    const index = constantIndex(bytecode, bci);
    const quick = (resolved: JavaClass): QuickForm => ({
      opcode: opcodeOf(`${mnemonicOf(opcode)}_quick`),
      resolved: resolved.address,
    });
    switch (opcode) {
      case Op.ldc:
      case Op.ldc_w:
      case Op.ldc2_w: {
        const { letter } = slotKindOf(constantType(from, index));
        return {
          opcode: typedOpcode(opcode === Op.ldc ? "ldc" : "getstatic", letter),
          resolved: yield* resolveConstant(from, index),
        };
      }
      case Op.getstatic:
      case Op.putstatic:
      case Op.getfield:
      case Op.putfield:
        return fieldAccess(method, opcode, yield* resolveFieldEntry(from, index));
      case Op.invokedynamic:
        return this.linkedCall("invoke_dynamic", yield* resolveCallSite(from, index, `${method.index}@${bci}`));
      case Op.new: {
        const type = yield* resolveClass(from, index);
        if (type.is(Access.abstract | Access.interface)) throw javaLang("InstantiationError", type.externalName);
        return { ...quick(type), needs: type };
      }
      case Op.newarray:
        return quick(this.area.bootClass(PRIMITIVE_ARRAYS[bytecode[bci + 1] - FIRST_ATYPE]));
      case Op.anewarray:
        return quick(this.area.arrayOf(yield* resolveClass(from, index)));
      case Op.multianewarray: {
        const type = yield* resolveClass(from, index);
        const dimensions = bytecode[bci + 3];
        if (dimensions === 2) return { opcode: opcodeOf("multianewarray_2"), resolved: type.address };
        frame.complete(dimensions, this.area.objects.newMultiArray(type, frame.peek(dimensions)).address);
        return null;
      }
      case Op.checkcast:
      case Op.instanceof:
        // Null passes without the class's being resolved.
        if (frame.peek(1)[0] !== 0) return quick(yield* resolveClass(from, index));
        this.area.memory.setWord(siteOf(method, bci) + SiteWord.secondClass, MANY_CLASSES);
        frame.complete(1, 0);
        return null;
      default:
        return yield* this.invocation(from, opcode, index);
    }
  }

  private *invocation(from: JavaClass, opcode: number, index: number): Routine<QuickForm> {
    const { classIndex, name, descriptor } = from.file.pool.member(index);
    const named = yield* resolveClass(from, classIndex);
    let method: Method;
    if (!isSignaturePolymorphic(named, name)) method = yield* resolveMethodEntry(from, index);
    else if (isMethodHandleIntrinsic(named, name)) {
      if (!from.isInSamePackageAs(named))
        throw javaLang("IllegalAccessError", `class ${from.externalName} tried to access method ${name}`);
      method = methodHandleIntrinsic(this.area, name, descriptor);
    } else if (opcode === Op.invokevirtual)
      return this.linkedCall("invoke_handle", yield* resolvePolymorphicCall(from, index, named));
    else
      throw javaLang("IncompatibleClassChangeError", `${named.externalName}.${name} must be called with invokevirtual`);

    if (method.isStatic !== (opcode === Op.invokestatic)) throw staticnessError(method);
    const resolved = method.address;
    if (opcode === Op.invokestatic) return { opcode: opcodeOf("invoke_static"), resolved, needs: method.holder };
    if (opcode === Op.invokespecial)
      return { opcode: opcodeOf("invoke_exact"), resolved: selectSpecial(from, named, method).address };
    if (opcode === Op.invokeinterface)
      return {
        opcode: opcodeOf("invoke_interface"),
        resolved,
        extra: { word: SiteWord.interface, value: named.address },
      };
    const offset = method.word(MethodRecord.vtableOffset);
    return {
      opcode: opcodeOf(
        offset === Dispatch.direct ? "invoke_exact" : offset === Dispatch.lookup ? "invoke_lookup" : "invoke_vtable",
      ),
      resolved,
    };
  }

  private linkedCall(name: string, callSite: number): QuickForm {
    const { memory } = this.area;
    const slot = memory.word(callSite + CallSiteRecord.appendixSlot);
    const extra = { word: SiteWord.appendixSlot, value: memory.word(slot) === 0 ? 0 : slot };
    return { opcode: opcodeOf(name), resolved: memory.word(callSite + CallSiteRecord.method), extra };
  }
}

/** The linking exceptions of the four field instructions (JVMS §6.5). */
function fieldAccess(method: Method, opcode: number, field: Field): QuickForm {
  const isStatic = opcode === Op.getstatic || opcode === Op.putstatic;
  if (field.isStatic !== isStatic) throw staticnessError(field);
  if ((opcode === Op.putstatic || opcode === Op.putfield) && field.is(Access.final)) {
    const update = `Update to ${isStatic ? "static" : "non-static"} final field ${field.holder.externalName}.${field.name} attempted from a different`;
    const initializer = isStatic ? "<clinit>" : "<init>";
    if (field.holder !== method.holder) {
      throw javaLang(
        "IllegalAccessError",
        `${update} class (${method.holder.externalName}) than the field's declaring class`,
      );
    }
    if (method.name !== initializer && method.holder.file.majorVersion >= STRICT_FINAL_VERSION) {
      throw javaLang(
        "IllegalAccessError",
        `${update} method (${method.name}) than the initializer method ${initializer} `,
      );
    }
  }
  return {
    opcode: typedOpcode(mnemonicOf(opcode), field.descriptor),
    resolved: field.offset,
    needs: isStatic ? field.holder : undefined,
  };
}
