import { findBootClass } from "../../../classes/loading/bootstrap-loader.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { callStatic, construct } from "../../../classes/static-calls.js";
import type { Routine } from "../../../control/routine.js";
import type { CollectorStatistics, MemoryPool, MemoryUsage } from "../../../heap/statistics.js";
import type { NativeEnv } from "../../env.js";
import { ServiceThread } from "../../java/lang/service-thread.js";

const FACTORY = "sun/management/ManagementFactoryHelper";
/** In the module `jdk.management`, which a program may leave out. Its collectors' beans also tell of each collection. */
const EXTENDED_COLLECTOR = "com/sun/management/internal/GarbageCollectorExtImpl";

/** A figure that is not defined, or a threshold that is not supported. */
const UNDEFINED = -1;

export type Pool = MemoryPool | Metaspace;

interface Manager {
  readonly name: string;
  readonly pools: readonly Pool[];
}

/** The method area, as a pool outside the heap. It shares an allocator with the threads' stacks, which do not count. */
export class Metaspace {
  readonly name = "Metaspace";
  readonly collectionUsage = null;
  private peak = 0;

  constructor(private readonly env: NativeEnv) {}

  get usage(): MemoryUsage {
    const { allocator, metaspaceLimit } = this.env.area;
    let used = allocator.usedBytes;
    for (const { stack } of this.env.scheduler.threads.values()) used -= allocator.sizeOf(stack.base);
    used = metaspaceLimit?.usedBytes ?? used;
    this.peak = Math.max(this.peak, used);
    return { init: 0, used, committed: used, max: metaspaceLimit?.maxBytes ?? UNDEFINED };
  }

  /** The highest that has been seen. */
  get peakUsage(): MemoryUsage {
    return { ...this.usage, used: this.peak, committed: this.peak };
  }

  resetPeakUsage(): void {
    this.peak = 0;
  }
}

/** Pairs each pool and manager with its one bean. A bean is known by its name. */
export class MemoryBeans {
  readonly metaspace: Metaspace;
  readonly pools: readonly Pool[];
  readonly managers: readonly Manager[];
  readonly notifier: ServiceThread;
  /** The root slots of the beans made so far. */
  private readonly slots = new Map<Pool | Manager, number>();

  constructor(private readonly env: NativeEnv) {
    this.metaspace = new Metaspace(env);
    this.pools = [this.metaspace, ...env.heap.pools];
    this.managers = [{ name: "Metaspace Manager", pools: [this.metaspace] }, ...env.heap.collectors];
    this.notifier = new ServiceThread(env, "Notification Thread");
  }

  poolOf(bean: Handle): Pool {
    return named(this.pools, bean);
  }

  managerOf(bean: Handle): Manager {
    return named(this.managers, bean);
  }

  collectorOf(bean: Handle): CollectorStatistics {
    return named(this.env.heap.collectors, bean);
  }

  *poolBeans(pools: readonly Pool[]): Routine<Handle> {
    const beans = [];
    for (const pool of pools) beans.push(yield* this.beanOf(pool, this.newPoolBean(pool)));
    return this.env.objects.arrayOf("java/lang/management/MemoryPoolMXBean", beans);
  }

  *managerBeans(managers: readonly Manager[]): Routine<Handle> {
    const beans = [];
    for (const manager of managers) beans.push(yield* this.managerBean(manager));
    return this.env.objects.arrayOf("java/lang/management/MemoryManagerMXBean", beans);
  }

  managerBean(manager: Manager): Routine<Handle> {
    return this.beanOf(manager, this.newManagerBean(manager));
  }

  private *beanOf(subject: Pool | Manager, create: Routine<Handle>): Routine<Handle> {
    const { area, objects } = this.env;
    if (!this.slots.has(subject)) {
      const bean = yield* create;
      // Another thread may have made one meanwhile.
      if (!this.slots.has(subject)) this.slots.set(subject, area.bootLoader.arena.allocateRoot(bean.address));
    }
    return objects.handleAt(this.slots.get(subject)!);
  }

  /** A threshold on usage means little in the young spaces, which are meant to fill up. */
  private *newPoolBean(pool: Pool): Routine<Handle> {
    const { area, heap } = this.env;
    const isHeap = pool !== this.metaspace;
    const threshold = (isSupported: boolean): bigint => BigInt(isSupported ? 0 : UNDEFINED);
    return yield* callStatic(
      area.bootClass(FACTORY),
      "createMemoryPool(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;",
      pool.name,
      isHeap,
      threshold(!isHeap || pool === heap.pools.at(-1)),
      threshold(isHeap),
    );
  }

  private *newManagerBean({ name, pools }: Manager): Routine<Handle> {
    const { area } = this.env;
    const factory = area.bootClass(FACTORY);
    if (pools.includes(this.metaspace)) {
      return yield* callStatic(
        factory,
        "createMemoryManager(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;",
        name,
      );
    }
    return yield* callStatic(
      findBootClass(area, EXTENDED_COLLECTOR) ?? factory,
      "createGarbageCollector(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;",
      name,
      null,
    );
  }
}

export function newMemoryUsage({ area }: NativeEnv, { init, used, committed, max }: MemoryUsage): Routine<Handle> {
  return construct(
    area.bootClass("java/lang/management/MemoryUsage"),
    "(JJJJ)V",
    ...[init, used, committed, max].map(BigInt),
  );
}

function named<Subject extends { readonly name: string }>(subjects: readonly Subject[], bean: Handle): Subject {
  const name = bean.getObject("name").text;
  return subjects.find((subject) => subject.name === name)!;
}
