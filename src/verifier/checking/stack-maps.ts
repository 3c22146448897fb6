import { findAttribute } from "../../classfile/attributes.js";
import { formatError } from "../../classfile/byte-reader.js";
import { Tag } from "../../classfile/constant-pool.js";
import { Op } from "../../classfile/opcodes.js";
import { STEPS_PER_KEPT_SLOT } from "../subject.js";
import { append, bciOfNew, isNewObject, isTail, uninitialized, UninitializedThis, type Type } from "../types.js";
import type { FrameTypes, TypeFrame } from "./type-frame.js";

/** The first `frame_type` of each form after `same_frame`. */
const SAME_LOCALS_1_STACK_ITEM = 64;
const RESERVED = 128;
const SAME_LOCALS_1_STACK_ITEM_EXTENDED = 247;
const SAME_EXTENDED = 251;
const FULL = 255;

const OBJECT_TAG = 7;
const UNINITIALIZED_TAG = 8;

const PREFIX = "StackMapTable format error:";

/** JVMS §4.7.4. The frames that a method declares, by bci. `entry` is its frame on entry; `starts` marks instructions. */
export function readStackMaps(entry: TypeFrame, starts: Uint8Array): Map<number, FrameTypes> {
  const attribute = findAttribute(entry.code, "StackMapTable");
  if (!attribute?.length) return new Map();
  const bytes = entry.subject.file.bytes.subarray(attribute.start, attribute.start + attribute.length);
  return new StackMapReader(bytes, entry, starts).read();
}

class StackMapReader {
  private position = 0;
  /** Frames with the same locals share the list. */
  private locals: readonly Type[] = [];
  private isThisUninitialized = false;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly entry: TypeFrame,
    private readonly starts: Uint8Array,
  ) {
    this.setLocals(entry.locals.slice());
  }

  read(): Map<number, FrameTypes> {
    const frames = new Map<number, FrameTypes>();
    let bci = -1;
    for (let count = this.u2(); count > 0; count--) {
      const form = this.u1();
      bci += 1 + (form < RESERVED ? form % SAME_LOCALS_1_STACK_ITEM : this.u2());
      const stack = this.readFrame(form);
      if (stack.length > this.entry.code.maxStack) this.badSize();
      if (!this.starts[bci]) this.entry.reject("StackMapTable error: bad offset", "Invalid stackmap specification.");
      frames.set(bci, { locals: this.locals, stack, isThisUninitialized: this.isThisUninitialized });
    }
    if (this.position < this.bytes.length) throw formatError(`${PREFIX} wrong attribute size`);
    return frames;
  }

  /** Updates the locals and returns the stack. */
  private readFrame(form: number): Type[] {
    if (form < SAME_LOCALS_1_STACK_ITEM || form === SAME_EXTENDED) return [];
    if (form < RESERVED || form === SAME_LOCALS_1_STACK_ITEM_EXTENDED) return this.readTypes(1, []);
    if (form < SAME_LOCALS_1_STACK_ITEM_EXTENDED) throw formatError(`${PREFIX} reserved frame type`);
    if (form === FULL) {
      this.setLocals(this.readTypes(this.u2(), []));
      return this.readTypes(this.u2(), []);
    }
    const change = form - SAME_EXTENDED;
    this.setLocals(change < 0 ? this.chop(-change) : this.readTypes(change, this.locals.slice()));
    return [];
  }

  private chop(count: number): Type[] {
    const locals = this.locals.slice();
    for (; count > 0; count--) if (isTail(locals.pop() ?? this.badSize())) locals.pop();
    return locals;
  }

  private setLocals(locals: Type[]): void {
    if (locals.length > this.entry.code.maxLocals) this.badSize();
    this.entry.subject.spend(STEPS_PER_KEPT_SLOT * locals.length);
    this.locals = locals;
    this.isThisUninitialized = locals.includes(UninitializedThis);
  }

  private readTypes(count: number, slots: Type[]): Type[] {
    const start = slots.length;
    for (; count > 0; count--) append(slots, this.readType());
    // Only once the list has been read: an unreadable table is the graver error, as it allows no falling back.
    for (let at = start; at < slots.length; at++) {
      const type = slots[at];
      if (!isNewObject(type)) continue;
      const isAtNew = this.starts[bciOfNew(type)] && this.entry.code.bytecode[bciOfNew(type)] === Op.new;
      if (!isAtNew) this.entry.rejectFormat(`${PREFIX} bad offset for Uninitialized`);
    }
    return slots;
  }

  private readType(): Type {
    const tag = this.u1();
    if (tag < OBJECT_TAG) return tag;
    if (tag > UNINITIALIZED_TAG) throw formatError(`${PREFIX} bad verification type`);
    const operand = this.u2();
    if (tag === UNINITIALIZED_TAG) return uninitialized(operand);
    const { pool } = this.entry.subject.file;
    if (pool.tag(operand) !== Tag.Class) throw formatError(`${PREFIX} bad class index`);
    return pool.className(operand);
  }

  private badSize(): never {
    return this.entry.rejectFormat(`${PREFIX} bad type array size`);
  }

  private u1(): number {
    if (this.position >= this.bytes.length) throw formatError(`${PREFIX} access beyond the end of attribute`);
    return this.bytes[this.position++];
  }

  private u2(): number {
    return (this.u1() << 8) | this.u1();
  }
}
