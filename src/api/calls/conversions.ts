// Values on their way between the two languages.
import { call, callVirtual } from "../../classes/calls.js";
import { sizeShiftOf } from "../../classes/field.js";
import { initialize } from "../../classes/initialization.js";
import type { JavaClass } from "../../classes/java-class.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { Handle } from "../../classes/objects/handle.js";
import { unbox, type Value, wrapperClass, writeValue } from "../../classes/objects/values.js";
import { callStatic, construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import { entriesOf } from "./data.js";
import type { JavaObject } from "./types.js";
import { Cast, Context, TYPED_ARRAYS, type Typing } from "./typing.js";

/** A primitive array and the typed array that is its copy. What the callee writes to one is brought to the other. */
export type Copies = { readonly java: Handle; readonly javaScript: Uint8Array }[];

interface Crossing {
  wrap(object: Handle): JavaObject;
  implement(type: JavaClass, target: object): Routine<Handle>;
  futureOf(promise: Promise<unknown>): Routine<Handle>;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => new Uint8Array(buffer, byteOffset, byteLength);

export function toPrimitive(descriptor: string, value: unknown): Value {
  const scalar = typeof value === "string" ? value.charCodeAt(0) : (value as number | bigint | boolean);
  return descriptor === "J" ? BigInt(scalar) : Number(scalar);
}

export class Conversions {
  private readonly stringClass: JavaClass;
  /** Each wrapper's `valueOf`, by its primitive's descriptor. */
  private readonly boxers = new Map<string, Method>();

  constructor(
    private readonly area: MethodArea,
    private readonly typing: Typing,
    private readonly crossing: Crossing,
  ) {
    this.stringClass = area.bootClass("java/lang/String");
  }

  /** `what` names the value, should it not fit. */
  *checkedToJava(type: JavaClass, value: unknown, what: string, copies: Copies = []): Routine<Value> {
    if (this.typing.accepts(type, value, Context.lenient)) return yield* this.toJava(type, value, copies);
    throw new TypeError(`Cannot convert ${this.typing.describe(value)} to ${type.typeName}, for ${what}`);
  }

  /** The type must accept the value. */
  *toJava(type: JavaClass, given: unknown, copies: Copies): Routine<Value> {
    const { area, typing } = this;
    const value = given instanceof Cast ? given.value : given;
    if (value === null) return area.objects.null;
    if (type.isPrimitive) return toPrimitive(type.descriptor, value);
    const own = typing.staticTypeOf(given);
    if (own && typeof value !== "object" && typeof value !== "function") {
      const primitive = typing.primitiveOf(type) ?? typing.primitiveOf(own);
      if (!primitive) return area.objects.newString(value as string);
      const valueOf = this.boxers.get(primitive) ?? (yield* this.findBoxer(primitive));
      return (yield* call(valueOf, toPrimitive(primitive, value)))!;
    }
    if (ArrayBuffer.isView(value)) {
      const [java, javaScript] = [area.objects.newArray(own!, (value as Int8Array).length), bytesOf(value)];
      java.bytes().set(javaScript);
      copies.push({ java, javaScript });
      return java;
    }
    if (Array.isArray(value) && type.isArray) return yield* this.toArray(type, value, copies);
    const copyClass = typing.copyClassOf(type, value as object);
    if (copyClass) return yield* this.toCopy(copyClass, value as object, copies);
    return typing.objectOf(value) ?? (yield* this.crossing.implement(type, value as object));
  }

  /** It allocates nothing in Java, so no object moves meanwhile. */
  toJavaScript(descriptor: string, value: Value | undefined, copies?: Copies): unknown {
    if (!(value instanceof Handle)) return descriptor === "C" ? String.fromCharCode(value as number) : value;
    if (value.isNull || !value.class.isReferenceArray) return this.leafToJavaScript(value, copies);
    // Arrays may hold each other, to any depth.
    const arrays = new Map<number, unknown[]>([[value.address, []]]);
    for (const [address, array] of arrays) {
      for (const element of this.area.objects.handle(address).elements) {
        const isArray = !element.isNull && element.class.isReferenceArray;
        if (isArray && !arrays.has(element.address)) arrays.set(element.address, []);
        array.push(isArray ? arrays.get(element.address) : this.leafToJavaScript(element, copies));
      }
    }
    return arrays.get(value.address);
  }

  private *findBoxer(primitive: string): Routine<Method> {
    const wrapper = wrapperClass(this.area, primitive);
    yield* initialize(wrapper);
    const valueOf = wrapper.method(`valueOf(${primitive})${wrapper.descriptor}`);
    this.boxers.set(primitive, valueOf);
    return valueOf;
  }

  private leafToJavaScript(object: Handle, copies?: Copies): unknown {
    if (object.isNull) return null;
    const type = object.class;
    if (type === this.stringClass) return object.text;
    if (type.name === "[Z") return Array.from(object.bytes(), Boolean);
    if (type.component) {
      const javaScript = object.bytes().slice();
      copies?.push({ java: object, javaScript });
      return new TYPED_ARRAYS[type.component.descriptor as keyof typeof TYPED_ARRAYS](javaScript.buffer);
    }
    const primitive = this.typing.primitiveOf(type);
    return primitive ? this.toJavaScript(primitive, unbox(object)!.value) : this.crossing.wrap(object);
  }

  private *toArray(type: JavaClass, values: readonly unknown[], copies: Copies): Routine<Handle> {
    const { descriptor } = type.component!;
    const array = this.area.objects.newArray(type, values.length);
    for (const [index, value] of [...values].entries()) {
      const element = yield* this.checkedToJava(type.component!, value, "an array", copies);
      const offset = ArrayHeader.end + index * 2 ** sizeShiftOf(descriptor);
      writeValue(this.area.memory, array.address + offset, descriptor, element);
    }
    return array;
  }

  private *toCopy(type: JavaClass, value: object, copies: Copies): Routine<Handle> {
    if (value instanceof Promise) return yield* this.crossing.futureOf(value);
    if (value instanceof Date) {
      const ms = BigInt(value.getTime());
      if (type.name === "java/util/Date") return yield* construct(type, "(J)V", ms);
      return yield* callStatic(type, "ofEpochMilli(J)Ljava/time/Instant;", ms);
    }
    const objectClass = this.area.bootClass("java/lang/Object");
    const convert = (part: unknown) => this.checkedToJava(objectClass, part, "a collection", copies);
    const copy = yield* construct(type, "()V");
    if (Array.isArray(value) || value instanceof Set) {
      for (const element of [...(value as Iterable<unknown>)])
        yield* callVirtual(copy, "add(Ljava/lang/Object;)Z", yield* convert(element));
    } else {
      const put = "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
      for (const [key, member] of entriesOf(value as Record<string, unknown>))
        yield* callVirtual(copy, put, yield* convert(key), yield* convert(member));
    }
    return copy;
  }
}
