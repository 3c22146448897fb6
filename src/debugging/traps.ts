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
import { type Continuation, type StepObserver, StopFlag } from "../engine/stepping.js";
import { InterpreterGlobals } from "../memory/globals.js";
import { MethodRecord } from "../memory/metadata-layout.js";
import type { NativeEnv } from "../natives/env.js";
import type { JavaThread } from "../threads/java-thread.js";
import { listFrames, walkStack } from "./frames.js";
import { Odometer, stopFlagsAt, stopFlagsOf } from "./stop-map.js";

/** Why a client hears of an instruction. With neither a trap nor a probe there, an alarm is due. */
export interface Hit {
  readonly isTrap: boolean;
  readonly isProbe: boolean;
  readonly isWatched: boolean;
}

/** A debugger. It leaves out what it has no use for. */
export interface TrapClient {
  /** The instructions of a method with code before which it must hear. */
  trapsIn(method: Method): readonly number[];
  /** Whether a method's instructions count on the second odometer. This is asked once, when the method is prepared. */
  watches?(method: Method): boolean;
  /** The instructions of a watched method before which it wants to hear for as long as they are interpreted anyway. */
  probesIn?(method: Method): readonly number[];
  /** Null lets the thread go on at once. A routine holds up this thread, and a promise the whole VM. */
  atTrap(frame: InterpretedFrame, hit: Hit): Routine | Promise<Continuation> | null;
  /** Whether it wants the calls of a native method to go through `aroundNative`. */
  watchesNative?(method: Method): boolean;
  aroundNative?(method: Method, receiver: Handle | null, body: Routine<unknown>): Routine<unknown>;
  /** The thread's turn is over, between two instructions. The routine must suspend. */
  atYield?(): Routine;
  /** An exception has just been thrown. The routine says whether it is still to be. */
  atThrow?(exception: Handle, isAtInstruction: boolean): Routine<boolean> | null;
}

const NONE: readonly number[] = [];
const TRAP = StopFlag.firstTrap;
const PROBE = 2 * TRAP;

/** Keeps the stop map as a client wants it. Methods with traps are interpreted, and all others may be compiled. */
export class Traps implements StepObserver {
  /** They count the instructions that have been interpreted: all, and those of the watched methods. */
  readonly odometer: Odometer;
  readonly watchedOdometer: Odometer;
  /** In the order in which they first ran, without those that have been unloaded. */
  readonly watched = new Set<Method>();
  private client: TrapClient | null = null;
  private isInterpretingAll = false;
  private wanted = new WeakMap<Method, readonly number[]>();
  private readonly flagged = new Set<Method>();
  /** With the entries that they had before. */
  private readonly watchedNatives = new WeakMap<Method, number>();
  /** By thread: the identity hash of its latest exception. */
  private readonly exceptions = new WeakMap<JavaThread, number>();

  constructor(
    private readonly env: NativeEnv,
    private readonly engine: Engine,
  ) {
    this.odometer = new Odometer(env.memory, InterpreterGlobals.instructionsLeft);
    this.watchedOdometer = new Odometer(env.memory, InterpreterGlobals.watchedLeft);
    engine.observeSteps(this);
    env.subscribe({
      classesUnloading: (types) => {
        for (const methods of [this.flagged, this.watched])
          for (const method of methods) if (types.has(method.holder)) methods.delete(method);
      },
    });
  }

  /**
   * Asks the client again about every method, or about those whose traps may have changed. The running thread must unwind
   * before it runs more Java.
   */
  refresh(client: TrapClient | null, methods: Iterable<Method> = this.allMethods()): void {
    [this.client, this.wanted] = [client, new WeakMap()];
    for (const method of methods) {
      if (method.word(MethodRecord.frameBytes) === 0) continue;
      if (method.is(Access.native)) this.chooseEntry(method);
      else if (!method.isNative && method.word(MethodRecord.bytecode) !== 0) {
        if (this.flagged.has(method) || method.isObsolete || this.trapsIn(method).length > 0) this.writeTraps(method);
      }
    }
    this.interpretAll(this.isInterpretingAll);
  }

  /** While this holds, no compiled code is entered, so the odometers miss nothing. */
  interpretAll(isWanted: boolean): void {
    this.isInterpretingAll = isWanted;
    this.engine.jit.interpretOnly(
      this.client && ((method) => isWanted || this.watchedNatives.has(method) || this.trapsIn(method).length > 0),
    );
  }

  removeProbe({ method, bci }: InterpretedFrame): void {
    stopFlagsOf(method)[bci] &= ~PROBE;
  }

  methodPrepared(method: Method): void {
    if (method.isNative) return this.chooseEntry(method);
    const isWatched = this.client?.watches?.(method);
    const flags = stopFlagsOf(method).fill(isWatched ? StopFlag.watched : 0);
    if (isWatched) {
      this.watched.add(method);
      for (const bci of this.client!.probesIn?.(method) ?? NONE) flags[bci] |= PROBE;
    }
    if (this.trapsIn(method).length > 0) this.writeTraps(method);
  }

  atInstruction(frame: InterpretedFrame): Routine | Promise<Continuation> | null {
    const { odometer, watchedOdometer } = this;
    const flags = stopFlagsAt(this.env.memory, frame.pc);
    const isWatched = (flags & StopFlag.watched) !== 0;
    odometer.wind();
    watchedOdometer.wind();
    if (flags < TRAP && !odometer.isDue && !(isWatched && watchedOdometer.isDue)) return null;
    const hit = { isTrap: (flags & TRAP) !== 0, isProbe: (flags & PROBE) !== 0, isWatched };
    return this.client?.atTrap(frame, hit) ?? null;
  }

  atThrow(frame: InterpretedFrame | null, exception: Handle): Routine<boolean> | null {
    const { thread, memory } = this.env;
    if (!this.client?.atThrow) return null;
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
    return this.client?.atYield?.() ?? null;
  }

  atNative(method: Method, args: readonly Value[], body: () => Routine<unknown>): Routine<unknown> | null {
    if (!this.watchedNatives.has(method)) return null;
    return this.client!.aroundNative!(method, method.isStatic ? null : (args[0] as Handle), body());
  }

  private *allMethods(): Iterable<Method> {
    const { area, scheduler } = this.env;
    // Only a stack leads to an obsolete method.
    for (const thread of scheduler.threads.values())
      for (const { method } of listFrames(walkStack(this.env, thread))) yield method;
    for (const { methods } of area.allClasses()) yield* methods;
  }

  private writeTraps(method: Method): void {
    const flags = stopFlagsOf(method);
    const traps = this.trapsIn(method);
    flags.forEach((flag, bci) => (flags[bci] = flag & ~TRAP));
    for (const bci of traps) flags[bci] |= TRAP;
    if (traps.length > 0) this.flagged.add(method);
    else this.flagged.delete(method);
    const intrinsic = method.isObsolete ? -1 : intrinsicIndexOf(method);
    if (intrinsic >= 0) method.setWord(MethodRecord.entry, traps.length > 0 ? Entry.interpret : STUB_COUNT + intrinsic);
  }

  /** A native method that is watched must not be entered through its intrinsic. */
  private chooseEntry(method: Method): void {
    const { watchedNatives } = this;
    const entry = watchedNatives.get(method) ?? method.word(MethodRecord.entry);
    // These switch stacks, or are only a part of some other call.
    const isPlumbing =
      method.isIntrinsic || !method.is(Access.native) || method.holder.name === "jdk/internal/vm/Continuation";
    const isBound = entry !== Entry.firstCall && method.word(MethodRecord.frameBytes) !== 0;
    const isWatched = isBound && !isPlumbing && this.client?.watchesNative?.(method);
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
