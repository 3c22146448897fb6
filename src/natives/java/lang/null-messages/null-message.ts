import type { Method } from "../../../../classes/method.js";
import { localVariableAt } from "../../../../classfile/attributes.js";
import { constantIndex, isLoad, localIndex, u2, widenedOpcode, s1 } from "../../../../classfile/bytecode.js";
import { externalName, parseMethodDescriptor, slotsOf, typeName } from "../../../../classfile/descriptors.js";
import { Op } from "../../../../classfile/opcodes.js";
import { slotEffect, type Sources, traceSources, UNKNOWN_SOURCE, wasWritten } from "./operand-sources.js";

/** In the order of the array instructions' opcodes. */
const ELEMENT_TYPES = ["int", "long", "float", "double", "object", "byte/boolean", "char", "short"];
/** How many steps of an access path such as `a.b[i].c` are shown. */
const MAX_DETAIL = 5;

/** JEP 358's message for a null met by the instruction, or null if the program made the exception itself. */
export function describeNullAt(method: Method, bci: number): string | null {
  const action = failedAction(method, bci);
  if (action === null) return null;
  const expressions = new Expressions(method, traceSources(method, bci));
  // The reference is always the instruction's first operand.
  const depth = slotEffect(method, bci).pops - 1;
  const source = expressions.sourceOf(bci, depth);
  if (source === UNKNOWN_SOURCE) return action;
  const subject = isCall(method.code.bytecode[source]) ? "the return value of " : "";
  const expression = expressions.describe(bci, depth, MAX_DETAIL);
  return expression === null ? action : `${action} because ${subject}"${expression}" is null`;
}

function failedAction(method: Method, bci: number): string | null {
  const opcode = method.code.bytecode[bci];
  if (opcode >= Op.iaload && opcode <= Op.saload) return `Cannot load from ${ELEMENT_TYPES[opcode - Op.iaload]} array`;
  if (opcode >= Op.iastore && opcode <= Op.sastore)
    return `Cannot store to ${ELEMENT_TYPES[opcode - Op.iastore]} array`;
  switch (opcode) {
    case Op.arraylength:
      return "Cannot read the array length";
    case Op.athrow:
      return "Cannot throw exception";
    case Op.monitorenter:
      return "Cannot enter synchronized block";
    case Op.monitorexit:
      return "Cannot exit synchronized block";
    case Op.getfield:
      return `Cannot read field "${memberAt(method, bci).name}"`;
    case Op.putfield:
      return `Cannot assign field "${memberAt(method, bci).name}"`;
    case Op.invokevirtual:
    case Op.invokespecial:
    case Op.invokeinterface:
      return memberAt(method, bci).name === "<init>" ? null : `Cannot invoke "${calledMethod(method, bci)}"`;
    default:
      return null;
  }
}

/** Turns operands back into the source text that produced them. */
class Expressions {
  constructor(
    private readonly method: Method,
    private readonly states: ReadonlyMap<number, Sources>,
  ) {}

  /** `depth` counts slots from the top of the stack before the instruction. */
  sourceOf(bci: number, depth: number): number {
    return this.states.get(bci)?.stack.at(-1 - depth) ?? UNKNOWN_SOURCE;
  }

  describe(user: number, depth: number, detail: number): string | null {
    const bci = this.sourceOf(user, depth);
    if (detail === 0 || bci === UNKNOWN_SOURCE) return null;
    const { method } = this;
    const { bytecode } = method.code;
    const opcode = widenedOpcode(bytecode, bci);
    if (isLoad(opcode)) return this.localName(localIndex(bytecode, bci), bci, this.states.get(user)!);
    if (isCall(opcode)) return calledMethod(method, bci);
    if (opcode >= Op.iconst_m1 && opcode <= Op.iconst_5) return String(opcode - Op.iconst_0);
    switch (opcode) {
      case Op.aconst_null:
        return "null";
      case Op.bipush:
        return String(s1(bytecode, bci + 1));
      case Op.sipush:
        return String(u2(bytecode, bci + 1));
      case Op.iaload:
      case Op.aaload:
        return `${this.describe(bci, 1, detail - 1) ?? "<array>"}[${this.describe(bci, 0, detail) ?? "..."}]`;
      case Op.getstatic:
        return `${memberAt(method, bci).holder}.${memberAt(method, bci).name}`;
      case Op.getfield: {
        const object = this.describe(bci, 0, detail - 1);
        return (object === null ? "" : `${object}.`) + memberAt(method, bci).name;
      }
      default:
        return null;
    }
  }

  private localName(local: number, bci: number, state: Sources): string {
    const { method } = this;
    const declared = localVariableAt(method.file, method.code, local, bci)?.name;
    if (declared !== undefined) return declared;
    if (wasWritten(state, local) || local >= method.argumentSlots) return `<local${local}>`;
    if (local === 0 && !method.isStatic) return "this";
    let end = method.isStatic ? 0 : 1;
    return `<parameter${method.parameterTypes.findIndex((type) => local < (end += slotsOf(type))) + 1}>`;
  }
}

function isCall(opcode: number): boolean {
  return opcode >= Op.invokevirtual && opcode <= Op.invokeinterface;
}

function memberAt(method: Method, bci: number): { holder: string; name: string; descriptor: string } {
  const { pool } = method.file;
  const { classIndex, name, descriptor } = pool.member(constantIndex(method.code.bytecode, bci));
  const holder = externalName(pool.className(classIndex)).replace(/^java\.lang\.(?=(Object|String)$)/, "");
  return { holder, name, descriptor };
}

/** In parameters, HotSpot shortens every name that so much as begins like `Object`'s or `String`'s. */
function calledMethod(method: Method, bci: number): string {
  const { holder, name, descriptor } = memberAt(method, bci);
  const shorten = (type: string): string => typeName(type).replace(/^java\.lang\.(?=Object|String)/, "");
  return `${holder}.${name}(${parseMethodDescriptor(descriptor).parameters.map(shorten).join(", ")})`;
}
