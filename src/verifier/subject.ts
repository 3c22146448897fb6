import { Access } from "../classfile/access-flags.js";
import { findAttribute } from "../classfile/attributes.js";
import type { ClassFile, Code, MethodInfo } from "../classfile/class-file.js";
import type { NameAndType } from "../classfile/constant-pool.js";
import { JavaError, javaLang } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import type { Hierarchy, VerifiedType } from "./hierarchy.js";
import { append, OBJECT, signatureOf, UninitializedThis, type Signature, type Type } from "./types.js";

/** A verdict on the code, as opposed to an error met on the way. Only after one of these may the other verifier try. */
export class Rejection extends JavaError {
  constructor(simpleName: "VerifyError" | "ClassFormatError", message: string) {
    super(`java/lang/${simpleName}`, message);
  }
}

/**
 * Frames times slots can grow with the square of a method's size, or worse, so work is rationed. A step is a look at
 * one slot or one handler. Compilers' output needs a small fraction of this.
 */
const STEPS_PER_CLASS = 20_000_000;
const STEPS_PER_BYTE = 2000;
const MAX_COUNTED_BYTES = 100_000;
/** A slot that stays in memory counts for more. */
export const STEPS_PER_KEPT_SLOT = 8;
/** So does following the edge to a handler. */
export const STEPS_PER_HANDLER = 16;

/** The class under verification, and what has been learnt about it and about the classes it names. */
export class Subject {
  readonly current: VerifiedType;
  /** By the names under which the current class's loader knows them. */
  readonly loaded = new Map<string, VerifiedType>();
  private readonly signatures = new Map<string, Signature>();
  private readonly superclassNames = new Set<string>();
  private stepsLeft = STEPS_PER_CLASS;

  constructor(
    readonly file: ClassFile,
    readonly hierarchy: Hierarchy,
  ) {
    this.current = hierarchy.current;
    this.loaded.set(file.name, this.current);
    if (this.current.superclass) this.loaded.set(file.superName!, this.current.superclass);
    for (let type = this.current.superclass; type; type = type.superclass) this.superclassNames.add(type.name);
  }

  *load(name: string): Routine<VerifiedType> {
    const type = this.loaded.get(name) ?? (yield* this.hierarchy.load(name));
    this.loaded.set(name, type);
    return type;
  }

  signature(descriptor: string): Signature {
    let signature = this.signatures.get(descriptor);
    if (!signature) this.signatures.set(descriptor, (signature = signatureOf(descriptor)));
    return signature;
  }

  /** JVMS §4.10.1.6: the locals on entry to a method. */
  initialLocals({ accessFlags, name, descriptor }: MethodInfo): Type[] {
    const self = name === "<init>" && this.file.name !== OBJECT ? UninitializedThis : this.file.name;
    const locals: Type[] = accessFlags & Access.static ? [] : [self];
    for (const parameter of this.signature(descriptor).parameters) append(locals, parameter);
    return locals;
  }

  hasSuperclassNamed(name: string): boolean {
    return this.superclassNames.has(name);
  }

  /** JVMS §4.10.1.8: whether a member of `holder` may be used only on instances of the current class. */
  isProtectedAccess(holder: VerifiedType, { name, descriptor }: NameAndType): boolean {
    if (!isSubclass(this.current, holder)) return false;
    for (let type: VerifiedType | null = holder; type; type = type.superclass) {
      const flags = type.memberAccessFlags(name, descriptor);
      if (flags !== undefined) return (flags & Access.protected) !== 0 && !this.current.isInSamePackageAs(type);
    }
    return false;
  }

  /** Grants the steps that a method's size entitles it to. */
  beginMethod(code: Code): void {
    const size = code.bytecode.length + 8 * code.handlers.length + (findAttribute(code, "StackMapTable")?.length ?? 0);
    this.stepsLeft = Math.min(this.stepsLeft, STEPS_PER_CLASS) + STEPS_PER_BYTE * Math.min(size, MAX_COUNTED_BYTES);
  }

  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) throw javaLang("VerifyError", `Class ${this.file.name} is too complex to verify`);
  }
}

/** A class counts as a subclass of itself. */
export function isSubclass(type: VerifiedType, ancestor: VerifiedType): boolean {
  for (let each: VerifiedType | null = type; each; each = each.superclass) if (each === ancestor) return true;
  return false;
}

/** The two interfaces that arrays implement. */
export function isArrayInterface(name: Type): boolean {
  return name === "java/lang/Cloneable" || name === "java/io/Serializable";
}
