// Short names, for a crowded screen.
import type { ClassLoader } from "../../../classes/class-loader.js";
import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { parseMethodDescriptor, typeName } from "../../../classfile/descriptors.js";

const withoutPackage = (name: string): string => name.replace(/[/+]0x[0-9a-f]+/, "").replace(/^.*[./]/, "");

export const shortName = (type: JavaClass): string => withoutPackage(type.typeName);

export const shortType = (descriptor: string): string => withoutPackage(typeName(descriptor));

/** For the name in a Class entry, which is a descriptor only for an array class. */
export const shortClassName = (name: string): string => (name.startsWith("[") ? shortType(name) : withoutPackage(name));

export const methodName = (method: Method): string => `${shortName(method.holder)}.${method.name}`;

export const parameterList = (descriptor: string): string =>
  `(${parseMethodDescriptor(descriptor).parameters.map(shortType).join(", ")})`;

export const methodLabel = (method: Method): string => methodName(method) + parameterList(method.descriptor);

export const loaderName = ({ kind, description }: ClassLoader): string => (kind === "user" ? description : kind);
