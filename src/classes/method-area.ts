import type { ProgramCache } from "../cache/program-cache.js";
import type { Routine } from "../control/routine.js";
import { type JavaError, javaLang } from "../control/java-error.js";
import type { Flags } from "../flags/flags.js";
import type { Heap } from "../heap/heap.js";
import { MB } from "../memory/address-map.js";
import type { Allocator } from "../memory/allocator.js";
import type { Memory } from "../memory/memory.js";
import { ArenaRecord, ClassRecord, ClassTrait, FieldRecord, MethodRecord } from "../memory/metadata-layout.js";
import { ObjectHeader } from "../memory/object-layout.js";
import { Arena } from "./arena.js";
import { ClassLoader } from "./class-loader.js";
import type { ClassEvents } from "./class-events.js";
import { Dictionary } from "./dictionary.js";
import type { Field } from "./field.js";
import { JavaClass } from "./java-class.js";
import { LoaderConstraints } from "./linking/loader-constraints.js";
import { createArrayClass, createPrimitiveTypes } from "./loading/array-classes.js";
import { PackageAccess } from "./loading/package-access.js";
import { findBootClass } from "./loading/bootstrap-loader.js";
import type { DirectSource } from "./loading/direct-loading.js";
import { Method } from "./method.js";
import { MetaspaceLimit } from "./metaspace-limit.js";
import { Modules } from "./modules.js";
import type { Handle } from "./objects/handle.js";
import { Objects } from "./objects/objects.js";
import { PassedChecks } from "./passed-checks.js";
import { odditiesOf, restoreOddities, type SavedArea, type SavedOddities } from "./saved-area.js";

export interface BootClassFile {
  readonly bytes: Uint8Array;
  readonly source: string;
  /** As opposed to a patch or the appended path. */
  readonly isFromImage: boolean;
}

/** What the method area needs from the parts above it. */
export interface MethodAreaServices {
  readonly maxMajorVersion: number;
  readonly flags: Flags;
  readonly previewEnabled: boolean;
  readonly verify: "none" | "remote" | "all";
  readonly cache?: ProgramCache;
  readonly directSource?: DirectSource;
  /** Searches the run-time image and the boot class path. */
  readBootClass(name: string): BootClassFile | null;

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
  /** The VM is about to throw an `OutOfMemoryError`, as the heap or the method area is full. */
  outOfMemory(message: string): void;
}

/** How far the method area grows between collections. HotSpot's first comes at the same size. */
const GROWTH_PER_COLLECTION = 21 * MB;

const BUILT_IN_LOADERS: Readonly<Record<string, "platform" | "application">> = {
  "jdk/internal/loader/ClassLoaders$PlatformClassLoader": "platform",
  "jdk/internal/loader/ClassLoaders$AppClassLoader": "application",
};

/** The method area (JVMS §2.5.4): every loaded type's record, in an arena for each loader, and the views of them. */
export class MethodArea {
  events: Partial<ClassEvents> = {};
  readonly objects: Objects;
  readonly bootLoader: ClassLoader;
  /** The bootstrap, platform and application loaders. */
  readonly builtInLoaders: ClassLoader[] = [];
  readonly modules: Modules;
  readonly metaspaceLimit: MetaspaceLimit | null;
  readonly passedChecks: PassedChecks | undefined;
  readonly constraints = new LoaderConstraints();
  readonly packageAccess = new PackageAccess(this);
  /** By name: `int`, `void`. */
  readonly primitives: ReadonlyMap<string, JavaClass>;

  readonly permanentArenas: Arena[] = [];
  readonly unloadableArenas = new Map<number, Arena>();
  /** How many there have been. What keeps a bci for later keeps this too, for `methodAsOf`. */
  redefinitions = 0;
  readonly counts = { loaded: 0, unloaded: 0, hidden: 0 };

  /** By class id: each record's address or 0, and its view if there is one. */
  private records: number[] = [];
  private views: (JavaClass | null)[] = [];
  private polymorphic: Method[] | null = null;
  /** The allocator's use when classes were last unloaded, or found to be live. */
  private settledBytes = 0;
  private readonly freeIds: number[] = [];
  private readonly loaders = new Map<number, ClassLoader>();

  constructor(
    readonly memory: Memory,
    readonly allocator: Allocator,
    heap: Heap,
    readonly services: MethodAreaServices,
    /** For memory that comes from a snapshot. */
    private readonly saved?: SavedArea,
  ) {
    this.objects = new Objects(this, heap);
    this.passedChecks = services.cache && new PassedChecks(services.cache);
    const { MaxMetaspaceSize } = services.flags;
    this.metaspaceLimit = MaxMetaspaceSize > 0 ? new MetaspaceLimit(this, MaxMetaspaceSize) : null;
    if (saved) this.restore(saved);
    this.bootLoader = saved
      ? this.loaderAt(saved.loaders[0].arena)
      : this.addLoader(this.createArena(true), "bootstrap", "'bootstrap'");
    this.modules = new Modules(this, saved?.modules);
    const primitives = saved?.primitives.map((address) => this.classAt(address));
    this.primitives = primitives ? new Map(primitives.map((type) => [type.name, type])) : createPrimitiveTypes(this);
  }

  classAt(address: number): JavaClass {
    const id = this.memory.int(address + ClassRecord.id);
    return this.views[id] ?? this.rebuildView(id);
  }

  /** For an address that may no longer be a class's. */
  findClassAt(address: number): JavaClass | undefined {
    const isClass = this.records[this.memory.int(address + ClassRecord.id)] === address;
    return isClass ? this.classAt(address) : undefined;
  }

  classOfObject(reference: number): JavaClass {
    return this.classAt(this.memory.word(reference + ObjectHeader.class));
  }

  methodAt(address: number): Method {
    const index = this.memory.int(address + MethodRecord.index);
    if (index < 0) return this.polymorphicMethods[~index];
    return this.classAt(this.memory.word(address + MethodRecord.holder)).methodAt(index);
  }

  fieldAt(address: number): Field {
    const holder = this.classAt(this.memory.word(address + FieldRecord.holder));
    return holder.fieldAt((address - holder.word(ClassRecord.fields)) / FieldRecord.end);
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
    return this.records.filter((address) => address !== 0).map((address) => this.classAt(address));
  }

  hiddenClasses(): JavaClass[] {
    const isHidden = (address: number): boolean =>
      (this.memory.word(address + ClassRecord.traits) & ClassTrait.hidden) !== 0;
    return this.records.filter(isHidden).map((address) => this.classAt(address));
  }

  allLoaders(): ClassLoader[] {
    return [...this.loaders.values()];
  }

  /** The methods of `MethodHandle` that the VM makes for each signature they are called with. */
  get polymorphicMethods(): Method[] {
    return (this.polymorphic ??= (this.saved?.polymorphicMethods ?? []).map(
      ([address, name, descriptor, accessFlags], index) => {
        const holder = this.classAt(this.memory.word(address + MethodRecord.holder));
        return new Method(holder, address, ~index, { accessFlags, name, descriptor, attributes: [], code: null });
      },
    ));
  }

  /** Makes a new record known, so that `classAt` finds it. */
  register(type: JavaClass): void {
    const id = this.freeIds.pop() ?? this.views.length;
    this.views[id] = type;
    this.records[id] = type.address;
    type.setWord(ClassRecord.id, id);
    type.setWord(ClassRecord.previous, this.memory.word(type.arena.address + ArenaRecord.lastClass));
    this.memory.setWord(type.arena.address + ArenaRecord.lastClass, type.address);
  }

  /** The loader that a `ClassLoader` object stands for; null stands for the bootstrap loader. */
  loaderOf(object: Handle): ClassLoader {
    if (object.isNull) return this.bootLoader;
    const known = this.loaders.get(object.getInt("vmArena"));
    if (known) return known;
    const kind = (object.class.loader.isBootstrap && BUILT_IN_LOADERS[object.class.name]) || "user";
    const description = object.getObject("nameAndId").textOrNull ?? object.class.externalName;
    const loader = this.addLoader(this.createArena(kind !== "user"), kind, description);
    loader.arena.holder = object.address;
    object.setInt("vmArena", loader.arena.address);
    return loader;
  }

  loaderAt(arena: number): ClassLoader {
    return this.loaders.get(arena)!;
  }

  loaderObject(loader: ClassLoader): Handle {
    return this.objects.handle(loader.arena.holder);
  }

  /** The error for a full heap or method area, which the VM's options may answer first. */
  outOfMemory(message: string): JavaError {
    this.services.outOfMemory(message);
    return javaLang("OutOfMemoryError", message);
  }

  createArena(isPermanent: boolean, origin?: number | Arena): Arena {
    const arena = new Arena(this.memory, this.allocator, () => this.outOfMemory("Metaspace"), isPermanent, origin);
    if (isPermanent) this.permanentArenas.push(arena);
    else this.unloadableArenas.set(arena.address, arena);
    return arena;
  }

  /** A class takes little of the heap, so dead ones would pile up long before a collection came by itself. */
  collectIfGrown(): void {
    const { usedBytes, freeBytes } = this.allocator;
    if (usedBytes - this.settledBytes < Math.min(GROWTH_PER_COLLECTION, freeBytes)) return;
    this.objects.heap.collect("Metadata GC Threshold", freeBytes < GROWTH_PER_COLLECTION ? "last-ditch" : "full");
    this.settledBytes = this.allocator.usedBytes;
  }

  /** Frees the arenas that a full collection found dead (JLS §12.7). */
  unload(addresses: readonly number[]): void {
    if (addresses.length === 0) return;
    const arenas = addresses.map((address) => this.unloadableArenas.get(address)!);
    const types = new Set(arenas.flatMap((arena) => arena.classes.map((address) => this.classAt(address))));
    const loaders = new Set(addresses.flatMap((address) => this.loaders.get(address) ?? []));
    this.events.classesUnloading?.(types);
    this.services.classesUnloading(types);
    this.constraints.forget(loaders);
    this.modules.forgetLoaders(loaders);
    for (const type of types) {
      const id = type.word(ClassRecord.id);
      this.views[id] = null;
      this.records[id] = 0;
      this.freeIds.push(id);
      this.metaspaceLimit?.release(type);
      if (!type.isArray) this.counts.unloaded++;
    }
    for (const arena of arenas) {
      this.unloadableArenas.delete(arena.address);
      this.loaders.delete(arena.address);
      arena.free();
    }
    this.settledBytes = this.allocator.usedBytes;
  }

  save(): SavedArea {
    const classes = this.records.map((address) => (address === 0 ? null : this.classAt(address)));
    return {
      classes: classes.map((type) => type && [type.address, type.name, type.source]),
      oddities: Object.fromEntries(
        classes
          .map((type, id) => [id, type && odditiesOf(type)] as const)
          .filter((entry): entry is [number, SavedOddities] => entry[1] !== null),
      ),
      constraints: this.constraints.all.map(([name, group]) => [name, group.map(({ arena }) => arena.address)]),
      arenas: [...this.permanentArenas, ...this.unloadableArenas.values()].map((arena) => [
        arena.address,
        arena.isPermanent,
      ]),
      loaders: Array.from(this.loaders, ([arena, { kind, description, classes }]) => ({
        arena,
        kind,
        description,
        classes: [...classes.addresses],
      })),
      primitives: Array.from(this.primitives.values(), (type) => type.address),
      polymorphicMethods: this.polymorphicMethods.map(({ address, name, descriptor, info }) => [
        address,
        name,
        descriptor,
        info.accessFlags,
      ]),
      counts: this.counts,
      modules: this.modules.save(),
      strings: this.objects.strings.save(),
    };
  }

  private restore(saved: SavedArea): void {
    this.records = saved.classes.map((type) => type?.[0] ?? 0);
    this.views = this.records.map(() => null);
    for (const [address, isPermanent] of saved.arenas) this.createArena(isPermanent, address);
    for (const { arena, kind, description, classes } of saved.loaders)
      this.addLoader(this.arenaAt(arena), kind, description, new Map(classes));
    Object.assign(this.counts, saved.counts);
    for (const [name, arenas] of saved.constraints)
      this.constraints.restore(
        name,
        arenas.map((arena) => this.loaderAt(arena)),
      );
    this.objects.strings.restore(saved.strings);
  }

  private rebuildView(id: number): JavaClass {
    const [address, name, source] = this.saved!.classes[id]!;
    const arena = this.arenaAt(this.memory.word(address + ClassRecord.arena));
    const type = new JavaClass(
      this,
      address,
      arena,
      this.loaderAt(this.memory.word(arena.address + ArenaRecord.loader)),
      name,
      null,
    );
    type.source = source;
    const oddities = this.saved!.oddities[id] as SavedOddities | undefined;
    if (oddities) restoreOddities(type, oddities);
    return (this.views[id] = type);
  }

  private arenaAt(address: number): Arena {
    return this.unloadableArenas.get(address) ?? this.permanentArenas.find((arena) => arena.address === address)!;
  }

  private addLoader(
    arena: Arena,
    kind: ClassLoader["kind"],
    description: string,
    classes?: Map<string, number>,
  ): ClassLoader {
    const loader = new ClassLoader(arena, kind, description, new Dictionary(this, classes));
    this.loaders.set(arena.address, loader);
    if (loader.isPermanent) this.builtInLoaders.push(loader);
    return loader;
  }
}
