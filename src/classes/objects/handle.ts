import { javaLang } from "../../control/java-error.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { ArrayHeader, REFERENCE_SHIFT } from "../../memory/object-layout.js";
import type { Field } from "../field.js";
import type { JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";

/** A field of the object by name, or any field, static ones too, by its view. */
type FieldKey = string | Field;

/**
 * A reference held by VM code. It follows its object across collections until the native method or routine that made it ends.
 * A raw `address`, or a view from `bytes`, is good only until the next allocation or call.
 * Null is a handle too: using its contents throws `NullPointerException`.
 */
export class Handle {
  constructor(
    readonly area: MethodArea,
    public address: number,
  ) {}

  get isNull(): boolean {
    return this.address === 0;
  }

  /** The address, which must not be null. */
  get target(): number {
    if (this.address === 0) throw javaLang("NullPointerException");
    return this.address;
  }

  get class(): JavaClass {
    return this.area.classOfObject(this.target);
  }

  /** For a `Class` object: the type that it stands for. */
  get mirroredClass(): JavaClass {
    return this.area.classAt(this.area.memory.word(this.target + this.area.objects.mirrorClassOffset));
  }

  /** For a `String`: its characters. */
  get text(): string {
    return this.area.objects.strings.read(this.target);
  }

  get textOrNull(): string | null {
    return this.isNull ? null : this.text;
  }

  isInstanceOf(type: JavaClass): boolean {
    return !this.isNull && this.class.isSubtypeOf(type);
  }

  getObject(field: FieldKey): Handle {
    return this.area.objects.handleAt(this.slotOf(field));
  }

  setObject(field: FieldKey, value: Handle | null): void {
    this.area.memory.setReference(this.slotOf(field), value?.address ?? 0);
  }

  getInt(field: FieldKey): number {
    return this.area.memory.int(this.slotOf(field));
  }

  setInt(field: FieldKey, value: number): void {
    this.area.memory.setWord(this.slotOf(field), value);
  }

  getLong(field: FieldKey): bigint {
    return this.area.memory.view.getBigInt64(this.slotOf(field), true);
  }

  setLong(field: FieldKey, value: bigint): void {
    this.area.memory.view.setBigInt64(this.slotOf(field), value, true);
  }

  getFloat(field: FieldKey): number {
    return this.area.memory.view.getFloat32(this.slotOf(field), true);
  }

  setFloat(field: FieldKey, value: number): void {
    this.area.memory.view.setFloat32(this.slotOf(field), value, true);
  }

  getDouble(field: FieldKey): number {
    return this.area.memory.view.getFloat64(this.slotOf(field), true);
  }

  getBoolean(field: FieldKey): boolean {
    return this.area.memory.u8[this.slotOf(field)] !== 0;
  }

  setBoolean(field: FieldKey, value: boolean): void {
    this.area.memory.u8[this.slotOf(field)] = value ? 1 : 0;
  }

  /** The address of a field's value. */
  slotOf(key: FieldKey): number {
    const field = typeof key === "string" ? this.class.field(key) : key;
    return field.isStatic ? field.offset : this.target + field.offset;
  }

  /** For an array: the number of elements. */
  get length(): number {
    return this.area.memory.int(this.target + ArrayHeader.length);
  }

  getElement(index: number): Handle {
    return this.area.objects.handleAt(this.elementAddress(index, 1, REFERENCE_SHIFT));
  }

  /** The caller answers for the value's type. */
  setElement(index: number, value: Handle | null): void {
    this.area.memory.setReference(this.elementAddress(index, 1, REFERENCE_SHIFT), value?.address ?? 0);
  }

  /** For an array of references: all of them. */
  get elements(): Handle[] {
    const elements = [];
    for (let index = 0; index < this.length; index++) elements.push(this.getElement(index));
    return elements;
  }

  /** For a primitive array: a live view of the bytes of `count` elements. */
  bytes(start = 0, count = this.length - start): Uint8Array {
    const shift = this.class.word(ClassRecord.elementShift);
    return this.area.memory.bytes(this.elementAddress(start, count, shift), count * 2 ** shift);
  }

  /** For a `char[]`: a live view. */
  chars(): Uint16Array {
    return new Uint16Array(this.area.memory.buffer, this.target + ArrayHeader.end, this.length);
  }

  /** For an `int[]`: a live view. */
  ints(): Int32Array {
    return new Int32Array(this.area.memory.buffer, this.target + ArrayHeader.end, this.length);
  }

  /** For a `float[]`: a live view. */
  floats(): Float32Array {
    return new Float32Array(this.area.memory.buffer, this.target + ArrayHeader.end, this.length);
  }

  /** For a `double[]`: a live view. */
  doubles(): Float64Array {
    return new Float64Array(this.area.memory.buffer, this.target + ArrayHeader.end, this.length);
  }

  /** For a `long[]`: a live view. */
  longs(): BigInt64Array {
    return new BigInt64Array(this.area.memory.buffer, this.target + ArrayHeader.end, this.length);
  }

  private elementAddress(start: number, count: number, shift: number): number {
    if (start < 0 || count < 0 || start + count > this.length) {
      const message = `Array region ${start}..${start + count} out of bounds for length ${this.length}`;
      throw javaLang("ArrayIndexOutOfBoundsException", message);
    }
    return this.address + ArrayHeader.end + start * (1 << shift);
  }
}

/** A Java exception that is already an object. VM code catches and throws it as it does a `JavaError`. */
export class Thrown {
  constructor(readonly throwable: Handle) {}
}
