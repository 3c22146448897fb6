import { Access } from "../../classfile/access-flags.js";
import { isReferenceType, parseMethodDescriptor } from "../../classfile/descriptors.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import { createIntrinsicRecord } from "../loading/method-records.js";
import type { MethodArea } from "../method-area.js";
import { Method } from "../method.js";

const METHOD_HANDLE = "java/lang/invoke/MethodHandle";

export function mayBeSignaturePolymorphic({ name, loader }: JavaClass): boolean {
  return loader.isBootstrap && (name === METHOD_HANDLE || name === "java/lang/invoke/VarHandle");
}

/** JVMS §2.9.3. */
export function isSignaturePolymorphic(type: JavaClass, name: string): boolean {
  if (!mayBeSignaturePolymorphic(type)) return false;
  return type.methods.some(
    (method) =>
      method.name === name &&
      method.isNative &&
      method.is(Access.varargs) &&
      method.descriptor.startsWith("([Ljava/lang/Object;)"),
  );
}

/** The signature-polymorphic methods that the VM implements. The library links all others to ordinary methods. */
export function isMethodHandleIntrinsic(type: JavaClass, name: string): boolean {
  return (
    type.name === METHOD_HANDLE &&
    (name === "invokeBasic" || name.startsWith("linkTo")) &&
    isSignaturePolymorphic(type, name)
  );
}

/** `invokeBasic` or a `linkTo…` method for one shape of call. Only the sizes of the arguments and of the result matter. */
export function methodHandleIntrinsic(area: MethodArea, name: string, descriptor: string): Method {
  const basic = (type: string): string =>
    isReferenceType(type) ? "Ljava/lang/Object;" : "ZBCS".includes(type) ? "I" : type;
  const { parameters, result } = parseMethodDescriptor(descriptor);
  const erased = `(${parameters.map(basic).join("")})${basic(result)}`;
  const known = area.polymorphicMethods.find((method) => method.name === name && method.descriptor === erased);
  if (known) return known;

  const holder = area.bootClass(METHOD_HANDLE);
  const accessFlags = Access.final | Access.native | Access.synthetic | (name === "invokeBasic" ? 0 : Access.static);
  const info = { accessFlags, name, descriptor: erased, attributes: [], code: null };
  const method = new Method(holder, holder.arena.allocate(MethodRecord.end), ~area.polymorphicMethods.length, info);
  createIntrinsicRecord(method);
  area.polymorphicMethods.push(method);
  return method;
}
