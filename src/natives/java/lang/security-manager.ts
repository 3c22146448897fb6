import { classArray } from "../../../classes/reflected-members.js";
import { nativesOf } from "../../native-method.js";

export const securityManagerNatives = nativesOf("java/lang/SecurityManager", {
  "getClassContext()[Ljava/lang/Class;"(env) {
    const classes = [];
    for (const frames = env.frames(); frames.next();) {
      if (!frames.method.isCallPlumbing && !frames.method.isNative) classes.push(frames.method.holder);
    }
    return classArray(env.area, classes);
  },
});
