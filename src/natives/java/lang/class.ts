import { Access } from "../../../classfile/access-flags.js";
import { genericSignature } from "../../../classfile/reflective-attributes.js";
import type { ClassLoader } from "../../../classes/class-loader.js";
import { initialize } from "../../../classes/initialization.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { findClass } from "../../../classes/loading/loading.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { instantiate } from "../../../classes/static-calls.js";
import { javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { ownInnerClassEntry } from "./class-nesting.js";
import { attributeArray, classArray } from "./reflect/reflected-members.js";

/** A binary name in internal form (JVMS §4.2.1), or an array class's name. */
const CLASS_NAME = /^(?:[^/;[]+(?:\/[^/;[]+)*\/?|\[+(?:[ZBCSIJFD]|L[^/;[]+(?:\/[^/;[]+)*\/?;))$/;

/** What `Class.getModifiers` gives, which for a nested class is not what its access flags say. */
class Modifiers {
  private readonly known = new WeakMap<JavaClass, number>();

  of(type: JavaClass): number {
    let modifiers = this.known.get(type);
    if (modifiers === undefined) this.known.set(type, (modifiers = this.compute(type)));
    return modifiers;
  }

  private compute(type: JavaClass): number {
    if (!type.component) return (ownInnerClassEntry(type) ?? type).accessFlags & ~(Access.super | Access.module);
    const visibility = this.of(type.component) & (Access.public | Access.protected | Access.private);
    return visibility | Access.abstract | Access.final;
  }
}

function* forName(env: NativeEnv, loader: ClassLoader, name: string, initializes: boolean): Routine<Handle> {
  const type = CLASS_NAME.test(name) ? yield* findClass(env.area, loader, name) : null;
  if (!type) throw javaLang("ClassNotFoundException", name);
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
  ) {
    const { text } = binaryName;
    if (text.includes("/")) throw javaLang("ClassNotFoundException", text);
    const name = text.replaceAll(".", "/");
    const loader = env.area.loaderOf(loaderObject);
    const known = loader.classes.get(name);
    return known && (!initializes || known.isInitialized) ? known.mirror : forName(env, loader, name, initializes);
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
  "getModifiers()I": (env, self) => env.state(Modifiers).of(self.mirroredClass),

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
    self.mirroredClass.elementType.mirror.getObject("vmProtectionDomain"),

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
