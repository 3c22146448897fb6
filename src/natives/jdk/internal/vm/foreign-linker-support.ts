import { nativesOf } from "../../../native-method.js";

export const foreignLinkerSupportNatives = nativesOf("jdk/internal/vm/ForeignLinkerSupport", {
  /** So `Linker.nativeLinker` throws `UnsupportedOperationException`. */
  "static isSupported0()Z": () => false,
});
