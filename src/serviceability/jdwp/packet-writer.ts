import { type Field, sizeShiftOf } from "../../classes/field.js";
import type { JavaClass } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import { readExact, type Value } from "../../classes/objects/values.js";
import type { BacktraceFrame } from "../../threads/backtrace.js";
import { PACKET_HEADER_BYTES, REPLY_FLAG } from "./constants.js";
import { currentFormOf, type Registry } from "./registry.js";

/** The tags of the kinds of object that debuggers tell apart. */
const OBJECT_TAGS = [
  ["s", "java/lang/String"],
  ["t", "java/lang/Thread"],
  ["g", "java/lang/ThreadGroup"],
  ["l", "java/lang/ClassLoader"],
  ["c", "java/lang/Class"],
] as const;

const TypeTag = { class: 1, interface: 2, array: 3 } as const;

/** Builds a reply or a set of events. It allocates nothing on the Java heap. */
export class PacketWriter {
  private buffer = new Uint8Array(256);
  private view = new DataView(this.buffer.buffer);
  private at = PACKET_HEADER_BYTES;

  constructor(
    private readonly registry: Registry,
    private readonly isReply: boolean,
  ) {}

  /** `code` is a reply's error, or a command's set and number. */
  finish(id: number, code: number): Uint8Array {
    const { view, at } = this;
    view.setInt32(0, at);
    view.setInt32(4, id);
    view.setUint8(8, this.isReply ? REPLY_FLAG : 0);
    view.setUint16(9, code);
    return this.buffer.subarray(0, at);
  }

  byte(value: number | boolean): this {
    return this.put(1, (at) => this.view.setUint8(at, Number(value)));
  }

  int(value: number): this {
    return this.put(4, (at) => this.view.setInt32(at, value));
  }

  long(value: number | bigint): this {
    return this.put(8, (at) => this.view.setBigInt64(at, BigInt(value)));
  }

  /** A length, then the bytes. */
  bytes(bytes: Uint8Array): this {
    return this.int(bytes.length).put(bytes.length, (at) => this.buffer.set(bytes, at));
  }

  text(text: string | null): this {
    return this.bytes(new TextEncoder().encode(text ?? ""));
  }

  list<Item>(items: readonly Item[], write: (item: Item) => unknown): this {
    this.int(items.length);
    for (const item of items) write(item);
    return this;
  }

  object(address: number): this {
    const id = this.registry.objects.idOf(address);
    if (this.isReply) this.registry.lend(id);
    return this.long(id);
  }

  taggedObject(address: number): this {
    const { area } = this.registry.env;
    const type = address === 0 ? null : area.classOfObject(address);
    const tag = type?.isArray
      ? "["
      : (OBJECT_TAGS.find(([, name]) => type?.isSubclassOf(area.bootClass(name)))?.[0] ?? "L");
    return this.byte(tag.charCodeAt(0)).object(address);
  }

  type(type: JavaClass | null): this {
    return this.long(type ? this.registry.idOfType(type) : 0);
  }

  taggedType(type: JavaClass): this {
    return this.byte(type.isArray ? TypeTag.array : type.isInterface ? TypeTag.interface : TypeTag.class).type(type);
  }

  member(member: Method | Field | null): this {
    return this.long(member ? this.registry.idOfMember(member) : 0);
  }

  location(place: BacktraceFrame | null): this {
    if (!place) return this.byte(TypeTag.class).long(0).long(0).long(0);
    return this.taggedType(place.method.holder).member(currentFormOf(place.method)).long(place.bci);
  }

  /** The tagged value of a field, an element or a slot. */
  valueAt(address: number, descriptor: string): this {
    return this.value(
      descriptor,
      descriptor === "V" ? undefined : readExact(this.registry.env.area, address, descriptor),
    );
  }

  value(descriptor: string, value: Value | undefined): this {
    if (typeof value === "object") return this.taggedObject(value.address);
    this.byte(descriptor.charCodeAt(0));
    return value === undefined ? this : this.primitive(descriptor, value);
  }

  /** Untagged. A `float` or a `double` may come as its bits. */
  primitive(descriptor: string, value: number | bigint | boolean): this {
    if (descriptor === "F" && typeof value === "number") return this.put(4, (at) => this.view.setFloat32(at, value));
    if (descriptor === "D" && typeof value === "number") return this.put(8, (at) => this.view.setFloat64(at, value));
    const shift = sizeShiftOf(descriptor);
    if (shift === 1) return this.put(2, (at) => this.view.setUint16(at, Number(value)));
    return shift === 0 ? this.byte(Number(value)) : shift === 2 ? this.int(Number(value)) : this.long(BigInt(value));
  }

  private put(length: number, write: (at: number) => void): this {
    if (this.at + length > this.buffer.length) {
      const larger = new Uint8Array(2 * (this.at + length));
      larger.set(this.buffer);
      [this.buffer, this.view] = [larger, new DataView(larger.buffer)];
    }
    write(this.at);
    this.at += length;
    return this;
  }
}
