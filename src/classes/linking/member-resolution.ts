import { Access } from "../../classfile/access-flags.js";
import type { NameAndType } from "../../classfile/constant-pool.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { ClassTrait } from "../../memory/metadata-layout.js";
import type { Field } from "../field.js";
import { ClassState, type JavaClass } from "../java-class.js";
import { describeMethod, type Method } from "../method.js";
import { noSuchFieldMessage } from "../reworded-messages.js";
import { describeLocations, isMemberAccessible } from "./access-control.js";
import { maximallySpecificMethods, virtualMethodIn } from "./default-methods.js";
import { link } from "./linking.js";
import { areNestmates } from "./nests.js";
import { constrainMethodUse } from "./signature-constraints.js";
import { isMethodHandleIntrinsic, methodHandleIntrinsic } from "./signature-polymorphism.js";

/** JVMS §5.4.3.2, less the loading constraints. Without `from`, access is not checked. */
export function* resolveField(
  from: JavaClass | null,
  type: JavaClass,
  name: string,
  descriptor: string,
): Routine<Field> {
  const field = type.declaredField(name, descriptor) ?? inheritedField(type, name, descriptor, new Set());
  if (!field) throw javaLang("NoSuchFieldError", noSuchFieldMessage(type, name, descriptor));
  if (!from) return field;
  if (!isMemberAccessible(from, type, field.holder, field.info.accessFlags))
    yield* checkNestAccess(from, field, descriptor);
  return field;
}

function inheritedField(type: JavaClass, name: string, descriptor: string, visited: Set<JavaClass>): Field | undefined {
  for (const parent of [...type.interfaces, type.superclass]) {
    if (!parent || visited.has(parent)) continue;
    const field =
      parent.declaredField(name, descriptor) ?? inheritedField(parent, name, descriptor, visited.add(parent));
    if (field) return field;
  }
  return undefined;
}

/**
 * JVMS §5.4.3.3 and §5.4.3.4. Without `from`, neither access nor loading constraints are checked.
 * The method's class is linked on return.
 */
export function* resolveMethod(
  from: JavaClass | null,
  type: JavaClass,
  name: string,
  descriptor: string,
): Routine<Method> {
  const method = isMethodHandleIntrinsic(type, name)
    ? methodHandleIntrinsic(type.area, name, descriptor)
    : lookUpMethod(type, name, descriptor);
  if (!method) throw javaLang("NoSuchMethodError", `'${describeMethod(type, name, descriptor)}'`);
  const { holder } = method;
  if (from) {
    const flags = type.isArray && name === "clone" ? Access.public : method.info.accessFlags;
    if (!isMemberAccessible(from, type, holder, flags)) yield* checkNestAccess(from, method, descriptor);
    if (from.loader !== holder.loader) constrainMethodUse(from, type, method);
  }
  if (name === "<init>" && holder !== type)
    throw javaLang(
      "NoSuchMethodError",
      `${type.externalName}: method '${describeMethod(null, name, descriptor)}' not found`,
    );
  if (holder.state === ClassState.loaded) yield* link(holder);
  return method;
}

function lookUpMethod(type: JavaClass, name: string, descriptor: string): Method | undefined {
  const method = type.findMethod(name, descriptor);
  // Of `Object`'s methods, an interface has only the public ones.
  if (method && (!type.isInterface || method.holder === type || (method.is(Access.public) && !method.isStatic)))
    return method;
  if (!type.has(ClassTrait.defaultMethods)) return firstInterfaceMethod(type, { name, descriptor }, new Set());
  const candidates = maximallySpecificMethods(type, { name, descriptor });
  return candidates.find((candidate) => !candidate.isAbstract) ?? candidates[0];
}

/** The JVMS allows any of the abstract methods. The choice decides which loaders are constrained, so it is HotSpot's. */
function firstInterfaceMethod(type: JavaClass, wanted: NameAndType, visited: Set<JavaClass>): Method | undefined {
  for (const parent of [type.superclass, ...type.interfaces]) {
    const method = parent && !visited.has(parent) && firstInterfaceMethod(parent, wanted, visited.add(parent));
    if (method) return method;
  }
  return type.interfaces.map((each) => virtualMethodIn(each, wanted)).find(Boolean);
}

/** The last way to reach a member (JVMS §5.4.4), and the only one that may load classes. */
function* checkNestAccess(from: JavaClass, member: Field | Method, descriptor: string): Routine {
  const { holder, name } = member;
  const isPrivate = member.is(Access.private);
  if (isPrivate && (yield* areNestmates(from, holder))) return;
  const what =
    descriptor[0] === "("
      ? `method '${describeMethod(holder, name, descriptor)}'`
      : `field ${holder.externalName}.${name}`;
  const modifiers = (["abstract", "protected", "private"] as const).filter((flag) => member.is(Access[flag]));
  const problems = isPrivate ? [from.nestProblem, holder.nestProblem].filter((problem) => problem !== null) : [];
  throw javaLang(
    "IllegalAccessError",
    `class ${from.externalName} tried to access ${[...modifiers, what].join(" ")} (${describeLocations(from, holder)})` +
      (problems.length > 0 ? `, (${problems.join(", ")})` : ""),
  );
}
