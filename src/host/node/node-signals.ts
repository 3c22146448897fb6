import type { SignalAction } from "../processes.js";
import { beganIgnoringHangUp, beganIgnoringInterrupt } from "./inheritance.js";
import type { Libc } from "./libc.js";
import { Signal, SignalHandler } from "./linux/abi.js";
import { systemCall } from "./node-errors.js";

/** Node opens its debugger on `SIGUSR1`. A listener that comes and goes leaves the system's default, which ends the process. */
export function disarmDebugSignal(): void {
  if (process.platform === "win32") return;
  const listener = () => {};
  process.on("SIGUSR1", listener).off("SIGUSR1", listener);
}

/** The signals of a process that is the VM's own. */
export class NodeSignals {
  private readonly listeners = new Map<string, () => void>();
  /** Those that it began with ignored, with their numbers. */
  private readonly ignored = new Map<string, number>();

  constructor(private readonly libc: Libc) {
    if (process.platform === "win32") return;
    if (beganIgnoringHangUp(libc)) this.ignored.set("SIGHUP", Signal.hangUp);
    if (beganIgnoringInterrupt(libc)) this.ignored.set("SIGINT", Signal.interrupt);
    for (const signal of this.ignored.keys()) this.set(signal, "ignore");
  }

  /** A listener that does nothing serves this process, but a child inherits only a signal that is truly ignored. */
  prepareForChild(): void {
    for (const number of this.ignored.values())
      if (this.libc.isAvailable) this.libc.call("signal", number, SignalHandler.ignore);
  }

  wasIgnored(signal: string): boolean {
    return this.ignored.has(signal);
  }

  set(signal: string, action: SignalAction): void {
    const old = this.listeners.get(signal);
    this.listeners.delete(signal);
    if (action !== "default") {
      const listener = () => action !== "ignore" && action();
      systemCall(() => process.on(signal, listener));
      this.listeners.set(signal, listener);
    }
    // Last, so that the signal is never left to its default in between.
    if (old !== undefined) process.off(signal, old);
  }
}
