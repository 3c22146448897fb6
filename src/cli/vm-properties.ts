import { delimiter, join } from "node:path";
import type { Surroundings } from "../installation/surroundings.js";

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
