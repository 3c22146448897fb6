import { nativesOf } from "../../../native-method.js";

export const continuationSupportNatives = nativesOf("jdk/internal/vm/ContinuationSupport", {
  "static isSupported0()Z": () => true,
});

export const continuationNatives = nativesOf("jdk/internal/vm/Continuation", {
  "static registerNatives()V"() {},
  "static enterSpecial(Ljdk/internal/vm/Continuation;ZZ)V": (env, ...args) => env.continuations.enter(...args),
  "static doYield()I": (env) => env.continuations.yield(),
  "static isPinned0(Ljdk/internal/vm/ContinuationScope;)I": (env, scope) => env.continuations.pinningWithin(scope),
  "static pin()V": (env) => env.continuations.addPins(1),
  "static unpin()V": (env) => env.continuations.addPins(-1),
});
