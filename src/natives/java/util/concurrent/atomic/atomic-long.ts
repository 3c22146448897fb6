import { nativesOf } from "../../../../native-method.js";

export const atomicLongNatives = nativesOf("java/util/concurrent/atomic/AtomicLong", {
  /** No thread is switched out inside a compare-and-set of any width. */
  "static VMSupportsCS8()Z": () => true,
});
