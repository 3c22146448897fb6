import { nativesOf } from "../../native-method.js";
import { fillInBacktrace } from "../../../threads/backtrace.js";

export const throwableNatives = nativesOf("java/lang/Throwable", {
  "fillInStackTrace(I)Ljava/lang/Throwable;"(env, self) {
    self.setObject("stackTrace", null);
    fillInBacktrace(self, env.frames());
    return self;
  },
});
