import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import { identityHash } from "../classes/objects/identity-hash.js";
import type { Value } from "../classes/objects/values.js";
import { Access } from "../classfile/access-flags.js";
import { Op } from "../classfile/opcodes.js";
import type { Routine } from "../control/routine.js";
import type { Engine } from "../engine/engine.js";
import { intrinsicIndexOf } from "../engine/intrinsics/intrinsics.js";
import { Entry, STUB_COUNT } from "../engine/linkage.js";
import type { InterpretedFrame } from "../engine/runtime/interpreted-frame.js";
import { type StepObserver, StopFlag } from "../engine/stepping.js";
import { InterpreterGlobals } from "../memory/globals.js";
import { MethodRecord } from "../memory/metadata-layout.js";
import type { NativeEnv } from "../natives/env.js";
import { FrameWalker } from "../threads/frames.js";
import type { JavaThread } from "../threads/java-thread.js";
import { listFrames } from "./frames.js";
import { Odometer, stopFlagsAt, stopFlagsOf } from "./stop-map.js";

/** A debugger that lets the other threads run on while one is at a trap. */
export interface TrapClient {
  /** The instructions of a method with code before which it wants to hear. */
  trapsIn(method: Method): readonly number[];
  /** Whether it wants the calls of a native method to go through `aroundNative`. */
  watchesNative(method: Method): boolean;
  aroundNative(method: Method, receiver: Handle | null, body: Routine<unknown>): Routine<unknown>;
  /** The thread's turn is over, between two instructions. The routine must suspend. */
  atYield(): Routine;
  /** Null lets the thread go on at once. */
  atTrap(frame: InterpretedFrame): Routine | null;
  /** The same for an exception that has just been thrown. The routine says whether it is still to be. */
  atThrow(exception: Handle, isAtInstruction: boolean): Routine<boolean> | null;
}

const NONE: readonly number[] = [];

/** Keeps the stop map as a client wants it. Methods with traps are interpreted, and all others may be compiled. */
export class Traps implements StepObserver {
  private client: TrapClient | null = null;
  private wanted = new WeakMap<Method, readonly number[]>();
  private readonly flagged = new Set<Method>();
  /** With the entries that they had before. */
  private readonly watchedNatives = new WeakMap<Method, number>();
  private readonly counter: Odometer;
  /** By thread: the identity hash of its latest exception. */
  private readonly exceptions = new WeakMap<JavaThread, number>();

  constructor(
    private readonly env: NativeEnv,
    private readonly engine: Engine,
  ) {
    this.counter = new Odometer(env.memory, InterpreterGlobals.instructionsLeft);
    this.counter.askAt(Infinity);
    engine.observeSteps(this);
    env.subscribe({
      classesUnloading: (types) =>
        this.flagged.forEach((method) => types.has(method.holder) && this.flagged.delete(method)),
    });
  }

  /** Asks the client again about every method. The running thread must unwind before it runs more Java. */
  refresh(client: TrapClient | null): void {
    const { area, scheduler } = this.env;
    [this.client, this.wanted] = [client, new WeakMap()];
    // Only a stack leads to an obsolete method.
    const running = [...scheduler.threads.values()].flatMap(({ stack }) =>
      listFrames(new FrameWalker(area, scheduler.stackMaps, stack.top)),
    );
    for (const methods of [running.map(({ method }) => method), ...area.allClasses().map(({ methods }) => methods)]) {
      for (const method of methods) {
        if (method.word(MethodRecord.frameBytes) === 0) continue;
        const hasTraps =
          method.word(MethodRecord.bytecode) !== 0 &&
          (this.flagged.has(method) || method.isObsolete || this.trapsIn(method).length > 0);
        if (hasTraps || method.is(Access.native)) this.methodPrepared(method);
      }
    }
    this.engine.jit.interpretOnly(
      client && ((method) => this.watchedNatives.has(method) || this.trapsIn(method).length > 0),
    );
  }

  methodPrepared(method: Method): void {
    if (method.isNative) return this.chooseEntry(method);
    const flags = stopFlagsOf(method).fill(0);
    const traps = this.trapsIn(method);
    for (const bci of traps) flags[bci] = StopFlag.firstTrap;
    if (traps.length > 0) this.flagged.add(method);
    else this.flagged.delete(method);
    const intrinsic = method.isObsolete ? -1 : intrinsicIndexOf(method);
    if (intrinsic >= 0) method.setWord(MethodRecord.entry, traps.length > 0 ? Entry.interpret : STUB_COUNT + intrinsic);
  }

  atInstruction(frame: InterpretedFrame): Routine | null {
    this.counter.askAt(Infinity);
    return stopFlagsAt(this.env.memory, frame.pc) === 0 ? null : (this.client?.atTrap(frame) ?? null);
  }

  atThrow(frame: InterpretedFrame | null, exception: Handle): Routine<boolean> | null {
    const { thread, memory } = this.env;
    if (!this.client) return null;
    const opcode = frame ? frame.method.code.bytecode[frame.bci] : Op.invokestatic;
    const hash = identityHash(memory, exception.address);
    const comesFromCallee =
      opcode >= Op.invokevirtual && opcode <= Op.invokedynamic && this.exceptions.get(thread) === hash;
    this.exceptions.set(thread, hash);
    const report = comesFromCallee ? null : this.client.atThrow(exception, frame !== null);
    return report && this.stillThrowing(report, hash);
  }

  /** What a debugger calls meanwhile may throw too. */
  private *stillThrowing(report: Routine<boolean>, hash: number): Routine<boolean> {
    const isThrown = yield* report;
    this.exceptions.set(this.env.thread, hash);
    return isThrown;
  }

  atYield(): Routine | null {
    return this.client?.atYield() ?? null;
  }

  atNative(method: Method, args: readonly Value[], body: () => Routine<unknown>): Routine<unknown> | null {
    if (!this.watchedNatives.has(method)) return null;
    return this.client!.aroundNative(method, method.isStatic ? null : (args[0] as Handle), body());
  }

  /** A native method that is watched must not be entered through its intrinsic. */
  private chooseEntry(method: Method): void {
    const { watchedNatives } = this;
    const entry = watchedNatives.get(method) ?? method.word(MethodRecord.entry);
    // These switch stacks, or are only a part of some other call.
    const isPlumbing =
      method.isIntrinsic || !method.is(Access.native) || method.holder.name === "jdk/internal/vm/Continuation";
    const isBound = entry !== Entry.firstCall && method.word(MethodRecord.frameBytes) !== 0;
    const isWatched = isBound && !isPlumbing && this.client?.watchesNative(method);
    if (isWatched) watchedNatives.set(method, entry);
    else watchedNatives.delete(method);
    method.setWord(MethodRecord.entry, isWatched ? Entry.native : entry);
  }

  private trapsIn(method: Method): readonly number[] {
    if (!this.client || method.isNative || method.isAbstract) return NONE;
    let traps = this.wanted.get(method);
    if (!traps) this.wanted.set(method, (traps = this.client.trapsIn(method)));
    return traps;
  }
}
