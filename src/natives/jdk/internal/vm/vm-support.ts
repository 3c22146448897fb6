import { callVirtual } from "../../../../classes/calls.js";
import { nativesOf } from "../../../native-method.js";

export const vmSupportNatives = nativesOf("jdk/internal/vm/VMSupport", {
  "static getVMTemporaryDirectory()Ljava/lang/String;": () => "/tmp",

  *"static initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;"({ options }, properties) {
    const launch = {
      "sun.java.command": options.properties.get("sun.java.command") ?? "",
      "sun.jvm.flags": "",
      "sun.jvm.args": options.inputArguments.join(" "),
    };
    for (const [key, value] of Object.entries(launch)) {
      yield* callVirtual(properties, "setProperty(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;", key, value);
    }
    return properties;
  },
});
