import { callVirtual } from "../../../classes/calls.js";
import type { Handle } from "../../../classes/objects/handle.js";
import type { Routine } from "../../../control/routine.js";
import type { MemoryUsage } from "../../../heap/statistics.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { MemoryBeans, newMemoryUsage, type Pool } from "./memory-beans.js";

/** A pool's bean has these two sensors. */
type SensorField = "usageSensor" | "gcSensor";

interface Sensor {
  readonly pool: Pool;
  readonly field: SensorField;
  /** 0 turns it off. */
  threshold: number;
  isOn: boolean;
}

/** Compares the pools with their thresholds after each collection, and when a threshold is set. */
class Sensors {
  private readonly sensors: Sensor[] = [];
  private readonly beans: MemoryBeans;

  constructor(private readonly env: NativeEnv) {
    this.beans = env.state(MemoryBeans);
    env.subscribe({
      collected: ({ tenuring }) => {
        const collected: readonly Pool[] = env.heap.collectors[tenuring ? 0 : 1].pools;
        for (const each of this.sensors)
          if (each.field === "usageSensor" || collected.includes(each.pool)) this.check(each);
      },
    });
  }

  *setThreshold(bean: Handle, field: SensorField, threshold: bigint): Routine {
    yield* this.beans.notifier.ensureStarted();
    const pool = this.beans.poolOf(bean);
    let sensor = this.sensors.find((each) => each.pool === pool && each.field === field);
    if (!sensor) this.sensors.push((sensor = { pool, field, threshold: 0, isOn: false }));
    sensor.threshold = Number(threshold);
    if (field === "usageSensor") this.check(sensor);
  }

  /** The usage sensor reports each crossing, the other each collection that leaves too much. */
  private check(sensor: Sensor): void {
    const { usage } = sensor.pool;
    const wasOn = sensor.isOn;
    sensor.isOn = sensor.threshold > 0 && usage.used >= sensor.threshold;
    if (sensor.isOn && (!wasOn || sensor.field === "gcSensor"))
      this.beans.notifier.post(() => this.tell(sensor, usage));
    else if (wasOn && !sensor.isOn) this.beans.notifier.post(() => this.tell(sensor, null));
  }

  private *tell({ pool, field }: Sensor, excess: MemoryUsage | null): Routine {
    const sensor = (yield* this.beans.poolBeans([pool])).getElement(0).getObject(field);
    if (!excess) return yield* callVirtual(sensor, "clear()V");
    yield* callVirtual(
      sensor,
      "trigger(ILjava/lang/management/MemoryUsage;)V",
      1,
      yield* newMemoryUsage(this.env, excess),
    );
  }
}

export const memoryPoolImplNatives = nativesOf("sun/management/MemoryPoolImpl", {
  "getUsage0()Ljava/lang/management/MemoryUsage;": (env, self) => newMemoryUsage(env, poolOf(env, self).usage),
  "getPeakUsage0()Ljava/lang/management/MemoryUsage;": (env, self) => newMemoryUsage(env, poolOf(env, self).peakUsage),
  "resetPeakUsage0()V": (env, self) => poolOf(env, self).resetPeakUsage(),

  "getCollectionUsage0()Ljava/lang/management/MemoryUsage;"(env, self) {
    const usage = poolOf(env, self).collectionUsage;
    return usage && newMemoryUsage(env, usage);
  },

  "getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;"(env, self) {
    const beans = env.state(MemoryBeans);
    return beans.managerBeans(beans.managers.filter(({ pools }) => pools.includes(beans.poolOf(self))));
  },

  "setUsageThreshold0(JJ)V": (env, self, _old, threshold) =>
    env.state(Sensors).setThreshold(self, "usageSensor", threshold),
  "setCollectionThreshold0(JJ)V": (env, self, _old, threshold) =>
    env.state(Sensors).setThreshold(self, "gcSensor", threshold),

  // The sensors are read from the bean's own fields.
  "setPoolUsageSensor(Lsun/management/Sensor;)V"() {},
  "setPoolCollectionSensor(Lsun/management/Sensor;)V"() {},
});

function poolOf(env: NativeEnv, bean: Handle): Pool {
  return env.state(MemoryBeans).poolOf(bean);
}
