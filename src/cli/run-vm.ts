import { SITE } from "../inspector/site.js";
import { built } from "../installation/installation.js";
import type { JavaHome } from "../installation/java-home.js";
import { cacheFor } from "../installation/program-caches.js";
import { snapshotFor } from "../installation/snapshots.js";
import { launch } from "../vm/launcher.js";
import type { Launch, VmOptions } from "../vm/options.js";
import { Vm, type VmParts } from "../vm/vm.js";

/** Gives the exit status. */
export async function runVm(
  { host, newMemory }: Pick<VmParts, "host" | "newMemory">,
  home: JavaHome,
  options: VmOptions,
  what: Launch,
): Promise<number> {
  const parts = {
    host,
    newMemory,
    options,
    core: new WebAssembly.Module(built(options.jdwp ? `inspector/${SITE.steppingCore}` : "core.wasm")),
  };
  const cache = "args" in what && !options.jdwp ? cacheFor(home, options, what.what) : undefined;
  return new Vm({ ...parts, cache, snapshot: await snapshotFor(home, parts) }).run((env) => launch(env, what));
}
