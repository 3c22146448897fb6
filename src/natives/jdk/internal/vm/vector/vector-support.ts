import { sizeShiftOf } from "../../../../../classes/field.js";
import { VECTOR } from "../../../../../memory/address-map.js";
import { nativesOf } from "../../../../native-method.js";

export const vectorSupportNatives = nativesOf("jdk/internal/vm/vector/VectorSupport", {
  /** Its result is not used. */
  "static registerNatives()I": () => 0,
  /** The preferred vector is one of Wasm's. */
  "static getMaxLaneCount(Ljava/lang/Class;)I": (_, { mirroredClass: type }) =>
    type.isPrimitive ? VECTOR >> sizeShiftOf(type.descriptor) : -1,
  "static getCPUFeatures()Ljava/lang/String;": () => "",
});
