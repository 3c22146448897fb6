// The constant pool (JVMS §4.4) and its run-time twin (§5.1).
import type { JavaClass } from "../../../classes/java-class.js";
import { resolvedEntry } from "../../../classes/linking/class-resolution.js";
import { constantIndex, instructionsOf } from "../../../classfile/bytecode.js";
import { type ConstantPool, ReferenceKind, Tag } from "../../../classfile/constant-pool.js";
import { Op } from "../../../classfile/opcodes.js";
import { hex } from "../../../memory/address-map.js";
import { MethodRecord } from "../../../memory/metadata-layout.js";
import type { Phrase } from "../../text/phrases.js";
import type { PoolEntry } from "../../view.js";
import { loaderName, parameterList, shortClassName } from "./names.js";
import { floatText, quote, type ValueReader } from "./values.js";

const nameIn = (names: Record<string, number>, value: number) =>
  Object.keys(names).find((name) => names[name] === value)!;

const MEMBERS: readonly number[] = [Tag.Fieldref, Tag.Methodref, Tag.InterfaceMethodref];
const OBJECTS: readonly number[] = [Tag.String, Tag.MethodType, Tag.MethodHandle];
const SYMBOLIC: readonly number[] = [Tag.Class, ...MEMBERS, ...OBJECTS, Tag.Dynamic, Tag.InvokeDynamic];

/** In full, much as `javap` writes it. */
function constantText(pool: ConstantPool, index: number): string {
  const tag = pool.tag(index);
  const first = () => constantText(pool, pool.firstIndex(index));
  const second = () => constantText(pool, pool.secondIndex(index));
  switch (tag) {
    case Tag.Utf8:
      return pool.utf8(index);
    case Tag.Integer:
      return String(pool.bits32(index));
    case Tag.Long:
      return String(pool.bits64(index));
    case Tag.Float:
      return floatText(new Float32Array(Int32Array.of(pool.bits32(index)).buffer)[0], true);
    case Tag.Double:
      return floatText(new Float64Array(BigInt64Array.of(pool.bits64(index)).buffer)[0], false);
    case Tag.String:
      return quote(pool.string(index));
    case Tag.NameAndType:
      return `${first()}:${second()}`;
    case Tag.MethodHandle: {
      const { kind, referenceIndex } = pool.methodHandle(index);
      return `REF_${nameIn(ReferenceKind, kind)} ${constantText(pool, referenceIndex)}`;
    }
    case Tag.Dynamic:
    case Tag.InvokeDynamic:
      return `#${pool.firstIndex(index)}:${second()}`;
    default:
      return MEMBERS.includes(tag) ? `${first()}.${second()}` : first();
  }
}

/** As source code would name it. */
export function shortConstant(pool: ConstantPool, index: number): string {
  const tag = pool.tag(index);
  if (tag === Tag.Class) return shortClassName(pool.className(index));
  if (tag === Tag.InvokeDynamic) return pool.dynamic(index).name;
  if (!MEMBERS.includes(tag)) return constantText(pool, index);
  const { classIndex, name, descriptor } = pool.member(index);
  return `${shortConstant(pool, classIndex)}.${name}${tag === Tag.Fieldref ? "" : parameterList(descriptor)}`;
}

/** Whether each symbolic reference is resolved, by index. */
export function resolutionsOf(type: JavaClass): Map<number, boolean> {
  const { pool } = type.file;
  const states = new Map<number, boolean>();
  for (let index = 1; index < pool.count; index++)
    if (SYMBOLIC.includes(pool.tag(index))) states.set(index, resolvedEntry(type, index) !== 0);
  // Each `invokedynamic` is a call site of its own, and the outcome is kept in the instruction.
  for (const method of type.methods) {
    const start = method.word(MethodRecord.bytecode);
    for (const bci of start === 0 ? [] : instructionsOf(method.code)) {
      const { bytecode } = method.code;
      const isLinked = bytecode[bci] === Op.invokedynamic && type.area.memory.u8[start + bci] !== Op.invokedynamic;
      if (isLinked) states.set(constantIndex(bytecode, bci), true);
    }
  }
  return states;
}

export function poolEntries(
  reader: ValueReader,
  type: JavaClass,
  states: ReadonlyMap<number, boolean>,
  changed: ReadonlySet<number>,
): PoolEntry[] {
  const { pool } = type.file;
  const indexes = Array.from({ length: pool.count }, (_, index) => index).filter((index) => pool.tag(index) !== 0);
  return indexes.map((index) => ({
    index,
    tag: nameIn(Tag, pool.tag(index)),
    text: constantText(pool, index),
    state: states.has(index) ? (states.get(index) ? "resolved" : "symbolic") : null,
    target: states.get(index) ? targetOf(reader, type, index) : null,
    isChanged: changed.has(index),
  }));
}

function targetOf(reader: ValueReader, type: JavaClass, index: number): Phrase {
  const { area } = type;
  const tag = type.file.pool.tag(index);
  const entry = resolvedEntry(type, index);
  if (tag === Tag.InvokeDynamic) return ["targetCallSite"];
  if (tag === Tag.Class) return ["targetClass", hex(entry), loaderName(area.classAt(entry).loader)];
  if (OBJECTS.includes(tag)) return ["targetObject", hex(area.memory.word(entry))];
  if (tag === Tag.Dynamic) return ["verbatim", reader.cell("", entry, type.file.pool.constantType(index)).text];
  if (tag !== Tag.Fieldref) return ["targetMethod", hex(entry)];
  const field = area.fieldAt(entry);
  return field.isStatic ? ["targetVariable", hex(field.offset)] : ["targetOffset", field.offset];
}
