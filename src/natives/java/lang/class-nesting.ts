import { ownInnerClassEntry } from "../../../classes/class-modifiers.js";
import { permittedSubclassIndices } from "../../../classfile/attributes.js";
import { enclosingMethod, innerClasses, nestMemberIndices } from "../../../classfile/reflective-attributes.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { resolveClass, tryResolveClass } from "../../../classes/linking/class-resolution.js";
import { nestHostOf } from "../../../classes/linking/nests.js";
import { isJavaException } from "../../../classes/objects/exceptions.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { classArray } from "../../../classes/reflected-members.js";
import { javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import { nativesOf } from "../../native-method.js";

/** A class is nested in another only if that one says so too. */
function* checkNesting(outer: JavaClass, inner: JavaClass, isMember: boolean): Routine {
  const names = (index: number, type: JavaClass): boolean =>
    index !== 0 && outer.file.pool.className(index) === type.name;
  for (const { innerIndex, outerIndex } of outer.classFile ? innerClasses(outer.classFile) : []) {
    const hasRightOuter = isMember ? names(outerIndex, outer) : outerIndex === 0;
    if (hasRightOuter && names(innerIndex, inner) && (yield* resolveClass(outer, innerIndex)) === inner) return;
  }
  const message = `${outer.externalName} and ${inner.externalName} disagree on InnerClasses attribute`;
  throw javaLang("IncompatibleClassChangeError", message);
}

/** Leaves out the entries that cannot be resolved or that name array classes. */
function* resolvableClasses(from: JavaClass, indices: readonly number[]): Routine<JavaClass[]> {
  const types = [];
  for (const index of indices) {
    const type = yield* tryResolveClass(from, index);
    if (!isJavaException(type) && type.classFile) types.push(type);
  }
  return types;
}

/** The library asks at each `isMemberClass` or `getEnclosingClass`, and the answer takes reading two class files. */
class DeclaringClasses {
  readonly known = new WeakMap<JavaClass, JavaClass | null>();
}

function* declaringClassOf(type: JavaClass, { known }: DeclaringClasses): Routine<Handle | null> {
  const entry = ownInnerClassEntry(type);
  const outerIndex = entry && (entry.outerIndex || enclosingMethod(type.file)?.classIndex);
  const outer = outerIndex ? yield* resolveClass(type, outerIndex) : null;
  const isMember = outer !== null && entry!.outerIndex !== 0;
  if (outer) yield* checkNesting(outer, type, isMember);
  known.set(type, isMember ? outer : null);
  return isMember ? outer.mirror : null;
}

function* describeEnclosing(
  type: JavaClass,
  { classIndex, methodIndex }: { classIndex: number; methodIndex: number },
): Routine<Handle> {
  const { mirror } = yield* resolveClass(type, classIndex);
  const method = methodIndex === 0 ? null : type.file.pool.nameAndType(methodIndex);
  return type.area.objects.arrayOf("java/lang/Object", [mirror, method?.name ?? null, method?.descriptor ?? null]);
}

/** Inner classes, nests and sealed hierarchies. */
export const classNestingNatives = nativesOf("java/lang/Class", {
  "getDeclaringClass0()Ljava/lang/Class;"(env, { mirroredClass: type }) {
    const classes = env.state(DeclaringClasses);
    const outer = classes.known.get(type);
    return outer === undefined ? declaringClassOf(type, classes) : outer && outer.mirror;
  },

  *"getDeclaredClasses0()[Ljava/lang/Class;"({ area }, { mirroredClass: type }) {
    const members = [];
    for (const { innerIndex, outerIndex } of type.classFile ? innerClasses(type.classFile) : []) {
      if (outerIndex === 0 || type.file.pool.className(outerIndex) !== type.file.name) continue;
      const inner = yield* resolveClass(type, innerIndex);
      yield* checkNesting(type, inner, true);
      members.push(inner);
    }
    return classArray(area, members);
  },

  "getSimpleBinaryName0()Ljava/lang/String;"({ objects }, { mirroredClass: type }) {
    const nameIndex = ownInnerClassEntry(type)?.nameIndex;
    return nameIndex ? objects.intern(type.file.pool.utf8(nameIndex)) : null;
  },

  "getEnclosingMethod0()[Ljava/lang/Object;"(_, { mirroredClass: type }) {
    const enclosing = type.classFile && enclosingMethod(type.classFile);
    return enclosing ? describeEnclosing(type, enclosing) : null;
  },

  *"getNestHost0()Ljava/lang/Class;"(_, self) {
    return (yield* nestHostOf(self.mirroredClass)).mirror;
  },

  *"getNestMembers0()[Ljava/lang/Class;"({ area }, self) {
    const host = yield* nestHostOf(self.mirroredClass);
    const nest = [host];
    for (const member of yield* resolvableClasses(host, host.classFile ? nestMemberIndices(host.classFile) : [])) {
      if ((yield* nestHostOf(member)) === host) nest.push(member);
    }
    return classArray(area, nest);
  },

  *"getPermittedSubclasses0()[Ljava/lang/Class;"({ area }, { mirroredClass: type }) {
    const indices = type.classFile && permittedSubclassIndices(type.classFile);
    return indices && classArray(area, yield* resolvableClasses(type, indices));
  },
});
