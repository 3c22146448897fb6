import { nativesOf } from "../../native-method.js";
import { MemoryBeans, newMemoryUsage } from "./memory-beans.js";
import { setLogging } from "./vm-management-impl.js";

export const memoryImplNatives = nativesOf("sun/management/MemoryImpl", {
  "setVerboseGC(Z)V": (env, _self, isOn) => setLogging(env, "gc", isOn),

  "static getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;"(env) {
    const beans = env.state(MemoryBeans);
    return beans.poolBeans(beans.pools);
  },

  "static getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;"(env) {
    const beans = env.state(MemoryBeans);
    return beans.managerBeans(beans.managers);
  },

  "getMemoryUsage0(Z)Ljava/lang/management/MemoryUsage;"(env, _self, ofHeap) {
    if (!ofHeap) return newMemoryUsage(env, env.state(MemoryBeans).metaspace.usage);
    const { pools, used, capacity, max } = env.heap;
    const init = pools.reduce((sum, pool) => sum + pool.usage.init, 0);
    return newMemoryUsage(env, { init, used, committed: capacity, max });
  },
});
