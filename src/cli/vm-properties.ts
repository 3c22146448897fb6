import { delimiter, join } from "node:path";
import { IS_WINDOWS } from "../installation/installation.js";
import type { Surroundings } from "../installation/surroundings.js";

/** Properties that `-D` may replace. */
export function defaultProperties(home: string, env: Surroundings["env"]): Record<string, string> {
  return {
    "java.home": home,
    "java.library.path": (IS_WINDOWS ? windowsLibraryPath(home, env) : linuxLibraryPath(env)).join(delimiter),
    "sun.boot.library.path": join(home, IS_WINDOWS ? "bin" : "lib"),
    "sun.java.launcher": "SUN_STANDARD",
  };
}

function linuxLibraryPath(env: Surroundings["env"]): string[] {
  const multiarch = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-linux-gnu`;
  return [
    ...(env.LD_LIBRARY_PATH ? [env.LD_LIBRARY_PATH] : []),
    "/usr/java/packages/lib",
    ...[`/usr/lib/${multiarch}/jni`, `/lib/${multiarch}`, `/usr/lib/${multiarch}`],
    ...["/usr/lib/jni", "/usr/lib64", "/lib64", "/lib", "/usr/lib"],
  ];
}

function windowsLibraryPath(
  home: string,
  { SystemRoot: windows = "C:\\Windows", PATH }: Surroundings["env"],
): string[] {
  return [
    join(home, "bin"),
    join(windows, "Sun/Java/bin"),
    join(windows, "system32"),
    windows,
    ...(PATH ? [PATH] : []),
    ".",
  ];
}
