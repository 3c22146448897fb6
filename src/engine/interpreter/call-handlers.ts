import { Access } from "../../classfile/access-flags.js";
import { FRAME_HEADER_BYTES, FrameHeader, Link } from "../../memory/frame-layout.js";
import { InterpreterGlobals, Registers, UNWINDING } from "../../memory/globals.js";
import { ClassRecord, Dispatch, MemberRecord, MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { LockEntry } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import { int, load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import { classOf, nonNull } from "../instructions/builder.js";
import type { InvocationKind } from "../instructions/instruction-set.js";
import { DataWord } from "../instructions/instruction-data.js";
import { type Kind, narrow, toResult } from "../kinds.js";
import { CALL_WARMTH, Entry, METHOD_SIGNATURE, Service } from "../linkage.js";
import { vtableEntry } from "../stubs/calls.js";
import { enterMonitor, exitMethodMonitor } from "../stubs/locking.js";
import { probeLookup } from "../stubs/lookup.js";
import { countAndPoll } from "./branch-handlers.js";
import { currentMethod } from "./data-handlers.js";
import type { Machine } from "./machine.js";

/** Copying slots that may not be arguments is cheaper than a branch that is hard to predict. */
const ALWAYS_COPIED = 4 * WORD;

function loadResolvedMethod(m: Machine): void {
  m.f.set(m.method, m.resolved());
  m.f.set(m.argumentBytes, load(m.method, MethodRecord.argumentBytes));
}

function receiver(m: Machine): Value {
  return nonNull(m, m.keep(load(m.sp.sub(m.argumentBytes))));
}

function selectsNonPublic(type: Value, offset: Value): Value {
  return load(vtableEntry(type, offset), MemberRecord.accessFlags).and(Access.public).isZero();
}

function checkImplements(m: Machine, type: Value, required: Value): void {
  m.slowIf(m.isSubtype(type, required).isZero(), Service.notImplemented, type, required);
}

function invoke(m: Machine): void {
  m.f.set(m.entry, load(m.method, MethodRecord.entry));
  m.goTo("invoke");
}

/** If the lookup table has no answer yet, the `select` stub finds it. */
function invokeSelected(m: Machine, type: Value): void {
  const { f } = m;
  const selected = m.temporary();
  const viaStub = (): void => {
    f.set(m.entry, Entry.select);
    m.goTo("invoke");
  };
  f.if(load(m.method, MethodRecord.vtableOffset).ne(Dispatch.lookup), viaStub);
  probeLookup(f, selected, type, m.method, viaStub);
  f.set(m.method, selected);
  invoke(m);
}

/** The linked method takes the appendix, if there is one, after the arguments. It goes just past the operand stack's top. */
function invokeLinked(m: Machine, hasReceiver: boolean): void {
  const { f } = m;
  loadResolvedMethod(m);
  const slot = m.keep(load(m.data(), DataWord.appendixSlot));
  const extra = m.keep(slot.select(WORD, 0));
  if (hasReceiver) nonNull(m, load(m.sp.add(extra).sub(m.argumentBytes)));
  f.store(m.sp, 0, load(slot));
  f.set(m.sp, m.sp.add(extra));
  invoke(m);
}

export const INVOKE_HANDLERS: Readonly<Record<InvocationKind, (m: Machine) => void>> = {
  static(m) {
    loadResolvedMethod(m);
    invoke(m);
  },
  exact(m) {
    loadResolvedMethod(m);
    const object = receiver(m);
    const required = m.keep(load(m.data(), DataWord.receiverType));
    m.f.ifRare(required, () => checkImplements(m, m.keep(classOf(m, object)), required));
    invoke(m);
  },
  vtable(m) {
    loadResolvedMethod(m);
    const type = m.profiledClassOf(receiver(m));
    m.f.set(m.method, vtableEntry(type, load(m.method, MethodRecord.vtableOffset)));
    invoke(m);
  },
  lookup(m) {
    loadResolvedMethod(m);
    invokeSelected(m, m.profiledClassOf(receiver(m)));
  },
  interface(m) {
    loadResolvedMethod(m);
    const type = m.profiledClassOf(receiver(m));
    const named = m.keep(load(m.data(), DataWord.interface));
    // Selection checks only the interface that declares the method.
    const offset = m.keep(load(m.method, MethodRecord.vtableOffset));
    m.f.if(named.ne(load(m.method, MethodRecord.holder)).or(offset.ne(Dispatch.lookup)), () => {
      checkImplements(m, type, named);
      // One of `Object`'s methods, which a class file may have overridden with less access.
      const check = (): void =>
        probeLookup(m.f, m.temporary(), type, m.method, () => m.requestService(Service.checkPublic, type, m.method));
      m.f.if(offset.ge(0), () => m.f.ifRare(selectsNonPublic(type, offset), check));
    });
    invokeSelected(m, type);
  },
  handle: (m) => invokeLinked(m, true),
  dynamic: (m) => invokeLinked(m, false),
};

/** Calls `method` through `entry`. The arguments are copied, so the instruction could be run again. */
export function invokeStep(m: Machine): void {
  const { f, top, method } = m;
  const args = m.keep(m.sp.sub(m.argumentBytes));
  f.set(top, m.sp.add(FRAME_HEADER_BYTES));
  for (let offset = 0; offset < ALWAYS_COPIED; offset += WORD) f.store(top, offset, load(args, offset));
  f.ifRare(m.argumentBytes.above(ALWAYS_COPIED), () =>
    f.for(ALWAYS_COPIED, m.argumentBytes, WORD, (offset) => f.store(top.add(offset), 0, load(args.add(offset)))),
  );
  f.if(m.entry.eq(Entry.interpret), () =>
    f.if(top.add(load(method, MethodRecord.frameBytes)).below(load(Registers.stackEnd)), () => {
      m.saveFrame(args, Link.inLoop);
      f.set(m.fp, top);
      m.goTo("enter");
    }),
  );
  m.saveFrame(args, Link.outOfLoop);
  f.set(m.result, f.callIndirect(METHOD_SIGNATURE, m.entry, top, method));
  m.goTo("afterCall");
}

/** Starts `method` in the frame at `fp`. */
export function enterStep(m: Machine): void {
  const { f, fp, method } = m;
  f.store(fp, FrameHeader.method, method);
  f.set(m.pc, load(method, MethodRecord.bytecode));
  f.set(m.sp, fp.add(load(method, MethodRecord.localBytes)));
  const traits = m.keep(load(method, MethodRecord.traits));
  f.ifRare(traits.and(MethodTrait.synchronized), () => {
    const mirror = load(load(load(method, MethodRecord.holder), ClassRecord.mirrorSlot));
    const object = m.keep(traits.and(MethodTrait.static).select(mirror, load(fp)));
    m.slowIf(m.call(enterMonitor, object, int(LockEntry.byMethod)).isZero(), Service.enterMethodMonitor, object);
    f.set(method, currentMethod(m));
  });
  countAndPoll(m, method, CALL_WARMTH, Service.hotMethod);
}

/** The frame that called is current again: pushes the result and steps past the invoke instruction. */
function finishInvoke(m: Machine, result: Value | undefined, bytes: Value | number): void {
  if (result) m.f.store(m.sp, 0, result);
  m.f.set(m.sp, m.sp.add(bytes));
  m.next(load(m.immediate(0, "u1"), InterpreterGlobals.instructionLengths, "i32.load8_u"));
}

/** `narrowTo` is the method's result type, if that is smaller than `int` (JVMS §6.5 ireturn). */
export function returnHandler(m: Machine, narrowTo?: Kind): void {
  const { f } = m;
  const isSynchronized = load(currentMethod(m), MethodRecord.traits).and(MethodTrait.synchronized);
  f.ifRare(isSynchronized, () => m.slowIf(m.call(exitMethodMonitor).isZero(), Service.exitMethodMonitor));
  const [popped] = m.peek(m.instruction.pops);
  const value = popped && narrowTo ? narrow(popped, narrowTo) : (popped as Value | undefined);
  f.returnIf(load(m.fp, FrameHeader.link).and(Link.kindMask).ne(Link.inLoop), value ? toResult(value) : 0);
  f.set(m.top, m.fp);
  m.restoreFrame();
  finishInvoke(m, value, (m.instruction.pops[0]?.slots ?? 0) * WORD);
}

/** The callee whose frame was at `top` has returned `result` from Wasm. */
export function afterCallStep(m: Machine): void {
  const pending = m.keep(load(Registers.pending));
  m.f.returnIf(pending.eq(UNWINDING), 0);
  m.restoreFrame();
  m.goToIf(pending, "throw");
  finishInvoke(m, m.result, load(m.resolved(), MethodRecord.resultBytes));
}

export function throwHandler(m: Machine): void {
  m.f.store(Registers.pending, 0, nonNull(m, m.peek(m.instruction.pops)[0]));
  m.goTo("throw");
}
