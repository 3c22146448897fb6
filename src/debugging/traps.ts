import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import { identityHash } from "../classes/objects/identity-hash.js";
import { Op } from "../classfile/opcodes.js";
import type { Routine } from "../control/routine.js";
import type { Engine } from "../engine/engine.js";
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
  /** Null lets the thread go on at once. */
  atTrap(frame: InterpretedFrame): Routine | null;
  /** The same for an exception that has just been thrown. The routine says whether it is still to be. */
  atThrow(frame: InterpretedFrame, exception: Handle): Routine<boolean> | null;
}

const NONE: readonly number[] = [];

/** Keeps the stop map as a client wants it. Methods with traps are interpreted, and all others may be compiled. */
export class Traps implements StepObserver {
  private client: TrapClient | null = null;
  private wanted = new WeakMap<Method, readonly number[]>();
  private readonly flagged = new Set<Method>();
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
        const isPrepared = method.word(MethodRecord.bytecode) !== 0;
        if (isPrepared && (this.flagged.has(method) || method.isObsolete || this.trapsIn(method).length > 0))
          this.methodPrepared(method);
      }
    }
    this.engine.jit.interpretOnly(client && ((method) => this.trapsIn(method).length > 0));
  }

  methodPrepared(method: Method): void {
    const flags = stopFlagsOf(method).fill(0);
    const traps = this.trapsIn(method);
    for (const bci of traps) flags[bci] = StopFlag.firstTrap;
    if (traps.length > 0) this.flagged.add(method);
    else this.flagged.delete(method);
  }

  atInstruction(frame: InterpretedFrame): Routine | null {
    this.counter.askAt(Infinity);
    return stopFlagsAt(this.env.memory, frame.pc) === 0 ? null : (this.client?.atTrap(frame) ?? null);
  }

  atThrow(frame: InterpretedFrame, exception: Handle): Routine<boolean> | null {
    const { thread, memory } = this.env;
    if (!this.client) return null;
    const opcode = frame.method.code.bytecode[frame.bci];
    const hash = identityHash(memory, exception.address);
    const comesFromCallee =
      opcode >= Op.invokevirtual && opcode <= Op.invokedynamic && this.exceptions.get(thread) === hash;
    this.exceptions.set(thread, hash);
    return comesFromCallee ? null : this.client.atThrow(frame, exception);
  }

  private trapsIn(method: Method): readonly number[] {
    if (!this.client || method.isNative || method.isAbstract) return NONE;
    let traps = this.wanted.get(method);
    if (!traps) this.wanted.set(method, (traps = this.client.trapsIn(method)));
    return traps;
  }
}
