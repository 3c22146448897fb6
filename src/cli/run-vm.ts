import { readFileSync } from "node:fs";
import { join } from "node:path";
import { NodeHost } from "../host/node/node-host.js";
import { launch } from "../vm/launcher.js";
import type { Launch, VmOptions } from "../vm/options.js";
import { Vm } from "../vm/vm.js";

/** Gives the exit status. The build puts the Wasm core beside the bundle. */
export function runVm(options: VmOptions, what: Launch): Promise<number> {
  const core = new WebAssembly.Module(readFileSync(join(import.meta.dirname, "core.wasm")));
  return new Vm({ host: new NodeHost(), options, core }).run((env) => launch(env, what));
}
