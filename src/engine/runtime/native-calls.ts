import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { Handle } from "../../classes/objects/handle.js";
import { readValue, type Value } from "../../classes/objects/values.js";
import { Access } from "../../classfile/access-flags.js";
import { slotsOf } from "../../classfile/descriptors.js";
import type { Routine } from "../../control/routine.js";
import { FRAME_HEADER_BYTES, FrameHeader, Link } from "../../memory/frame-layout.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { Monitors } from "../../threads/monitors.js";
import type { Scheduler } from "../../threads/scheduler.js";
import type { StepObserver } from "../stepping.js";
import type { Driver } from "./driver.js";

/** A native method's code. It returns the result, or a routine that will. */
export type NativeFunction = (...args: Value[]) => unknown;

interface Binding {
  readonly method: Method;
  readonly run: NativeFunction;
  readonly types: readonly string[];
  readonly offsets: readonly number[];
  readonly frameBytes: number;
}

function isRoutine(result: unknown): result is Routine<unknown> {
  return typeof result === "object" && result !== null && !(result instanceof Handle);
}

function* asRoutine(code: NativeFunction, args: Value[]): Routine<unknown> {
  const result = code(...args);
  return isRoutine(result) ? yield* result : result;
}

/** Calls native methods: turns a frame's arguments into values and handles, and the outcome back. */
export class NativeCalls {
  observer: StepObserver | undefined;
  private readonly bindings: Binding[] = [];

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly monitors: Monitors,
    private readonly driver: Driver,
  ) {}

  bind(method: Method, code: NativeFunction): void {
    const types = method.argumentTypes.map((type) => type[0]);
    let offset = 0;
    const offsets = types.map((type) => (offset += slotsOf(type) * WORD) - slotsOf(type) * WORD);
    const run = method.is(Access.synchronized) ? this.synchronized(method, code) : code;
    const frameBytes = offset + FRAME_HEADER_BYTES;
    method.setWord(MethodRecord.frameBytes, frameBytes);
    method.setWord(MethodRecord.binding, this.bindings.push({ method, run, types, offsets, frameBytes }) - 1);
  }

  call(fp: number, record: number): void {
    const { area, driver } = this;
    const { method, run, types, offsets, frameBytes } = this.bindings[area.memory.int(record + MethodRecord.binding)];
    const thread = this.scheduler.current;
    thread.stack.top = fp + frameBytes;
    area.memory.setWord(fp + frameBytes + FrameHeader.link, frameBytes | Link.outOfLoop);
    const handleMark = thread.handles.length;
    const args = new Array<Value>(types.length);
    for (let i = 0; i < types.length; i++) args[i] = readValue(area, fp + offsets[i], types[i]);

    let result;
    try {
      result = this.observer ? this.observed(method, run, args) : run(...args);
      if (!isRoutine(result)) driver.setResult(method, result);
    } catch (error) {
      result = driver.failure(error);
    }
    if (isRoutine(result)) driver.start(result, method, fp, handleMark);
    else area.objects.releaseHandles(handleMark);
    driver.unwindIfNeeded("return", fp);
  }

  private observed(method: Method, run: NativeFunction, args: Value[]): unknown {
    return this.observer!.atNative?.(method, args, () => asRoutine(run, args)) ?? run(...args);
  }

  private synchronized(method: Method, code: NativeFunction): NativeFunction {
    return (...args) =>
      this.monitors.synchronizedOn(method.isStatic ? method.holder.mirror : (args[0] as Handle), asRoutine(code, args));
  }
}
