import { javaLang } from "../../../../control/java-error.js";
import { nativesOf } from "../../../native-method.js";

function refuse(name: string): never {
  throw javaLang("UnsupportedOperationException", `MethodHandle.${name} cannot be invoked reflectively`);
}

/** Bytecode never reaches these declarations: each signature-polymorphic call is linked to a method of its own. */
export const methodHandleNatives = nativesOf("java/lang/invoke/MethodHandle", {
  "invoke([Ljava/lang/Object;)Ljava/lang/Object;": () => refuse("invoke"),
  "invokeExact([Ljava/lang/Object;)Ljava/lang/Object;": () => refuse("invokeExact"),
});
