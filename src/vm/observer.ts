import type { ClassObserver } from "../classes/class-observer.js";
import type { JitObserver } from "../engine/jit/jit-observer.js";
import type { StepObserver } from "../engine/stepping.js";
import type { HeapObserver } from "../heap/heap.js";

/**
 * How a tool watches a VM: see `Vm.observe`. Without one, each place that would call it tests one field, and none of those
 * places is in generated code.
 */
export interface Observer {
  readonly classes?: ClassObserver;
  readonly heap?: HeapObserver;
  readonly jit?: JitObserver;
  /** Needs the stepping build of the core module, and `limits.offHeap` low enough to leave `STOP_MAP` alone. */
  readonly steps?: StepObserver;
}
