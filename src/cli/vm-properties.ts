import { delimiter, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import type { VmOptions } from "../vm/options.js";
import type { ClassLibrary } from "../installation/class-library.js";
import type { Surroundings } from "../installation/surroundings.js";

/** Scripts read "64-Bit" and "Server VM" from the name to learn what kind of class library they have. */
export const VM_NAME = "Dalgona 64-Bit Server VM";

/** Properties that `-D` may replace. */
export function defaultProperties(home: string, env: Surroundings["env"]): Record<string, string> {
  const multiarch = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-linux-gnu`;
  const libraryPath = [
    ...(env.LD_LIBRARY_PATH ? [env.LD_LIBRARY_PATH] : []),
    "/usr/java/packages/lib",
    ...[`/usr/lib/${multiarch}/jni`, `/lib/${multiarch}`, `/usr/lib/${multiarch}`],
    ...["/usr/lib/jni", "/usr/lib64", "/lib64", "/lib", "/usr/lib"],
  ];
  return {
    "java.home": home,
    "java.library.path": libraryPath.join(delimiter),
    "sun.boot.library.path": join(home, "lib"),
    "sun.java.launcher": "SUN_STANDARD",
  };
}

/** Properties that describe the VM, and so come after every option. */
export function fixedProperties(
  library: ClassLibrary,
  { execution, bootClassPath }: VmOptions,
): Record<string, string> {
  return {
    "java.vm.specification.name": "Java Virtual Machine Specification",
    "java.vm.specification.vendor": "Oracle Corporation",
    "java.vm.specification.version": String(library.release),
    "java.vm.name": VM_NAME,
    "java.vm.vendor": "Dalgona",
    "java.vm.version": manifest.version,
    "java.vm.info": `${execution} mode`,
    "jdk.debug": "release",
    ...(execution !== "interpreted" && { "sun.management.compiler": "Dalgona WebAssembly Compiler" }),
    ...(bootClassPath.length > 0 && { "jdk.boot.class.path.append": bootClassPath.join(delimiter) }),
  };
}
