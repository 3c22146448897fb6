import { classNameOf, isReferenceType, parseMethodDescriptor, slotsOf } from "../classfile/descriptors.js";

/**
 * JVMS §4.10.1.2: the type of one slot. A class or array type is its name as a `CONSTANT_Class` spells it; every other
 * type is a number. The first seven are also their tags in a stack map.
 */
export type Type = string | number;

export const Top = 0;
export const Int = 1;
export const Float = 2;
export const Double = 3;
export const Long = 4;
export const Null = 5;
export const UninitializedThis = 6;
/** The second slots of two-slot values. */
const DoubleTail = 7;
const LongTail = 8;
const FIRST_UNINITIALIZED = 9;

export const OBJECT = "java/lang/Object";
export const THROWABLE = "java/lang/Throwable";

/** The type of the object that the `new` at `bci` makes, until a constructor has run on it. */
export function uninitialized(bci: number): Type {
  return FIRST_UNINITIALIZED + bci;
}

export function isNewObject(type: Type): type is number {
  return typeof type === "number" && type >= FIRST_UNINITIALIZED;
}

export function bciOfNew(type: number): number {
  return type - FIRST_UNINITIALIZED;
}

export function isUninitialized(type: Type): boolean {
  return type === UninitializedThis || isNewObject(type);
}

/** What a `jsr` to the subroutine at `entry` pushes. */
export function returnAddress(entry: number): Type {
  return -1 - entry;
}

export function isReturnAddress(type: Type): type is number {
  return typeof type === "number" && type < 0;
}

export function subroutineOf(address: number): number {
  return -1 - address;
}

/** Null, or an object that is ready for use. */
export function isInitializedReference(type: Type): boolean {
  return typeof type === "string" || type === Null;
}

export function isReference(type: Type): boolean {
  return isInitializedReference(type) || isUninitialized(type);
}

export function isTwoSlots(type: Type): boolean {
  return type === Long || type === Double;
}

export function tailOf(type: Type): Type {
  return type === Long ? LongTail : DoubleTail;
}

export function isTail(type: Type): boolean {
  return type === LongTail || type === DoubleTail;
}

/** Adds a value's one or two slots to a list. */
export function append(slots: Type[], type: Type): void {
  slots.push(type);
  if (isTwoSlots(type)) slots.push(tailOf(type));
}

export function isArray(type: Type): boolean {
  return typeof type === "string" && type[0] === "[";
}

export function arrayOf(component: string): string {
  return component[0] === "[" ? `[${component}` : `[L${component};`;
}

/** The type of an element of an array type. An element of null is null. */
export function componentOf(array: Type): Type {
  return typeof array === "string" ? typeOf(array.slice(1)) : Null;
}

/** The type of a value with a field descriptor. Booleans, bytes, chars and shorts are ints. */
export function typeOf(descriptor: string): Type {
  if (isReferenceType(descriptor)) return classNameOf(descriptor);
  return descriptor === "J" ? Long : descriptor === "D" ? Double : descriptor === "F" ? Float : Int;
}

export interface Signature {
  readonly parameters: readonly Type[];
  readonly parameterSlots: number;
  /** Null for void. */
  readonly result: Type | null;
}

export function signatureOf(methodDescriptor: string): Signature {
  const { parameters, result } = parseMethodDescriptor(methodDescriptor);
  let parameterSlots = 0;
  for (const parameter of parameters) parameterSlots += slotsOf(parameter);
  return { parameters: parameters.map(typeOf), parameterSlots, result: result === "V" ? null : typeOf(result) };
}

const NAMES = ["top", "integer", "float", "double", "long", "null", "uninitializedThis", "double_2nd", "long_2nd"];

export function describe(type: Type): string {
  return typeof type === "string" ? `'${type}'` : (NAMES[type] ?? `uninitialized ${bciOfNew(type)}`);
}
