import { dimensionsOf, slotsOf } from "../../../../classfile/descriptors.js";
import { sizeShiftOf } from "../../../../classes/field.js";
import type { JavaClass } from "../../../../classes/java-class.js";
import { MAX_DIMENSIONS, withDimensions } from "../../../../classes/loading/array-classes.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { box, readExact, type ValueOf, writeValue } from "../../../../classes/objects/values.js";
import { javaLang } from "../../../../control/java-error.js";
import { FRAME_HEADER_BYTES } from "../../../../memory/frame-layout.js";
import { ArrayHeader } from "../../../../memory/object-layout.js";
import { WORD } from "../../../../memory/record.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { readAs, unboxAs } from "./conversions.js";

function componentOf(array: Handle): JavaClass {
  const { component } = array.class;
  if (!component) throw javaLang("IllegalArgumentException", "Argument is not an array");
  return component;
}

/** The descriptor of a primitive array's elements. */
function primitiveTypeIn(array: Handle): string {
  const component = componentOf(array);
  if (component.isPrimitive) return component.descriptor;
  throw javaLang("IllegalArgumentException", "Argument is not an array of primitive type");
}

function elementAddress(array: Handle, index: number, type: string): number {
  if (index < 0 || index >= array.length) throw javaLang("ArrayIndexOutOfBoundsException");
  return array.address + ArrayHeader.end + index * (1 << sizeShiftOf(type));
}

function getter<Type extends string>(wanted: Type) {
  return ({ area }: NativeEnv, array: Handle, index: number): ValueOf<Type> => {
    const type = primitiveTypeIn(array);
    return readAs(area, elementAddress(array, index, type), type, wanted) as ValueOf<Type>;
  };
}

function setter(given: string) {
  return ({ area, thread }: NativeEnv, array: Handle, index: number): void => {
    const type = primitiveTypeIn(array);
    // The value is read from the frame, where it is the last argument, since a NaN may have changed on its way here.
    const value = thread.stack.top - FRAME_HEADER_BYTES - slotsOf(given) * WORD;
    writeValue(area.memory, elementAddress(array, index, type), type, readAs(area, value, given, type));
  };
}

function arrayClassOf(component: JavaClass, dimensions: number): JavaClass {
  const isVoid = component.isPrimitive && component.name === "void";
  if (isVoid || dimensionsOf(component.name) + dimensions > MAX_DIMENSIONS) throw javaLang("IllegalArgumentException");
  return withDimensions(component, dimensions);
}

export const arrayNatives = nativesOf("java/lang/reflect/Array", {
  "static newArray(Ljava/lang/Class;I)Ljava/lang/Object;"({ objects }, { mirroredClass: component }, length) {
    if (length < 0) throw javaLang("NegativeArraySizeException", String(length));
    return objects.newArray(arrayClassOf(component, 1), length);
  },

  "static multiNewArray(Ljava/lang/Class;[I)Ljava/lang/Object;"({ objects }, { mirroredClass: component }, dimensions) {
    if (dimensions.length === 0 || dimensions.length > MAX_DIMENSIONS) throw javaLang("IllegalArgumentException");
    const lengths = Array.from(dimensions.ints());
    const negative = lengths.find((length) => length < 0);
    if (negative) throw javaLang("NegativeArraySizeException", String(negative));
    return objects.newMultiArray(arrayClassOf(component, lengths.length), lengths);
  },

  "static getLength(Ljava/lang/Object;)I"(_, array) {
    componentOf(array);
    return array.length;
  },

  "static get(Ljava/lang/Object;I)Ljava/lang/Object;"({ area }, array, index) {
    const type = componentOf(array).descriptor;
    const value = readExact(area, elementAddress(array, index, type), type);
    return typeof value === "object" ? value : box(area, type, value);
  },

  "static set(Ljava/lang/Object;ILjava/lang/Object;)V"({ memory }, array, index, value) {
    const component = componentOf(array);
    const type = component.descriptor;
    if (component.isPrimitive && value.isNull) throw javaLang("IllegalArgumentException");
    const address = elementAddress(array, index, type);
    if (component.isPrimitive) writeValue(memory, address, type, unboxAs(value, type));
    else if (value.isNull || value.isInstanceOf(component)) memory.setReference(address, value.address);
    else throw javaLang("IllegalArgumentException", "array element type mismatch");
  },

  "static getBoolean(Ljava/lang/Object;I)Z": getter("Z"),
  "static getByte(Ljava/lang/Object;I)B": getter("B"),
  "static getChar(Ljava/lang/Object;I)C": getter("C"),
  "static getShort(Ljava/lang/Object;I)S": getter("S"),
  "static getInt(Ljava/lang/Object;I)I": getter("I"),
  "static getLong(Ljava/lang/Object;I)J": getter("J"),
  "static getFloat(Ljava/lang/Object;I)F": getter("F"),
  "static getDouble(Ljava/lang/Object;I)D": getter("D"),

  "static setBoolean(Ljava/lang/Object;IZ)V": setter("Z"),
  "static setByte(Ljava/lang/Object;IB)V": setter("B"),
  "static setChar(Ljava/lang/Object;IC)V": setter("C"),
  "static setShort(Ljava/lang/Object;IS)V": setter("S"),
  "static setInt(Ljava/lang/Object;II)V": setter("I"),
  "static setLong(Ljava/lang/Object;IJ)V": setter("J"),
  "static setFloat(Ljava/lang/Object;IF)V": setter("F"),
  "static setDouble(Ljava/lang/Object;ID)V": setter("D"),
});
