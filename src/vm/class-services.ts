import type { ProgramCache } from "../cache/program-cache.js";
import { type JavaClass, packageOf } from "../classes/java-class.js";
import type { BootClassFile, MethodAreaServices } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import { majorVersionOf } from "../classfile/version.js";
import type { Routine } from "../control/routine.js";
import type { Engine } from "../engine/engine.js";
import type { Flags } from "../flags/flags.js";
import type { NativeEnv } from "../natives/env.js";
import { type JavaThread, ThreadStatus } from "../threads/java-thread.js";
import { BootClassPath } from "./boot-class-path.js";
import { BuiltInPaths } from "./built-in-paths.js";
import type { Log } from "./log.js";
import type { VmOptions } from "./options.js";
import { reportOutOfMemory } from "./out-of-memory.js";
import type { Embedder } from "./vm.js";

/** Connects the method area to the image, the threads and the engine. */
export class ClassServices implements MethodAreaServices {
  readonly maxMajorVersion: number;
  readonly flags: Flags;
  readonly previewEnabled: boolean;
  readonly verify: VmOptions["verify"];
  readonly directSource: BuiltInPaths | undefined;
  private readonly bootClassPath: BootClassPath;
  private readonly waiters = new Map<JavaClass, JavaThread[]>();

  constructor(
    private readonly vm: NativeEnv & {
      readonly options: VmOptions;
      readonly engine: Engine;
      readonly embedder: Embedder;
      readonly log: Log;
    },
    readonly cache: ProgramCache | undefined,
  ) {
    this.maxMajorVersion = majorVersionOf(vm.image.featureVersion);
    this.flags = vm.options.flags;
    this.previewEnabled = vm.options.previewEnabled;
    this.verify = vm.options.verify;
    this.directSource = vm.options.usesSnapshot ? new BuiltInPaths(vm) : undefined;
    this.bootClassPath = new BootClassPath(vm.host, vm.image, vm.options);
  }

  readBootClass(name: string): BootClassFile | null {
    const { modules, bootLoader } = this.vm.area;
    return this.bootClassPath.read(modules.moduleOf(bootLoader, packageOf(name)).name, name);
  }

  currentThreadId(): number {
    return this.vm.thread.id;
  }

  currentThreadName(): string {
    const { thread, objects } = this.vm;
    return thread.object === 0 ? "main" : objects.handle(thread.object).getObject("name").text;
  }

  *awaitInitialization(type: JavaClass): Routine {
    this.waiters.set(type, [...(this.waiters.get(type) ?? []), this.vm.thread]);
    yield* this.vm.scheduler.block(ThreadStatus.runnable, false);
  }

  synchronizedOn<Result>(object: Handle, body: Routine<Result>): Routine<Result> {
    return this.vm.monitors.synchronizedOn(object, body);
  }

  classLoaded(type: JavaClass): void {
    this.vm.embedder.classLoaded?.(type);
    if (!this.vm.log.isOn("class+load")) return;
    const text = `${type.externalName} source: ${type.source ?? "__JVM_DefineClass__"}`;
    this.vm.log.write({ tagSet: "class+load", level: "info", text });
  }

  initializationEnded(type: JavaClass): void {
    if (!type.loader.isBootstrap) this.vm.engine.jit.programStarted();
    this.vm.engine.initializationEnded(type);
    for (const thread of this.waiters.get(type) ?? []) this.vm.scheduler.wake(thread);
    this.waiters.delete(type);
  }

  methodOverridden(method: Method): void {
    this.vm.engine.jit.invalidateDependents(method);
  }

  classesUnloading(types: ReadonlySet<JavaClass>): void {
    if (this.vm.log.isOn("class+unload")) {
      for (const { externalName, address } of types) {
        const text = `unloading class ${externalName} 0x${address.toString(16).padStart(16, "0")}`;
        this.vm.log.write({ tagSet: "class+unload", level: "info", text });
      }
    }
    this.vm.engine.classesUnloading(types);
  }

  outOfMemory(message: string): void {
    reportOutOfMemory(this.vm, message);
  }
}
