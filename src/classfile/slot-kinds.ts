/**
 * Finds what each slot of a frame holds before each instruction of a verified method. Frames are not cleared on entry,
 * so a slot has a kind only if it has it on every path. The collector's roots are the slots of kind `reference`.
 */
import { Access } from "./access-flags.js";
import {
  branchTarget,
  fallsThrough,
  instructionLength,
  isStore,
  jumpTargets,
  localAccess,
  localIndex,
  widenedOpcode,
} from "./bytecode.js";
import type { ClassFile, Code, MethodInfo } from "./class-file.js";
import type { ConstantPool } from "./constant-pool.js";
import { parseMethodDescriptor } from "./descriptors.js";
import { flowOf } from "./opcodes.js";
import { isTwoSlots, SlotFrame, SlotKind } from "./slot-frame.js";

export { SlotKind };

export interface SlotAnalysis {
  /**
   * The `SlotKind` of each local, then of each slot of the operand stack, before the reachable instruction at `bci`.
   * Inside a subroutine that depends on who called it, so `readSlot` is asked for the frame's return addresses:
   * each is the bci after a `jsr`. Do not change the result.
   */
  kindsAt(bci: number, readSlot: (index: number) => number): Uint8Array;
}

/** The method must have code. */
export function analyzeSlots(file: ClassFile, method: MethodInfo): SlotAnalysis {
  return new Dataflow(file.pool, method, method.code!);
}

interface Subroutine {
  /** The kind of its return addresses. */
  readonly address: number;
  /** The frame before each `jsr` to it, by the bci after that `jsr`. */
  readonly callers: Map<number, SlotFrame>;
  /** The frame at each `ret` from it, by bci. */
  readonly exits: Map<number, SlotFrame>;
}

class Dataflow implements SlotAnalysis {
  /** 1 where a basic block starts. The same handlers cover all of a block. */
  private readonly leaders: Uint8Array;
  private readonly entryFrames = new Map<number, SlotFrame>();
  private readonly pending = new Set<number>();
  private readonly subroutinesByEntry = new Map<number, Subroutine>();
  private readonly subroutinesByAddress: Subroutine[] = [];
  private readonly answers = new Map<number, Uint8Array>();
  private readonly capacity: number;

  constructor(
    private readonly pool: ConstantPool,
    method: MethodInfo,
    private readonly code: Code,
  ) {
    const localCount = localsInUse(code);
    this.capacity = localCount + Math.min(code.maxStack, 2 * code.bytecode.length);
    this.leaders = findLeaders(code);
    this.flowTo(0, initialFrame(method, localCount));
    for (const leader of this.pending) {
      this.pending.delete(leader);
      this.runBlock(leader);
    }
  }

  kindsAt(bci: number, readSlot: (index: number) => number): Uint8Array {
    const known = this.answers.get(bci);
    if (known) return known;
    const frame = this.frameAt(bci);
    const dependsOnCaller = frame.subroutines.length > 0;
    if (dependsOnCaller) this.addCallersKinds(frame, readSlot);
    const kinds = new Uint8Array(this.slotNumber(frame, frame.size));
    for (let slot = 0; slot < frame.size; slot++) {
      kinds[this.slotNumber(frame, slot)] = Math.min(frame.kinds[slot], SlotKind.returnAddress);
    }
    if (!dependsOnCaller) this.answers.set(bci, kinds);
    return kinds;
  }

  /** Where a slot is in the real frame, which also has the locals that no instruction names. */
  private slotNumber({ localCount }: SlotFrame, slot: number): number {
    return slot < localCount ? slot : slot - localCount + this.code.maxLocals;
  }

  private frameAt(bci: number): SlotFrame {
    const { bytecode } = this.code;
    let at = this.leaders.lastIndexOf(1, bci);
    const frame = this.entryFrames.get(at)?.copy(this.capacity);
    if (!frame) throw new Error(`No path reaches bci ${bci}`);
    for (; at < bci; at += instructionLength(bytecode, at)) frame.execute(this.pool, bytecode, at);
    return frame;
  }

  private flowTo(leader: number, frame: SlotFrame): void {
    const known = this.entryFrames.get(leader);
    if (!known) this.entryFrames.set(leader, frame.copy());
    if (!known || known.merge(frame)) this.pending.add(leader);
  }

  private runBlock(leader: number): void {
    const { bytecode } = this.code;
    const frame = this.entryFrames.get(leader)!.copy(this.capacity);
    const handlers = this.code.handlers.filter(({ startPc, endPc }) => startPc <= leader && leader < endPc);
    let localsChanged = true;
    for (let bci = leader; ;) {
      if (localsChanged && handlers.length > 0) {
        const caught = frame.copy(this.capacity);
        caught.size = caught.localCount;
        caught.push("A");
        for (const { handlerPc } of handlers) this.flowTo(handlerPc, caught);
      }
      const opcode = widenedOpcode(bytecode, bci);
      const flow = flowOf(opcode);
      const next = bci + instructionLength(bytecode, bci);
      if (flow === "jsr") return this.call(branchTarget(bytecode, bci), next, frame);
      if (flow === "ret") return this.exit(bci, frame);
      frame.execute(this.pool, bytecode, bci);
      if (flow !== "next") for (const target of jumpTargets(bytecode, bci)) this.flowTo(target, frame);
      if (!fallsThrough(opcode)) return;
      if (this.leaders[next]) return this.flowTo(next, frame);
      localsChanged = isStore(opcode);
      bci = next;
    }
  }

  private call(entry: number, returnBci: number, frame: SlotFrame): void {
    let subroutine = this.subroutinesByEntry.get(entry);
    if (!subroutine) {
      const address = SlotKind.returnAddress + this.subroutinesByEntry.size;
      subroutine = { address, callers: new Map(), exits: new Map() };
      this.subroutinesByEntry.set(entry, subroutine);
      this.subroutinesByAddress[address] = subroutine;
    }
    const { address, callers, exits } = subroutine;
    const caller = frame.copy();
    callers.set(returnBci, caller);
    for (const exit of exits.values()) this.resume(address, exit, caller, returnBci);
    frame.kinds[frame.size++] = address;
    frame.subroutines = frame.subroutines.filter((active) => active.address !== address);
    frame.subroutines.push({ address, written: new Set() });
    this.flowTo(entry, frame);
  }

  private exit(bci: number, frame: SlotFrame): void {
    const { address, callers, exits } = this.subroutinesByAddress[frame.kinds[localIndex(this.code.bytecode, bci)]];
    exits.set(bci, frame);
    for (const [returnBci, caller] of callers) this.resume(address, frame, caller, returnBci);
  }

  /** JVMS §4.10.2.5: after a `ret`, the locals that the subroutine left alone are as that caller had them. */
  private resume(address: number, exit: SlotFrame, caller: SlotFrame, returnBci: number): void {
    const written = exit.subroutines.find((active) => active.address === address)?.written;
    const frame = exit.copy();
    frame.subroutines = written ? resumedSubroutines(caller, written) : [];
    if (written) restoreLocals(frame, caller, written);
    this.flowTo(returnBci, frame);
  }

  /** Adds what the actual callers know of the locals that their subroutines leave alone, from the innermost outwards. */
  private addCallersKinds(frame: SlotFrame, readSlot: (index: number) => number): void {
    const inUse = frame.kinds.subarray(0, frame.size);
    const seen = new Set<number>();
    for (let active = frame.subroutines.pop(); active; active = frame.subroutines.pop()) {
      const slot = inUse.indexOf(active.address);
      // Without its address a subroutine cannot return, so what only its caller knew is never read again.
      if (slot < 0 || seen.has(active.address)) continue;
      seen.add(active.address);
      const caller = this.subroutinesByAddress[active.address].callers.get(readSlot(this.slotNumber(frame, slot)))!;
      restoreLocals(frame, caller, active.written);
      frame.subroutines.push(...resumedSubroutines(caller, active.written));
    }
  }
}

function restoreLocals(frame: SlotFrame, caller: SlotFrame, written: Set<number>): void {
  for (let slot = 0; slot < frame.localCount; slot++) {
    const kind = caller.kinds[slot];
    const isIntact = !written.has(slot) && !(isTwoSlots(kind) && written.has(slot + 1));
    if (isIntact && kind !== SlotKind.unusable) frame.kinds[slot] = kind;
  }
}

/** The subroutines that `caller` is in, once its callee has written `written`. */
function resumedSubroutines(caller: SlotFrame, written: Set<number>): SlotFrame["subroutines"] {
  return caller.subroutines.map((outer) => ({ ...outer, written: new Set([...outer.written, ...written]) }));
}

/** No method has more slots of arguments than this (JVMS §4.3.3), and few have more locals. */
const FEW_LOCALS = 256;

/** At most `maxLocals`, which a small method can set to 65,535 at no cost to itself. */
function localsInUse({ bytecode, maxLocals }: Code): number {
  if (maxLocals <= FEW_LOCALS) return maxLocals;
  let count = FEW_LOCALS;
  for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) {
    const access = localAccess(bytecode, bci);
    if (access) count = Math.max(count, access.index + access.slots);
  }
  return Math.min(count, maxLocals);
}

/** How many slots the analysis keeps for a method with very many locals, so that the verifier can set a limit. */
export function sizeOfAnalysis(code: Code): number {
  return code.maxLocals <= FEW_LOCALS ? 0 : localsInUse(code) * findLeaders(code).reduce((sum, flag) => sum + flag);
}

function initialFrame(method: MethodInfo, localCount: number): SlotFrame {
  const frame = new SlotFrame(localCount, new Uint16Array(localCount), 0, []);
  if (!(method.accessFlags & Access.static)) frame.push("A");
  for (const parameter of parseMethodDescriptor(method.descriptor).parameters) frame.push(parameter);
  frame.size = localCount;
  return frame;
}

function findLeaders({ bytecode, handlers }: Code): Uint8Array {
  const leaders = new Uint8Array(bytecode.length + 1);
  leaders[0] = 1;
  for (const { startPc, endPc, handlerPc } of handlers) leaders[startPc] = leaders[endPc] = leaders[handlerPc] = 1;
  for (let bci = 0, next; bci < bytecode.length; bci = next) {
    next = bci + instructionLength(bytecode, bci);
    if (flowOf(widenedOpcode(bytecode, bci)) === "next") continue;
    leaders[next] = 1;
    for (const target of jumpTargets(bytecode, bci)) leaders[target] = 1;
  }
  return leaders;
}
