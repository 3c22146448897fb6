import { call } from "../../classes/calls.js";
import { methodHandleIntrinsic } from "../../classes/linking/signature-polymorphism.js";
import type { Method } from "../../classes/method.js";
import type { Handle } from "../../classes/objects/handle.js";
import type { Value } from "../../classes/objects/values.js";
import type { Routine } from "../../control/routine.js";
import type { CResult, CValue } from "../../host/foreign-code.js";
import { attach } from "../attachment.js";
import { readBytes } from "../c-memory.js";
import type { JniEnv } from "../jni-env.js";
import { ReferenceKind } from "../references.js";
import { ofBits } from "../types.js";
import { type Arrangement, fromStackWord, isFloating, type Move, RETURN_BUFFER_BYTES } from "./moves.js";

/** A C function that invokes a method handle. */
export class Upcall {
  /** 0 if the host has no more. */
  readonly address: number;
  private readonly handle: number;
  private readonly invokeBasic: Method;

  constructor(
    private readonly env: JniEnv,
    private readonly arrangement: Arrangement,
    methodHandle: Handle,
  ) {
    const descriptor = `(${arrangement.moves.map(({ type }) => type).join("")})${arrangement.resultType}`;
    this.invokeBasic = methodHandleIntrinsic(env.area, "invokeBasic", descriptor);
    this.address = env.define(arrangement.signature, (...args) => this.receive(args), {
      serve: (args) => this.invoke(args),
      // As on HotSpot, one of C's threads is attached as a daemon at its first upcall.
      greet(caller) {
        attach(env, caller, { name: null, group: 0, isDaemon: true });
        return null;
      },
    });
    this.handle = this.address && env.references.create(ReferenceKind.global, methodHandle.address);
  }

  free(): void {
    this.env.code.freeCallback(this.address);
    this.env.callbacks.delete(this.address);
    this.env.references.delete(ReferenceKind.global, this.handle);
  }

  private receive(args: readonly CValue[]): CResult {
    const { env } = this;
    const { scheduler, engine } = env.vm;
    if (!env.isCalledInPlace || scheduler.cFrames.owner !== scheduler.current)
      env.abort("an upcall has interrupted Java code");
    try {
      return engine.foreignFrames.complete(this.invoke(args));
    } catch (error) {
      return env.abortFor(error);
    }
  }

  /** The library's own code catches what the target throws, and ends the VM. */
  private *invoke(args: readonly CValue[]): Routine<CResult> {
    const { env, arrangement } = this;
    const { objects, code } = env;
    const { moves, resultOffsets, signature } = arrangement;
    const buffer = resultOffsets.length > 0 ? code.allocate(RETURN_BUFFER_BYTES) : 0;
    const handleMark = objects.handles.length;
    const values = moves.map((move) => (move.index < 0 ? BigInt(buffer) : this.fromC(move, args[move.index])));
    const result = yield* call(this.invokeBasic, objects.handle(env.references.resolve(this.handle)), ...values);
    objects.releaseHandles(handleMark);
    if (buffer === 0) return (result ?? 0) as CValue;
    const view = new DataView(readBytes(code, buffer, RETURN_BUFFER_BYTES).buffer);
    code.free(buffer);
    return resultOffsets.map((offset, index) =>
      signature.result[index] === "double" ? view.getFloat64(offset, true) : view.getBigInt64(offset, true),
    );
  }

  private fromC({ place, type }: Move, value: CValue): Value {
    if (!isFloating(type)) return ofBits(this.env, type, BigInt(value));
    return place === "stack" ? fromStackWord(type, value) : value;
  }
}
