import { FrameHeader, Link } from "../../memory/frame-layout.js";
import { Registers, UNWINDING } from "../../memory/globals.js";
import { MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { load } from "../../wasm/expression.js";
import type { Callee, FunctionBuilder } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import { Imports, METHOD_SIGNATURE, methodCode, Resume, Service, Stubs } from "../linkage.js";
import { keepResult } from "../stubs/calls.js";

/** `(top, service)` */
export const serveAndResume = methodCode("serveAndResume");
/** `(top)`: takes the pending exception down through interpreted frames until one catches it. */
export const propagate: Callee = { name: "propagate", parameters: [ValueType.i32], result: ValueType.i64 };

const linkOf = (fp: Value): Value => load(fp, FrameHeader.link);
const callerOf = (fp: Value): Value => fp.sub(linkOf(fp).and(~Link.kindMask));
const isOutOfLoop = (fp: Value): Value => linkOf(fp).and(Link.kindMask).ne(Link.inLoop);

function serve(f: FunctionBuilder, top: Value, service: Value | number): Value {
  const answer = f.let(f.call(Imports.serve, top, service));
  f.returnIf(load(Registers.pending).eq(UNWINDING), 0);
  f.if(answer.isZero(), () => f.tailCall(Stubs.interpret, top, Resume.instruction));
  return answer;
}

export function writeServeAndResume(f: FunctionBuilder): void {
  const [top, service] = f.parameters;
  const entry = serve(f, top, service);

  // On-stack replacement: compiled code takes the frame over, and returns in its place.
  const fp = f.let(callerOf(top));
  f.if(isOutOfLoop(fp), () => f.tailCallIndirect(METHOD_SIGNATURE, entry, fp, 0));
  f.store(fp, FrameHeader.link, linkOf(fp).or(Link.outOfLoop));
  keepResult(f, f.callIndirect(METHOD_SIGNATURE, entry, fp, 0));
  f.tailCall(Stubs.interpret, fp, Resume.afterCall);
}

export function writePropagate(f: FunctionBuilder, isStepping: boolean): void {
  const [top] = f.parameters;
  if (isStepping) serve(f, top, Service.thrown);
  f.loop((nextFrame) => {
    const fp = f.let(callerOf(top));
    const method = f.let(load(fp, FrameHeader.method));
    const traits = f.let(load(method, MethodRecord.traits));
    f.store(method, MethodRecord.traits, traits.or(MethodTrait.sawException));
    f.if(traits.and(MethodTrait.hasHandlers | MethodTrait.synchronized), () => serve(f, top, Service.catch));
    f.returnIf(isOutOfLoop(fp), 0);
    f.set(top, fp);
    f.branch(nextFrame);
  });
}
