import { nativesOf } from "../../../../native-method.js";

/** The JIT has no intrinsics for the vector API, which therefore computes lane by lane. */
export const vectorSupportNatives = nativesOf("jdk/internal/vm/vector/VectorSupport", {
  "static registerNatives()V"() {},
  /** Says that no size of vector is preferred. */
  "static getMaxLaneCount(Ljava/lang/Class;)I": () => -1,
  "static getCPUFeatures()Ljava/lang/String;": () => "",
});
