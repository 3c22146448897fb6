import type { Method } from "../classes/method.js";
import { callStatic } from "../classes/static-calls.js";
import type { MemoryStreams } from "../host/memory-streams.js";
import { SandboxHost } from "../host/sandbox/sandbox-host.js";
import { startManagementAgent } from "../vm/launcher.js";
import { createAsyncView, Link } from "./calls/facades.js";
import { referenceOf, References } from "./calls/references.js";
import { exited } from "./calls/runner.js";
import { Session } from "./calls/session.js";
import type { JavaObject, Jvm, JvmOptions, ToJsOptions } from "./calls/types.js";
import { busy, openCheckpoint, saveCheckpoint } from "./checkpoints.js";
import { ASYNC_DISPOSE, DISPOSE } from "./disposal.js";
import { describeValue, disposed, unlessEnded } from "./errors.js";
import { runGuest } from "./guest.js";
import { BOOLEAN, checkOptions, COMMON_RULES, recordOf, type Rule, withLibraryDefaults } from "./options.js";
import { Owner } from "./owner.js";
import type { Platform } from "./platform.js";
import { filesOf, prepareSurroundings, writeGivenFile } from "./surroundings.js";

export const JVM_RULES: Record<keyof JvmOptions, Rule> = {
  ...COMMON_RULES,
  natives: ["an object of functions", recordOf((value) => typeof value === "function")],
  checkpoint: ["a Uint8Array", (value) => value instanceof Uint8Array],
};

const TO_JS_RULES: Record<keyof ToJsOptions, Rule> = { objects: BOOLEAN };

/** Starts a VM on this JavaScript thread, for calls into its classes. In a worker, `remote` leads to its owner's streams. */
export async function startJvm(platform: Platform, given: JvmOptions, remote?: MemoryStreams): Promise<Jvm> {
  checkOptions(given, JVM_RULES);
  const options = withLibraryDefaults(given, (fd, text) => platform.print?.(fd, text));
  const link = new Link();
  const references = new References(link);
  const owner = new Owner(options);
  const streams = remote ?? owner.streams;
  let session: Session | undefined;
  const unlessSynchronous: MemoryStreams = {
    input: streams.input,
    output: (fd, bytes) => streams.output(fd, bytes),
    // No stream can drain during a synchronous call.
    congestion: (fd) => (session?.runner.isInCall ? null : (streams.congestion?.(fd) ?? null)),
  };
  const findNative = (method: Method) => session?.callers.findNative(method) ?? session?.callbacks.findNative(method);
  const live = async (onReady: () => void) => {
    const surroundings = await (options.checkpoint
      ? openCheckpoint(platform, options.checkpoint, options, unlessSynchronous)
      : prepareSurroundings(platform, options, unlessSynchronous));
    return runGuest(platform, surroundings, { findNative, roots: references }, owner.stopped, function* (vm) {
      if (vm.options.flags.ManagementServer) yield* startManagementAgent(vm);
      session = new Session(vm, owner, link, references, platform, options);
      link.connect(session);
      yield* session.callers.serveAsMain(onReady);
      return 0;
    });
  };
  owner.onStop((reason) => link.end(reason));
  const { promise: ready, resolve, reject } = promiseWithResolvers();
  const ended = live(resolve)
    .then(exited, (error: unknown) => error)
    .then((reason) => {
      session = undefined;
      owner.stop(reason);
      reject(reason);
      void owner.close();
      return owner.streams.end({});
    });
  await ready;
  return jvmOf(link, platform, ended);
}

function promiseWithResolvers() {
  let [resolve, reject] = [() => {}, (_reason: unknown) => {}];
  const promise = new Promise<void>((...settlers) => ([resolve, reject] = settlers));
  return { promise, resolve, reject };
}

/** `ended` resolves once the VM has released all that it held, and its output has been taken. */
function jvmOf(link: Link, platform: Platform, ended: Promise<void>): Jvm {
  const dispose = () => link.end(disposed());
  const close = async () => {
    if (link.isLive) {
      const { vm, runner } = link.live;
      const runHooks = () => callStatic(vm.area.bootClass("java/lang/Shutdown"), "shutdown()V");
      await runner.runAsync(runHooks).catch(unlessEnded).finally(dispose);
    }
    await ended;
  };
  return {
    type<Type>(name: string) {
      const { runner, operations } = link.live;
      return runner.run(() => operations.type(name)) as Type;
    },
    async(target) {
      if (!referenceOf(target))
        throw new TypeError(`jvm.async needs a Java object or class, not ${describeValue(target)}`);
      return createAsyncView(link, target);
    },
    cast(type, value) {
      const { runner, operations } = link.live;
      return runner.run(() => operations.cast(type, value));
    },
    implement(type, implementation) {
      const { runner, operations } = link.live;
      return runner.run(() => operations.implement(type, implementation)) as JavaObject;
    },
    toJs(value, options = {}) {
      checkOptions(options, TO_JS_RULES);
      const { runner, operations } = link.live;
      return runner.run(() => operations.toJs(value, options));
    },
    release: (object) => link.release(object),
    readFiles: () => filesOf(sandboxOf(link)),
    writeFile: (path, data) => writeGivenFile(sandboxOf(link), path, data),
    checkpoint() {
      const { vm, runner, callers } = link.live;
      if (!(vm.host instanceof SandboxHost)) throw new TypeError('A VM with host: "node" cannot be saved');
      if (!callers.isMainFree) throw busy("a call is in progress");
      return runner.run(() => saveCheckpoint(vm, sandboxOf(link), platform));
    },
    dispose,
    close,
    [DISPOSE]: dispose,
    [ASYNC_DISPOSE]: close,
  };
}

function sandboxOf(link: Link): SandboxHost {
  const { host } = link.live.vm;
  if (host instanceof SandboxHost) return host;
  throw new TypeError('A VM with host: "node" has no files of its own');
}
