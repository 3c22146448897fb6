import { ClassRecord } from "../memory/metadata-layout.js";
import type { ClassLoader } from "./class-loader.js";
import type { JavaClass } from "./java-class.js";
import type { MethodArea } from "./method-area.js";
import type { Handle } from "./objects/handle.js";

/** A run-time module (JVMS §5.3.6). Modules name each other by id, which keeps no loader alive. */
export interface JavaModule {
  /** A named module's is in its `Module` object's injected field. */
  readonly id: number;
  /** Null for an unnamed module. */
  readonly name: string | null;
  readonly loader: ClassLoader;
  /** The root slot of its `Module` object. */
  readonly slot: number;
  readonly reads: number[];
  readsAllUnnamed: boolean;
  isOpen: boolean;
  version: string | null;
  location: string | null;
}

/** A package of a named module. */
export interface JavaPackage {
  readonly module: JavaModule;
  /** Ids of modules, and the two that stand for many. */
  readonly exportedTo: number[];
}

export const ALL_MODULES = -1;
export const ALL_UNNAMED_MODULES = -2;

export function isExportedTo({ module, exportedTo }: JavaPackage, reader: JavaModule): boolean {
  if (module.isOpen || exportedTo.includes(ALL_MODULES) || exportedTo.includes(reader.id)) return true;
  return reader.name === null && exportedTo.includes(ALL_UNNAMED_MODULES);
}

/** `java.base` first. A loader is named by its arena. */
export type SavedModules = readonly (Omit<JavaModule, "loader"> & {
  arena: number;
  packages: Record<string, number[]>;
})[];

/** The modules that the library has defined to the VM. */
export class Modules {
  readonly javaBase: JavaModule;
  private readonly byId = new Map<number, JavaModule>();
  private nextId = 1;

  constructor(
    private readonly area: MethodArea,
    saved?: SavedModules,
  ) {
    this.javaBase = saved ? saved.map((module) => this.restore(module))[0] : this.create("java.base", area.bootLoader);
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

  isDefined(loader: ClassLoader, name: string): boolean {
    const found = [...this.byId.values()].find((module) => module.loader === loader && module.name === name);
    return found !== undefined && (found !== this.javaBase || this.isJavaBaseDefined);
  }

  /** Defines a named module. The caller has checked that its name and packages are new to the loader. */
  define(object: Handle, name: string, packageNames: readonly string[]): JavaModule {
    const loader = this.area.loaderOf(object.getObject("loader"));
    const module = loader.isBootstrap && name === this.javaBase.name ? this.javaBase : this.create(name, loader);
    this.area.memory.setWord(module.slot, object.address);
    object.setInt("vmModule", module.id);
    for (const packageName of packageNames) loader.packages.set(packageName, { module, exportedTo: [] });
    if (module === this.javaBase) for (const type of this.area.allClasses()) this.tellMirror(type);
    return module;
  }

  setBootUnnamedModule(object: Handle): void {
    this.area.memory.setWord(this.unnamedModuleOf(this.area.bootLoader).slot, object.address);
  }

  /** Sets the `module` field of a class's mirror. */
  tellMirror(type: JavaClass): void {
    const { memory } = this.area;
    const mirror = memory.word(type.word(ClassRecord.mirrorSlot));
    const { offset } = this.area.bootClass("java/lang/Class").field("module");
    memory.setReference(mirror + offset, memory.word(type.module.slot));
  }

  forgetLoaders(dead: ReadonlySet<ClassLoader>): void {
    for (const [id, module] of this.byId) if (dead.has(module.loader)) this.byId.delete(id);
  }

  save(): SavedModules {
    return Array.from(this.byId.values(), ({ loader, ...module }) => {
      const own = [...loader.packages].filter(([, each]) => each.module.id === module.id);
      return {
        ...module,
        arena: loader.arena.address,
        packages: Object.fromEntries(own.map(([name, each]) => [name, each.exportedTo])),
      };
    });
  }

  private restore({
    arena,
    packages,
    id,
    name,
    slot,
    reads,
    readsAllUnnamed,
    isOpen,
    version,
    location,
  }: SavedModules[number]): JavaModule {
    const loader = this.area.loaderAt(arena);
    const module = { id, name, loader, slot, reads, readsAllUnnamed, isOpen, version, location };
    this.byId.set(id, module);
    this.nextId = id + 1;
    if (name === null) loader.unnamedModule = module;
    for (const packageName in packages) loader.packages.set(packageName, { module, exportedTo: packages[packageName] });
    return module;
  }

  private create(name: string | null, loader: ClassLoader): JavaModule {
    const [id, slot] = [this.nextId++, loader.arena.allocateRoot()];
    const module = {
      id,
      name,
      loader,
      slot,
      reads: [],
      readsAllUnnamed: false,
      isOpen: false,
      version: null,
      location: null,
    };
    this.byId.set(id, module);
    return module;
  }

  unnamedModuleOf(loader: ClassLoader): JavaModule {
    if (!loader.unnamedModule) {
      loader.unnamedModule = this.create(null, loader);
      const object = this.area.loaderObject(loader);
      if (!object.isNull)
        this.area.memory.setWord(loader.unnamedModule.slot, object.getObject("unnamedModule").address);
    }
    return loader.unnamedModule;
  }
}
