import { nativesOf } from "../../../../native-method.js";

export const atomicLongNatives = nativesOf("java/util/concurrent/atomic/AtomicLong", {
  /** No thread is preempted inside a compare-and-set, whatever its width. */
  "static VMSupportsCS8()Z": () => true,
});
