/**
 * The quick form of an instruction whose reference resolves plainly and whose use raises no question. A short run resolves
 * some 100,000 instructions, so this makes no routine, text or view of a member. Null leaves the instruction to `Quickening`.
 */
import { Access } from "../../classfile/access-flags.js";
import { Tag } from "../../classfile/constant-pool.js";
import { Op } from "../../classfile/opcodes.js";
import type { JavaClass } from "../../classes/java-class.js";
import { resolveLoadedClass } from "../../classes/linking/class-resolution.js";
import { resolveLiteral } from "../../classes/linking/dynamic-resolution.js";
import { resolvePlainField, resolvePlainMethod } from "../../classes/linking/plain-resolution.js";
import { firstByteOf, isInitializerRecord } from "../../classes/members.js";
import type { Method } from "../../classes/method.js";
import { ClassRecord, Dispatch, FieldRecord, MemberRecord, MethodRecord } from "../../memory/metadata-layout.js";
import { type Family, opcodeOf, typedOpcode } from "../instructions/instruction-set.js";
import { DataWord } from "../instructions/instruction-data.js";

export interface QuickForm {
  readonly opcode: number;
  readonly resolved: number;
  /** The class that the instruction must find initialised (JVMS §5.5). */
  readonly needs?: JavaClass;
  readonly extra?: { readonly word: number; readonly value: number };
}

const Quick = {
  new: opcodeOf("new_quick"),
  anewarray: opcodeOf("anewarray_quick"),
  checkcast: opcodeOf("checkcast_quick"),
  instanceof: opcodeOf("instanceof_quick"),
  static: opcodeOf("invoke_static"),
  exact: opcodeOf("invoke_exact"),
  vtable: opcodeOf("invoke_vtable"),
  interface: opcodeOf("invoke_interface"),
} as const;

/** By the first byte of a descriptor. */
function formsOf(family: Family, letters: string): Uint8Array {
  const forms = new Uint8Array(0x80);
  for (const letter of letters) forms[letter.charCodeAt(0)] = typedOpcode(family, letter);
  return forms;
}

/** In the order of their opcodes. */
const FIELD_FORMS = (["getstatic", "putstatic", "getfield", "putfield"] as const).map((family) =>
  formsOf(family, "ZBCSIJFDL["),
);
const LDC_FORMS = formsOf("ldc", "IFL");

const LITERAL_TYPES: readonly (string | undefined)[] = Object.assign([], {
  [Tag.Integer]: "I",
  [Tag.Float]: "F",
  [Tag.Long]: "J",
  [Tag.Double]: "D",
  [Tag.String]: "L",
  [Tag.Class]: "L",
});

const NO_RECEIVER_TYPE = { word: DataWord.receiverType, value: 0 };

/** Every form has the same shape, for V8's sake. */
function form(opcode: number, resolved: number, needs?: JavaClass, extra?: QuickForm["extra"]): QuickForm {
  return { opcode, resolved, needs, extra };
}

export function plainFormOf(user: Method, pc: number): QuickForm | null {
  const from = user.holder;
  const { u8 } = from.area.memory;
  const opcode = u8[pc];
  const index = opcode === Op.ldc ? u8[pc + 1] : (u8[pc + 1] << 8) | u8[pc + 2];
  if (opcode >= Op.ldc && opcode <= Op.ldc2_w) return constantForm(from, opcode, index);
  if (opcode >= Op.getstatic && opcode <= Op.invokeinterface) {
    const type = resolveLoadedClass(from, from.file.pool.firstIndex(index));
    return type && (opcode <= Op.putfield ? fieldForm(user, opcode, index, type) : callForm(from, opcode, index, type));
  }
  if (opcode !== Op.new && opcode !== Op.anewarray && opcode !== Op.checkcast && opcode !== Op.instanceof) return null;
  const type = resolveLoadedClass(from, index);
  if (!type) return null;
  if (opcode === Op.new)
    return type.is(Access.abstract | Access.interface) ? null : form(Quick.new, type.address, type);
  if (opcode === Op.anewarray) return form(Quick.anewarray, from.area.arrayOf(type).address);
  return form(opcode === Op.checkcast ? Quick.checkcast : Quick.instanceof, type.address);
}

function constantForm(from: JavaClass, opcode: number, index: number): QuickForm | null {
  const tag = from.file.pool.tag(index);
  const letter = LITERAL_TYPES[tag];
  if (!letter) return null;
  const slot =
    tag === Tag.Class ? resolveLoadedClass(from, index)?.word(ClassRecord.mirrorSlot) : resolveLiteral(from, index);
  return slot ? form((opcode === Op.ldc ? LDC_FORMS : FIELD_FORMS[0])[letter.charCodeAt(0)], slot) : null;
}

function fieldForm(user: Method, opcode: number, index: number, type: JavaClass): QuickForm | null {
  const { area } = type;
  const { memory } = area;
  const field = resolvePlainField(user.holder, index, type);
  if (field === 0) return null;
  const flags = memory.int(field + MemberRecord.accessFlags);
  const holder = memory.word(field + FieldRecord.holder);
  const isStatic = (flags & Access.static) !== 0;
  if (isStatic !== opcode <= Op.putstatic) return null;
  if (flags & Access.final && (opcode === Op.putstatic || opcode === Op.putfield)) {
    const isInitializer = user.isStatic === isStatic && isInitializerRecord(memory, user.address);
    if (holder !== user.holder.address || !isInitializer) return null;
  }
  const letter = firstByteOf(memory.u8, memory.int(field + MemberRecord.descriptor));
  const needs = isStatic ? area.classAt(holder) : undefined;
  return form(FIELD_FORMS[opcode - Op.getstatic][letter], memory.word(field + FieldRecord.offset), needs);
}

function callForm(from: JavaClass, opcode: number, index: number, type: JavaClass): QuickForm | null {
  const { area } = from;
  const { memory } = area;
  const method = resolvePlainMethod(from, index, type);
  if (method === 0) return null;
  const flags = memory.int(method + MemberRecord.accessFlags);
  const holder = memory.word(method + MethodRecord.holder);
  if (((flags & Access.static) !== 0) !== (opcode === Op.invokestatic)) return null;
  if (opcode === Op.invokestatic) return form(Quick.static, method, area.classAt(holder));
  if (type.isInterface !== (opcode === Op.invokeinterface)) return null;
  if (opcode === Op.invokeinterface)
    return form(Quick.interface, method, undefined, { word: DataWord.interface, value: type.address });
  const offset = memory.int(method + MethodRecord.vtableOffset);
  if (offset === Dispatch.lookup) return null;
  if (opcode === Op.invokevirtual) return form(offset === Dispatch.direct ? Quick.exact : Quick.vtable, method);
  // Otherwise `invokespecial` may select another method than the one that it resolved.
  const isOwn = holder === type.address && (type === from || type === from.superclass);
  const isExact = isInitializerRecord(memory, method) || (isOwn && !from.isInterface && !(flags & Access.abstract));
  return isExact ? form(Quick.exact, method, undefined, NO_RECEIVER_TYPE) : null;
}
