import { orElse } from "../../../../../host/host-error.js";
import type { NativeEnv } from "../../../../env.js";
import { nanoseconds } from "../../../../java/lang/system.js";
import { nativesOf } from "../../../../native-method.js";
import { kernelFigures, kernelSize, UNAVAILABLE } from "../../../../os/kernel-figures.js";

const MS_PER_TICK = 10;

/** A load is the share of the processors' time that was used since the last reading. */
export class LoadMeter {
  private readonly last = new Map<string, readonly [busy: number, total: number]>();

  read(subject: string, busy: number, total: number): number {
    const [lastBusy, lastTotal] = this.last.get(subject) ?? [0, 0];
    this.last.set(subject, [busy, total]);
    return total > lastTotal ? Math.min((busy - lastBusy) / (total - lastTotal), 1) : 0;
  }
}

export const operatingSystemImplNatives = nativesOf("com/sun/management/internal/OperatingSystemImpl", {
  "static initialize0()V"() {},
  "getTotalMemorySize0()J": (env) => BigInt(env.host.system.physicalMemory()),
  "getFreeMemorySize0()J": (env) => BigInt(env.host.system.freeMemory()),
  "getTotalSwapSpaceSize0()J": (env) => kernelSize(env, "/proc/meminfo", "SwapTotal"),
  "getFreeSwapSpaceSize0()J": (env) => kernelSize(env, "/proc/meminfo", "SwapFree"),
  "getCommittedVirtualMemorySize0()J": (env) => kernelSize(env, "/proc/self/status", "VmSize"),
  "getMaxFileDescriptorCount0()J": (env) => BigInt(env.host.system.descriptorLimit()),
  "getOpenFileDescriptorCount0()J": (env) => BigInt(env.host.descriptors.openCount),
  "getProcessCpuTime0()J": (env) => nanoseconds(env.host.system.cpuTimeMs()),

  "getProcessCpuLoad0()D"(env) {
    const { host, started } = env;
    const available = (host.monotonicMs() - started.monotonicMs) * host.system.processorCount();
    return env.state(LoadMeter).read("process", host.system.cpuTimeMs(), available);
  },

  "getCpuLoad0()D": (env) => systemLoad(env, "cpu"),

  // With these the library works out the load of a container.
  "getSingleCpuLoad0(I)D": (env, _self, index) => systemLoad(env, `cpu${index}`),
  "getHostOnlineCpuCount0()I": (env) =>
    [...kernelFigures(env, "/proc/stat").keys()].filter((label) => /^cpu\d/.test(label)).length,
  "getHostConfiguredCpuCount0()I": ({ host }) =>
    orElse(() => host.files.list("/sys/devices/system/cpu"), []).filter((name) => /^cpu\d/.test(name)).length,
  "getHostTotalCpuTicks0()J"(env) {
    const ticks = ticksOf(env, "cpu");
    return ticks ? nanoseconds(ticks.total * MS_PER_TICK) : BigInt(UNAVAILABLE);
  },
});

function systemLoad(env: NativeEnv, processor: string): number {
  const ticks = ticksOf(env, processor);
  return ticks ? env.state(LoadMeter).read(processor, ticks.busy, ticks.total) : UNAVAILABLE;
}

/** `cpu` stands for all processors. */
function ticksOf(env: NativeEnv, processor: string): { busy: number; total: number } | undefined {
  const figures = kernelFigures(env, "/proc/stat").get(processor);
  if (!figures) return undefined;
  const [user, nice, system, idle, ioWait, interrupts, softInterrupts, stolen] = figures;
  const busy = user + nice + system + interrupts + softInterrupts;
  return { busy, total: busy + idle + ioWait + stolen };
}
