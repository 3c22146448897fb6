import { ClassRecord } from "../memory/metadata-layout.js";
import type { ClassLoader } from "./class-loader.js";
import type { JavaClass } from "./java-class.js";
import type { MethodArea } from "./method-area.js";
import type { Handle } from "./objects/handle.js";

/** A run-time module (JVMS §5.3.6). */
export class JavaModule {
  readonly reads = new WeakSet<JavaModule>();
  readsAllUnnamed = false;
  isOpen = false;
  version: string | null = null;
  location: string | null = null;
  /** The root slot of its `Module` object. */
  readonly slot: number;

  constructor(
    /** Null for an unnamed module. */
    readonly name: string | null,
    readonly loader: ClassLoader,
  ) {
    this.slot = loader.arena.allocateRoot();
  }
}

/** A package of a named module. */
export class JavaPackage {
  readonly exportedTo = new WeakSet<JavaModule>();
  exportedToAll = false;
  exportedToAllUnnamed = false;

  constructor(readonly module: JavaModule) {}

  isExportedTo(reader: JavaModule): boolean {
    if (this.module.isOpen || this.exportedToAll) return true;
    return (this.exportedToAllUnnamed && reader.name === null) || this.exportedTo.has(reader);
  }
}

/** The modules that the library has defined to the VM. */
export class Modules {
  readonly javaBase: JavaModule;
  /** By the number in the `Module` object's injected field. */
  private readonly byId = new Map<number, JavaModule>();
  private nextId = 1;

  constructor(private readonly area: MethodArea) {
    this.javaBase = new JavaModule("java.base", area.bootLoader);
  }

  /** Until the library defines `java.base`, every class is in it. */
  get isJavaBaseDefined(): boolean {
    return this.area.memory.word(this.javaBase.slot) !== 0;
  }

  moduleOf(loader: ClassLoader, packageName: string): JavaModule {
    const named = loader.packages.get(packageName)?.module;
    return named ?? (this.isJavaBaseDefined ? this.unnamedModuleOf(loader) : this.javaBase);
  }

  /** The module of a `Module` object that has been defined, or of a loader's unnamed module. */
  fromObject(object: Handle): JavaModule | undefined {
    if (!object.getObject("name").isNull) return this.byId.get(object.getInt("vmModule"));
    return this.unnamedModuleOf(this.area.loaderOf(object.getObject("loader")));
  }

  /** Defines a named module. The caller has checked that its name and packages are new to the loader. */
  define(object: Handle, name: string, packageNames: readonly string[]): JavaModule {
    const loader = this.area.loaderOf(object.getObject("loader"));
    const module = loader.isBootstrap && name === this.javaBase.name ? this.javaBase : new JavaModule(name, loader);
    this.area.memory.setWord(module.slot, object.address);
    object.setInt("vmModule", this.nextId);
    this.byId.set(this.nextId++, module);
    for (const packageName of packageNames) loader.packages.set(packageName, new JavaPackage(module));
    if (module === this.javaBase) for (const type of this.area.allClasses()) this.tellMirror(type);
    return module;
  }

  setBootUnnamedModule(object: Handle): void {
    this.area.memory.setWord(this.unnamedModuleOf(this.area.bootLoader).slot, object.address);
  }

  /** Sets the `module` field of a class's mirror. */
  tellMirror(type: JavaClass): void {
    const { memory } = this.area;
    const { module } = type;
    const mirror = memory.word(type.word(ClassRecord.mirrorSlot));
    memory.setReference(
      mirror + this.area.bootClass("java/lang/Class").field("module").offset,
      memory.word(module.slot),
    );
  }

  forgetLoaders(dead: ReadonlySet<ClassLoader>): void {
    for (const [id, module] of this.byId) if (dead.has(module.loader)) this.byId.delete(id);
  }

  private unnamedModuleOf(loader: ClassLoader): JavaModule {
    if (!loader.unnamedModule) {
      loader.unnamedModule = new JavaModule(null, loader);
      const object = this.area.loaderObject(loader);
      if (!object.isNull)
        this.area.memory.setWord(loader.unnamedModule.slot, object.getObject("unnamedModule").address);
    }
    return loader.unnamedModule;
  }
}
