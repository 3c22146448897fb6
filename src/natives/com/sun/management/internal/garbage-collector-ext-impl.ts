import { callVirtual } from "../../../../../classes/calls.js";
import type { Routine } from "../../../../../control/routine.js";
import type { CollectionReport, CollectorStatistics } from "../../../../../heap/statistics.js";
import type { NativeEnv } from "../../../../env.js";
import { nativesOf } from "../../../../native-method.js";
import { MemoryBeans } from "../../../../sun/management/memory-beans.js";
import { wholeMilliseconds } from "../../../../sun/management/vm-management-impl.js";
import { newGcInfo } from "./gc-info-builder.js";

/** Tells the beans that have listeners of each collection. */
class CollectionNotices {
  readonly watched = new Set<CollectorStatistics>();

  constructor(private readonly env: NativeEnv) {
    env.subscribe({
      collected: (report) => {
        const collector = [...this.watched].find(({ last }) => last === report);
        if (!collector) return;
        const ordinal = collector.count;
        env.state(MemoryBeans).notifier.post(() => this.send(collector, ordinal, report));
      },
    });
  }

  private *send(collector: CollectorStatistics, ordinal: number, report: CollectionReport): Routine {
    const { env } = this;
    const bean = yield* env.state(MemoryBeans).managerBean(collector);
    const builder = yield* callVirtual(bean, "getGcInfoBuilder()Lcom/sun/management/internal/GcInfoBuilder;");
    yield* callVirtual(
      bean,
      "createGCNotification(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
      wholeMilliseconds(env.started.epochMs + report.endTime),
      collector.name,
      `end of ${report.tenuring ? "minor" : "major"} GC`,
      report.cause,
      yield* newGcInfo(env, builder, ordinal, report),
    );
  }
}

export const garbageCollectorExtImplNatives = nativesOf("com/sun/management/internal/GarbageCollectorExtImpl", {
  *"setNotificationEnabled(Lcom/sun/management/GarbageCollectorMXBean;Z)V"(env, _self, bean, isEnabled) {
    const beans = env.state(MemoryBeans);
    const { watched } = env.state(CollectionNotices);
    yield* beans.notifier.ensureStarted();
    if (isEnabled) watched.add(beans.collectorOf(bean));
    else watched.delete(beans.collectorOf(bean));
  },
});
