import { javaLang } from "../../../../control/java-error.js";
import { type NativeClass, nativesOf } from "../../../native-method.js";

/** As on a machine without libsctp. Every other native method needs a socket. */
export const sctpNatives: readonly NativeClass[] = [
  nativesOf("sun/nio/ch/sctp/SctpChannelImpl", { "static initIDs()V"() {} }),
  nativesOf("sun/nio/ch/sctp/SctpNet", {
    "static init()V"() {},
    "static socket0(Z)I"() {
      throw javaLang("UnsupportedOperationException", "SCTP not supported on this platform");
    },
  }),
];
