import { giveHeadStart } from "../engine/head-start.js";
import type { Host } from "../host/host.js";
import { SITE } from "../inspector/site.js";
import { built } from "../installation/installation.js";
import type { JavaHome } from "../installation/java-home.js";
import { cacheFor } from "../installation/program-caches.js";
import { snapshotFor } from "../installation/snapshots.js";
import { Memory } from "../memory/memory.js";
import { launch } from "../vm/launcher.js";
import type { Launch, VmOptions } from "../vm/options.js";
import { Vm } from "../vm/vm.js";

/** Gives the exit status. */
export async function runVm(
  host: Host,
  memory: Memory,
  home: JavaHome,
  options: VmOptions,
  what: Launch,
): Promise<number> {
  const core = new WebAssembly.Module(built(options.jdwp ? `inspector/${SITE.steppingCore}` : "core.wasm"));
  giveHeadStart(core, memory);
  const untouched = [memory];
  const parts = { host, options, core, newMemory: () => untouched.pop() ?? new Memory() };
  const cache = "args" in what && !options.jdwp ? cacheFor(home, options, what.what) : undefined;
  return new Vm({ ...parts, cache, snapshot: await snapshotFor(home, parts) }).run((env) => launch(env, what));
}
