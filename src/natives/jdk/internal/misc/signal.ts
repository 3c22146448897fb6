import { callStatic } from "../../../../classes/static-calls.js";
import type { Routine } from "../../../../control/routine.js";
import { orElse } from "../../../../host/host-error.js";
import type { NativeEnv } from "../../../env.js";
import { ServiceThread } from "../../../java/lang/service-thread.js";
import { nativesOf } from "../../../native-method.js";

/** Linux's signals, from number 1. */
const SIGNALS = (
  "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT " +
  "CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
).split(" ");
/** HotSpot keeps these for itself, and nothing can catch the last two. */
const RESERVED = ["QUIT", "ILL", "FPE", "SEGV", "KILL", "STOP"];
/** The library runs the shutdown hooks for these. */
const SHUTDOWN = ["HUP", "INT", "TERM"];

/** How the library names a signal's action. */
const DEFAULT = 0n;
const IGNORE = 1n;
const REFUSED = -1n;

/** Brings signals from the host's event loop to Java, on a thread of their own. */
export class SignalDispatcher {
  readonly actions = new Map<number, bigint>();
  readonly thread: ServiceThread;

  constructor(private readonly env: NativeEnv) {
    this.thread = new ServiceThread(env, "Signal Dispatcher");
  }

  ensureStarted(): Routine {
    return this.thread.ensureStarted();
  }

  /** For a signal that an embedder sends. False if it has its default action. */
  receive(number: number): boolean {
    const action = this.actions.get(number) ?? DEFAULT;
    if (action !== DEFAULT && action !== IGNORE) this.post(number);
    return action !== DEFAULT;
  }

  post(number: number): void {
    this.thread.post(() => callStatic(this.env.area.bootClass("jdk/internal/misc/Signal"), "dispatch(I)V", number));
  }
}

export const signalNatives = nativesOf("jdk/internal/misc/Signal", {
  "static findSignal0(Ljava/lang/String;)I": (_env, name) => SIGNALS.indexOf(name.text) + 1 || -1,
  /** Gives the signal's earlier action. */
  *"static handle0(IJ)J"(env, number, action) {
    const name = SIGNALS[number - 1];
    if (RESERVED.includes(name)) return REFUSED;
    if (env.options.flags.ReduceSignalUsage && SHUTDOWN.includes(name)) return REFUSED;
    const dispatcher = env.state(SignalDispatcher);
    yield* dispatcher.ensureStarted();
    if (env.host.processes.wasIgnored(`SIG${name}`)) return IGNORE;
    const hostAction = action === DEFAULT ? "default" : action === IGNORE ? "ignore" : () => dispatcher.post(number);
    if (orElse(() => env.host.processes.onSignal(`SIG${name}`, hostAction), REFUSED) === REFUSED) return REFUSED;
    const earlier = dispatcher.actions.get(number) ?? DEFAULT;
    dispatcher.actions.set(number, action);
    return earlier;
  },
  /** The library raises only a signal that it handles, so this one need not leave the VM. */
  "static raise0(I)V": (env, number) => env.state(SignalDispatcher).post(number),
});
