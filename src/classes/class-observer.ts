import type { ClassLoader } from "./class-loader.js";
import type { JavaClass } from "./java-class.js";

/** JVMS §5.3 to §5.5, in order. A class that is trusted skips `verified`. */
export type ClassPhase = "loaded" | "verified" | "prepared" | "initializing" | "initialized" | "failed";

/** Hears what happens to classes. It must not change the VM. */
export interface ClassObserver {
  classReached(type: JavaClass, phase: ClassPhase): void;
  /** A loader has begun to look for a class, asked by the VM, by the program or by another loader. */
  loaderAsked(loader: ClassLoader, name: string): void;
  /** A request of the VM's has ended, and `loader` is now an initiating loader of the class. */
  loaderAnswered(loader: ClassLoader, type: JavaClass): void;
}
