import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** The thread bean finds cycles through monitors and through locks, and says which frame holds what. */
public class Deadlocks {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final CountDownLatch ALL_HOLD_ONE = new CountDownLatch(4);

    static class Fork {
        synchronized void take(Fork other) {
            if (other == null) return;
            synchronized (Deadlocks.class.getName() + hashCode()) {
                meet();
                other.take(null);
            }
        }
    }

    static void meet() {
        ALL_HOLD_ONE.countDown();
        while (ALL_HOLD_ONE.getCount() > 0) Thread.yield();
    }

    static void take(ReentrantLock first, ReentrantLock second) {
        first.lock();
        meet();
        second.lock();
    }

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void describe(long[] ids) {
        Arrays.sort(ids);
        for (ThreadInfo info : THREADS.getThreadInfo(ids, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName() + ", with " + info.getLockedSynchronizers().length + " locks");
            Set<String> monitors = new TreeSet<>();
            for (MonitorInfo monitor : info.getLockedMonitors()) {
                monitors.add(monitor.getClassName() + " at " + monitor.getLockedStackDepth() + " " + monitor.getLockedStackFrame());
            }
            System.out.println("  " + monitors);
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(THREADS.findDeadlockedThreads());
        THREADS.setThreadContentionMonitoringEnabled(true);
        Fork left = new Fork(), right = new Fork();
        ReentrantLock one = new ReentrantLock(), two = new ReentrantLock();
        int before = THREADS.getThreadCount();
        Thread first = start("left", () -> left.take(right));
        start("right", () -> right.take(left));
        start("one", () -> take(one, two));
        start("two", () -> take(two, one));
        while (THREADS.findDeadlockedThreads() == null || THREADS.findDeadlockedThreads().length < 4) Thread.sleep(1);
        System.out.println(THREADS.findMonitorDeadlockedThreads().length + " " + (THREADS.getThreadCount() - before));
        describe(THREADS.findDeadlockedThreads());

        Thread.sleep(30);
        ThreadInfo info = THREADS.getThreadInfo(first.getId());
        System.out.println((info.getBlockedCount() > 0) + " " + (info.getBlockedTime() >= 20) + " " + info.getStackTrace().length
                + " " + THREADS.getThreadInfo(Long.MAX_VALUE) + " " + (THREADS.getCurrentThreadCpuTime() > 0));
    }
}
