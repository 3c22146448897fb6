import { readFileSync } from "node:fs";
import { join } from "node:path";
import { NodeHost } from "../host/node/node-host.js";
import { threadDump } from "../natives/sun/management/thread-dump.js";
import { launch } from "../vm/launcher.js";
import type { Launch, VmOptions } from "../vm/options.js";
import { Vm } from "../vm/vm.js";

/** Gives the exit status. The build puts the Wasm core beside the bundle. */
export function runVm(options: VmOptions, what: Launch): Promise<number> {
  const core = new WebAssembly.Module(readFileSync(join(import.meta.dirname, "core.wasm")));
  const host = new NodeHost();
  const vm = new Vm({ host, options, core });
  host.processes.onSignal("SIGQUIT", () => host.print(1, threadDump(vm)));
  return vm.run((env) => launch(env, what));
}
