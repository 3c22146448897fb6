import { nativesOf } from "../../native-method.js";
import { setLogging } from "./vm-management-impl.js";

export const classLoadingImplNatives = nativesOf("sun/management/ClassLoadingImpl", {
  "static setVerboseClass(Z)V": (env, isOn) => setLogging(env, "class+load", isOn),
});
