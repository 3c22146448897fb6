import type { Method } from "../classes/method.js";
import { SandboxHost } from "../host/sandbox/sandbox-host.js";
import { createAsyncView, Link } from "./calls/facades.js";
import { referenceOf, References } from "./calls/references.js";
import { exited } from "./calls/runner.js";
import { Session } from "./calls/session.js";
import type { JavaObject, Jvm, JvmOptions } from "./calls/types.js";
import { busy, openCheckpoint, saveCheckpoint } from "./checkpoints.js";
import { DalgonaError, describeValue } from "./errors.js";
import { Guest } from "./guest.js";
import { checkOptions, COMMON_RULES, recordOf, type Rule } from "./options.js";
import type { Platform } from "./platform.js";
import { filesOf, prepareSurroundings, writeGivenFile } from "./surroundings.js";

export const JVM_RULES: Record<keyof JvmOptions, Rule> = {
  ...COMMON_RULES,
  natives: ["an object of functions", recordOf((value) => typeof value === "function")],
  checkpoint: ["a Uint8Array", (value) => value instanceof Uint8Array],
};

/** Starts a VM on this JavaScript thread, for calls into its classes. Its output is not kept, so it has no default limit. */
export async function startJvm(platform: Platform, given: JvmOptions): Promise<Jvm> {
  checkOptions(given, JVM_RULES);
  const options: JvmOptions = {
    ...given,
    maxOutput: given.maxOutput ?? Infinity,
    onStdout: given.onStdout ?? ((text) => platform.print?.(1, text)),
    onStderr: given.onStderr ?? ((text) => platform.print?.(2, text)),
  };
  const link = new Link();
  const references = new References(link);
  const guest = new Guest(platform, options, (reason) => link.end(reason));
  const surroundings = await (options.checkpoint
    ? openCheckpoint(platform, options.checkpoint, options, guest.streams)
    : prepareSurroundings(platform, options, guest.streams));
  let session: Session | undefined;
  const findNative = (method: Method) => session?.callers.findNative(method) ?? session?.callbacks.findNative(method);
  await new Promise<void>((resolve, reject) => {
    const end = (reason: unknown) => {
      link.end(reason);
      reject(reason);
    };
    guest
      .run(surroundings, { findNative, roots: references }, function* (vm) {
        session = new Session(vm, guest, link, references, platform, options);
        link.connect(session);
        yield* session.callers.serveAsMain(resolve);
        return 0;
      })
      .then((status) => end(exited(status)), end);
  });
  return jvmOf(link, platform);
}

function jvmOf(link: Link, platform: Platform): Jvm {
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
    release: (object) => link.release(object),
    readFiles: () => filesOf(sandboxOf(link)),
    writeFile: (path, data) => writeGivenFile(sandboxOf(link), path, data),
    checkpoint() {
      const { vm, runner, callers } = link.live;
      if (!(vm.host instanceof SandboxHost)) throw new TypeError('A VM with host: "node" cannot be saved');
      if (!callers.isMainFree) throw busy("a call is in progress");
      return runner.run(() => saveCheckpoint(vm, sandboxOf(link), platform));
    },
    dispose: () => link.end(new DalgonaError("DISPOSED", "The VM has been disposed of")),
  };
}

function sandboxOf(link: Link): SandboxHost {
  const { host } = link.live.vm;
  if (host instanceof SandboxHost) return host;
  throw new TypeError('A VM with host: "node" has no files of its own');
}
