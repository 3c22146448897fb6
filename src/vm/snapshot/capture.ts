import type { Method } from "../../classes/method.js";
import type { Value } from "../../classes/objects/values.js";
import type { SavedArea } from "../../classes/saved-area.js";
import { callStatic, construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import type { NativeFunction } from "../../engine/runtime/native-calls.js";
import type { Clock } from "../../host/event-loop.js";
import { RuntimeImage } from "../../host/runtime-image.js";
import { type Mount, mountOfBytes } from "../../host/sandbox/mount.js";
import { SandboxHost } from "../../host/sandbox/sandbox-host.js";
import { toWindowsPath } from "../../host/windows/paths.js";
import { GLOBALS_START, MB } from "../../memory/address-map.js";
import { GLOBALS_END, HeapGlobals } from "../../memory/globals.js";
import type { NativeEnv } from "../../natives/env.js";
import { osNatives } from "../../natives/os-natives.js";
import { asksWindows } from "../../natives/windows/windows-natives.js";
import { defaultOptions, settleOptions, type VmOptions } from "../options.js";
import { ImmediateExit } from "../out-of-memory.js";
import { describeFailure, Vm } from "../vm.js";
import { type Rehearsal, repeatRehearsal } from "./rehearsal.js";
import { applicationLoader } from "./restore.js";
import { type DeferredCall, encodeSnapshot, type SnapshotState } from "./snapshot.js";
import type { Variant } from "./variants.js";

const LIBRARY = "/java";
const HEAP_SIZE = 64 * MB;

/**
 * The library keeps these in fields of its own. A snapshot is booted with a placeholder for each, which is checked to
 * have stayed one string, and is overwritten on restoring.
 */
const PLACEHOLDERS: Readonly<Record<string, string>> = {
  "user.dir": "/dalgona-placeholder-folder",
  "user.home": "/dalgona-placeholder-home",
  "user.name": "dalgona-placeholder-user",
  "os.version": "dalgona-placeholder-version",
  "java.home": "/dalgona-placeholder-java",
  "java.class.path": "/dalgona-placeholder-classes",
  "java.library.path": "/dalgona-placeholder-libraries",
  "sun.boot.library.path": "/dalgona-placeholder-boot",
  // Java 21 and later check that this is a folder.
  "java.io.tmpdir": "/./././././././.",
};

/** The Windows library would keep a copy of a path that is not in its own form. */
const placeholdersFor = (isWindows: boolean): Record<string, string> =>
  Object.fromEntries(
    Object.entries(PLACEHOLDERS).map(([name, text]) => [
      name,
      isWindows && text.startsWith("/") ? toWindowsPath(text) : text,
    ]),
  );

/** They may ask `Runtime` about the machine: one only tunes itself by the answer, and restoring has the other ask again. */
const MAY_ASK_RUNTIME = ["java/util/concurrent/ConcurrentHashMap", "jdk/internal/misc/VM"];

/** These start threads and signal handlers, which no snapshot can hold. Boot makes no use of their results. */
const DEFERRED = ["java/lang/Thread.start0", "jdk/internal/misc/Signal.handle0"];

/** The only natives of the operating system that may run: they have no effect, and restoring asks again what could differ. */
const HARMLESS = /^(initIDs|initNative|registerNatives|getHandle|getAppend|findSignal0|setErrorMode)$/;

/** Nothing but a placeholder can have been opened, and standard input is empty. */
const READS_WARM_UP = /^java\/io\/File(InputStream|Descriptor)$/;

/** Boot has done something that a snapshot would not repeat. */
class Unrepeatable extends Error {}

/**
 * Boots a VM, warms it up with the class file `warmUp`, and returns it as a snapshot's bytes, or null if this boot cannot be
 * one. It boots in a sandbox, so nothing of the process that asks can get into it.
 */
export async function captureSnapshot(
  { core, library, clock }: { readonly core: WebAssembly.Module; readonly library: Mount; readonly clock: Clock },
  variant: Variant,
  warmUp: Uint8Array,
  { rehearsal = [], explain }: { readonly rehearsal?: Rehearsal; readonly explain?: (reason: string) => void } = {},
): Promise<Uint8Array<ArrayBuffer> | null> {
  const deferredCalls: DeferredCall[] = [];
  const intercept = (method: Method, code: NativeFunction | undefined): NativeFunction | undefined => {
    const holder = method.holder.name;
    if (DEFERRED.includes(`${holder}.${method.name}`)) {
      return (...args) => {
        deferredCalls.push({ method: method.address, args: args.map((arg) => saveArgument(vm, arg)) });
        return 0;
      };
    }
    const asksSystem =
      holder === "java/lang/Runtime" ||
      osNatives.some(({ className }) => className === holder) ||
      (isWindows && asksWindows(holder));
    if (HARMLESS.test(method.name) || !asksSystem) return code;
    return (...args) => {
      const stack = stackOf(vm);
      const isAllowed =
        args.some((arg) => namesPlaceholder(arg, placeholders)) ||
        READS_WARM_UP.test(holder) ||
        MAY_ASK_RUNTIME.includes(stack[1].holder.name);
      if (!code || !isAllowed) throw new Unrepeatable(stack.join("\n\tfrom "));
      return code(...args);
    };
  };
  const refuse = (): never => {
    throw new Unrepeatable("it prints");
  };
  const host = new SandboxHost({ clock, streams: { input: new Uint8Array(), output: refuse }, memorySize: HEAP_SIZE });
  host.mount(LIBRARY, library);
  host.mount(`${PLACEHOLDERS["user.dir"]}/WarmUp.class`, mountOfBytes(warmUp));
  const image = new RuntimeImage(host, LIBRARY);
  image.close();
  const { isWindows } = image;
  const placeholders = placeholdersFor(isWindows);
  const vm: Vm = new Vm({
    host,
    options: optionsOf(variant, placeholders),
    core,
    intercept,
    stopsBeforeModules: !variant.layer,
  });
  let bytes = null;
  try {
    await vm.run(function* () {
      const handleMark = vm.objects.handles.length;
      try {
        yield* runWarmUp(vm, warmUp);
      } catch (error) {
        throw new Unrepeatable(describeFailure(error).join("\n"));
      }
      const placeholderSlots = yield* findPlaceholders(vm);
      vm.objects.releaseHandles(handleMark);
      yield* dropGarbage(vm);
      yield* repeatRehearsal(vm, rehearsal);
      vm.objects.releaseHandles(handleMark);
      bytes = encodeSnapshot<SnapshotState>({
        memory: vm.memory,
        state: { kind: "boot", ...save(vm), hasLayer: !!variant.layer, placeholderSlots, deferredCalls },
      });
      throw new ImmediateExit(0);
    });
  } catch (error) {
    if (!(error instanceof Unrepeatable)) throw error;
    explain?.(error.message);
  }
  vm.image.close();
  host.close();
  return bytes;
}

function optionsOf(
  { layer, systemAssertions, previewEnabled, youngReservation }: Variant,
  placeholders: Record<string, string>,
): VmOptions {
  const given = { ...defaultOptions(LIBRARY), previewEnabled, properties: new Map(Object.entries(placeholders)) };
  given.assertions.system = systemAssertions;
  if (layer?.main) given.properties.set("jdk.module.main", layer.main);
  if (layer?.added.length) given.properties.set("jdk.module.addmods.0", layer.added.join());
  return { ...settleOptions(given, HEAP_SIZE), heap: { maxSize: HEAP_SIZE, youngReservation } };
}

/** What the library learns about the placeholder class path is dropped with it. */
function namesPlaceholder(arg: Value, placeholders: Record<string, string>): boolean {
  if (typeof arg !== "object" || arg.isNull) return false;
  const path = arg.class.name === "java/io/File" ? arg.getObject("path") : arg;
  return (
    path.class.name === "java/lang/String" &&
    Object.values(placeholders).some((placeholder) => path.text.startsWith(placeholder))
  );
}

function stackOf(env: NativeEnv): Method[] {
  const methods = [];
  for (const frames = env.frames(); frames.next();) methods.push(frames.method);
  return methods;
}

function saveArgument({ area }: NativeEnv, arg: Value): DeferredCall["args"][number] {
  if (typeof arg === "object") return { slot: area.bootLoader.arena.allocateRoot(arg.address) };
  return typeof arg === "bigint" ? String(arg) : arg;
}

/** The class has a loader of its own, so that it is gone again before the snapshot is taken. */
function* runWarmUp(env: NativeEnv, classFile: Uint8Array): Routine {
  const { area, objects } = env;
  const loader = yield* construct(area.bootClass("java/security/SecureClassLoader"), "()V");
  applicationLoader(env).setObject("ucp", null);
  // `ClassLoader.defineClass` would need the module system.
  const mirror = yield* callStatic(
    area.bootClass("java/lang/ClassLoader"),
    "defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;",
    ...[loader, null, objects.newBytes(classFile), 0, classFile.length, null, null],
  );
  yield* callStatic(mirror.mirroredClass, "run()V");
}

/** Does what the reference handler, and then the table of method types, would otherwise do at every start. */
function* dropGarbage({ area, heap, memory }: NativeEnv): Routine {
  heap.collect("Snapshot");
  if (memory.word(HeapGlobals.pendingReferences) !== 0)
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

function save(vm: Vm): Pick<SnapshotState, "ranges" | "area" | "mainThreadSlot" | "consulted"> {
  const { area, heap, memory } = vm;
  const mainThreadSlot = area.bootLoader.arena.allocateRoot(vm.thread.object);
  heap.collect("Snapshot");
  if (vm.scheduler.threads.size > 1) throw new Unrepeatable("a thread has started");
  if (vm.offHeap.usedBytes > 0) throw new Unrepeatable("off-heap memory is in use");
  const { start, used } = heap.spaces.old;
  const heapText = new TextDecoder("latin1").decode(memory.bytes(start, used));
  const copied = Object.values(placeholdersFor(vm.image.isWindows)).find(
    (text) => heapText.indexOf(text) !== heapText.lastIndexOf(text),
  );
  if (copied) throw new Unrepeatable(`${copied} was copied`);
  const saved = area.save();
  const consulted = consultedProperties(vm, saved.strings);
  const ranges = [[GLOBALS_START, GLOBALS_END] as const, area.allocator.range, ...vm.engine.save(), ...heap.save()];
  return { ranges, area: saved, mainThreadSlot, consulted };
}

/** The library names a property by a constant, which is interned, and looking it up leaves its hash in that string. */
function consultedProperties({ objects }: NativeEnv, { texts, interned }: SavedArea["strings"]): string {
  const isConsulted = (text: string, place: number) =>
    /^[\w-]+(\.[\w-]+)+$/.test(text) && objects.handle(interned[place]).getInt("hash") !== 0;
  return ` ${texts.filter(isConsulted).join(" ")} `;
}
