import { Version } from "./version.js";

/** JVMS tables 4.1-B, 4.5-A and 4.6-A. Some bits have one meaning for a class, another for a field or a method. */
export const Access = {
  public: 0x0001,
  private: 0x0002,
  protected: 0x0004,
  static: 0x0008,
  final: 0x0010,
  super: 0x0020,
  synchronized: 0x0020,
  volatile: 0x0040,
  bridge: 0x0040,
  transient: 0x0080,
  varargs: 0x0080,
  native: 0x0100,
  interface: 0x0200,
  abstract: 0x0400,
  strict: 0x0800,
  synthetic: 0x1000,
  annotation: 0x2000,
  enum: 0x4000,
  module: 0x8000,
} as const;

/** The bits that each table defines. The others are ignored. */
export const FIELD_FLAGS = 0x50df;
export const METHOD_FLAGS = 0x1dff;
const CLASS_FLAGS = 0x7631;

/** What a class's `access_flags` mean. Old compilers left ACC_ABSTRACT off interfaces. */
export function classFlags(written: number, majorVersion: number): number {
  const flags = written & (majorVersion >= Version.java9 ? CLASS_FLAGS | Access.module : CLASS_FLAGS);
  return flags & Access.interface && majorVersion < Version.java6 ? flags | Access.abstract : flags;
}
