import { nativesOf } from "../../../native-method.js";
import { kernelSize } from "../../../os/kernel-figures.js";

/** The library reads a container's limits itself, and takes one that is above the machine's size for none. */
export const cgroupMetricsNatives = nativesOf("jdk/internal/platform/CgroupMetrics", {
  "static isUseContainerSupport()Z": ({ host }) => host.readFile("/proc/self/cgroup") !== null,
  "static getTotalMemorySize0()J": (env) => kernelSize(env, "/proc/meminfo", "MemTotal"),
  "static getTotalSwapSize0()J": (env) => kernelSize(env, "/proc/meminfo", "SwapTotal"),

  /** A container's control groups are mounted read-only, or limit its memory. */
  "static isContainerized0()Z"(env) {
    const mounts = new TextDecoder().decode(env.host.readFile("/proc/self/mounts") ?? undefined);
    const modes = Array.from(mounts.matchAll(/^\S+ \S+ cgroup2? (r[ow])/gm), ([, mode]) => mode);
    if (modes.length > 0 && !modes.includes("rw")) return true;
    return env.host.system.physicalMemory() < kernelSize(env, "/proc/meminfo", "MemTotal");
  },
});
