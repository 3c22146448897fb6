import { nativesOf } from "../../native-method.js";

export const stringNatives = nativesOf("java/lang/String", {
  "intern()Ljava/lang/String;": ({ objects }, self) => objects.strings.internString(self),
});
