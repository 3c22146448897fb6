import { constantIndex, instructionLength } from "./bytecode.js";
import type { ClassFile, Code } from "./class-file.js";
import { type ConstantPool, Tag } from "./constant-pool.js";
import { Op } from "./opcodes.js";

/** Whether two versions of a method do the same: their instructions are alike, but for where the constants lie. */
export function isSameCode(...versions: readonly [ClassFile, Code | null][]): boolean {
  const [one, other] = versions.map(([file, code]) => {
    if (!code) return "";
    const { bytecode, maxLocals, handlers } = code;
    const parts: unknown[] = [maxLocals, handlers.length];
    for (let bci = 0, length; bci < bytecode.length; bci += length) {
      length = instructionLength(bytecode, bci);
      const opcode = bytecode[bci];
      if (!namesConstant(opcode)) parts.push(bytecode.subarray(bci, bci + length).join());
      else parts.push(opcode, describeConstant(file.pool, constantIndex(bytecode, bci)));
    }
    return parts.join();
  });
  return one === other;
}

function namesConstant(opcode: number): boolean {
  if (opcode >= Op.getstatic && opcode <= Op.anewarray) return opcode !== Op.newarray;
  return [Op.ldc, Op.ldc_w, Op.ldc2_w, Op.checkcast, Op.instanceof, Op.multianewarray].some((each) => each === opcode);
}

function describeConstant(pool: ConstantPool, index: number): string {
  const tag = pool.tag(index);
  const at = (entry: number) => describeConstant(pool, entry);
  if (tag === Tag.Utf8) return pool.utf8(index);
  if (tag === Tag.Integer || tag === Tag.Float) return `${tag} ${pool.bits32(index)}`;
  if (tag === Tag.Long || tag === Tag.Double) return `${tag} ${pool.bits64(index)}`;
  if (tag === Tag.MethodHandle)
    return `${pool.methodHandle(index).kind} ${at(pool.methodHandle(index).referenceIndex)}`;
  if (tag === Tag.Class || tag === Tag.String || tag === Tag.MethodType) return `${tag} ${at(pool.firstIndex(index))}`;
  const first = pool.firstIndex(index);
  return `${tag} ${tag === Tag.Dynamic || tag === Tag.InvokeDynamic ? first : at(first)} ${at(pool.secondIndex(index))}`;
}
