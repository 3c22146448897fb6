import type { Arena } from "./arena.js";
import type { Dictionary } from "./dictionary.js";
import type { JavaClass } from "./java-class.js";
import type { JavaModule, JavaPackage } from "./modules.js";

/** The VM's side of a class loader (JVMS §5.3). Its arena's holder is the `ClassLoader` object. */
export class ClassLoader {
  /** The packages of its named modules. */
  readonly packages = new Map<string, JavaPackage>();
  /** Names whose supertypes are being loaded, and by which threads: a thread that meets one again has found a cycle. */
  readonly deriving = new Map<string, number[]>();
  /** The same for names that it is being asked for, unless it is parallel capable. */
  readonly asked = new Map<string, number[]>();
  /** Loaders whose classes it names, and so keeps alive. */
  readonly dependencies = new Set<ClassLoader>();
  /** For a built-in loader: by package, the class that its `loadClass` last defined for the VM. */
  readonly precedents = new Map<string, JavaClass>();
  /** For a built-in loader: the names that it has found not to be loaded, and may be defining. */
  readonly sought = new Set<string>();
  unnamedModule: JavaModule | null = null;
  private readonly packageIds = new Map<string, number>();

  constructor(
    readonly arena: Arena,
    readonly kind: "bootstrap" | "platform" | "application" | "user",
    /** As error messages name it: `'app'`, `Plugins @1b6d3586`. */
    readonly description: string,
    /** The classes for which it is recorded as an initiating loader. */
    readonly classes: Dictionary,
  ) {}

  /** Numbers its run-time packages, which are compared at every access check. */
  packageIdOf(name: string): number {
    const id = this.packageIds.get(name);
    return id ?? this.packageIds.set(name, this.packageIds.size).size - 1;
  }

  get isBootstrap(): boolean {
    return this.kind === "bootstrap";
  }

  /** May define classes in `java.*` and use the JDK's annotations for the VM. */
  get isPrivileged(): boolean {
    return this.kind === "bootstrap" || this.kind === "platform";
  }

  /** Only a user's loader can be unloaded. */
  get isPermanent(): boolean {
    return this.kind !== "user";
  }
}
