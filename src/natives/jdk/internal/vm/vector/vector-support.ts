import { nativesOf } from "../../../../native-method.js";

/** The JIT has no intrinsics for the vector API, which therefore computes lane by lane. */
export const vectorSupportNatives = nativesOf("jdk/internal/vm/vector/VectorSupport", {
  /** Its result is not used. */
  "static registerNatives()I": () => 0,
  /** Says that no size of vector is preferred. */
  "static getMaxLaneCount(Ljava/lang/Class;)I": () => -1,
  "static getCPUFeatures()Ljava/lang/String;": () => "",
});
