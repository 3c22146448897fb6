import type { Routine } from "../../control/routine.js";
import { POLLIN } from "../../host/descriptor.js";
import { orElse } from "../../host/host-error.js";
import { Disposition, Right, STILL_ACTIVE } from "../../host/windows/constants.js";
import { win32Number } from "../../host/windows/win32-error.js";
import type { NativeEnv } from "../env.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { ioException, reporting } from "../os/host-errors.js";
import { openForStream } from "./java-io.js";
import { descriptorAt, newHandle, win32 } from "./win32.js";

/** A name may begin with `=`. */
function parseEnvironment(block: string): Map<string, string> {
  return new Map(Array.from(block.matchAll(/([^\0][^=\0]*)=([^\0]*)/g), ([, name, value]) => [name, value]));
}

const hasEnded = (env: NativeEnv, handle: bigint) => descriptorAt(env, handle).readiness(POLLIN) !== 0;

/** Until the process ends, the thread is interrupted, or the time is up. */
function* waitFor(env: NativeEnv, handle: bigint, timeoutMs = Infinity): Routine {
  const { scheduler, thread, host } = env;
  const deadline = host.monotonicMs() + timeoutMs;
  const isInterrupted = () => env.objects.handle(thread.object).getBoolean("interrupted");
  const unwatch = descriptorAt(env, handle).watch(() => scheduler.wake(thread));
  try {
    while (!hasEnded(env, handle) && !isInterrupted() && host.monotonicMs() < deadline)
      yield* scheduler.blockOnHost(deadline - host.monotonicMs(), true);
  } finally {
    unwatch();
  }
}

export const processNatives = (): NativeClass[] => [
  nativesOf("java/lang/ProcessEnvironment", {
    "static environmentBlock()Ljava/lang/String;": ({ host }) =>
      Array.from(host.system.environment(), ([name, value]) => `${name}=${value}\0`).join(""),
  }),
  reporting(
    (error) => ioException({ message: `CreateProcess error=${win32Number(error)}, ${error.message}` }),
    nativesOf("java/lang/ProcessImpl", {
      /** `handles` brings the child's streams, with -1 for a pipe, and takes back this side's ends of the pipes. */
      *"static create(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[JZ)J"(
        env,
        commandLine,
        environment,
        directory,
        handles,
        mergeErrors,
      ) {
        const { pipes, handle } = yield* env.waitFor(
          env.host.processes.spawn({
            program: commandLine.text,
            args: [],
            environment: environment.isNull ? null : parseEnvironment(environment.text),
            directory: directory.textOrNull,
            streams: Array.from(handles.longs(), (each) => (each === -1n ? null : descriptorAt(env, each))),
            mergeErrors,
          }),
        );
        handles.longs().set(pipes.map((pipe) => (pipe === null ? -1n : newHandle(env, pipe))));
        return newHandle(env, handle!);
      },
      "static openForAtomicAppend(Ljava/lang/String;)J": (env, path) =>
        openForStream(env, path.text, { access: Right.appendOnly, disposition: Disposition.openAlways, append: true }),
      "static getStillActive()I": () => STILL_ACTIVE,
      "static getExitCodeProcess(J)I"(env, handle) {
        if (!hasEnded(env, handle)) return STILL_ACTIVE;
        const status = new Int32Array(1);
        win32(env, "GetExitCodeProcess", descriptorAt(env, handle), status);
        return status[0];
      },
      "static getProcessId0(J)I": (env, handle) => win32(env, "GetProcessId", descriptorAt(env, handle)),
      "static isProcessAlive(J)Z": (env, handle) => !hasEnded(env, handle),
      "static waitForInterruptibly(J)V": (env, handle) => waitFor(env, handle),
      "static waitForTimeoutInterruptibly(JJ)V": (env, handle, timeoutMs) => waitFor(env, handle, Number(timeoutMs)),
      "static terminateProcess(J)V": (env, handle) =>
        void orElse(() => win32(env, "TerminateProcess", descriptorAt(env, handle), 1), 0),
      "static closeHandle(J)Z": (env, handle) =>
        orElse(() => env.host.descriptors.close(Number(handle)), false) !== false,
    }),
  ),
];
