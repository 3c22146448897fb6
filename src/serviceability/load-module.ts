import { callStatic } from "../classes/static-calls.js";
import type { Routine } from "../control/routine.js";
import type { NativeEnv } from "../natives/env.js";

/** Makes one of the JDK's modules usable, in a new layer if the boot layer lacks it. */
export function* loadModule({ area }: NativeEnv, name: string): Routine {
  const modules = area.bootClass("jdk/internal/module/Modules");
  yield* callStatic(modules, "loadModule(Ljava/lang/String;)Ljava/lang/Module;", name);
}
