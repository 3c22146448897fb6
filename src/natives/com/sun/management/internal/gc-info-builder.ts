import type { Handle } from "../../../../../classes/objects/handle.js";
import { box } from "../../../../../classes/objects/values.js";
import { construct } from "../../../../../classes/static-calls.js";
import type { Routine } from "../../../../../control/routine.js";
import type { CollectionReport, Occupancy } from "../../../../../heap/statistics.js";
import type { NativeEnv } from "../../../../env.js";
import { nativesOf } from "../../../../native-method.js";
import { MemoryBeans, Metaspace, newMemoryUsage } from "../../../../sun/management/memory-beans.js";
import { wholeMilliseconds } from "../../../../sun/management/vm-management-impl.js";

const GC_INFO_CONSTRUCTOR =
  "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V";

/** A `GcInfo` has one extra attribute, as on HotSpot. */
const THREAD_COUNT = { name: "GcThreadCount", description: "Number of GC threads", type: "I", value: 1 } as const;

export const gcInfoBuilderNatives = nativesOf("com/sun/management/internal/GcInfoBuilder", {
  "getNumGcExtAttributes(Ljava/lang/management/GarbageCollectorMXBean;)I": () => 1,

  "fillGcAttributeInfo(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/String;[C[Ljava/lang/String;)V"(
    { objects },
    _self,
    _bean,
    _count,
    names,
    types,
    descriptions,
  ) {
    names.setElement(0, objects.newString(THREAD_COUNT.name));
    descriptions.setElement(0, objects.newString(THREAD_COUNT.description));
    types.chars()[0] = THREAD_COUNT.type.charCodeAt(0);
  },

  "getLastGcInfo0(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;)Lcom/sun/management/GcInfo;"(
    env,
    self,
    bean,
  ) {
    const { last, count } = env.state(MemoryBeans).collectorOf(bean);
    return last && newGcInfo(env, self, count, last);
  },
});

/** `ordinal` counts one collector's collections from 1. */
export function* newGcInfo(
  env: NativeEnv,
  builder: Handle,
  ordinal: number,
  report: CollectionReport,
): Routine<Handle> {
  const { area, objects } = env;
  return yield* construct(
    area.bootClass("com/sun/management/GcInfo"),
    GC_INFO_CONSTRUCTOR,
    builder,
    BigInt(ordinal),
    wholeMilliseconds(report.startTime),
    wholeMilliseconds(report.endTime),
    yield* poolUsages(env, report.before),
    yield* poolUsages(env, report.after),
    objects.arrayOf("java/lang/Object", [box(area, THREAD_COUNT.type, THREAD_COUNT.value)]),
  );
}

/** A report does not cover the method area, which is shown as it is now. */
function* poolUsages(env: NativeEnv, occupancy: Occupancy): Routine<Handle> {
  const usages = [];
  for (const pool of env.state(MemoryBeans).pools) {
    usages.push(yield* newMemoryUsage(env, pool instanceof Metaspace ? pool.usage : pool.usageIn(occupancy)));
  }
  return env.objects.arrayOf("java/lang/management/MemoryUsage", usages);
}
