import type { Method } from "../../../classes/method.js";
import { lineOf } from "../../../debugging/steps.js";
import type { Cause } from "../../../engine/jit/ir/node.js";
import { CALL_WARMTH } from "../../../engine/linkage.js";
import type { Focus } from "../../messages.js";
import type { JitView } from "../../view.js";
import type { Execution } from "../execution.js";
import { IN_USE } from "../logs/jit-log.js";
import { isProgramClass } from "../program-code.js";
import { listInstructions } from "./code-view.js";
import { methodLabel, methodName } from "./names.js";

const MAX_ROWS = 50;

const CAUSES: Readonly<Record<Cause, string>> = {
  "slow path": "slow path: time is up, or Eden is full",
  check: "check: a null, bounds, cast or divisor check failed",
  unreached: "unreached: code that had never run",
  class: "class: one that the profile had not seen",
  exception: "exception: a handler that had never run",
  hoisted: "hoisted: a check moved out of a loop failed",
};

export function describeJit({ vm, jit, code }: Execution, { showsJdk, compilation }: Focus): JitView {
  const isLoaded = ({ holder }: Method) => vm.area.findClassAt(holder.address) === holder;
  const all = [...jit.compilations.values()].filter(
    ({ code: { method } }) => isLoaded(method) && (showsJdk || isProgramClass(method.holder)),
  );
  const listed = all.slice(-MAX_ROWS);
  const chosen = listed.find((each) => each.code.id === compilation) ?? listed.at(-1);
  const compiled = new Set(all.flatMap((each) => (each.state === IN_USE ? each.code.method : [])));
  const counters = code.methods.map((method) => ({ method, heat: vm.engine.jit.heatOf(method) }));
  return {
    isOn: vm.options.execution !== "interpreted",
    threshold: vm.engine.jit.thresholds.heat,
    callWarmth: CALL_WARMTH,
    counters: counters
      .sort((one, other) => other.heat - one.heat)
      .slice(0, MAX_ROWS)
      .map(({ method, heat }) => ({ method: methodName(method), heat, isCompiled: compiled.has(method) })),
    compilations: listed.map(({ code: { id, method, loopBci }, state, wasm }) => ({
      id,
      method: methodLabel(method),
      loopBci,
      state,
      wasmBytes: wasm.length,
    })),
    deoptimizations: listed.flatMap(({ code: { id }, exits }) =>
      Array.from(
        exits,
        ([
          {
            position: { method, bci },
            cause,
          },
          count,
        ]) => ({
          id,
          place: `${methodName(method)}, line ${lineOf(method, bci)}`,
          cause: CAUSES[cause],
          count,
        }),
      ),
    ),
    chosen: chosen
      ? {
          id: chosen.code.id,
          inlined: chosen.inlined.map(({ method, depth }) => ({ method: methodLabel(method), depth })),
          instructions: listInstructions(chosen.code.method, chosen.code.loopBci ?? 0),
          wasm: chosen.wasm,
        }
      : null,
  };
}
