/** JVMS §4.1, §4.5 and §4.6: which access flags go together. Old class files are held to fewer rules. */
import { javaLang } from "../../control/java-error.js";
import { Access } from "../access-flags.js";
import { formatError } from "../byte-reader.js";
import { Version } from "../version.js";
import type { FormatReader } from "./format-reader.js";

const VISIBILITY = Access.public | Access.private | Access.protected;

const hex = (flags: number) => `0x${flags.toString(16).toUpperCase()}`;
const hasAll = (flags: number, wanted: number) => (flags & wanted) === wanted;
const hasSeveral = (flags: number) => (flags & (flags - 1)) !== 0;

export function checkClassModifiers({ className, version }: FormatReader, flags: number): void {
  if (flags & Access.module) {
    throw javaLang("NoClassDefFoundError", `${className} is not a class because access_flag ACC_MODULE is set`);
  }
  const isInterface = (flags & Access.interface) !== 0;
  const forbidden = version < Version.java5 ? 0 : isInterface ? Access.super | Access.enum : Access.annotation;
  if (
    flags & forbidden ||
    hasAll(flags, Access.abstract | Access.final) ||
    (isInterface && !(flags & Access.abstract))
  ) {
    throw formatError(`Illegal class modifiers in class ${className}: ${hex(flags)}`);
  }
}

export function checkFieldModifiers({ className, version }: FormatReader, flags: number, inInterface: boolean): void {
  const notInInterfaces = Access.transient | (version >= Version.java5 ? Access.enum : 0);
  const isConstant = hasAll(flags, Access.public | Access.static | Access.final) && !(flags & notInInterfaces);
  if (hasSeveral(flags & VISIBILITY) || hasAll(flags, Access.final | Access.volatile) || (inInterface && !isConstant)) {
    throw formatError(`Illegal field modifiers in class ${className}: ${hex(flags)}`);
  }
}

export function checkMethodModifiers(reader: FormatReader, flags: number, inInterface: boolean, name: string): void {
  const { className, version } = reader;
  if (inInterface ? suitsInterfaceMethod(flags, version) : suitsClassMethod(flags, version, name)) return;
  throw formatError(`Method ${name} in class ${className} has illegal modifiers: ${hex(flags)}`);
}

function suitsInterfaceMethod(flags: number, version: number): boolean {
  const isOld = version < Version.java8;
  if (isOld && !hasAll(flags, Access.public | Access.abstract)) return false;
  if (version < Version.java5) return !(flags & (Access.static | Access.final | Access.native));
  const visibility = flags & VISIBILITY;
  if (visibility !== Access.public && visibility !== Access.private) return false;
  return !(flags & (Access.final | Access.native | Access.synchronized)) && suitsAbstraction(flags, version);
}

function suitsClassMethod(flags: number, version: number, name: string): boolean {
  if (hasSeveral(flags & VISIBILITY)) return false;
  if (name !== "<init>") return suitsAbstraction(flags, version);
  const forbidden = Access.static | Access.final | Access.synchronized | Access.native | Access.abstract;
  return !(flags & (version >= Version.java5 ? forbidden | Access.bridge : forbidden));
}

/** An abstract method has no flags that describe a body or prevent overriding. */
function suitsAbstraction(flags: number, version: number): boolean {
  let forbidden = Access.final | Access.native | Access.private | Access.static;
  if (version >= Version.java5) forbidden |= Access.synchronized | (version < Version.java17 ? Access.strict : 0);
  return !(flags & Access.abstract && flags & forbidden);
}
