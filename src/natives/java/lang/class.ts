import { modifiersOf } from "../../../classes/class-modifiers.js";
import { genericSignature } from "../../../classfile/reflective-attributes.js";
import type { ClassLoader } from "../../../classes/class-loader.js";
import { initialize } from "../../../classes/initialization.js";
import { findClass } from "../../../classes/loading/loading.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { attributeArray, classArray } from "../../../classes/reflected-members.js";
import { instantiate } from "../../../classes/static-calls.js";
import { javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import { ClassRecord } from "../../../memory/metadata-layout.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";

/** A binary name in internal form (JVMS §4.2.1), or an array class's name. */
const CLASS_NAME = /^(?:[^/;[]+(?:\/[^/;[]+)*\/?|\[+(?:[ZBCSIJFD]|L[^/;[]+(?:\/[^/;[]+)*\/?;))$/;

function* forName(
  env: NativeEnv,
  loader: ClassLoader,
  name: string,
  initializes: boolean,
  caller: Handle,
): Routine<Handle> {
  const type = CLASS_NAME.test(name) ? yield* findClass(env.area, loader, name) : null;
  if (!type) throw javaLang("ClassNotFoundException", name);
  if (!caller.isNull && env.area.packageAccess.isCheckedFor(loader))
    yield* env.area.packageAccess.check(loader, type, caller.getObject("protectionDomain"));
  if (initializes) yield* initialize(type);
  return type.mirror;
}

function classAttribute({ mirroredClass: type }: Handle, name: string): Handle | null {
  return type.classFile && attributeArray(type, type.classFile, name);
}

/** What a class is. Its members and its nesting have files of their own. */
export const classNatives = nativesOf("java/lang/Class", {
  "static registerNatives()V"() {},

  "static forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;"(
    env,
    binaryName,
    initializes,
    loaderObject,
    caller,
  ) {
    const { text } = binaryName;
    if (text.includes("/")) throw javaLang("ClassNotFoundException", text);
    const name = text.replaceAll(".", "/");
    const loader = env.area.loaderOf(loaderObject);
    const known = !env.area.packageAccess.isCheckedFor(loader) && loader.classes.get(name);
    return known && (!initializes || known.isInitialized)
      ? known.mirror
      : forName(env, loader, name, initializes, caller);
  },

  "static getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;"({ area }, name) {
    const type = area.primitives.get(name.text);
    if (!type) throw javaLang("ClassNotFoundException", name.text);
    return type.mirror;
  },

  "isInstance(Ljava/lang/Object;)Z": (_, self, object) => object.isInstanceOf(self.mirroredClass),
  "isAssignableFrom(Ljava/lang/Class;)Z": (_, self, other) => other.mirroredClass.isSubtypeOf(self.mirroredClass),
  "isInterface()Z": (_, self) => self.mirroredClass.isInterface,
  "isArray()Z": (_, self) => self.mirroredClass.isArray,
  "isPrimitive()Z": (_, self) => self.mirroredClass.isPrimitive,
  "isHidden()Z": (_, self) => self.mirroredClass.isHidden,
  "getModifiers()I"(_, { mirroredClass: type }) {
    const modifiers = modifiersOf(type);
    type.setWord(ClassRecord.modifiers, ~modifiers);
    return modifiers;
  },
  "getClassAccessFlagsRaw0()I": (_, { mirroredClass: type }) => type.classFile?.accessFlags ?? type.accessFlags,

  /** The minor version is in the high half. A primitive type is as new as the library. */
  "getClassFileVersion0()I": ({ area }, { mirroredClass: { classFile } }) =>
    classFile ? (classFile.minorVersion << 16) | classFile.majorVersion : area.services.maxMajorVersion,

  "initClassName()Ljava/lang/String;"({ objects }, self) {
    const name = objects.intern(self.mirroredClass.externalName);
    self.setObject("name", name);
    return name;
  },

  "getSuperclass()Ljava/lang/Class;": (_, { mirroredClass: type }) =>
    type.isInterface ? null : (type.superclass?.mirror ?? null),

  "getInterfaces0()[Ljava/lang/Class;": ({ area }, self) => classArray(area, self.mirroredClass.interfaces),

  "getSigners()[Ljava/lang/Object;"({ objects }, self) {
    const signers = self.getObject("vmSigners");
    return signers.isNull ? null : objects.arrayOf(signers.class.component!, signers.elements);
  },

  "setSigners([Ljava/lang/Object;)V"(_, self, signers) {
    if (self.mirroredClass.classFile) self.setObject("vmSigners", signers);
  },

  "getProtectionDomain0()Ljava/security/ProtectionDomain;": (_, self) =>
    self.mirroredClass.elementType.mirror.getObject("protectionDomain"),

  "getGenericSignature0()Ljava/lang/String;": (_, { mirroredClass: { classFile } }) =>
    classFile && genericSignature(classFile, classFile),

  "getRawAnnotations()[B": (_, self) => classAttribute(self, "RuntimeVisibleAnnotations"),
  "getRawTypeAnnotations()[B": (_, self) => classAttribute(self, "RuntimeVisibleTypeAnnotations"),

  *"getConstantPool()Ljdk/internal/reflect/ConstantPool;"({ area }, self) {
    if (!self.mirroredClass.classFile) return null;
    const pool = yield* instantiate(area.bootClass("jdk/internal/reflect/ConstantPool"));
    pool.setObject("constantPoolOop", self);
    return pool;
  },
});
