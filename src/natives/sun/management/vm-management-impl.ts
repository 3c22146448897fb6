import type { NativeEnv } from "../../env.js";
import { availableProcessors } from "../../java/lang/runtime.js";
import { liveThreads } from "../../java/lang/thread-signals.js";
import { nativesOf } from "../../native-method.js";
import { ThreadMonitoring } from "./thread-impl.js";

const VM_MANAGEMENT = "sun/management/VMManagementImpl";
/** The version of the management interface that these natives follow. */
const INTERFACE_VERSION = "3.0";

/** The optional features that this VM has. */
const SUPPORTED = [
  "compTimeMonitoringSupport",
  "threadContentionMonitoringSupport",
  "currentThreadCpuTimeSupport",
  "otherThreadCpuTimeSupport",
  "threadAllocatedMemorySupport",
  "objectMonitorUsageSupport",
  "synchronizerUsageSupport",
  "gcNotificationSupport",
  "remoteDiagnosticCommandsSupport",
];

export const vmManagementNatives = nativesOf(VM_MANAGEMENT, {
  "static getVersion0()Ljava/lang/String;": () => INTERFACE_VERSION,
  "static initOptionalSupportFields()V"({ area, memory }) {
    for (const name of SUPPORTED) memory.u8[area.bootClass(VM_MANAGEMENT).field(name).offset] = 1;
  },

  "getProcessId()I": (env) => env.host.system.pid,
  "getAvailableProcessors()I": (env) => availableProcessors(env),
  "getVmArguments0()[Ljava/lang/String;": (env) => env.objects.arrayOf("java/lang/String", env.options.inputArguments),
  "getStartupTime()J": (env) => wholeMilliseconds(env.started.epochMs),
  "getUptime0()J": (env) => wholeMilliseconds(env.host.monotonicMs() - env.started.monotonicMs),
  "getTotalCompileTime()J": (env) => wholeMilliseconds(env.compilationMs()),

  "getTotalClassCount()J": (env) => BigInt(env.area.counts.loaded),
  "getUnloadedClassCount()J": (env) => BigInt(env.area.counts.unloaded),
  "getVerboseClass()Z": (env) => env.log.verbose.has("class+load"),
  "getVerboseGC()Z": (env) => env.log.verbose.has("gc"),

  "getTotalThreadCount()J": (env) => BigInt(env.scheduler.counts.started),
  "getPeakThreadCount()I": (env) => env.scheduler.counts.peak,
  "getLiveThreadCount()I": (env) => liveThreads(env).length,
  "getDaemonThreadCount()I": (env) => liveThreads(env).filter((thread) => thread.isDaemon).length,
  "isThreadContentionMonitoringEnabled()Z": (env) => env.scheduler.accounting.timesContention,
  "isThreadCpuTimeEnabled()Z": (env) => env.state(ThreadMonitoring).reportsCpuTime,
  "isThreadAllocatedMemoryEnabled()Z": (env) => env.state(ThreadMonitoring).reportsAllocation,
});

export function wholeMilliseconds(ms: number): bigint {
  return BigInt(Math.floor(ms));
}

export function setLogging({ log: { verbose } }: NativeEnv, tag: string, isOn: boolean): void {
  if (isOn) verbose.add(tag);
  else verbose.delete(tag);
}
