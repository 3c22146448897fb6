import { type Field, sizeShiftOf } from "../../classes/field.js";
import type { JavaClass } from "../../classes/java-class.js";
import { Handle } from "../../classes/objects/handle.js";
import { sourceFile } from "../../classfile/attributes.js";
import { isReferenceType } from "../../classfile/descriptors.js";
import { hasType, S_IFREG } from "../../host/file-system.js";
import { HostError } from "../../host/host-error.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import type { NativeEnv } from "../../natives/env.js";
import { lineNumberOf } from "../../natives/java/lang/stack-trace-element.js";
import { liveThreads } from "../../natives/java/lang/thread-signals.js";
import { FrameWalker, updateFrameRoots } from "../../threads/frames.js";
import type { JavaThread } from "../../threads/java-thread.js";
import { HprofRecord, HprofWriter } from "./hprof-writer.js";

/** The records inside a heap segment. */
const HeapRecord = {
  unknownRoot: 0xff,
  frameRoot: 0x03,
  classRoot: 0x05,
  threadRoot: 0x08,
  class: 0x20,
  instance: 0x21,
  referenceArray: 0x22,
  primitiveArray: 0x23,
} as const;

/** The format's basic types from 4 on. A reference is 2. */
const PRIMITIVE_TYPES = "ZCFDBSIJ";
/** The serial number of the empty trace, which stands for where every object was allocated. */
const NO_TRACE = 1;
const NATIVE_LINE = -3;

const basicTypeOf = (descriptor: string): number =>
  isReferenceType(descriptor) ? 2 : 4 + PRIMITIVE_TYPES.indexOf(descriptor);
const sizeOf = (descriptor: string): number => 1 << sizeShiftOf(descriptor);
const shownFields = (type: JavaClass): Field[] => (type.isArray ? [] : type.fields.filter((each) => !each.isInjected));

/** What the record of an instance holds: its class's fields, then each superclass's. */
interface InstanceLayout {
  readonly fields: readonly { readonly offset: number; readonly size: number }[];
  readonly bytes: number;
}

/**
 * Writes the heap to a new HPROF file that only the user can read, and gives its size. It allocates nothing on the heap.
 * Without a full collection first, dead objects are in it too. Failures are `HostError`s.
 */
export function dumpHeap(env: NativeEnv, path: string, { overwrites = false } = {}): number {
  const { files } = env.host;
  if (overwrites && hasType(files.status(path, false), S_IFREG)) files.unlink(path);
  const file = files.open(path, { write: true, create: true, exclusive: true, mode: 0o600 });
  try {
    return new HeapDump(env, new HprofWriter(file, env.memory, env.host.epochMs())).write();
  } finally {
    file.close();
  }
}

/** The same, with HotSpot's account of it. */
export function dumpHeapAloud(env: NativeEnv, path: string, print: (text: string) => void, overwrites = false): void {
  const started = env.host.monotonicMs();
  print(`Dumping heap to ${path} ...\n`);
  try {
    const size = dumpHeap(env, path, { overwrites });
    const seconds = (env.host.monotonicMs() - started) / 1000;
    print(`Heap dump file created [${size} bytes in ${seconds.toFixed(3)} secs]\n`);
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    print(`Unable to create ${path}: ${error.message}\n`);
  }
}

class HeapDump {
  private readonly serials = new Map<JavaClass, number>();
  private readonly layouts = new Map<JavaClass, InstanceLayout>();
  private readonly threads: JavaThread[];

  constructor(
    private readonly env: NativeEnv,
    private readonly out: HprofWriter,
  ) {
    for (const type of env.area.allClasses())
      if (!type.isPrimitive && this.idOf(type) !== 0) this.serials.set(type, this.serials.size + 1);
    this.threads = liveThreads(env);
  }

  write(): number {
    for (const type of this.serials.keys()) this.writeNames(type);
    this.writeTraces();
    for (const type of this.serials.keys()) this.writeClass(type);
    this.env.heap.forEachObject((object) => this.writeObject(object));
    this.writeRoots();
    return this.out.finish();
  }

  /** A class's id is its `Class` object's. */
  private idOf(type: JavaClass | null): number {
    return type ? this.env.memory.word(type.word(ClassRecord.mirrorSlot)) : 0;
  }

  private writeNames(type: JavaClass): void {
    const { out } = this;
    for (const { name } of shownFields(type)) out.string(name);
    const name = out.string(type.name);
    out.record(HprofRecord.loadClass, 4 * WORD);
    out.u4(this.serials.get(type)!, this.idOf(type), NO_TRACE, name);
  }

  private framesOf(thread: JavaThread): FrameWalker {
    return new FrameWalker(this.env.area, this.env.scheduler.stackMaps, thread.stack.top);
  }

  /** A thread's serial number is its id, and its trace's is that much past `NO_TRACE`. */
  private writeTraces(): void {
    const { out } = this;
    const writeTrace = (thread: number, frames: readonly number[]): void => {
      out.record(HprofRecord.trace, (3 + frames.length) * WORD);
      out.u4(NO_TRACE + thread, thread, frames.length);
      for (const frame of frames) out.u4(frame);
    };
    writeTrace(0, []);
    let lastFrame = 0;
    for (const thread of this.threads) {
      const ids = [];
      for (const frames = this.framesOf(thread); frames.next(); ids.push(lastFrame)) {
        const { name, descriptor, holder, isNative } = frames.method;
        const texts = [name, descriptor, sourceFile(holder.file) ?? "Unknown Source"].map((text) => out.string(text));
        out.record(HprofRecord.frame, 6 * WORD);
        out.u4(++lastFrame, ...texts, this.serials.get(holder)!, isNative ? NATIVE_LINE : lineNumberOf(frames));
      }
      writeTrace(thread.id, ids);
    }
  }

  private writeClass(type: JavaClass): void {
    const { out } = this;
    const statics = shownFields(type).filter(({ isStatic }) => isStatic);
    const others = shownFields(type).filter(({ isStatic }) => !isStatic);
    const staticBytes = statics.reduce((sum, { descriptor }) => sum + sizeOf(descriptor), 0);
    const mirror = new Handle(type.area, this.idOf(type));
    const [signers, domain] = ["vmSigners", "protectionDomain"].map((field) => mirror.getInt(field));
    out.heapRecord(HeapRecord.class, 9 * WORD + 3 * 2 + (statics.length + others.length) * (WORD + 1) + staticBytes);
    out.u4(mirror.address, NO_TRACE, this.idOf(type.superclass), type.loader.arena.holder, signers, domain, 0, 0);
    out.u4(this.layoutOf(type).bytes);
    // The constant pool is left out.
    out.u2(0);
    for (const fields of [statics, others]) {
      out.u2(fields.length);
      for (const { name, descriptor, isStatic, offset } of fields) {
        out.u4(out.string(name));
        out.u1(basicTypeOf(descriptor));
        if (isStatic) out.values(offset, sizeOf(descriptor), 1);
      }
    }
  }

  private layoutOf(type: JavaClass): InstanceLayout {
    let layout = this.layouts.get(type);
    if (layout) return layout;
    const own = shownFields(type).filter(({ isStatic }) => !isStatic);
    const fields = [
      ...own.map(({ offset, descriptor }) => ({ offset, size: sizeOf(descriptor) })),
      ...(type.superclass ? this.layoutOf(type.superclass).fields : []),
    ];
    this.layouts.set(type, (layout = { fields, bytes: fields.reduce((sum, { size }) => sum + size, 0) }));
    return layout;
  }

  private writeObject(object: number): void {
    const { out } = this;
    const { area, memory, objects } = this.env;
    const type = area.classOfObject(object);
    if (type.component) return this.writeArray(object, type, type.component);
    if (type.name === "java/lang/Class") {
      const mirrored = area.findClassAt(memory.word(object + objects.mirrorClassOffset));
      if (!mirrored?.isPrimitive) return;
    }
    const { fields, bytes } = this.layoutOf(type);
    out.heapRecord(HeapRecord.instance, 4 * WORD + bytes);
    out.u4(object, NO_TRACE, this.idOf(type), bytes);
    for (const { offset, size } of fields) out.values(object + offset, size, 1);
  }

  private writeArray(array: number, type: JavaClass, component: JavaClass): void {
    const { out } = this;
    const length = this.env.memory.int(array + ArrayHeader.length);
    const size = 1 << type.word(ClassRecord.elementShift);
    if (component.isPrimitive) {
      out.heapRecord(HeapRecord.primitiveArray, 3 * WORD + 1 + length * size);
      out.u4(array, NO_TRACE, length);
      out.u1(basicTypeOf(component.descriptor));
    } else {
      out.heapRecord(HeapRecord.referenceArray, 4 * WORD + length * size);
      out.u4(array, NO_TRACE, length, this.idOf(type));
    }
    out.values(array + ArrayHeader.end, size, length);
  }

  /** What neither a thread nor a class's variable explains, such as a resolved constant, is a root of unknown kind. */
  private writeRoots(): void {
    const { area, heap, memory } = this.env;
    const explained = new Set([0]);
    const writeRoot = (kind: number, object: number, ...details: number[]): number => {
      this.out.heapRecord(kind, (1 + details.length) * WORD);
      this.out.u4(object, ...details);
      explained.add(object);
      return object;
    };
    for (const thread of this.threads) {
      writeRoot(HeapRecord.threadRoot, thread.object, thread.id, NO_TRACE + thread.id);
      const depths = new Map<number, number>();
      for (let frames = this.framesOf(thread), depth = 0; frames.next(); depth++) depths.set(frames.fp, depth);
      const frames = this.framesOf(thread);
      updateFrameRoots(area, frames, (object, slot) =>
        slot === undefined ? object : writeRoot(HeapRecord.frameRoot, object, thread.id, depths.get(frames.fp)!),
      );
    }
    for (const type of this.serials.keys()) {
      if (type.loader.isBootstrap && type.arena.isPermanent) writeRoot(HeapRecord.classRoot, this.idOf(type));
      for (const { isStatic, isReference, offset } of shownFields(type))
        if (isStatic && isReference) explained.add(memory.word(offset));
    }
    heap.roots.updateStrong((object) => (explained.has(object) ? object : writeRoot(HeapRecord.unknownRoot, object)));
  }
}
