import { sizeShiftOf } from "../../../../../classes/field.js";
import { PREFERRED_BYTES } from "../../../../../engine/intrinsics/vector-api/species.js";
import { nativesOf } from "../../../../native-method.js";

export const vectorSupportNatives = nativesOf("jdk/internal/vm/vector/VectorSupport", {
  /** Its result is not used. */
  "static registerNatives()I": () => 0,
  "static getMaxLaneCount(Ljava/lang/Class;)I": (_, { mirroredClass: type }) =>
    type.isPrimitive ? PREFERRED_BYTES >> sizeShiftOf(type.descriptor) : -1,
  "static getCPUFeatures()Ljava/lang/String;": () => "",
});
