import type { Code, MethodInfo } from "../../classfile/class-file.js";
import { Rejection, type Subject } from "../subject.js";
import type { Lattice } from "./lattice.js";

/** The method whose types are being inferred. */
export class MethodContext {
  /** The bcis of the instructions that use a protected member of a superclass in another package. */
  readonly protectedAccesses = new Set<number>();

  constructor(
    readonly subject: Subject,
    readonly lattice: Lattice,
    readonly method: MethodInfo,
    readonly code: Code,
  ) {}

  reject(problem: string, error: "VerifyError" | "ClassFormatError" = "VerifyError"): never {
    const { name, descriptor } = this.method;
    throw new Rejection(
      error,
      `(class: ${this.subject.file.name}, method: ${name} signature: ${descriptor}) ${problem}`,
    );
  }
}
