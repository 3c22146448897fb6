import { Field } from "../../classes/field.js";
import type { JavaClass } from "../../classes/java-class.js";
import { Method } from "../../classes/method.js";
import { Handle } from "../../classes/objects/handle.js";
import { classNameOf, isReferenceType } from "../../classfile/descriptors.js";
import type { Argument } from "../../control/routine.js";
import type { BacktraceFrame } from "../../threads/backtrace.js";
import { fail, ID_BYTES, JdwpError } from "./constants.js";
import type { Registry } from "./registry.js";

/** A value from the debugger, in the form that `writeSlot` takes, and the first letter of its descriptor. */
export interface GivenValue {
  readonly type: string;
  readonly value: Argument;
}

/** A command was shorter than what it must hold. */
export class MalformedPacket {}

const PRIMITIVE_TAGS = "ZBCSIJFDV";

/** Reads a command's data. An id that names nothing, or the wrong kind of thing, fails the command. */
export class PacketReader {
  private readonly view: DataView;
  private at = 0;

  constructor(
    private readonly data: Uint8Array,
    private readonly registry: Registry,
  ) {
    this.view = new DataView(data.buffer, data.byteOffset, data.length);
  }

  byte(): number {
    return this.view.getUint8(this.take(1));
  }

  int(): number {
    return this.view.getInt32(this.take(4));
  }

  id(): number {
    return Number(this.view.getBigInt64(this.take(ID_BYTES)));
  }

  /** A length, then that many bytes. */
  bytes(): Uint8Array {
    return this.data.slice(this.take(this.int()), this.at);
  }

  text(): string {
    return new TextDecoder().decode(this.bytes());
  }

  list<Item>(read: (index: number) => Item): Item[] {
    const items = [];
    for (let count = this.int(); items.length < count;) items.push(read(items.length));
    return items;
  }

  objectOrNull(): Handle {
    return this.registry.objectOf(this.id());
  }

  object(): Handle {
    const object = this.objectOrNull();
    return object.isNull ? fail("invalidObject") : object;
  }

  /** An instance of one of the library's classes. */
  instance(className: string, error: keyof typeof JdwpError): Handle {
    const object = this.objectOrNull();
    return object.isInstanceOf(object.area.bootClass(className)) ? object : fail(error);
  }

  thread(): Handle {
    return this.instance("java/lang/Thread", "invalidThread");
  }

  type(): JavaClass {
    return this.registry.typeOf(this.id());
  }

  typeOrNull(): JavaClass | null {
    const id = this.id();
    return id === 0 ? null : this.registry.typeOf(id);
  }

  /** A type's id, which adds nothing, and then a method's. */
  typeAndMethod(): Method {
    this.type();
    return this.method();
  }

  method(): Method {
    const member = this.registry.memberOf(this.id());
    return member instanceof Method ? member : fail("invalidMethod");
  }

  field(): Field {
    const member = this.registry.memberOf(this.id());
    return member instanceof Field ? member : fail("invalidField");
  }

  location(): BacktraceFrame {
    this.byte();
    return { method: this.typeAndMethod(), bci: this.id() };
  }

  /** A tag as a descriptor's letter. The kinds of objects are all `L`. */
  tag(): string {
    const tag = String.fromCharCode(this.byte());
    return PRIMITIVE_TAGS.includes(tag) ? tag : "L";
  }

  taggedValue(): GivenValue {
    const type = this.tag();
    return { type, value: this.value(type) };
  }

  /** A `float` or a `double` comes as its bits. */
  value(descriptor: string): Argument {
    const { view } = this;
    switch (descriptor) {
      case "V":
        return 0;
      case "Z":
        return this.byte() !== 0;
      case "B":
        return view.getInt8(this.take(1));
      case "C":
        return view.getUint16(this.take(2));
      case "S":
        return view.getInt16(this.take(2));
      case "I":
        return this.int();
      case "F":
        return BigInt(this.int());
      case "J":
      case "D":
        return view.getBigInt64(this.take(8));
      default:
        return this.objectOrNull();
    }
  }

  private take(length: number): number {
    if (length < 0 || this.at + length > this.data.length) throw new MalformedPacket();
    return (this.at += length) - length;
  }
}

/** The value, if a variable of `user`'s with this descriptor may hold it. A wrong one would corrupt the VM. */
export function checkedValue({ type, value }: GivenValue, descriptor: string, user: JavaClass): Argument {
  if (!(value instanceof Handle)) return type === descriptor ? value : fail("typeMismatch");
  if (!isReferenceType(descriptor)) fail("typeMismatch");
  return value.isNull || isInstanceByName(value.class, descriptor, user) ? value : fail("typeMismatch");
}

/** Where the user's loader has not met the type yet, a supertype of that name will do. */
function isInstanceByName(type: JavaClass, descriptor: string, user: JavaClass): boolean {
  const known = user.loader.classes.get(classNameOf(descriptor));
  if (known) return type.isSubtypeOf(known);
  if (descriptor.startsWith("[") && type.component) return isInstanceByName(type.component, descriptor.slice(1), user);
  const parents = [type.superclass ?? [], type.interfaces].flat();
  return type.descriptor === descriptor || parents.some((parent) => isInstanceByName(parent, descriptor, user));
}
