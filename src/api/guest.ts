import type { Routine } from "../control/routine.js";
import { optionReport } from "../vm/arguments/option-report.js";
import { type Embedder, Vm } from "../vm/vm.js";
import { crashed } from "./errors.js";
import type { Platform } from "./platform.js";
import type { Surroundings } from "./surroundings.js";

/** A VM's life inside another program. It runs `main` as `Vm.run` does, and releases all that it held. */
export async function runGuest(
  platform: Platform,
  { host, vmOptions, cache, snapshot: given }: Surroundings,
  embedder: Embedder,
  stopped: AbortSignal | undefined,
  main: (vm: Vm) => Routine<number>,
): Promise<number> {
  let vm: Vm | undefined;
  const stop = () => vm?.scheduler.stop();
  stopped?.addEventListener("abort", stop);
  try {
    const report = optionReport(vmOptions);
    if (report) host.print(vmOptions.flags.DisplayVMOutputToStderr ? 2 : 1, report);
    const parts = { host, options: vmOptions, core: platform.core };
    stopped?.throwIfAborted();
    const snapshot = given ?? (await platform.snapshotFor?.(parts));
    stopped?.throwIfAborted();
    vm = new Vm({ ...parts, snapshot, cache, embedder });
    const status = await vm.run(() => main(vm!));
    stopped?.throwIfAborted();
    return status;
  } catch (error) {
    throw stopped?.aborted ? stopped.reason : crashed(error);
  } finally {
    stopped?.removeEventListener("abort", stop);
    vm?.image.close();
    vm = undefined;
    host.close();
  }
}
