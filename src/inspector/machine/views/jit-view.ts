import type { Method } from "../../../classes/method.js";
import { lineOf } from "../../../debugging/steps.js";
import { CALL_WARMTH } from "../../../engine/linkage.js";
import type { Focus } from "../../messages.js";
import { type JitView, PAGE_SIZE } from "../../view.js";
import type { Execution } from "../execution.js";
import { isProgramClass } from "../program-code.js";
import { listInstructions } from "./code-view.js";
import { methodLabel, methodName } from "./names.js";
import { pageOfList } from "./pages.js";

/** The newest come first. */
export function describeJit({ vm, jit, traps }: Execution, { showsJdk, compilation, firsts }: Focus): JitView {
  const isLoaded = ({ holder }: Method) => vm.area.findClassAt(holder.address) === holder;
  const loaded = [...jit.compilations.values()].filter(({ code: { method } }) => isLoaded(method));
  const all = loaded.filter(({ code: { method } }) => showsJdk || isProgramClass(method.holder)).reverse();
  const chosen = all.find((each) => each.code.id === compilation) ?? all.at(0);
  const inUse = loaded.filter(({ state }) => state[0] === "codeInUse");
  const codeOf = (method: Method): JitView["counters"][number]["code"] => {
    const own = inUse.filter((each) => each.code.method === method);
    if (own.length > 0) return own.some((each) => each.code.loopBci === null) ? "method" : "loop";
    return inUse.some(({ inlined }) => inlined.some((each) => each.method === method)) ? "inlined" : null;
  };
  const page = pageOfList(all, firsts?.compilations, (row) => row);
  return {
    isOn: vm.options.execution !== "interpreted",
    threshold: vm.engine.jit.thresholds.heat,
    callWarmth: CALL_WARMTH,
    counters: [...traps.watched]
      .map((method) => ({ method, heat: vm.engine.jit.heatOf(method) }))
      .sort((one, other) => other.heat - one.heat)
      .slice(0, PAGE_SIZE)
      .map(({ method, heat }) => ({ method: methodName(method), heat, code: codeOf(method) })),
    compilations: {
      ...page,
      items: page.items.map(({ code: { id, method, loopBci }, state, wasm }) => ({
        id,
        method: methodLabel(method),
        loopBci,
        state,
        wasmBytes: wasm.length,
      })),
    },
    deoptimizations: page.items.flatMap(({ code: { id }, exits, end }) => [
      ...(end ? [{ id, place: null, cause: end, count: 1 }] : []),
      ...[...exits].reverse().map(([{ position, cause }, count]) => ({
        id,
        place: { method: methodName(position.method), line: lineOf(position.method, position.bci) },
        cause: ["deoptimizationCause", cause] as const,
        count,
      })),
    ]),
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
