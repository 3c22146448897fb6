import { nativesOf } from "../../native-method.js";

export const stringNatives = nativesOf("java/lang/String", {
  "intern()Ljava/lang/String;": (env, self) => env.objects.strings.intern(self.text, self),
});
