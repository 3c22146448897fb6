/** Converts between the method area's members and the objects of `java.lang.reflect`. An object's `slot` is its member's index. */
import { Access } from "../classfile/access-flags.js";
import { attributeBytes, type AttributeOwner } from "../classfile/attributes.js";
import { exceptionIndices, genericSignature, type RecordComponentInfo } from "../classfile/reflective-attributes.js";
import type { Field } from "./field.js";
import type { JavaClass } from "./java-class.js";
import { resolveClass } from "./linking/class-resolution.js";
import { loadType } from "./loading/loading.js";
import type { MethodArea } from "./method-area.js";
import type { Method } from "./method.js";
import type { Handle } from "./objects/handle.js";
import { instantiate } from "./static-calls.js";
import type { Routine } from "../control/routine.js";

export function isRecord(type: JavaClass): boolean {
  if (type.superclass?.name !== "java/lang/Record" || !type.is(Access.final)) return false;
  return attributeBytes(type.file, type.file, "Record") !== null;
}

/** A final field that not even reflection may write. */
export function isTrustedFinal(field: Field): boolean {
  return field.is(Access.final) && (field.isStatic || field.holder.isHidden || isRecord(field.holder));
}

export function classArray(area: MethodArea, types: readonly JavaClass[]): Handle {
  const mirrors = types.map((type) => type.mirror);
  return area.objects.arrayOf("java/lang/Class", mirrors);
}

/** An attribute's contents as a `byte[]`, for the library to parse. */
export function attributeArray(holder: JavaClass, owner: AttributeOwner, name: string): Handle | null {
  const bytes = attributeBytes(holder.file, owner, name);
  return bytes && holder.area.objects.newBytes(bytes);
}

/** The method that a `Method` or a `Constructor` stands for. */
export function reflectedMethod(executable: Handle): Method {
  return executable.getObject("clazz").mirroredClass.methods[executable.getInt("slot")];
}

export function reflectedField(field: Handle): Field {
  return field.getObject("clazz").mirroredClass.fields[field.getInt("slot")];
}

/** Makes an object and fills in what all four kinds have. */
function* reflect(simpleName: string, holder: JavaClass, info: AttributeOwner): Routine<Handle> {
  const { area } = holder;
  const object = yield* instantiate(area.bootClass(`java/lang/reflect/${simpleName}`));
  const signature = genericSignature(holder.file, info);
  object.setObject("clazz", holder.mirror);
  if (signature !== null) object.setObject("signature", area.objects.intern(signature));
  object.setObject("annotations", attributeArray(holder, info, "RuntimeVisibleAnnotations"));
  return object;
}

export function* reflectField(field: Field): Routine<Handle> {
  const { holder } = field;
  const object = yield* reflect("Field", holder, field.info);
  object.setInt("slot", field.index);
  object.setInt("modifiers", field.info.accessFlags);
  object.setBoolean("trustedFinal", isTrustedFinal(field));
  object.setObject("name", holder.area.objects.intern(field.name));
  object.setObject("type", (yield* loadType(holder, field.descriptor)).mirror);
  return object;
}

/** A `Method` or a `Constructor`. */
export function* reflectExecutable(method: Method): Routine<Handle> {
  const { holder, info } = method;
  const { area } = holder;
  const isConstructor = method.name === "<init>";
  const object = yield* reflect(isConstructor ? "Constructor" : "Method", holder, info);
  object.setInt("slot", method.index);
  object.setInt("modifiers", info.accessFlags);
  object.setObject("parameterAnnotations", attributeArray(holder, info, "RuntimeVisibleParameterAnnotations"));

  const parameters = [];
  for (const descriptor of method.parameterTypes) parameters.push(yield* loadType(holder, descriptor));
  object.setObject("parameterTypes", classArray(area, parameters));
  if (!isConstructor) {
    object.setObject("name", area.objects.intern(method.name));
    object.setObject("returnType", (yield* loadType(holder, method.resultType)).mirror);
    object.setObject("annotationDefault", attributeArray(holder, info, "AnnotationDefault"));
  }
  const exceptions = [];
  for (const index of exceptionIndices(holder.file, info)) exceptions.push(yield* resolveClass(holder, index));
  object.setObject("exceptionTypes", classArray(area, exceptions));
  return object;
}

export function* reflectRecordComponent(holder: JavaClass, info: RecordComponentInfo): Routine<Handle> {
  const object = yield* reflect("RecordComponent", holder, info);
  const accessor = holder.findMethod(info.name, `()${info.descriptor}`);
  object.setObject("name", holder.area.objects.intern(info.name));
  object.setObject("type", (yield* loadType(holder, info.descriptor)).mirror);
  object.setObject("typeAnnotations", attributeArray(holder, info, "RuntimeVisibleTypeAnnotations"));
  if (accessor) object.setObject("accessor", yield* reflectExecutable(accessor));
  return object;
}
