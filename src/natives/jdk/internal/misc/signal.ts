import { callVirtual } from "../../../../classes/calls.js";
import { Thrown } from "../../../../classes/objects/handle.js";
import { callStatic, construct } from "../../../../classes/static-calls.js";
import { JavaError } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { orElse } from "../../../../host/host-error.js";
import { type JavaThread, ThreadStatus } from "../../../../threads/java-thread.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { threadDump } from "../../../os/thread-dump.js";

/** Linux's signals, from number 1. */
const SIGNALS = (
  "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT " +
  "CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
).split(" ");
const SIGQUIT = SIGNALS.indexOf("QUIT") + 1;
/** HotSpot keeps these for itself, and nothing can catch the last two. */
const RESERVED = ["QUIT", "ILL", "FPE", "SEGV", "KILL", "STOP"];

/** How the library names a signal's action. */
const DEFAULT = 0n;
const IGNORE = 1n;
const REFUSED = -1n;

const DISPATCHER_PRIORITY = 9;

/** Brings signals from the host's event loop to Java, on a thread of their own. */
class SignalDispatcher {
  readonly actions = new Map<number, bigint>();
  private readonly pending: number[] = [];
  private thread: JavaThread | undefined;

  constructor(private readonly env: NativeEnv) {}

  *ensureStarted(): Routine {
    if (this.thread !== undefined) return;
    const { env } = this;
    let group = env.objects.handle(env.thread.object).getObject("group");
    while (!group.getObject("parent").isNull) group = group.getObject("parent");
    const descriptor = "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V";
    const object = yield* construct(env.area.bootClass("java/lang/Thread"), descriptor, group, "Signal Dispatcher");
    object.setBoolean("daemon", true);
    object.setInt("priority", DISPATCHER_PRIORITY);
    yield* callVirtual(group, "add(Ljava/lang/Thread;)V", object);
    this.thread = env.scheduler.start(object.address, true, env.options.stackSize, () => this.dispatch());
    object.setLong("eetop", BigInt(this.thread.id));
    env.host.processes.onSignal("SIGQUIT", () => this.post(SIGQUIT));
  }

  post(number: number): void {
    this.pending.push(number);
    this.env.scheduler.wake(this.thread!);
  }

  private *dispatch(): Routine {
    const { scheduler, area, host } = this.env;
    for (;;) {
      while (this.pending.length === 0) yield* scheduler.block(ThreadStatus.runnable, false);
      const number = this.pending.shift()!;
      try {
        if (number === SIGQUIT) host.print(1, threadDump(this.env));
        else yield* callStatic(area.bootClass("jdk/internal/misc/Signal"), "dispatch(I)V", number);
      } catch (error) {
        if (!(error instanceof Thrown || error instanceof JavaError)) throw error;
        host.print(2, `Warning: SIG${SIGNALS[number - 1]} could not be passed to its handler\n`);
      }
    }
  }
}

export const signalNatives = nativesOf("jdk/internal/misc/Signal", {
  "static findSignal0(Ljava/lang/String;)I": (_env, name) => SIGNALS.indexOf(name.text) + 1 || -1,
  /** Gives the signal's earlier action. */
  *"static handle0(IJ)J"(env, number, action) {
    const name = SIGNALS[number - 1];
    if (RESERVED.includes(name)) return REFUSED;
    const dispatcher = env.state(SignalDispatcher);
    yield* dispatcher.ensureStarted();
    const hostAction = action === DEFAULT ? "default" : action === IGNORE ? "ignore" : () => dispatcher.post(number);
    if (orElse(() => env.host.processes.onSignal(`SIG${name}`, hostAction), REFUSED) === REFUSED) return REFUSED;
    const earlier = dispatcher.actions.get(number) ?? DEFAULT;
    dispatcher.actions.set(number, action);
    return earlier;
  },
  /** The library raises only a signal that it handles, so this one need not leave the VM. */
  "static raise0(I)V": (env, number) => env.state(SignalDispatcher).post(number),
});
