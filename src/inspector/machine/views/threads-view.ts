// The threads, and the data areas that each has of its own (JVMS §2.5.1, §2.5.2, §2.5.6).
import type { Method } from "../../../classes/method.js";
import { localVariableAt } from "../../../classfile/attributes.js";
import { mnemonicOf } from "../../../classfile/opcodes.js";
import { SlotKind } from "../../../classfile/slot-kinds.js";
import { fitsSlot, slotKindsOf } from "../../../debugging/frames.js";
import { lineOf } from "../../../debugging/steps.js";
import { MethodRecord } from "../../../memory/metadata-layout.js";
import { WORD } from "../../../memory/record.js";
import { FrameWalker } from "../../../threads/frames.js";
import { type Activation, type JavaThread, ThreadStatus } from "../../../threads/java-thread.js";
import { objectOf } from "../../../threads/lock-stack.js";
import type { Vm } from "../../../vm/vm.js";
import type { Cell, FrameView, ThreadSummary, ThreadView } from "../../view.js";
import { isProgramClass } from "../program-code.js";
import { methodLabel, methodName } from "./names.js";
import type { ValueReader } from "./values.js";

const MAX_FRAMES = 40;
const MAX_LOCALS = 64;
const MAX_MONITORS = 8;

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

/** The values in an interpreted frame. A local that holds nothing yet is missing. */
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

const walk = ({ area, scheduler }: Vm, thread: JavaThread) =>
  new FrameWalker(area, scheduler.stackMaps, thread.stack.top);

function threadName(vm: Vm, thread: JavaThread): string {
  const name = thread.object && vm.memory.word(thread.object + vm.scheduler.threadField("name"));
  return name === 0 ? "main" : vm.objects.strings.read(name, 40);
}

export function isProgramThread(vm: Vm, thread: JavaThread): boolean {
  for (const frames = walk(vm, thread); thread.isDaemon && frames.next();)
    if (isProgramClass(frames.method.holder)) return true;
  return !thread.isDaemon;
}

export function summarizeThread(reader: ValueReader, thread: JavaThread, isCurrent: boolean): ThreadSummary {
  const { vm } = reader;
  const wanted = thread.monitorObject?.address ?? 0;
  // A thread that waits on a monitor keeps it on its lock stack, but does not own it.
  const held = [...new Set(Array.from(thread.locks.entries, objectOf))].filter((object) => object !== wanted);
  const owner = wanted === 0 ? undefined : vm.monitors.ownerOf(wanted);
  return {
    id: thread.id,
    name: threadName(vm, thread),
    state: STATES[thread.status],
    isCurrent,
    isProgram: isProgramThread(vm, thread),
    holds: held.slice(0, MAX_MONITORS).map((object) => reader.reference("", object)),
    waitsFor:
      wanted === 0
        ? null
        : {
            monitor: reader.reference("", wanted),
            owner: owner ? threadName(vm, owner) : null,
            isWaiting: thread.status !== ThreadStatus.blocked,
          },
  };
}

/** The top frames of a stack. The JDK's are opened only if `opensJdk`, and only a few of them are listed in a row otherwise. */
export function readFrames(
  reader: ValueReader,
  thread: JavaThread,
  opensJdk: boolean,
): { frames: Frame[]; leftOut: number } {
  const frames: Frame[] = [];
  let depth = 0;
  for (const walker = walk(reader.vm, thread); walker.next(); depth++) {
    if (frames.length >= MAX_FRAMES) continue;
    const { method, bci, stackMap } = walker;
    const isOpen = !method.isNative && !stackMap && (opensJdk || isProgramClass(method.holder) || depth === 0);
    const slots = isOpen
      ? readSlots(reader, walker, `${thread.id}/${walker.fp - thread.stack.base}/${method.address}`, `${thread.id}`)
      : null;
    frames.push({ method, bci, depth, isCompiled: stackMap !== null, slots });
  }
  reader.changes.note(`${thread.id}`, "");
  return { frames, leftOut: depth - frames.length };
}

function readSlots(reader: ValueReader, walker: FrameWalker, frameKey: string, threadKey: string): Slots {
  const { method, bci, fp } = walker;
  const { maxLocals } = method.code;
  const locals = new Map<number, Cell>();
  const operands: Cell[] = [];
  const hasNames = method.code.attributes.some(({ name }) => name === "LocalVariableTable");
  slotKindsOf(reader.vm.memory, walker).forEach((kind, slot) => {
    if (kind === SlotKind.unusable || (slot < maxLocals && locals.size >= MAX_LOCALS)) return;
    const address = fp + slot * WORD;
    const variable = slot < maxLocals ? localVariableAt(method.holder.file, method.code, slot, bci) : undefined;
    const name =
      slot >= maxLocals
        ? ""
        : (variable?.name ?? (slot === 0 && !method.isStatic && !hasNames ? "this" : `slot ${slot}`));
    // The verifier does not check the table, so its types count only where they agree with the slot's.
    const descriptor = variable && fitsSlot(variable.descriptor, kind) ? variable.descriptor : DESCRIPTORS[kind];
    const cell =
      kind >= SlotKind.returnAddress
        ? { name, type: "returnAddress", text: String(reader.vm.memory.word(address)) }
        : reader.cell(name, address, descriptor);
    const marked = reader.marked(cell, `${frameKey}/${slot}`, threadKey);
    if (slot < maxLocals) locals.set(slot, marked);
    else operands.push(marked);
  });
  return { locals, operands };
}

export function describeThread(thread: JavaThread, frames: readonly Frame[], framesLeftOut: number): ThreadView {
  const top = frames.at(0);
  return {
    id: thread.id,
    frames: frames.map(describeFrame),
    framesLeftOut,
    pc:
      !top || top.method.isNative
        ? null
        : {
            method: methodName(top.method),
            bci: top.bci,
            mnemonic: mnemonicOf(top.method.code.bytecode[top.bci]),
            address: top.isCompiled ? null : top.method.word(MethodRecord.bytecode) + top.bci,
          },
    nativeStack: thread.nativeMethodStack.slice(-MAX_FRAMES).map(describeActivation).reverse(),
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
      operands: slots.operands.map((cell) => (cell.object ? { ...cell, type: "reference" } : cell)),
    },
  };
}

function describeActivation({ serves, callee }: Activation): string {
  const what =
    typeof serves === "object"
      ? `native ${methodName(serves)}`
      : serves === "thread"
        ? "the VM's start of the thread"
        : "the VM, for an instruction";
  return callee ? `${what}, calling ${methodName(callee)}` : what;
}
