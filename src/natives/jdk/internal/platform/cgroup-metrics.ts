import { nativesOf } from "../../../native-method.js";

export const cgroupMetricsNatives = nativesOf("jdk/internal/platform/CgroupMetrics", {
  /** The host's figures already respect a container's limits, so the library need not read them itself. */
  "static isUseContainerSupport()Z": () => false,
});
