import { nativesOf } from "../../../native-method.js";

export const finalizerNatives = nativesOf("java/lang/ref/Finalizer", {
  "static isFinalizationEnabled()Z": (env) => env.options.runsFinalizers,
  /** Feeds statistics that only the flight recorder reads. */
  "static reportComplete(Ljava/lang/Object;)V"() {},
});
