// The threads, and the data areas that each has of its own (JVMS §2.5.1, §2.5.2, §2.5.6).
import type { Method } from "../../../classes/method.js";
import { localVariableAt } from "../../../classfile/attributes.js";
import { mnemonicOf } from "../../../classfile/opcodes.js";
import { SlotKind } from "../../../classfile/slot-kinds.js";
import { fitsSlot, type FrameCopy, listFrames, readSlots, walkStack } from "../../../debugging/frames.js";
import { lineOf } from "../../../debugging/steps.js";
import { MethodRecord } from "../../../memory/metadata-layout.js";
import { type Activation, type JavaThread, ThreadStatus } from "../../../threads/java-thread.js";
import { objectOf } from "../../../threads/lock-stack.js";
import type { Vm } from "../../../vm/vm.js";
import type { Focus } from "../../messages.js";
import type { Cell, FrameView, Page, ThreadSummary, ThreadView } from "../../view.js";
import { isProgramClass } from "../program-code.js";
import { methodLabel, methodName } from "./names.js";
import { pageOfList } from "./pages.js";
import type { ValueReader } from "./values.js";
import { lockWantedBy, threadName } from "./waits.js";

/** Of the native method stack. */
const MAX_ACTIVATIONS = 200;

/** The names of `Thread.State`. */
const STATES: Readonly<Record<number, string>> = {
  [ThreadStatus.runnable]: "RUNNABLE",
  [ThreadStatus.blocked]: "BLOCKED",
  [ThreadStatus.waiting]: "WAITING",
  [ThreadStatus.parked]: "WAITING",
  [ThreadStatus.sleeping]: "TIMED_WAITING",
  [ThreadStatus.timedWaiting]: "TIMED_WAITING",
  [ThreadStatus.timedParked]: "TIMED_WAITING",
  [ThreadStatus.terminated]: "TERMINATED",
};

const DESCRIPTORS: Partial<Record<number, string>> = {
  [SlotKind.int]: "I",
  [SlotKind.float]: "F",
  [SlotKind.long]: "J",
  [SlotKind.double]: "D",
};

/** The values in a frame. A local that holds nothing yet is missing. */
export interface Slots {
  readonly locals: ReadonlyMap<number, Cell>;
  readonly operands: readonly Cell[];
}

export interface Frame {
  readonly method: Method;
  readonly bci: number;
  readonly depth: number;
  readonly isCompiled: boolean;
  readonly slots: Slots | null;
}

export function isProgramThread(vm: Vm, thread: JavaThread): boolean {
  for (const frames = walkStack(vm, thread); thread.isDaemon && frames.next();)
    if (isProgramClass(frames.method.holder)) return true;
  return !thread.isDaemon;
}

export function summarizeThread(reader: ValueReader, thread: JavaThread, isCurrent: boolean): ThreadSummary {
  const { vm } = reader;
  const obstacle = lockWantedBy(vm, thread);
  // A thread that waits on a monitor keeps it on its lock stack, but does not own it.
  const held = [...new Set(Array.from(thread.locks.entries, objectOf))].filter((object) => object !== obstacle?.object);
  return {
    id: thread.id,
    name: threadName(vm, thread),
    state: STATES[thread.status],
    isCurrent,
    isProgram: isProgramThread(vm, thread),
    holds: held.map((object) => reader.reference("", object)),
    waitsFor: obstacle && {
      monitor: reader.reference("", obstacle.object),
      owner: obstacle.owner ? threadName(vm, obstacle.owner) : null,
      isWaiting: thread.status === ThreadStatus.waiting || thread.status === ThreadStatus.timedWaiting,
    },
  };
}

/** A page of a stack's frames, and the top one. Of the JDK's, only the top one is opened unless the user wants to see them. */
export function readFrames(
  reader: ValueReader,
  thread: JavaThread,
  { showsJdk, firsts }: Focus,
): { page: Page<Frame>; top?: Frame } {
  const { changes } = reader;
  const all = listFrames(walkStack(reader.vm, thread));
  const earlierHeight = Number(changes.before.get(`${thread.id}`));
  changes.note(`${thread.id}`, `${all.length}`);
  const describe = (frame: FrameCopy, depth: number): Frame => {
    const { method, bci, compiled } = frame;
    const closed = { method, bci, depth, isCompiled: compiled !== null, slots: null };
    if (method.isNative || !(showsJdk || isProgramClass(method.holder) || depth === 0)) return closed;
    const height = all.length - depth;
    const key = `${thread.id}/${height}`;
    changes.note(key, `${method.address}`);
    const wasInSight = changes.before.has(key) || height > earlierHeight;
    return { ...closed, slots: describeSlots(reader, frame, `${key}/${method.address}`, wasInSight) };
  };
  return { page: pageOfList(all, firsts?.frames, describe), top: all[0] && describe(all[0], 0) };
}

function describeSlots(reader: ValueReader, frame: FrameCopy, frameKey: string, wasInSight: boolean): Slots {
  const { method, bci } = frame;
  const locals = new Map<number, Cell>();
  const operands: Cell[] = [];
  const hasNames = method.code.attributes.some(({ name }) => name === "LocalVariableTable");
  for (const slot of readSlots(reader.vm.memory, frame)) {
    const { index, kind } = slot;
    const isLocal = index < method.code.maxLocals;
    const variable = isLocal ? localVariableAt(method.file, method.code, index, bci) : undefined;
    const name = variable?.name ?? (index === 0 && !method.isStatic && !hasNames ? "this" : "");
    const descriptor = variable && fitsSlot(variable.descriptor, kind) ? variable.descriptor : DESCRIPTORS[kind];
    const cell =
      kind >= SlotKind.returnAddress
        ? { name, type: "returnAddress", text: String(slot.low) }
        : reader.slot(name, slot, descriptor);
    const marked = reader.marked(cell, `${frameKey}/${index}`, wasInSight);
    if (isLocal) locals.set(index, { ...marked, slot: index });
    else operands.push(marked);
  }
  return { locals, operands };
}

export function describeThread(thread: JavaThread, frames: Page<Frame>, top?: Frame): ThreadView {
  return {
    id: thread.id,
    frames: { ...frames, items: frames.items.map(describeFrame) },
    pc:
      !top || top.method.isNative
        ? null
        : {
            method: methodName(top.method),
            bci: top.bci,
            mnemonic: mnemonicOf(top.method.code.bytecode[top.bci]),
            address: top.isCompiled ? null : top.method.word(MethodRecord.bytecode) + top.bci,
          },
    nativeStack: thread.nativeMethodStack.slice(-MAX_ACTIVATIONS).map(describeActivation).reverse(),
  };
}

function describeFrame({ method, bci, depth, isCompiled, slots }: Frame): FrameView {
  return {
    method: methodLabel(method),
    kind: method.isNative ? "native" : isCompiled ? "compiled" : "interpreted",
    isProgram: isProgramClass(method.holder),
    depth,
    bci,
    line: lineOf(method, bci),
    slots: slots && {
      locals: [...slots.locals.values()],
      operands: slots.operands.map((cell) =>
        cell.object ? { ...cell, type: "reference", contents: undefined } : cell,
      ),
    },
  };
}

function describeActivation({ serves, callee }: Activation): ThreadView["nativeStack"][number] {
  return {
    activity:
      typeof serves === "object"
        ? ["nativeMethod", methodName(serves)]
        : [serves === "thread" ? "threadStart" : "vmService"],
    callee: callee && methodName(callee),
  };
}
