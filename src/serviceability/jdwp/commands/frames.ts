import { type Value, writeSlot } from "../../../classes/objects/values.js";
import { localVariableAt } from "../../../classfile/attributes.js";
import { SlotKind } from "../../../classfile/slot-frame.js";
import { fitsSlot, type FrameCopy, readSlots, type Slot, slotKindsOf } from "../../../debugging/frames.js";
import { Halt } from "../../../debugging/suspension.js";
import { canRepeatCall, type PlacedFrame, repeatCall, returnEarly } from "../../../engine/runtime/stack-editing.js";
import { WORD } from "../../../memory/record.js";
import type { NativeEnv } from "../../../natives/env.js";
import { EventKind, fail } from "../constants.js";
import type { Occurrence } from "../event-request.js";
import { checkedValue } from "../packet-reader.js";
import type { CommandSet, Exchange, Session } from "../session.js";
import { currentThreadObject, type DebuggedThread, receiverOf } from "../threads.js";
import { keptFor } from "./invocation.js";

export const frameCommands = (): CommandSet => ({
  1: function getValues(exchange) {
    const { input, out, env } = exchange;
    const { thread, index } = readFrame(exchange);
    const frame = thread.runner ? openFrame(thread, index) : thread.frames()[index];
    const wanted = input.list(() => ({ slot: input.int(), type: input.tag() }));
    out.list(wanted, ({ slot, type }) =>
      thread.runner
        ? out.valueAt(localAddress(env, frame, slot, type), type)
        : out.value(type, frozenLocal(env, frame, slot, type)),
    );
  },

  2: function setValues(exchange) {
    const { input, env } = exchange;
    const { thread, index } = readFrame(exchange);
    const frame = openFrame(thread, index);
    const { method, bci } = frame;
    input.list(() => {
      const [slot, given] = [input.int(), input.taggedValue()];
      const address = localAddress(env, frame, slot, given.type);
      const declared = given.type === "L" && localVariableAt(method.file, method.code, slot, bci);
      writeSlot(
        env.memory,
        address,
        given.type,
        declared ? checkedValue(given, declared.descriptor, method.holder) : given.value,
      );
    });
  },

  3: function thisObject(exchange) {
    const { thread, index } = readFrame(exchange);
    const { env, out } = exchange;
    const { runner } = thread;
    const { method, fp } = thread.frames()[index];
    if (method.isStatic) return out.taggedObject(0);
    if (!runner) return out.value("L", frozenLocal(env, thread.frames()[index], 0, "L"));
    if (!method.isNative) return out.taggedObject(receiverOf(env, thread.openFrames()[index]));
    // A native method's receiver has become its first handle.
    const activation = runner.nativeMethodStack.find(
      ({ serves, frame }) => serves === method && runner.stack.base + frame === fp,
    );
    return out.taggedObject(activation ? runner.handles[activation.handleMark].address : 0);
  },

  4: popFrames,
});

function readFrame({ input, session }: Exchange): { thread: DebuggedThread; index: number } {
  const thread = session.suspendedThread(input.thread());
  const [id, { length }] = [input.id(), thread.frames()];
  return id >= 1 && id <= length ? { thread, index: length - id } : fail("invalidFrame");
}

function openFrame(thread: DebuggedThread, index: number): FrameCopy {
  const frame = thread.frames()[index];
  if (frame.method.isNative || !thread.runner) fail("opaqueFrame");
  return frame.compiled ? thread.openFrames()[index] : frame;
}

function localAddress({ memory }: NativeEnv, frame: PlacedFrame, slot: number, type: string): number {
  const kind = slot >= 0 && slot < frame.method.code.maxLocals ? slotKindsOf(memory, frame)[slot] : SlotKind.unusable;
  if (kind === SlotKind.unusable) fail("invalidSlot");
  return fitsSlot(type, kind) ? frame.fp + slot * WORD : fail("typeMismatch");
}

/** An unmounted virtual thread's frames cannot be deoptimised, so they are read as they are. */
function frozenLocal({ memory, objects }: NativeEnv, frame: FrameCopy, slot: number, type: string): Value {
  if (frame.method.isNative) fail("opaqueFrame");
  const isWanted = ({ index }: Slot) => index === slot && slot < frame.method.code.maxLocals;
  const { kind, low, high, virtual } = readSlots(memory, frame).find(isWanted) ?? fail("invalidSlot");
  if (!fitsSlot(type, kind)) fail("typeMismatch");
  if (virtual) fail("opaqueFrame");
  return kind === SlotKind.reference ? objects.handle(low >>> 0) : (BigInt(high) << 32n) | BigInt(low >>> 0);
}

/** Only a thread that waits between two instructions can be taken elsewhere. */
function haltToLeave({ suspension }: Session, { runner, isOnTop }: DebuggedThread): Halt {
  const halt = runner && isOnTop ? suspension.haltOf(runner) : undefined;
  return halt && halt.place !== "in the VM" && !halt.isBusy && !halt.errand && !halt.exit ? halt : fail("opaqueFrame");
}

function popFrames(exchange: Exchange): void {
  const { env, session, later } = exchange;
  const { thread, index } = readFrame(exchange);
  if (index + 1 === thread.frames().length) fail("noMoreFrames");
  const halt = haltToLeave(session, thread);
  const [callee, caller] = thread.openFrames().slice(index);
  if (!canRepeatCall(thread.runner!, callee, caller)) fail("opaqueFrame");
  const reply = later();
  session.suspension.interject(thread.runner!, function* () {
    const self = session.threadOf(env.objects.handle(currentThreadObject(env)));
    const [callee, caller] = self.frames().slice(index);
    self.exitMonitors(index + 1);
    repeatCall(env.area, env.thread, callee, caller);
    halt.hasDroppedFrames = true;
    for (const { step } of session.reporter.requests.values())
      if (step?.thread === self.object.address) step.startFrom(self.frames());
    reply();
    yield* [];
  });
}

/** The frame returns when the thread is resumed. */
export function forceEarlyReturn({ input, env, session }: Exchange): void {
  const thread = session.suspendedThread(input.thread());
  const { method } = thread.frames().at(0) ?? fail("noMoreFrames");
  const halt = haltToLeave(session, thread);
  const result = keptFor(thread.runner!, checkedValue(input.taggedValue(), method.resultType, method.holder));
  halt.exit = function* () {
    const self = session.threadOf(env.objects.handle(currentThreadObject(env)));
    const [frame] = self.frames();
    const occurrence = (kind: number): Occurrence => ({
      kind,
      type: method.holder,
      frame,
      write(out) {
        out.object(self.object.address).location(frame);
        if (kind === EventKind.methodExitWithValue)
          out.value(method.resultType, method.resultType === "V" ? undefined : (result as Value));
      },
    });
    if (
      !session.isOver &&
      session.reporter.report([EventKind.methodExit, EventKind.methodExitWithValue].map(occurrence))
    )
      yield* session.suspension.wait(new Halt("in the VM"));
    self.exitMonitors(1);
    yield* returnEarly(env.area, env.thread, result);
  };
}
