import { Access } from "../classfile/access-flags.js";
import type { MemberInfo } from "../classfile/class-file.js";
import type { JavaClass } from "./java-class.js";

const OBJECT = "Ljava/lang/Object;";

/** Fields that the VM adds to the library's classes. Java code cannot see them. One that the class declares is not added. */
const INJECTED = new Map(
  Object.entries<Readonly<Record<string, string>>>({
    "java/lang/Class": { vmClass: "I", protectionDomain: OBJECT, vmSigners: OBJECT },
    "java/lang/ClassLoader": { vmArena: "I" },
    "java/lang/Module": { vmModule: "I" },
    "java/lang/StackFrameInfo": { vmRedefinitions: "I" },
    /** The address of a method's or a field's record. */
    "java/lang/invoke/MemberName": { vmTarget: "I" },
    "java/lang/invoke/ResolvedMethodName": { vmTarget: "I" },
    "jdk/internal/vm/Continuation": { vmPinCount: "I", vmLockDepth: "I", vmRoutine: "I" },
    "jdk/internal/vm/StackChunk": { vmWords: OBJECT, vmReferences: OBJECT },
  }),
);

export function injectedFieldsOf(type: JavaClass, declares: (name: string) => boolean): MemberInfo[] {
  if (!type.loader.isBootstrap || !INJECTED.has(type.name)) return [];
  const accessFlags = Access.private | Access.synthetic;
  return Object.entries(INJECTED.get(type.name)!)
    .filter(([name]) => !declares(name))
    .map(([name, descriptor]) => ({ accessFlags, name, descriptor, attributes: [] }));
}
