import type { MethodInfo } from "../../classfile/class-file.js";
import { externalName, parseMethodDescriptor, typeName } from "../../classfile/descriptors.js";
import { mnemonicOf } from "../../classfile/opcodes.js";
import { Rejection } from "../subject.js";
import { describe, type Type } from "../types.js";

export interface Location {
  readonly className: string;
  readonly method: MethodInfo;
  readonly bci: number;
}

export function mismatch(found: Type, expected: Type): string {
  return `Type ${describe(found)} is not assignable to ${describe(expected)}`;
}

/** A `VerifyError` laid out as HotSpot's are, without the dumps of frames and code. */
export function rejection({ className, method, bci }: Location, problem: string, reason: string): Rejection {
  const instruction = mnemonicOf(method.code!.bytecode[bci]) ?? "<illegal>";
  const place = `${className}.${method.name}${method.descriptor} @${bci}: ${instruction}`;
  const details = `Exception Details:\n  Location:\n    ${place}\n  Reason:\n    ${reason}\n`;
  return new Rejection("VerifyError", `${problem}\n${details}`);
}

/** A `ClassFormatError` that only decoding the instructions brings to light. */
export function malformation({ className, method }: Location, problem: string): Rejection {
  const { parameters, result } = parseMethodDescriptor(method.descriptor);
  const name = `${typeName(result)} ${externalName(className)}.${method.name}(${parameters.map(typeName).join(", ")})`;
  return new Rejection("ClassFormatError", `${problem} in method '${name}'`);
}
