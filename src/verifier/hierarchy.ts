import type { Routine } from "../control/routine.js";

/** What the verifier needs to know about a loaded class. One class is always the same object. */
export interface VerifiedType {
  readonly name: string;
  readonly isInterface: boolean;
  readonly superclass: VerifiedType | null;
  /** JVMS §5.3: whether both are in the same run-time package. */
  isInSamePackageAs(other: VerifiedType): boolean;
  /** The flags of a field or method that this very class declares. */
  memberAccessFlags(name: string, descriptor: string): number | undefined;
}

/** The classes as the class under verification sees them. */
export interface Hierarchy {
  readonly current: VerifiedType;
  /** The class file version of the running library, whose HotSpot gives the wording. Java 17's by default. */
  readonly libraryVersion?: number;
  /** Loads a class or interface, never an array class, through the current class's loader. It does not link it. */
  load(name: string): Routine<VerifiedType>;
}
