import type { ConstantPool } from "./constant-pool.js";
import type { MemberTable } from "./member-table.js";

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
  readonly fieldTable: MemberTable;
  readonly methodTable: MemberTable;
  /** An object for each member of the tables, made at the first use. */
  readonly fields: readonly MemberInfo[];
  readonly methods: readonly MethodInfo[];
  readonly attributes: readonly Attribute[];
  /** A hash of the bytes, once one has been taken. */
  digest: string | null;
  /** For a hidden class. Only the `this_class` entry gets the new name. */
  rename(name: string): void;
}
