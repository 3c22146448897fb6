import { resolvingFor } from "../../classes/class-version.js";
import type { Field } from "../../classes/field.js";
import { linkFieldEntry } from "../../classes/linking/member-use.js";
import type { Method } from "../../classes/method.js";
import type { Handle } from "../../classes/objects/handle.js";
import type { Value } from "../../classes/objects/values.js";
import { constantIndex, instructionLength, instructionsOf, jumpTargets } from "../../classfile/bytecode.js";
import { ReferenceKind } from "../../classfile/constant-pool.js";
import { slotsOf } from "../../classfile/descriptors.js";
import { flowOf, Op } from "../../classfile/opcodes.js";
import type { Routine } from "../../control/routine.js";
import { catchPlaceOf, listFrames, operandAddress } from "../../debugging/frames.js";
import { Halt } from "../../debugging/suspension.js";
import type { TrapClient } from "../../debugging/traps.js";
import { InterpretedFrame } from "../../engine/runtime/interpreted-frame.js";
import type { PlacedFrame } from "../../engine/runtime/stack-editing.js";
import type { NativeEnv } from "../../natives/env.js";
import type { JavaThread } from "../../threads/java-thread.js";
import { EventKind } from "./constants.js";
import type { EventRequest, Occurrence } from "./event-request.js";
import type { PacketWriter } from "./packet-writer.js";
import { currentFormOf } from "./registry.js";
import type { Reporter } from "./reporter.js";
import { currentThreadObject } from "./threads.js";

const isFieldInstruction = (opcode: number): boolean => opcode >= Op.getstatic && opcode <= Op.putfield;
const kindOfFieldUse = (opcode: number): number =>
  opcode === Op.getstatic || opcode === Op.getfield ? EventKind.fieldAccess : EventKind.fieldModification;

const CALL_KINDS: readonly number[] = [EventKind.methodEntry, EventKind.methodExit, EventKind.methodExitWithValue];

/** The events that come of running code: where their traps go, and what is reported at one. */
export class CodeEvents implements TrapClient {
  /** By thread: the frame that is at a branch to its method's start, which is no entry. */
  private readonly loopingFrames = new WeakMap<JavaThread, number>();

  constructor(
    private readonly env: NativeEnv,
    private readonly reporter: Reporter,
  ) {}

  trapsIn(method: Method): number[] {
    return [...this.reporter.requests.values()].flatMap((request) => trapsFor(request, method));
  }

  watchesNative({ holder }: Method): boolean {
    return [...this.reporter.requests.values()].some(
      (request) => CALL_KINDS.includes(request.kind) && request.mayAccept(holder),
    );
  }

  *aroundNative(method: Method, receiver: Handle | null, body: Routine<unknown>): Routine<unknown> {
    const { reporter, env } = this;
    if (reporter.isOwnThread) return yield* body;
    const occurrence = (kind: number, writeMore?: (out: PacketWriter) => unknown): Occurrence => ({
      ...this.at(listFrames(env.frames())[0], kind, writeMore),
      owner: receiver?.address ?? 0,
    });
    if (reporter.report([occurrence(EventKind.methodEntry)])) yield* reporter.suspension.wait(new Halt("in the VM"));
    const given = yield* body;
    const result =
      typeof given === "string"
        ? env.objects.newString(given)
        : given === null
          ? env.objects.null
          : (given as Value | undefined);
    const exits = [
      occurrence(EventKind.methodExit),
      occurrence(EventKind.methodExitWithValue, (out) => out.value(method.resultType, result)),
    ];
    if (reporter.report(exits)) yield* reporter.suspension.wait(new Halt("in the VM"));
    return result;
  }

  atYield(): Routine {
    return this.reporter.suspension.wait(new Halt("at a poll"));
  }

  atTrap({ method, bci, fp }: InterpretedFrame): Routine | null {
    const { env, reporter } = this;
    if (reporter.isOwnThread) return null;
    const frame = { method, bci, fp };
    const { bytecode } = method.code;
    const offset = fp - env.thread.stack.base;
    const isEntry = bci === 0 && this.loopingFrames.get(env.thread) !== offset;
    this.loopingFrames.set(env.thread, jumpTargets(bytecode, bci).includes(0) ? offset : -1);
    const occurrences = [
      ...(isEntry ? [this.at(frame, EventKind.methodEntry)] : []),
      this.at(frame, EventKind.step),
      this.at(frame, EventKind.breakpoint),
    ];
    if (flowOf(bytecode[bci]) === "return") {
      const result = operandAddress(env.memory, frame, slotsOf(method.resultType));
      occurrences.push(
        this.at(frame, EventKind.methodExit),
        this.at(frame, EventKind.methodExitWithValue, (out) => out.valueAt(result, method.resultType)),
      );
    }
    const mustWait = reporter.report(occurrences);
    return mustWait || this.isWatched(frame) ? this.stopAtTrap(mustWait) : null;
  }

  atThrow(exception: Handle, isAtInstruction: boolean): Routine<boolean> | null {
    const { env, reporter } = this;
    const frames = reporter.isAskedFor(EventKind.exception) ? listFrames(env.frames()) : [];
    if (frames.length === 0) return null;
    const place = catchPlaceOf(exception.class, frames);
    const occurrence = this.at(frames[0], EventKind.exception, (out) =>
      out.taggedObject(exception.address).location(place),
    );
    const mustWait = reporter.report([
      { ...occurrence, exception: { type: exception.class, isCaught: place !== null } },
    ]);
    return mustWait ? this.stop(isAtInstruction ? "at an instruction" : "in the VM") : null;
  }

  /** Whether the thread is still where it was. */
  private *stop(place: Halt["place"] = "at an instruction"): Routine<boolean> {
    const halt = new Halt(place);
    yield* this.reporter.suspension.wait(halt);
    return !halt.hasDroppedFrames;
  }

  private isWatched({ method, bci }: PlacedFrame): boolean {
    return [...this.reporter.requests.values()].some(({ field }) => field && namesField(method, bci, field));
  }

  /** The instruction has yet to run, so a watchpoint that is set during the stop counts. */
  private *stopAtTrap(mustWait: boolean): Routine {
    const { area, thread } = this.env;
    if (mustWait && !(yield* this.stop())) return;
    const top = new InterpretedFrame(area, thread.stack);
    if (!this.isWatched(top)) return;
    const { bytecode } = top.method.code;
    const opcode = bytecode[top.bci];
    const kind = opcode >= Op.getfield ? ReferenceKind.getField : ReferenceKind.getStatic;
    const field = yield* resolvingFor(top.method, linkFieldEntry(top.method, constantIndex(bytecode, top.bci), kind));
    const { method, bci, fp } = top.again;
    if (this.reporter.report(this.fieldUse({ method, bci, fp }, opcode, field))) yield* this.stop();
  }

  private fieldUse(frame: PlacedFrame, opcode: number, field: Field): Occurrence[] {
    const { memory } = this.env;
    const kind = kindOfFieldUse(opcode);
    const valueSlots = kind === EventKind.fieldAccess ? 0 : slotsOf(field.descriptor);
    const owner = field.isStatic ? 0 : memory.word(operandAddress(memory, frame, valueSlots + 1));
    if (!field.isStatic && owner === 0) return [];
    const occurrence = this.at(frame, kind, (out) => {
      out.taggedType(field.holder).member(field).taggedObject(owner);
      if (valueSlots > 0) out.valueAt(operandAddress(memory, frame, valueSlots), field.descriptor);
    });
    return [{ ...occurrence, field, owner }];
  }

  private at(frame: PlacedFrame, kind: number, writeMore?: (out: PacketWriter) => unknown): Occurrence {
    const write = (out: PacketWriter): void => {
      out.object(currentThreadObject(this.env)).location(frame);
      writeMore?.(out);
    };
    return { kind, type: frame.method.holder, frame, write };
  }
}

function trapsFor(request: EventRequest, method: Method): number[] {
  const { kind, location, field, step } = request;
  if (location)
    return location.method.holder === method.holder && currentFormOf(method) === location.method ? [location.bci] : [];
  const where = (test: (bci: number, bytecode: Uint8Array) => boolean): number[] =>
    request.mayAccept(method.holder)
      ? [...instructionsOf(method.code)].filter((bci) => test(bci, method.code.bytecode))
      : [];
  if (step?.methods.has(method)) return [...instructionsOf(method.code)];
  if (step) return step.mayEnter(method) && request.mayAccept(method.holder) ? [0] : [];
  if (field) return where((bci, bytecode) => namesField(method, bci, field) && kindOfFieldUse(bytecode[bci]) === kind);
  if (kind === EventKind.methodExit || kind === EventKind.methodExitWithValue)
    return where((bci, bytecode) => flowOf(bytecode[bci]) === "return");
  if (kind !== EventKind.methodEntry || !request.mayAccept(method.holder)) return [];
  // After a branch that is not taken, the next trap shows that.
  const { bytecode } = method.code;
  const branches = where((bci) => jumpTargets(bytecode, bci).includes(0));
  const successors = branches.flatMap((bci) => [bci + instructionLength(bytecode, bci), ...jumpTargets(bytecode, bci)]);
  return [0, ...branches, ...successors.filter((bci) => bci < bytecode.length)];
}

/** Whether the instruction may resolve to the field. */
function namesField({ code: { bytecode }, file }: Method, bci: number, field: Field): boolean {
  if (!isFieldInstruction(bytecode[bci]) || bytecode[bci] <= Op.putstatic !== field.isStatic) return false;
  const { name, descriptor } = file.pool.member(constantIndex(bytecode, bci));
  return name === field.name && descriptor === field.descriptor;
}
