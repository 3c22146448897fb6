import type { Routine } from "../control/routine.js";
import type { ClassLoader } from "./class-loader.js";
import type { JavaClass } from "./java-class.js";
import type { ClassDefinition } from "./loading/loading.js";

/** JVMS §5.3 to §5.5, in order. A class that is trusted skips `verified`. */
export type ClassPhase = "loaded" | "verified" | "prepared" | "initializing" | "initialized" | "failed";

/** A class file that has been read, and is yet to be parsed. */
export interface ClassFileDraft extends Pick<ClassDefinition, "loader" | "name" | "protectionDomain"> {
  bytes: Uint8Array;
}

/** What happens to classes. */
export interface ClassEvents {
  /** A subscriber may replace the bytes. Hidden classes, and those that the VM loads for its own use, are left out. */
  classFileRead(draft: ClassFileDraft): Routine;
  /** None of its code has run yet. */
  classLinked(type: JavaClass): Routine;
  /** Their records are about to be freed. */
  classesUnloading(types: ReadonlySet<JavaClass>): void;
  classReached(type: JavaClass, phase: ClassPhase): void;
  /** A loader has begun to look for a class, asked by the VM, by the program or by another loader. */
  loaderAsked(loader: ClassLoader, name: string): void;
  /** A request of the VM's has ended, and `loader` is now an initiating loader of the class. */
  loaderAnswered(loader: ClassLoader, type: JavaClass): void;
}
