import type { ConstantPool } from "./constant-pool.js";

/** JVMS §4.7. `start` is where the attribute's `info` begins in the class file. */
export interface Attribute {
  readonly name: string;
  readonly start: number;
  readonly length: number;
}

/** JVMS §4.5 and §4.6. */
export interface MemberInfo {
  /** Without undefined bits, and with ACC_SYNTHETIC for a `Synthetic` attribute. */
  readonly accessFlags: number;
  readonly name: string;
  readonly descriptor: string;
  readonly attributes: readonly Attribute[];
}

export interface MethodInfo extends MemberInfo {
  /** Null for abstract and native methods. */
  readonly code: Code | null;
}

export interface DeclaredMethod extends MethodInfo {
  /** Quicker than comparing `name`, which must be decoded. */
  isNamed(name: string): boolean;
}

export interface ExceptionHandler {
  readonly startPc: number;
  readonly endPc: number;
  readonly handlerPc: number;
  /** A constant pool index, or 0 to catch everything. */
  readonly catchType: number;
}

/** JVMS §4.7.3. */
export interface Code {
  readonly maxStack: number;
  readonly maxLocals: number;
  readonly bytecode: Uint8Array;
  readonly handlers: readonly ExceptionHandler[];
  readonly attributes: readonly Attribute[];
}

/** JVMS §4.1. Names are in internal form. It reads from `bytes` lazily, so they must not change. */
export interface ClassFile {
  readonly bytes: Uint8Array;
  readonly minorVersion: number;
  readonly majorVersion: number;
  readonly pool: ConstantPool;
  readonly accessFlags: number;
  readonly thisClass: number;
  readonly name: string;
  readonly superName: string | null;
  readonly interfaceNames: readonly string[];
  readonly fields: readonly MemberInfo[];
  readonly methods: readonly DeclaredMethod[];
  readonly attributes: readonly Attribute[];
}
