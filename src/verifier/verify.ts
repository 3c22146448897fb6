/**
 * JVMS §4.9 and §4.10. References are raw addresses in this VM, so these rules are what keeps the heap safe. Like
 * HotSpot's, they let any object pass for an interface: code that depends on an interface type must check it at run time.
 */
import type { ClassFile } from "../classfile/class-file.js";
import { sizeOfAnalysis } from "../classfile/slot-kinds.js";
import { Version } from "../classfile/version.js";
import { JavaError } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import { checkTypes } from "./checking/type-checker.js";
import type { Hierarchy } from "./hierarchy.js";
import { inferTypes } from "./inference/dataflow.js";
import { Rejection, Subject } from "./subject.js";

/** `file` must have passed format checking. Throws a `VerifyError`, a `ClassFormatError`, or whatever loading throws. */
export function* verifyClass(file: ClassFile, hierarchy: Hierarchy): Routine<void> {
  const subject = new Subject(file, hierarchy);
  const hasStackMaps = file.majorVersion >= Version.java6;
  const first = yield* verdictOf(hasStackMaps ? checkTypes(subject) : inferTypes(subject));
  // §4.10: version 50 falls back on inference. If that fails too, HotSpot reports what type checking found.
  const last = first && file.majorVersion === Version.java6 ? yield* verdictOf(inferTypes(subject)) : first;
  if (first && last) throw new JavaError(last.className, first.message);

  // The collector analyses a method when it meets it on a stack, which is too late to refuse.
  for (const { code } of file.methods) {
    if (!code) continue;
    subject.beginMethod(code);
    subject.spend(sizeOfAnalysis(code));
  }
}

function* verdictOf(verification: Routine): Routine<Rejection | null> {
  try {
    yield* verification;
    return null;
  } catch (error) {
    if (error instanceof Rejection) return error;
    throw error;
  }
}
