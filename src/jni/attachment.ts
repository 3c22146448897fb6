// C's own threads. The host does not say which thread a call comes from, so a thread is known by its stack.
import { callStatic } from "../classes/static-calls.js";
import type { Routine } from "../control/routine.js";
import type { AddressRange, CValue } from "../host/foreign-code.js";
import type { JniEnv } from "./jni-env.js";
import type { NativeThread } from "./native-thread.js";

/** How many words of a caller's stack a callback is to be given. Frames are full of pointers into their own stack. */
export const CLUE_WORDS = 24;
/** This many of them settle it. */
const CONVINCING = 3;

/** Either a thread that Java knows, or the stack of one that it does not. */
export interface Caller {
  readonly thread?: NativeThread;
  readonly stack: AddressRange;
}

const holds = ({ start, end }: AddressRange, address: number) => start <= address && address < end;

/** For a call that the event loop has delivered. `variable` is an address that the caller gave for a result, or 0. */
export function findCaller(env: JniEnv, variable: number, words: readonly CValue[]): Caller {
  const known: Caller[] = [];
  for (const thread of env.threads.values()) {
    if (thread.companionDepth === 0 || thread.isDetached) continue;
    for (const stack of thread.companion?.os.stacks ?? []) known.push({ thread, stack });
    if (thread.stack) known.push({ thread, stack: thread.stack });
  }
  const votes = ({ stack }: Caller) => words.filter((word) => holds(stack, Number(word))).length;
  const plain = known.find((each) => (variable === 0 ? votes(each) >= CONVINCING : holds(each.stack, variable)));
  if (plain) return plain;
  const all = [...known, ...env.code.stacks().map((stack) => ({ stack }))];
  const nobody: Caller = { stack: { start: 0, end: 0 } };
  return (
    all.find(({ stack }) => holds(stack, variable)) ??
    known.find(({ thread }) => thread?.companion?.os.hasOnStack(words)) ??
    all.reduce((best, each) => (votes(each) > votes(best) ? each : best), nobody)
  );
}

export interface Attachment {
  readonly name: string | null;
  /** A global reference, or 0. */
  readonly group: number;
  readonly isDaemon: boolean;
}

/** Starts the Java thread that stands for one of C's. It serves that thread's calls until it is detached. */
export function attach(env: JniEnv, stack: AddressRange, { name, group, isDaemon }: Attachment): NativeThread {
  const { vm, area, objects, crossings } = env;
  function* body(): Routine {
    const type = area.bootClass("java/lang/ClassLoader");
    thread.pushFrame(area.loaderOf(yield* callStatic(type, "getSystemClassLoader()Ljava/lang/ClassLoader;")));
    yield* crossings.serve(thread);
  }
  const java = vm.scheduler.start(0, isDaemon, vm.options.stackSize, function* () {
    yield* vm.runAttached(objects.handle(env.references.resolve(group)), name, body());
  });
  const thread = env.threadOf(java);
  thread.stack = stack;
  thread.companionDepth = 1;
  return thread;
}

export function detach(env: JniEnv, thread: NativeThread): void {
  thread.isDetached = true;
  env.vm.scheduler.wake(thread.java);
}
