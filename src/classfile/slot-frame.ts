import { constantIndex, isStore, localIndex, widenedOpcode } from "./bytecode.js";
import type { ConstantPool } from "./constant-pool.js";
import { parseMethodDescriptor, slotsOf } from "./descriptors.js";
import { Op, OPCODE_COUNT, stackEffect, type StackEffect } from "./opcodes.js";

/** What a slot holds. A long or a double has its kind in the first of its two slots; the second is unusable. */
export const SlotKind = { unusable: 0, int: 1, float: 2, long: 3, double: 4, reference: 5, returnAddress: 6 } as const;

/** A subroutine that is running on every path to some point, and the locals that it may have written by then. */
export interface ActiveSubroutine {
  /** The kind of its return addresses. */
  readonly address: number;
  readonly written: Set<number>;
}

/** `descriptor` may also be a letter of a stack effect. */
function kindOf(descriptor: string): number {
  switch (descriptor[0]) {
    case "A":
    case "L":
    case "[":
      return SlotKind.reference;
    case "F":
      return SlotKind.float;
    case "J":
      return SlotKind.long;
    case "D":
      return SlotKind.double;
    default:
      return SlotKind.int;
  }
}

export function isTwoSlots(kind: number): boolean {
  return kind === SlotKind.long || kind === SlotKind.double;
}

const EFFECTS = Array.from({ length: OPCODE_COUNT }, (_, opcode) => stackEffect(opcode));

/**
 * The kinds of a frame's slots at one point in a method. Here each subroutine's return addresses have a kind of their
 * own, counting up from `SlotKind.returnAddress`.
 */
export class SlotFrame {
  constructor(
    readonly localCount: number,
    /** The locals, then the operand stack. */
    readonly kinds: Uint16Array,
    /** How many slots are in use, locals included. */
    public size: number,
    /** Outermost first. */
    public subroutines: ActiveSubroutine[],
  ) {}

  /** A copy with room for `capacity` slots. */
  copy(capacity = this.size): SlotFrame {
    const kinds = new Uint16Array(capacity);
    for (let slot = 0; slot < this.size; slot++) kinds[slot] = this.kinds[slot];
    const subroutines = this.subroutines.map(({ address, written }) => ({ address, written: new Set(written) }));
    return new SlotFrame(this.localCount, kinds, this.size, subroutines);
  }

  /** Keeps what is also true of `other`, and tells whether that lost anything. */
  merge(other: SlotFrame): boolean {
    let changed = false;
    for (let slot = 0; slot < this.size; slot++) {
      if (this.kinds[slot] === other.kinds[slot] || this.kinds[slot] === SlotKind.unusable) continue;
      this.kinds[slot] = SlotKind.unusable;
      changed = true;
    }
    if (this.subroutines.length === 0) return changed;
    this.subroutines = this.subroutines.filter(({ address, written }) => {
      const match = other.subroutines.find((subroutine) => subroutine.address === address);
      const before = written.size;
      match?.written.forEach((slot) => written.add(slot));
      changed ||= !match || written.size !== before;
      return match;
    });
    return changed;
  }

  /** Pushes a value of the type that a field descriptor gives, or nothing for "V". */
  push(descriptor: string): void {
    if (descriptor === "V") return;
    const kind = kindOf(descriptor);
    this.kinds[this.size++] = kind;
    if (isTwoSlots(kind)) this.kinds[this.size++] = SlotKind.unusable;
  }

  /** Applies the instruction at `bci`, which is no `jsr`. */
  execute(pool: ConstantPool, bytecode: Uint8Array, bci: number): void {
    const opcode = widenedOpcode(bytecode, bci);
    const effect = EFFECTS[opcode];
    if (effect === null) return this.executeByOperands(pool, bytecode, bci);
    if (isStore(opcode)) return this.store(localIndex(bytecode, bci), slotsOf(effect.pops));
    if (opcode >= Op.pop && opcode <= Op.swap) return this.shuffle(effect);
    for (let at = 0; at < effect.pops.length; at++) this.size -= slotsOf(effect.pops[at]);
    if (effect.pushes !== "") this.push(effect.pushes);
  }

  private store(index: number, slots: number): void {
    const kinds = this.kinds;
    this.size -= slots;
    if (index > 0 && isTwoSlots(kinds[index - 1])) kinds[index - 1] = SlotKind.unusable;
    for (let part = 0; part < slots; part++) {
      kinds[index + part] = kinds[this.size + part];
      for (const { written } of this.subroutines) written.add(index + part);
    }
  }

  private shuffle({ pops, pushes }: StackEffect): void {
    const popped: number[] = [];
    this.size -= pops.length;
    for (let at = 0; at < pops.length; at++) popped.push(this.kinds[this.size + at]);
    for (const letter of pushes) this.kinds[this.size++] = popped[pops.indexOf(letter)];
  }

  private executeByOperands(pool: ConstantPool, bytecode: Uint8Array, bci: number): void {
    const opcode = bytecode[bci];
    const index = constantIndex(bytecode, bci);
    if (opcode <= Op.ldc2_w) return this.push(pool.constantType(index));
    if (opcode === Op.multianewarray) {
      this.size -= bytecode[bci + 3];
      return this.push("A");
    }
    const descriptor = pool.utf8(pool.descriptorIndex(index));
    const isStatic = opcode <= Op.putstatic || opcode === Op.invokestatic || opcode === Op.invokedynamic;
    if (!isStatic) this.size--;
    if (opcode === Op.getstatic || opcode === Op.getfield) {
      this.push(descriptor);
    } else if (opcode === Op.putstatic || opcode === Op.putfield) {
      this.size -= slotsOf(descriptor);
    } else {
      const { parameters, result } = parseMethodDescriptor(descriptor);
      for (const parameter of parameters) this.size -= slotsOf(parameter);
      this.push(result);
    }
  }
}
