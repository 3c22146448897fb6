/** VM code catches Java exceptions in two forms: named, or already on the heap. These functions take either. */
import { JavaError } from "../../control/java-error.js";
import type { JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import { Thrown } from "./handle.js";

export type JavaException = JavaError | Thrown;

/** Anything else is a fault in the VM, or its exit. */
export function isJavaException(error: unknown): error is JavaException {
  return error instanceof Thrown || error instanceof JavaError;
}

export function classOfException(area: MethodArea, error: JavaException): JavaClass {
  return error instanceof Thrown ? error.throwable.class : area.bootClass(error.className);
}

export function messageOf(error: JavaException): string | null {
  return error instanceof Thrown ? error.throwable.getObject("detailMessage").textOrNull : error.message;
}

/** What `Throwable.toString` gives unless it is overridden. */
export function describeException(area: MethodArea, error: JavaException): string {
  const message = messageOf(error);
  return classOfException(area, error).externalName + (message === null ? "" : `: ${message}`);
}
