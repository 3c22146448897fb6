import { MethodRecord } from "../memory/metadata-layout.js";
import { WORD } from "../memory/record.js";
import { load } from "../wasm/expression.js";
import type { Callee, FunctionBuilder } from "../wasm/function-builder.js";
import { ModuleBuilder } from "../wasm/module-builder.js";
import { ValueType } from "../wasm/operators.js";
import type { Value } from "../wasm/value.js";
import type { Helper } from "./instructions/builder.js";
import { propagate, serveAndResume, writePropagate, writeServeAndResume } from "./interpreter/exits.js";
import { writeInterpreter } from "./interpreter/interpreter.js";
import type { Intrinsic } from "./intrinsics/intrinsic.js";
import { INTRINSIC_HELPERS, INTRINSICS } from "./intrinsics/intrinsics.js";
import { toResult } from "./kinds.js";
import { Entry, METHOD_SIGNATURE, methodCode, Stubs } from "./linkage.js";
import { newArray, newArray2, newArray3 } from "./stubs/allocation.js";
import { CALL_STUBS } from "./stubs/calls.js";
import { floatRemainder } from "./stubs/float-remainder.js";
import { enterMonitor, exitMethodMonitor, exitMonitor, holdsLock, mayEnterMonitor } from "./stubs/locking.js";
import { isSubtype } from "./stubs/lookup.js";
import { WasmBuilder } from "./stubs/wasm-builder.js";

const HELPERS: readonly Helper[] = [
  newArray,
  newArray2,
  newArray3,
  enterMonitor,
  exitMonitor,
  exitMethodMonitor,
  holdsLock,
  mayEnterMonitor,
  isSubtype,
  floatRemainder,
  ...INTRINSIC_HELPERS,
];

/** The Wasm that every VM starts with: the interpreter, the stubs, the helpers and the intrinsics. The build runs this. */
export function buildCoreModule({ isStepping = false } = {}): Uint8Array<ArrayBuffer> {
  const intrinsics = INTRINSICS.map((intrinsic) => ({ intrinsic, code: methodCode(intrinsic.name) }));
  type Writer = (f: FunctionBuilder, ...parameters: Value[]) => void;
  const exported: (readonly [Callee, Writer])[] = [
    [Stubs.interpret, (f) => writeInterpreter(f, isStepping)],
    ...CALL_STUBS,
    ...HELPERS.map((helper) => [helper, helper.body!] as const),
  ];
  const internal: (readonly [Callee, Writer])[] = [
    [serveAndResume, writeServeAndResume],
    [propagate, (f) => writePropagate(f, isStepping)],
    ...intrinsics.map(({ intrinsic, code }) => [code, (f: FunctionBuilder) => writeIntrinsic(f, intrinsic)] as const),
  ];

  const module = new ModuleBuilder();
  const functions = [...exported, ...internal].map(([callee, write], index) => ({
    f: module.define(callee, index < exported.length ? callee.name : null),
    write,
  }));
  for (const { f, write } of functions) {
    write(f, ...f.parameters);
    if (f.self.result !== ValueType.none) f.unreachable();
  }
  module.setElements([...Object.values(Stubs), ...intrinsics.map(({ code }) => code)]);
  return module.encode();
}

/** An intrinsic as a method's entry. Its slow path is the method itself, native or interpreted. */
function writeIntrinsic(f: FunctionBuilder, intrinsic: Intrinsic): void {
  const [fp, method] = f.parameters;
  const b = new (class extends WasmBuilder {
    slowIf(condition: Value): void {
      f.if(condition, () =>
        f.tailCallIndirect(
          METHOD_SIGNATURE,
          load(method, MethodRecord.bytecode).select(Entry.interpret, Entry.native),
          fp,
          method,
        ),
      );
    }
  })(f);
  let offset = 0;
  const args = intrinsic.parameters.map((kind) =>
    b.keep(load(fp, (offset += kind.slots * WORD) - kind.slots * WORD, kind.load)),
  );
  if (intrinsic.needs.condition) b.slowIf(intrinsic.needs.condition(b, ...args).isZero());
  const result = intrinsic.meaning(b, ...args);
  f.return(result && result.type !== ValueType.none ? toResult(result) : 0);
}
