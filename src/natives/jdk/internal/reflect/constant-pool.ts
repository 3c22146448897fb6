import { type ConstantPool, Tag } from "../../../../classfile/constant-pool.js";
import type { JavaClass } from "../../../../classes/java-class.js";
import { resolveClass } from "../../../../classes/linking/class-resolution.js";
import { resolveConstant } from "../../../../classes/linking/dynamic-resolution.js";
import { resolveField } from "../../../../classes/linking/member-resolution.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { readValue, type ValueOf } from "../../../../classes/objects/values.js";
import { reflectExecutable, reflectField } from "../../../../classes/reflected-members.js";
import { javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";

const METHOD_TAGS = [Tag.Methodref, Tag.InterfaceMethodref];
const MEMBER_TAGS = [Tag.Fieldref, ...METHOD_TAGS];

/** Returns the class's constant pool, if it has an entry at `index` with one of the tags, or with any if none is given. */
export function checkEntry(type: JavaClass, index: number, ...tags: readonly number[]): ConstantPool {
  const { pool } = type.file;
  if (index <= 0 || index >= pool.count)
    throw javaLang("IllegalArgumentException", "Constant pool index out of bounds");
  if (tags.length > 0 && !tags.includes(pool.tag(index)))
    throw javaLang("IllegalArgumentException", "Wrong type at constant pool index");
  return pool;
}

/** A native that reads an entry with one of these tags. A `ConstantPool` object names its class by the mirror. */
function entry<Result>(tags: readonly number[], read: (pool: ConstantPool, index: number, type: JavaClass) => Result) {
  return (_env: NativeEnv, _self: Handle, { mirroredClass: type }: Handle, index: number): Result =>
    read(checkEntry(type, index, ...tags), index, type);
}

function constant<Type extends string>(tag: number, descriptor: Type) {
  return entry([tag], function* (_, index, type) {
    return readValue(type.area, yield* resolveConstant(type, index), descriptor) as ValueOf<Type>;
  });
}

function* classAt(from: JavaClass, index: number, mayLoad: boolean): Routine<JavaClass | null> {
  if (mayLoad) return yield* resolveClass(from, index);
  const name = from.file.pool.className(index);
  return name === from.file.name ? from : (from.loader.classes.get(name) ?? null);
}

function mirrorAt(mayLoad: boolean) {
  return entry([Tag.Class], function* (_, index, from) {
    return (yield* classAt(from, index, mayLoad))?.mirror ?? null;
  });
}

function methodAt(mayLoad: boolean) {
  return entry(METHOD_TAGS, function* (pool, index, from) {
    const { classIndex, name, descriptor } = pool.member(index);
    const type = yield* classAt(from, classIndex, mayLoad);
    if (!type) return null;
    const method = type.declaredMethod(name, descriptor);
    if (!method) throw javaLang("RuntimeException", "Unable to look up method in target class");
    return yield* reflectExecutable(method);
  });
}

function fieldAt(mayLoad: boolean) {
  return entry([Tag.Fieldref], function* (pool, index, from) {
    const { classIndex, name, descriptor } = pool.member(index);
    const type = yield* classAt(from, classIndex, mayLoad);
    return type && (yield* reflectField(yield* resolveField(null, type, name, descriptor)));
  });
}

export const constantPoolNatives = nativesOf("jdk/internal/reflect/ConstantPool", {
  "getSize0(Ljava/lang/Object;)I": (_env, _self, mirror) => mirror.mirroredClass.file.pool.count,
  "getTagAt0(Ljava/lang/Object;I)B": entry([], (pool, index) => pool.tag(index)),

  "getIntAt0(Ljava/lang/Object;I)I": entry([Tag.Integer], (pool, index) => pool.bits32(index)),
  "getLongAt0(Ljava/lang/Object;I)J": entry([Tag.Long], (pool, index) => pool.bits64(index)),
  "getFloatAt0(Ljava/lang/Object;I)F": constant(Tag.Float, "F"),
  "getDoubleAt0(Ljava/lang/Object;I)D": constant(Tag.Double, "D"),
  "getStringAt0(Ljava/lang/Object;I)Ljava/lang/String;": constant(Tag.String, "Ljava/lang/String;"),
  "getUTF8At0(Ljava/lang/Object;I)Ljava/lang/String;": entry([Tag.Utf8], (pool, index) => pool.utf8(index)),

  "getClassAt0(Ljava/lang/Object;I)Ljava/lang/Class;": mirrorAt(true),
  "getClassAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/Class;": mirrorAt(false),
  "getMethodAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;": methodAt(true),
  "getMethodAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;": methodAt(false),
  "getFieldAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;": fieldAt(true),
  "getFieldAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;": fieldAt(false),

  "getClassRefIndexAt0(Ljava/lang/Object;I)I": entry(MEMBER_TAGS, (pool, index) => pool.firstIndex(index)),
  "getNameAndTypeRefIndexAt0(Ljava/lang/Object;I)I": entry([...MEMBER_TAGS, Tag.InvokeDynamic], (pool, index) =>
    pool.secondIndex(index),
  ),

  "getMemberRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;": entry(MEMBER_TAGS, (pool, index, { area }) => {
    const { classIndex, name, descriptor } = pool.member(index);
    return area.objects.arrayOf("java/lang/String", [pool.className(classIndex), name, descriptor]);
  }),

  "getNameAndTypeRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;": entry([Tag.NameAndType], (pool, index, type) => {
    const { name, descriptor } = pool.nameAndType(index);
    return type.area.objects.arrayOf("java/lang/String", [name, descriptor]);
  }),
});
