import { readBacktrace } from "../../../threads/backtrace.js";
import { nativesOf } from "../../native-method.js";
import { describeNullAt } from "./null-messages/null-message.js";

export const nullPointerExceptionNatives = nativesOf("java/lang/NullPointerException", {
  "getExtendedNPEMessage()Ljava/lang/String;"(env, self) {
    const backtrace = self.getObject("backtrace");
    if (!env.options.flags.ShowCodeDetailsInExceptionMessages || backtrace.isNull) return null;
    const { origin } = readBacktrace(env.area, backtrace);
    return !origin || origin.method.isNative ? null : describeNullAt(origin.method, origin.bci);
  },
});
