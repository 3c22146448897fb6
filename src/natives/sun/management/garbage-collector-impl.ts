import { nativesOf } from "../../native-method.js";
import { MemoryBeans } from "./memory-beans.js";
import { wholeMilliseconds } from "./vm-management-impl.js";

export const garbageCollectorImplNatives = nativesOf("sun/management/GarbageCollectorImpl", {
  "getCollectionCount()J": (env, self) => BigInt(env.state(MemoryBeans).collectorOf(self).count),
  "getCollectionTime()J": (env, self) => wholeMilliseconds(env.state(MemoryBeans).collectorOf(self).time),
});
