import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Uncontended concurrent tools: field updaters, adders, atomic arrays, read-write locks and thread locals. */
public class Atomics implements Callable<Long> {
    private static final AtomicIntegerFieldUpdater<Atomics> COUNT = AtomicIntegerFieldUpdater.newUpdater(Atomics.class, "count");
    private static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[1]);
    private volatile int count;

    public Long call() {
        LongAdder adder = new LongAdder();
        AtomicLongArray slots = new AtomicLongArray(64);
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        count = LOCAL.get()[0] = 0;
        for (int i = 0; i < 100_000; i++) {
            lock.readLock().lock();
            adder.add(COUNT.incrementAndGet(this) + slots.addAndGet(i & 63, i) + slots.get(i & 31) + LOCAL.get()[0]++);
            lock.readLock().unlock();
            counts.merge(i & 127, ThreadLocalRandom.current().nextInt(1), Integer::sum);
        }
        return adder.sum() + counts.size();
    }
}
