import { Access } from "../../../classfile/access-flags.js";
import { recordComponents } from "../../../classfile/reflective-attributes.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { link } from "../../../classes/linking/linking.js";
import type { Handle } from "../../../classes/objects/handle.js";
import {
  isRecord,
  reflectExecutable,
  reflectField,
  reflectRecordComponent,
} from "../../../classes/reflected-members.js";
import type { Routine } from "../../../control/routine.js";
import { nativesOf } from "../../native-method.js";

/** An array of one of the classes in `java.lang.reflect`, with an object for each member. */
function* reflectAll<Member>(
  type: JavaClass,
  simpleName: string,
  members: readonly Member[],
  reflect: (member: Member) => Routine<Handle>,
): Routine<Handle> {
  const { objects } = type.area;
  yield* link(type);
  const array = objects.newArray(`[Ljava/lang/reflect/${simpleName};`, members.length);
  for (const [index, member] of members.entries()) array.setElement(index, yield* reflect(member));
  return array;
}

export const classMemberNatives = nativesOf("java/lang/Class", {
  "getDeclaredFields0(Z)[Ljava/lang/reflect/Field;"(_, { mirroredClass: type }, publicOnly) {
    const fields = type.fields.filter((field) => !field.isInjected && (!publicOnly || field.is(Access.public)));
    return reflectAll(type, "Field", fields, reflectField);
  },

  "getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;"(_, { mirroredClass: type }, publicOnly) {
    const methods = type.methods.filter((each) => each.name[0] !== "<" && (!publicOnly || each.is(Access.public)));
    return reflectAll(type, "Method", methods, reflectExecutable);
  },

  "getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;"(_, { mirroredClass: type }, publicOnly) {
    const methods = type.methods.filter((each) => each.name === "<init>" && (!publicOnly || each.is(Access.public)));
    return reflectAll(type, "Constructor", methods, reflectExecutable);
  },

  "isRecord0()Z": (_, self) => isRecord(self.mirroredClass),

  "getRecordComponents0()[Ljava/lang/reflect/RecordComponent;"(_, { mirroredClass: type }) {
    const components = type.classFile && recordComponents(type.classFile);
    return components && reflectAll(type, "RecordComponent", components, (each) => reflectRecordComponent(type, each));
  },
});
