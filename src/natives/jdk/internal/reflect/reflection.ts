import { areNestmates } from "../../../../classes/linking/nests.js";
import { javaLang } from "../../../../control/java-error.js";
import { nativesOf } from "../../../native-method.js";

export const reflectionNatives = nativesOf("jdk/internal/reflect/Reflection", {
  "static getCallerClass()Ljava/lang/Class;"(env) {
    const frames = env.frames();
    frames.next();
    if (!frames.next()) return null;
    if (!frames.method.isCallerSensitive)
      throw javaLang("InternalError", "CallerSensitive annotation expected at frame 1");
    while (frames.next()) if (!frames.method.isCallPlumbing) return frames.method.holder.mirror;
    return null;
  },

  "static getClassAccessFlags(Ljava/lang/Class;)I": (_, mirror) => mirror.mirroredClass.accessFlags,

  "static areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z": (_, one, other) =>
    areNestmates(one.mirroredClass, other.mirroredClass),
});
