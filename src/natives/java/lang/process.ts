import type { Handle } from "../../../classes/objects/handle.js";
import { javaLang } from "../../../control/java-error.js";
import { orElse } from "../../../host/host-error.js";
import { decodeSystemText } from "../../../host/system-text.js";
import type { Command } from "../../../host/processes.js";
import { nativesOf } from "../../native-method.js";
import { textAsBytes } from "../../os/c-memory.js";
import { ioException, reporting } from "../../os/host-errors.js";

/** What `waitForProcessExit0` answers for a process that the library must poll instead. */
const NOT_A_CHILD = -2;

/** The C strings that lie end to end in a `byte[]`. */
function stringsOf(block: Handle): string[] {
  return decodeSystemText(block.bytes()).split("\0").slice(0, -1);
}

function parseEnvironment(block: Handle): Map<string, string> {
  return new Map(
    stringsOf(block).map((entry) => [entry.slice(0, entry.indexOf("=")), entry.slice(entry.indexOf("=") + 1)]),
  );
}

export const processEnvironmentNatives = nativesOf("java/lang/ProcessEnvironment", {
  /** Names and values in turn. */
  "static environ()[[B"(env) {
    const texts = [...env.host.system.environment()].flat();
    return env.objects.arrayOf(
      "[B",
      texts.map((text) => textAsBytes(env, text)),
    );
  },
});

export const processNatives = reporting(
  ({ errno, message }, { image }) =>
    ioException({
      message: image.featureVersion >= 21 ? `Exec failed, error: ${errno} (${message}) ` : `error=${errno}, ${message}`,
    }),
  nativesOf("java/lang/ProcessImpl", {
    "static init()V"() {},
    /** `fds` brings the child's streams, with -1 for a pipe, and takes back this side's ends of the pipes. */
    *"forkAndExec(I[B[B[BI[BI[B[IZ)I"(
      env,
      _self,
      _mode,
      _helper,
      program,
      args,
      _argc,
      environment,
      _envc,
      directory,
      fds,
      mergeErrors,
    ) {
      const { descriptors, processes } = env.host;
      const { pid, pipes } = yield* env.waitFor(
        processes.spawn({
          program: stringsOf(program)[0],
          args: stringsOf(args),
          environment: environment.isNull ? null : parseEnvironment(environment),
          directory: directory.isNull ? null : stringsOf(directory)[0],
          streams: Array.from(fds.ints(), (fd) => (fd === -1 ? null : descriptors.get(fd))),
          mergeErrors,
        }),
      );
      fds.ints().set(pipes.map((pipe) => (pipe === null ? -1 : descriptors.add(pipe))));
      return pid;
    },
  }),
);

export const processHandleNatives = reporting(
  ({ message }) => javaLang("RuntimeException", message),
  nativesOf("java/lang/ProcessHandleImpl", {
    "static initNative()V"() {},
    "static getCurrentPid0()J": (env) => BigInt(env.host.system.pid),
    *"static waitForProcessExit0(JZ)I"(env, pid, reap) {
      const exit = env.host.processes.waitFor(Number(pid), reap);
      return exit === null ? NOT_A_CHILD : yield* env.waitFor(exit);
    },
    /** Gives the start time, which tells a process from a later one with its pid. 0 matches any. */
    "static isAlive0(J)J": (env, pid) => BigInt(env.host.processes.status(Number(pid))?.startTime ?? -1),
    "static parent0(JJ)J"(env, pid, startTime) {
      const status = env.host.processes.status(Number(pid));
      return BigInt(
        status !== null && (startTime === 0n || BigInt(status.startTime) === startTime) ? status.parent : -1,
      );
    },
    "static destroy0(JJZ)Z"({ host: { processes } }, pid, startTime, force) {
      const status = processes.status(Number(pid));
      if (status === null || (startTime !== 0n && BigInt(status.startTime) !== startTime)) return false;
      return orElse(() => processes.kill(Number(pid), force ? "SIGKILL" : "SIGTERM"), false) !== false;
    },
    /** Lists the children of `parent`, or all if it is 0, as far as the arrays reach. Gives the full count. */
    "static getProcessPids0(J[J[J[J)I"({ host: { processes } }, parent, pids, parents, startTimes) {
      const found = processes.list().flatMap((pid) => {
        const status = processes.status(pid);
        return status !== null && (parent === 0n || BigInt(status.parent) === parent) ? { pid, ...status } : [];
      });
      for (const [array, key] of [
        [pids, "pid"],
        [parents, "parent"],
        [startTimes, "startTime"],
      ] as const) {
        if (!array.isNull) array.longs().set(found.slice(0, array.length).map((each) => BigInt(each[key])));
      }
      return found.length;
    },
  }),
);

/** A command of a Java home is a script, but it is that, and not Node, that would start the process again. */
function wordsOf({ executable, argv }: Command): readonly string[] {
  if (/\/node[^/]*$/.test(executable ?? "") && /^\/.*\/home-\d+-\w+\/bin\/\w+$/.test(argv[1] ?? ""))
    return argv.slice(1);
  return executable === null ? argv : [executable, ...argv.slice(1)];
}

export const processInfoNatives = nativesOf("java/lang/ProcessHandleImpl$Info", {
  "static initIDs()V"() {},
  "info0(J)V"({ host, objects, options }, self, pid) {
    const status = host.processes.status(Number(pid));
    if (status === null) return;
    self.setLong("startTime", BigInt(status.startTime));
    if (status.cpuTimeMs >= 0) self.setLong("totalTime", BigInt(status.cpuTimeMs) * 1_000_000n);
    const command = host.processes.command(Number(pid));
    if (command === null) return;
    const user = host.system.account("user", command.uid)?.name;
    if (user !== undefined) self.setObject("user", objects.newString(user));
    const [executable, ...args] = (Number(pid) === host.system.pid && options.command) || wordsOf(command);
    if (executable === undefined) return;
    self.setObject("command", objects.newString(executable));
    self.setObject("commandLine", objects.newString([executable, ...args].join(" ")));
    if (args.length > 0) self.setObject("arguments", objects.arrayOf("java/lang/String", args));
  },
});
