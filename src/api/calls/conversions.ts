// Values on their way between the two languages.
import { callVirtual } from "../../classes/calls.js";
import { sizeShiftOf } from "../../classes/field.js";
import type { JavaClass } from "../../classes/java-class.js";
import type { MethodArea } from "../../classes/method-area.js";
import { Handle } from "../../classes/objects/handle.js";
import { unbox, type Value, wrapperClass, writeValue } from "../../classes/objects/values.js";
import { callStatic, construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import type { JavaObject } from "./types.js";
import { Cast, Context, TYPED_ARRAYS, type Typing } from "./typing.js";

/** A primitive array and the typed array that is its copy. What the callee writes to one is brought to the other. */
export type Copies = { readonly java: Handle; readonly javaScript: Uint8Array }[];

interface Crossing {
  wrap(object: Handle): JavaObject;
  implement(type: JavaClass, target: object): Routine<Handle>;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => new Uint8Array(buffer, byteOffset, byteLength);

function toPrimitive(descriptor: string, value: unknown): Value {
  const scalar = typeof value === "string" ? value.charCodeAt(0) : (value as number | bigint | boolean);
  return descriptor === "J" ? BigInt(scalar) : Number(scalar);
}

export class Conversions {
  constructor(
    private readonly area: MethodArea,
    private readonly typing: Typing,
    private readonly crossing: Crossing,
  ) {}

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
      const wrapper = wrapperClass(area, primitive);
      return (yield* callStatic(wrapper, `valueOf(${primitive})${wrapper.descriptor}`, toPrimitive(primitive, value)))!;
    }
    if (ArrayBuffer.isView(value)) {
      const [java, javaScript] = [area.objects.newArray(own!, (value as Int8Array).length), bytesOf(value)];
      java.bytes().set(javaScript);
      copies.push({ java, javaScript });
      return java;
    }
    if (Array.isArray(value))
      return yield* type.isArray ? this.toArray(type, value, copies) : this.toList(value, copies);
    return typing.objectOf(value) ?? (yield* this.crossing.implement(type, value as object));
  }

  /** It allocates nothing in Java, so no object moves meanwhile. */
  toJavaScript(descriptor: string, value: Value | undefined, copies: Copies = []): unknown {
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

  private leafToJavaScript(object: Handle, copies: Copies): unknown {
    if (object.isNull) return null;
    const type = object.class;
    if (type.name === "java/lang/String") return object.text;
    if (type.name === "[Z") return Array.from(object.bytes(), Boolean);
    if (type.component) {
      const javaScript = object.bytes().slice();
      copies.push({ java: object, javaScript });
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

  private *toList(values: readonly unknown[], copies: Copies): Routine<Handle> {
    const list = yield* construct(this.area.bootClass("java/util/ArrayList"), "(I)V", values.length);
    for (const value of [...values]) {
      const element = yield* this.checkedToJava(this.area.bootClass("java/lang/Object"), value, "a list", copies);
      yield* callVirtual(list, "add(Ljava/lang/Object;)Z", element);
    }
    return list;
  }
}
