import { nativesOf } from "../../native-method.js";

export const stringUtf16Natives = nativesOf("java/lang/StringUTF16", {
  /** Wasm memory is little-endian on every machine. */
  "static isBigEndian()Z": () => false,
});
