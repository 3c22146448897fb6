import { delimiter, join } from "node:path";
import type { JavaHome } from "./java-home.js";
import { launcherError } from "../vm/arguments/refusal.js";
import type { Surroundings } from "./surroundings.js";

/** Where `execvp` looks when there is no `PATH`. */
const DEFAULT_PATH = process.platform === "win32" ? [] : ["/usr/bin", "/bin"];

/** A library that is its own home has none. */
export const hasCommands = ({ path, library }: JavaHome): boolean => path !== library.home;

/** A copy of `env` in which `JAVA_HOME`, and the first `java` on `PATH`, are those of `home`. */
export function withJava(env: Surroundings["env"], home: JavaHome): Record<string, string | undefined> {
  if (!hasCommands(home)) throw launcherError("Cannot make a Java home. Set XDG_CACHE_HOME to a folder of your own.");
  // Windows takes a name in any case, and its own is "Path". A second spelling would hide one of the two.
  const spelt = (name: string) =>
    (process.platform === "win32" && Object.keys(env).find((each) => each.toUpperCase() === name)) || name;
  const bin = join(home.path, "bin");
  const path = env[spelt("PATH")];
  const others = path ? path.split(delimiter).filter((folder) => folder !== bin) : DEFAULT_PATH;
  return { ...env, [spelt("JAVA_HOME")]: home.path, [spelt("PATH")]: [bin, ...others].join(delimiter) };
}
