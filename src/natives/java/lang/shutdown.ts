import { nativesOf } from "../../native-method.js";

export const shutdownNatives = nativesOf("java/lang/Shutdown", {
  /** Only tells profilers, and none can attach. */
  "static beforeHalt()V"() {},
  "static halt0(I)V": (env, status) => env.scheduler.halt(status),
});
