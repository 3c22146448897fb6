import { decodeSystemText } from "../../../../../host/system-text.js";
import { KB } from "../../../../../memory/address-map.js";
import type { NativeEnv } from "../../../../env.js";
import { nanoseconds } from "../../../../java/lang/system.js";
import { nativesOf } from "../../../../native-method.js";

/** What the bean reports for a figure that the system does not give. */
const UNAVAILABLE = -1;

/** A load is the share of the processors' time that was used since the last reading. */
class LoadMeter {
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

  "getCpuLoad0()D"(env) {
    const ticks = kernelFigures(env, "/proc/stat", "cpu");
    if (!ticks) return UNAVAILABLE;
    const [user, nice, system, idle, ioWait, interrupts, softInterrupts, stolen] = ticks;
    const busy = user + nice + system + interrupts + softInterrupts;
    return env.state(LoadMeter).read("system", busy, busy + idle + ioWait + stolen);
  },
});

function kernelSize(env: NativeEnv, path: string, label: string): bigint {
  const figures = kernelFigures(env, path, `${label}:`);
  return BigInt(figures ? figures[0] * KB : UNAVAILABLE);
}

/** The numbers on the labelled line of one of Linux's status files. */
function kernelFigures({ host }: NativeEnv, path: string, label: string): number[] | undefined {
  const lines = decodeSystemText(host.readFile(path) ?? new Uint8Array()).split("\n");
  return lines
    .map((line) => line.split(/\s+/))
    .find((words) => words[0] === label)
    ?.slice(1)
    .map(Number);
}
