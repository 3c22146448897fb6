import { callVirtual } from "../../classes/calls.js";
import type { Method } from "../../classes/method.js";
import type { Value } from "../../classes/objects/values.js";
import { callStatic, construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import type { NativeFunction } from "../../engine/runtime/native-calls.js";
import { defaultFlags } from "../../flags/flags.js";
import { Volume } from "../../host/sandbox/inodes.js";
import { mountOfBytes } from "../../host/sandbox/mount.js";
import { SandboxFileSystem } from "../../host/sandbox/sandbox-file-system.js";
import { GLOBALS_START } from "../../memory/address-map.js";
import { Globals } from "../../memory/globals.js";
import type { NativeEnv } from "../../natives/env.js";
import { osNatives } from "../../natives/os-natives.js";
import { newLogOutput } from "../log.js";
import type { VmOptions } from "../options.js";
import { Vm, type VmParts } from "../vm.js";
import { isBootProperty, PLACEHOLDERS } from "./boot-inputs.js";
import { applicationLoader } from "./restore.js";
import type { DeferredCall, Snapshot, SnapshotState } from "./snapshot.js";

/** These start threads and signal handlers, which no snapshot can hold. Boot makes no use of their results. */
const DEFERRED = ["java/lang/Thread.start0", "jdk/internal/misc/Signal.handle0"];

/** The only natives of the operating system that may run: they have no effect, and restoring asks again what could differ. */
const HARMLESS = /^(initIDs|initNative|registerNatives|getHandle|getAppend|findSignal0)$/;

/** Boot has done something that a snapshot would not repeat. */
class Unrepeatable extends Error {}

/**
 * Boots a VM, warms it up with the class file `warmUp`, and returns it as a snapshot. Returns null if this boot cannot be one.
 * Nothing of this run gets into it but what `bootInputs` names.
 */
export async function captureSnapshot({ host, options, core }: VmParts, warmUp: Uint8Array): Promise<Snapshot | null> {
  const deferredCalls: DeferredCall[] = [];
  const intercept = (method: Method, code: NativeFunction | undefined): NativeFunction | undefined => {
    if (DEFERRED.includes(`${method.holder.name}.${method.name}`)) {
      return (...args) => {
        deferredCalls.push({ method: method.address, args: args.map((arg) => saveArgument(vm, arg)) });
        return 0;
      };
    }
    if (HARMLESS.test(method.name) || !osNatives.some(({ className }) => className === method.holder.name)) return code;
    return (...args) => {
      if (!code || !(args.some(namesPlaceholder) || readsPlaceholder(vm, method)))
        throw new Unrepeatable(describeStack(vm));
      return code(...args);
    };
  };
  const silentHost: typeof host = Object.assign(Object.create(host) as typeof host, {
    print(_fd: number, text: string) {
      throw new Unrepeatable(text);
    },
  });
  const vm: Vm = new Vm({ host: silentHost, options: withPlaceholders(options), core, intercept });
  // The warm-up program sees no file but its own.
  const files = new SandboxFileSystem(new Volume(() => 0));
  files.mount(`${PLACEHOLDERS["user.dir"]}/WarmUp.class`, mountOfBytes(warmUp));
  let state: SnapshotState | null = null;
  try {
    await vm.run(function* () {
      const handleMark = vm.objects.handles.length;
      applicationLoader(vm).setObject("ucp", null);
      Object.assign(silentHost, { files });
      yield* runWarmUp(vm, warmUp);
      const placeholderSlots = yield* findPlaceholders(vm);
      vm.objects.releaseHandles(handleMark);
      yield* dropGarbage(vm);
      vm.objects.releaseHandles(handleMark);
      state = save(vm, placeholderSlots, deferredCalls);
      yield* vm.scheduler.halt(0);
      return 0;
    });
  } catch (error) {
    if (!(error instanceof Unrepeatable)) throw error;
    if (host.system.environment().has("DALGONA_DEBUG")) host.print(2, `No snapshot: ${error.message}\n`);
  }
  vm.image.close();
  return state && { memory: vm.memory, state };
}

/** What the library learns about the placeholder class path is dropped with it. */
function namesPlaceholder(arg: Value): boolean {
  if (typeof arg !== "object" || arg.isNull) return false;
  const path = arg.class.name === "java/io/File" ? arg.getObject("path") : arg;
  return (
    path.class.name === "java/lang/String" &&
    Object.values(PLACEHOLDERS).some((placeholder) => path.text.startsWith(placeholder))
  );
}

/** Nothing else can have been opened, and the standard streams are not read. */
function readsPlaceholder({ host }: NativeEnv, { holder }: Method): boolean {
  return host.files instanceof SandboxFileSystem && /^java\/io\/File(InputStream|Descriptor)$/.test(holder.name);
}

function describeStack(env: NativeEnv): string {
  const methods = [];
  for (const frames = env.frames(); frames.next();) methods.push(frames.method.toString());
  return methods.join("\n\tfrom ");
}

function withPlaceholders(options: VmOptions): VmOptions {
  const properties = new Map([...options.properties].filter(([name]) => isBootProperty(name)));
  for (const [name, placeholder] of Object.entries(PLACEHOLDERS)) properties.set(name, placeholder);
  const { maxSize, youngSize, survivorRatio } = options.heap;
  const flags = defaultFlags({ ActiveProcessorCount: options.flags.ActiveProcessorCount });
  return { ...options, flags, logs: [newLogOutput(1)], properties, heap: { maxSize, youngSize, survivorRatio } };
}

function saveArgument({ area }: NativeEnv, arg: Value): DeferredCall["args"][number] {
  if (typeof arg === "object") return { slot: area.bootLoader.arena.allocateRoot(arg.address) };
  return typeof arg === "bigint" ? String(arg) : arg;
}

/** The class has a loader of its own, so that it is gone again before the snapshot is taken. */
function* runWarmUp({ area, objects }: NativeEnv, classFile: Uint8Array): Routine {
  const loader = yield* construct(area.bootClass("java/security/SecureClassLoader"), "()V");
  const define = "defineClass(Ljava/lang/String;[BIILjava/security/CodeSource;)Ljava/lang/Class;";
  const mirror = yield* callVirtual(loader, define, null, objects.newBytes(classFile), 0, classFile.length, null);
  yield* callStatic(mirror.mirroredClass, "run()V");
}

/** Does what the reference handler, and then the table of method types, would otherwise do at every start. */
function* dropGarbage({ area, heap, memory }: NativeEnv): Routine {
  heap.collect("Snapshot");
  if (memory.word(Globals.pendingReferences) !== 0)
    yield* callStatic(area.bootClass("java/lang/ref/Reference"), "processPendingReferences()V");
  const methodType = "methodType(Ljava/lang/Class;)Ljava/lang/invoke/MethodType;";
  yield* callStatic(area.bootClass("java/lang/invoke/MethodType"), methodType, area.primitives.get("void")!.mirror);
}

function* findPlaceholders({ area }: NativeEnv): Routine<Record<string, number>> {
  const slots: Record<string, number> = {};
  for (const name of Object.keys(PLACEHOLDERS)) {
    const value = yield* callStatic(
      area.bootClass("java/lang/System"),
      "getProperty(Ljava/lang/String;)Ljava/lang/String;",
      name,
    );
    slots[name] = area.bootLoader.arena.allocateRoot(value.address);
  }

  return slots;
}

function save(vm: Vm, placeholderSlots: Record<string, number>, deferredCalls: DeferredCall[]): SnapshotState {
  const { area, heap, memory } = vm;
  const mainThreadSlot = area.bootLoader.arena.allocateRoot(vm.thread.object);
  heap.collect("Snapshot");
  if (vm.scheduler.threads.size > 1) throw new Unrepeatable("a thread has started");
  const heapText = heap.ranges
    .map(([start, end]) => new TextDecoder("latin1").decode(memory.bytes(start, end - start)))
    .join("");
  if (Object.values(PLACEHOLDERS).some((text) => heapText.indexOf(text) !== heapText.lastIndexOf(text)))
    throw new Unrepeatable("a placeholder was copied");
  const ranges = [
    [GLOBALS_START, Globals.end] as const,
    area.allocator.range,
    vm.offHeap.range,
    ...heap.ranges,
    ...vm.engine.save(),
  ];
  return { ranges, area: area.save(), mainThreadSlot, placeholderSlots, deferredCalls };
}
