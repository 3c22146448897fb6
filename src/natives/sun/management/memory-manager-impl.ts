import { nativesOf } from "../../native-method.js";
import { MemoryBeans } from "./memory-beans.js";

export const memoryManagerImplNatives = nativesOf("sun/management/MemoryManagerImpl", {
  "getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;"(env, self) {
    const beans = env.state(MemoryBeans);
    return beans.poolBeans(beans.managerOf(self).pools);
  },
});
