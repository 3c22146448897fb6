import { Access } from "../../classfile/access-flags.js";
import { ClassRecord, ClassTrait, ObjectKind } from "../../memory/metadata-layout.js";
import { sizeShiftOf } from "../field.js";
import { ClassState, type JavaClass, PRIMITIVE_DESCRIPTORS } from "../java-class.js";
import { buildVtable } from "../linking/vtable.js";
import type { MethodArea } from "../method-area.js";
import { createMirror } from "../objects/mirrors.js";
import { createClassRecord } from "./class-records.js";

/** JVMS §5.3.3. An array class lives in its element type's arena. */
export function createArrayClass(component: JavaClass): JavaClass {
  const { area } = component;
  const object = area.bootClass("java/lang/Object");
  const type = createClassRecord(area, {
    name: `[${component.descriptor}`,
    loader: component.loader,
    arena: component.arena,
    accessFlags: (component.accessFlags & Access.public) | Access.final | Access.abstract,
    traits: ClassTrait.cloneable,
    superclass: object,
    interfaces: [area.bootClass("java/lang/Cloneable"), area.bootClass("java/io/Serializable")],
    component,
  });
  type.setWord(ClassRecord.kind, component.isPrimitive ? ObjectKind.primitiveArray : ObjectKind.referenceArray);
  type.setWord(ClassRecord.elementShift, sizeShiftOf(component.descriptor));
  type.setWord(ClassRecord.elementMask, component.descriptor === "Z" ? 1 : -1);
  area.register(type);
  buildVtable(type);
  type.state = ClassState.initialized;
  createMirror(type);
  component.setWord(ClassRecord.arrayClass, type.address);
  return type;
}

export function createPrimitiveTypes(area: MethodArea): Map<string, JavaClass> {
  const loader = area.bootLoader;
  const accessFlags = Access.public | Access.final | Access.abstract;
  return new Map(
    Object.keys(PRIMITIVE_DESCRIPTORS).map((name) => {
      const type = createClassRecord(area, {
        name,
        loader,
        arena: loader.arena,
        accessFlags,
        traits: ClassTrait.primitive,
      });
      type.state = ClassState.initialized;
      area.register(type);
      return [name, type];
    }),
  );
}

export function primitiveTypeOf(area: MethodArea, descriptor: string): JavaClass | undefined {
  for (const type of area.primitives.values()) if (type.descriptor === descriptor) return type;
  return undefined;
}

export const MAX_DIMENSIONS = 255;

/** Splits an array class's name. `element` is a class's name or a primitive type; null if the name is malformed. */
export function parseArrayName(
  area: MethodArea,
  name: string,
): { dimensions: number; element: string | JavaClass } | null {
  const match = /^(\[+)(?:L([^[].*);|([ZBCSIJFD]))$/s.exec(name);
  if (!match || match[1].length > MAX_DIMENSIONS) return null;
  return { dimensions: match[1].length, element: match[2] ?? primitiveTypeOf(area, match[3]) };
}

export function withDimensions(element: JavaClass, dimensions: number): JavaClass {
  return dimensions === 0 ? element : withDimensions(element.area.arrayOf(element), dimensions - 1);
}
