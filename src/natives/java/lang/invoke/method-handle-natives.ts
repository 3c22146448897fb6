import type { Field } from "../../../../classes/field.js";
import { isJavaException } from "../../../../classes/objects/exceptions.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { box } from "../../../../classes/objects/values.js";
import { javaLang } from "../../../../control/java-error.js";
import { unsafeOffsetOf } from "../../../jdk/internal/misc/unsafe.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { isSignaturePolymorphic } from "../../../../classes/linking/signature-polymorphism.js";
import { reflectedField, reflectedMethod } from "../../../../classes/reflected-members.js";
import {
  bindField,
  bindMethod,
  isDispatched,
  isField,
  referenceKindOf,
  resolveMemberName,
  targetOf,
} from "./member-name.js";

/** `Lookup.UNCONDITIONAL`. Such a lookup acts for no class, so it must impose no loading constraints on one. */
const UNCONDITIONAL = 0x20;

function fieldOf(member: Handle, isStatic: boolean): Field {
  const field = isField(member) ? member.area.fieldAt(targetOf(member)) : null;
  if (field?.isStatic === isStatic) return field;
  throw javaLang("InternalError", `${isStatic ? "static" : "non-static"} field required`);
}

function setCallSiteTarget(env: NativeEnv, site: Handle, target: Handle): void {
  site.setObject("target", target);
  env.callSiteChanged(site);
}

export const methodHandleNativesNatives = nativesOf("java/lang/invoke/MethodHandleNatives", {
  "static registerNatives()V"() {},

  "static init(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V"(_, member, reflected) {
    if (reflected.class.name === "java/lang/reflect/Field") return bindField(member, reflectedField(reflected));
    const method = reflectedMethod(reflected);
    // A signature-polymorphic method has no one type, so it stays unresolved.
    if (!isSignaturePolymorphic(method.holder, method.name)) bindMethod(member, method, method.holder);
  },

  "static expand(Ljava/lang/invoke/MemberName;)V"({ area, objects }, member) {
    const target = isField(member) ? area.fieldAt(targetOf(member)) : area.methodAt(targetOf(member));
    if (member.getObject("clazz").isNull) member.setObject("clazz", target.holder.mirror);
    if (member.getObject("name").isNull) member.setObject("name", objects.intern(target.name));
    if (member.getObject("type").isNull) member.setObject("type", objects.intern(target.descriptor));
  },

  *"static resolve(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;"(
    _,
    member,
    caller,
    lookupMode,
    isSpeculative,
  ) {
    if (member.getInt("vmTarget") !== 0 && !isField(member)) return member;
    if (["clazz", "name", "type"].some((field) => member.getObject(field).isNull))
      throw javaLang("IllegalArgumentException", "nothing to resolve");
    try {
      yield* resolveMemberName(member, caller.isNull || lookupMode & UNCONDITIONAL ? null : caller.mirroredClass);
      return member;
    } catch (error) {
      if (isSpeculative && isJavaException(error)) return null;
      throw error;
    }
  },

  "static objectFieldOffset(Ljava/lang/invoke/MemberName;)J": (_, member) => unsafeOffsetOf(fieldOf(member, false)),

  "static staticFieldOffset(Ljava/lang/invoke/MemberName;)J": (_, member) => unsafeOffsetOf(fieldOf(member, true)),

  "static staticFieldBase(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;": (_, member) =>
    fieldOf(member, true).holder.mirror,

  /** For the library's assertions: an index, negative if the call is not dispatched, and what it is an index into. */
  "static getMemberVMInfo(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;"({ area, objects }, member) {
    const info = (index: number, target: Handle): Handle =>
      objects.arrayOf("java/lang/Object", [box(area, "J", index), target]);
    if (isField(member)) return info(area.fieldAt(targetOf(member)).index, member.getObject("clazz"));
    return info(isDispatched(referenceKindOf(member)) ? area.methodAt(targetOf(member)).index : -1, member);
  },

  /** Lists the constants that the library should check against the VM's. As in HotSpot's product build, the list is empty. */
  "static getNamedCon(I[Ljava/lang/Object;)I": () => 0,

  "static setCallSiteTargetNormal(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V": setCallSiteTarget,
  "static setCallSiteTargetVolatile(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V": setCallSiteTarget,

  /** The context holds nothing: what depends on a call site is known to the compiler alone. */
  "static clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V"() {},
});
