import type { JavaClass } from "../../../../classes/java-class.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";

export const bootLoaderNatives = nativesOf("jdk/internal/loader/BootLoader", {
  "static setBootLoaderUnnamedModule0(Ljava/lang/Module;)V": (env, module) =>
    env.area.modules.setBootUnnamedModule(module),

  "static getSystemPackageNames()[Ljava/lang/String;"(env) {
    const names = new Set(packagedBootClasses(env).map((type) => type.packageName));
    return env.objects.arrayOf("java/lang/String", [...names]);
  },

  /** The module's URL, or the entry of the boot class path. Null until one of the package's classes is loaded. */
  "static getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;"(env, { text: name }) {
    const member = packagedBootClasses(env).find((type) => type.packageName === name);
    return member ? (member.module.location ?? member.source) : null;
  },
});

/** The loaded classes that came from the image or the boot class path, and are in a named package. */
function packagedBootClasses({ area }: NativeEnv): JavaClass[] {
  const wasFound = (type: JavaClass): boolean => type.source !== null && !type.source.startsWith("__JVM_");
  return [...area.bootLoader.classes.values()].filter((type) => type.packageName !== "" && wasFound(type));
}
