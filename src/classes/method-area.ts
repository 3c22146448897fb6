import type { Routine } from "../control/routine.js";
import type { Heap } from "../heap/heap.js";
import type { Allocator } from "../memory/allocator.js";
import type { Memory } from "../memory/memory.js";
import { ArenaRecord, ClassRecord, ClassTrait, FieldRecord, MethodRecord } from "../memory/metadata-layout.js";
import { ObjectHeader } from "../memory/object-layout.js";
import { Arena } from "./arena.js";
import { ClassLoader } from "./class-loader.js";
import type { Field } from "./field.js";
import type { JavaClass } from "./java-class.js";
import { LoaderConstraints } from "./linking/loader-constraints.js";
import { createArrayClass, createPrimitiveTypes } from "./loading/array-classes.js";
import { findBootClass } from "./loading/bootstrap-loader.js";
import type { Method } from "./method.js";
import { Modules } from "./modules.js";
import type { Handle } from "./objects/handle.js";
import { Objects } from "./objects/objects.js";

/** What the method area needs from the parts above it. */
export interface MethodAreaServices {
  readonly maxMajorVersion: number;
  readonly previewEnabled: boolean;
  readonly verify: "none" | "remote" | "all";
  /** Searches the run-time image and the boot class path. */
  readBootClass(name: string): { bytes: Uint8Array; source: string } | null;

  currentThreadId(): number;
  currentThreadName(): string;
  /** Blocks until another thread has finished initialising the class. */
  awaitInitialization(type: JavaClass): Routine;
  /** Runs `body` with the object's monitor held. */
  synchronizedOn<Result>(object: Handle, body: Routine<Result>): Routine<Result>;

  classLoaded(type: JavaClass): void;
  /** Initialisation has ended, well or badly. */
  initializationEnded(type: JavaClass): void;
  /** A class has been linked that is the first to override the method. */
  methodOverridden(method: Method): void;
  /** The classes' records are about to be freed. */
  classesUnloading(types: ReadonlySet<JavaClass>): void;
}

const BUILT_IN_LOADERS: Readonly<Record<string, "platform" | "application">> = {
  "jdk/internal/loader/ClassLoaders$PlatformClassLoader": "platform",
  "jdk/internal/loader/ClassLoaders$AppClassLoader": "application",
};

/** The method area (JVMS §2.5.4): every loaded type's record, in an arena for each loader, and the views of them. */
export class MethodArea {
  readonly objects: Objects;
  readonly bootLoader: ClassLoader;
  readonly modules: Modules;
  readonly constraints = new LoaderConstraints();
  /** By name: `int`, `void`. */
  readonly primitives: ReadonlyMap<string, JavaClass>;
  /** The methods of `MethodHandle` that the VM makes for each signature they are called with. */
  readonly polymorphicMethods: Method[] = [];
  readonly permanentArenas: Arena[] = [];
  readonly unloadableArenas = new Map<number, Arena>();
  readonly counts = { loaded: 0, unloaded: 0, hidden: 0 };

  private readonly views: (JavaClass | null)[] = [];
  private readonly freeIds: number[] = [];
  private readonly loaders = new Map<number, ClassLoader>();

  constructor(
    readonly memory: Memory,
    readonly allocator: Allocator,
    heap: Heap,
    readonly services: MethodAreaServices,
  ) {
    this.bootLoader = new ClassLoader(this.createArena(true), "bootstrap", "'bootstrap'");
    this.objects = new Objects(this, heap);
    this.modules = new Modules(this);
    this.primitives = createPrimitiveTypes(this);
  }

  classAt(address: number): JavaClass {
    return this.views[this.memory.int(address + ClassRecord.id)]!;
  }

  /** For an address that may no longer be a class's. */
  findClassAt(address: number): JavaClass | undefined {
    const view = this.views[this.memory.int(address + ClassRecord.id)];
    return view?.address === address ? view : undefined;
  }

  classOfObject(reference: number): JavaClass {
    return this.classAt(this.memory.word(reference + ObjectHeader.class));
  }

  methodAt(address: number): Method {
    const index = this.memory.int(address + MethodRecord.index);
    if (index < 0) return this.polymorphicMethods[~index];
    return this.classAt(this.memory.word(address + MethodRecord.holder)).methods[index];
  }

  fieldAt(address: number): Field {
    const holder = this.classAt(this.memory.word(address + FieldRecord.holder));
    return holder.fields[(address - holder.word(ClassRecord.fields)) / FieldRecord.end];
  }

  /** Loads, but does not initialise, a class or array class that the VM relies on the library to have. */
  bootClass(name: string): JavaClass {
    const type = this.bootLoader.classes.get(name) ?? findBootClass(this, name);
    if (!type) throw new Error(`the class library has no class ${name}`);
    return type;
  }

  arrayOf(component: JavaClass): JavaClass {
    return component.classAt(ClassRecord.arrayClass) ?? createArrayClass(component);
  }

  allClasses(): JavaClass[] {
    return this.views.filter((view) => view !== null);
  }

  /** Makes a new record known, so that `classAt` finds it. */
  register(type: JavaClass): void {
    const id = this.freeIds.pop() ?? this.views.length;
    this.views[id] = type;
    type.setWord(ClassRecord.id, id);
    type.setWord(ClassRecord.previous, this.memory.word(type.arena.address + ArenaRecord.lastClass));
    this.memory.setWord(type.arena.address + ArenaRecord.lastClass, type.address);
    type.arena.classes.push(type);
    type.superclass?.addTrait(ClassTrait.subclassed);
  }

  /** The loader that a `ClassLoader` object stands for; null stands for the bootstrap loader. */
  loaderOf(object: Handle): ClassLoader {
    if (object.isNull) return this.bootLoader;
    const known = this.loaders.get(object.getInt("vmArena"));
    if (known) return known;
    const kind = (object.class.loader.isBootstrap && BUILT_IN_LOADERS[object.class.name]) || "user";
    const description = object.getObject("nameAndId").textOrNull ?? object.class.externalName;
    const loader = new ClassLoader(this.createArena(kind !== "user"), kind, description);
    loader.arena.holder = object.address;
    object.setInt("vmArena", loader.arena.address);
    this.loaders.set(loader.arena.address, loader);
    return loader;
  }

  loaderObject(loader: ClassLoader): Handle {
    return this.objects.handle(loader.arena.holder);
  }

  createArena(isPermanent: boolean, loaderArena?: Arena): Arena {
    const arena = new Arena(this.memory, this.allocator, isPermanent, loaderArena);
    if (isPermanent) this.permanentArenas.push(arena);
    else this.unloadableArenas.set(arena.address, arena);
    return arena;
  }

  /** Frees the arenas that a full collection found dead (JLS §12.7). */
  unload(addresses: readonly number[]): void {
    if (addresses.length === 0) return;
    const arenas = addresses.map((address) => this.unloadableArenas.get(address)!);
    const types = new Set(arenas.flatMap((arena) => arena.classes));
    const loaders = new Set(addresses.flatMap((address) => this.loaders.get(address) ?? []));
    this.services.classesUnloading(types);
    this.constraints.forget(loaders);
    this.modules.forgetLoaders(loaders);
    for (const type of types) {
      const id = type.word(ClassRecord.id);
      this.views[id] = null;
      this.freeIds.push(id);
      if (!type.isArray) this.counts.unloaded++;
    }
    for (const arena of arenas) {
      this.unloadableArenas.delete(arena.address);
      this.loaders.delete(arena.address);
      arena.free();
    }
  }
}
