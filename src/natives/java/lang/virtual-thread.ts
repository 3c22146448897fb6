import { nativesOf } from "../../native-method.js";

/** Its notices to JVMTI are intrinsics of the engine. */
export const virtualThreadNatives = nativesOf("java/lang/VirtualThread", {
  "static registerNatives()V"() {},
  /** An event for the flight recorder. */
  "static postPinnedEvent(Ljava/lang/String;)V"() {},
  "static takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;": (env) => env.monitors.virtualThreads.takeWoken(),
});
