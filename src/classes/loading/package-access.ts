import type { Routine } from "../../control/routine.js";
import { call } from "../calls.js";
import type { ClassLoader } from "../class-loader.js";
import type { JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import type { Handle } from "../objects/handle.js";

const CHECK = "checkPackageAccess(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V";

/** A security manager, which exists up to Java 23, is asked whether code may name a class. A loader asks it only the first time. */
export class PackageAccess {
  private managerSlot: number | undefined;
  /** The classes that the manager's own code names are not checked, or the questions would never end. */
  private readonly askingThreads = new Set<number>();

  constructor(private readonly area: MethodArea) {}

  get hasManager(): boolean {
    this.managerSlot ??= this.area.bootClass("java/lang/System").findField("security")?.offset ?? 0;
    return this.managerSlot !== 0 && this.area.memory.word(this.managerSlot) !== 0;
  }

  isCheckedFor(loader: ClassLoader): boolean {
    return !loader.isBootstrap && this.hasManager;
  }

  /** Throws if code of this protection domain may not get the class from the loader. */
  *check(loader: ClassLoader, type: JavaClass, domain: Handle | undefined): Routine {
    const { area, askingThreads } = this;
    const thread = area.services.currentThreadId();
    if (!domain || domain.isNull || type.elementType.isPrimitive || askingThreads.has(thread)) return;
    askingThreads.add(thread);
    try {
      const method = area.bootClass("java/lang/ClassLoader").method(CHECK);
      yield* call(method, area.loaderObject(loader), type.elementType.mirror, domain);
    } finally {
      askingThreads.delete(thread);
    }
  }
}
