import { initialize } from "../../../classes/initialization.js";
import { nativesOf } from "../../native-method.js";

export const objectStreamClassNatives = nativesOf("java/io/ObjectStreamClass", {
  "static initNative()V"() {},
  /** HotSpot looks the method up through JNI, which initialises the class. */
  *"static hasStaticInitializer(Ljava/lang/Class;)Z"(_env, mirror) {
    const type = mirror.mirroredClass;
    yield* initialize(type);
    return type.declaredMethod("<clinit>", "()V") !== undefined;
  },
});
