import { FrameHeader, Link, SafepointRecord } from "../../memory/frame-layout.js";
import { InterpreterGlobals, LibraryGlobals, Registers, UNWINDING } from "../../memory/globals.js";
import { ClassRecord, Dispatch, MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { ObjectHeader } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import { load } from "../../wasm/expression.js";
import type { Callee, FunctionBuilder } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import { Imports, METHOD_SIGNATURE, methodCode, Resume, Stubs } from "../linkage.js";
import { probeLookup } from "./lookup.js";

const { i32, i64, none } = ValueType;

export const callMethod = methodCode("callMethod");
/** `(fp, method, entry)`, for a module that does not import the table. */
export const callEntry: Callee = { name: "callEntry", parameters: [i32, i32, i32], result: i64 };
/** `(fp, link)`: goes on in the interpreter from the safepoint that the link names, unless the stack is unwinding. */
export const deoptimize = methodCode("deoptimize");

/** The ways in from TypeScript. They leave the result in `Registers.result`. */
const invoke: Callee = { name: "invoke", parameters: [i32, i32], result: none };
const resume: Callee = { name: "resume", parameters: [i32, i32], result: none };
const resumeCompiled: Callee = { name: "resumeCompiled", parameters: [i32], result: i32 };

export interface CoreEntries {
  invoke(fp: number, method: number): void;
  resume(top: number, how: number): void;
  /** Returns through the compiled frames beneath `top` for as long as each has code to go on with. Gives the last one's `fp`. */
  resumeCompiled(top: number): number;
}

function enter(f: FunctionBuilder, fp: Value, method: Value): void {
  const target = f.let(method);
  f.tailCallIndirect(METHOD_SIGNATURE, load(target, MethodRecord.entry), fp, target);
}

/** While the stack unwinds, `Registers.result` may hold a native method's result that has yet to be delivered. */
export function keepResult(f: FunctionBuilder, call: Value): void {
  const result = f.let(call);
  f.if(load(Registers.pending).isZero(), () => f.store(Registers.result, 0, result));
}

export function vtableEntry(type: Value, offset: Value): Value {
  return load(load(type, ClassRecord.vtable).add(offset));
}

function writeResumeCompiled(f: FunctionBuilder): void {
  const [top] = f.parameters;
  f.while(load(Registers.pending).ne(UNWINDING), (done) => {
    const link = f.let(load(top, FrameHeader.link));
    f.branchIf(link.and(Link.kindMask).ne(Link.compiled), done);
    const entry = f.let(load(link, SafepointRecord.resumeEntry));
    f.branchIf(entry.isZero(), done);
    f.set(top, top.sub(load(link, SafepointRecord.frameBytes)));
    const [limit, end] = [f.let(top.add(load(Registers.activationBudget))), f.let(load(Registers.stackEnd))];
    f.store(Registers.activationStart, 0, top);
    f.store(Registers.activationLimit, 0, limit.below(end).select(limit, end));
    keepResult(f, f.callIndirect(METHOD_SIGNATURE, entry, top, 0));
  });
  f.return(top);
}

const receiverClass = (fp: Value): Value => load(load(fp), ObjectHeader.class);
const fieldOf = (object: Value, offsetGlobal: number): Value => load(object.add(load(offsetGlobal)));

/** The method that a `linkTo…` call's last argument, a `MemberName`, stands for. */
function linkedMethod(fp: Value, method: Value): Value {
  return fieldOf(load(fp.add(load(method, MethodRecord.argumentBytes)), -WORD), LibraryGlobals.memberTargetOffset);
}

/** The functions that get from a call to a method's code. None makes a frame, except `native`. */
export const CALL_STUBS: readonly [Callee, (f: FunctionBuilder, fp: Value, method: Value) => void][] = [
  [callMethod, enter],
  [callEntry, (f, fp, method) => f.tailCallIndirect(METHOD_SIGNATURE, f.parameters[2], fp, method)],
  [resumeCompiled, writeResumeCompiled],
  [invoke, (f, fp, method) => keepResult(f, f.call(callMethod, fp, method))],
  [resume, (f, top, how) => keepResult(f, f.call(Stubs.interpret, top, how))],
  [
    deoptimize,
    (f, fp, link) => {
      f.returnIf(load(Registers.pending).eq(UNWINDING), 0);
      f.tailCall(Stubs.interpret, f.call(Imports.unpack, fp, link), Resume.instruction);
    },
  ],
  [
    Stubs.firstCall,
    (f, fp, method) => {
      f.run(f.call(Imports.prepare, fp, method));
      f.returnIf(load(Registers.pending), 0);
      enter(f, fp, method);
    },
  ],
  [
    Stubs.native,
    (f, fp, method) => {
      f.if(fp.above(load(Registers.activationLimit)), () => {
        f.run(f.call(Imports.stackLimit, fp, method));
        f.return(0);
      });
      f.store(fp, FrameHeader.method, method);
      f.run(f.call(Imports.callNative, fp, method));
      f.return(load(Registers.result, 0, "i64.load"));
    },
  ],
  [
    Stubs.select,
    (f, fp, method) => {
      const type = f.let(receiverClass(fp));
      const offset = f.let(load(method, MethodRecord.vtableOffset));
      const selected = f.local();
      f.if(offset.eq(Dispatch.lookup), () => {
        probeLookup(f, selected, type, method, () => {
          f.run(f.call(Imports.learnSelection, fp, method));
          f.returnIf(load(Registers.pending), 0);
          enter(f, fp, load(InterpreterGlobals.operand0));
        });
        enter(f, fp, selected);
      });
      f.if(offset.eq(Dispatch.direct), () => enter(f, fp, method));
      enter(f, fp, vtableEntry(type, offset));
    },
  ],
  [
    Stubs.invokeBasic,
    (f, fp) => {
      const member = fieldOf(fieldOf(load(fp), LibraryGlobals.handleFormOffset), LibraryGlobals.formEntryOffset);
      enter(f, fp, fieldOf(member, LibraryGlobals.memberTargetOffset));
    },
  ],
  [
    Stubs.linkToExact,
    (f, fp, method) => {
      const target = f.let(linkedMethod(fp, method));
      const isInstanceMethod = load(target, MethodRecord.traits).and(MethodTrait.static).isZero();
      f.if(isInstanceMethod.and(load(fp).isZero()), () => f.tailCall(Stubs.native, fp, method));
      enter(f, fp, target);
    },
  ],
  [
    Stubs.linkToSelected,
    (f, fp, method) => {
      f.if(load(fp).isZero(), () => f.tailCall(Stubs.native, fp, method));
      f.tailCall(Stubs.select, fp, linkedMethod(fp, method));
    },
  ],
];
