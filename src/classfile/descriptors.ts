/** JVMS §4.3. Everything here takes descriptors that are known to be well formed. */

export const MAX_DIMENSIONS = 255;

export interface MethodDescriptor {
  /** Field descriptors. */
  readonly parameters: string[];
  /** A field descriptor, or "V". */
  readonly result: string;
}

const PRIMITIVE_NAMES: Readonly<Record<string, string>> = {
  B: "byte",
  C: "char",
  D: "double",
  F: "float",
  I: "int",
  J: "long",
  S: "short",
  Z: "boolean",
  V: "void",
};

export function parseMethodDescriptor(descriptor: string): MethodDescriptor {
  const parameters: string[] = [];
  let at = 1;
  while (at < descriptor.length && descriptor[at] !== ")") {
    const start = at;
    while (descriptor[at] === "[") at++;
    at = descriptor[at] === "L" ? descriptor.indexOf(";", at) + 1 || descriptor.length : at + 1;
    parameters.push(descriptor.slice(start, at));
  }
  return { parameters, result: descriptor.slice(at + 1) };
}

/** How many local variables, or units of operand stack, a value takes. */
export function slotsOf(descriptor: string): 0 | 1 | 2 {
  return descriptor === "J" || descriptor === "D" ? 2 : descriptor === "V" ? 0 : 1;
}

export function isReferenceType(descriptor: string): boolean {
  return descriptor.length > 1;
}

/** "Ljava/lang/String;" names "java/lang/String"; an array class's name is its descriptor. */
export function classNameOf(descriptor: string): string {
  return descriptor[0] === "L" ? descriptor.slice(1, -1) : descriptor;
}

/** The name as `Class.getName` gives it. */
export function externalName(internalName: string): string {
  return internalName.replaceAll("/", ".");
}

/** The type as Java source spells it: "int[]", "java.lang.String". */
export function typeName(descriptor: string): string {
  const dimensions = dimensionsOf(descriptor);
  const element = descriptor.slice(dimensions);
  const name = isReferenceType(element) ? externalName(classNameOf(element)) : PRIMITIVE_NAMES[element];
  return name + "[]".repeat(dimensions);
}

export function dimensionsOf(descriptor: string): number {
  let dimensions = 0;
  while (descriptor[dimensions] === "[") dimensions++;
  return dimensions;
}
