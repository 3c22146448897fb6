import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Preemption, states, interrupts, executors, and the order of shutdown. */
public class Threads {
    static volatile boolean stop;
    static volatile boolean spinning;

    static Thread start(Runnable body) {
        Thread thread = new Thread(body, "worker");
        thread.start();
        return thread;
    }

    /** Would run for centuries, and has no loop. */
    static void recurse(int depth) {
        spinning = true;
        if (stop || depth == 0) return;
        recurse(depth - 1);
        recurse(depth - 1);
    }

    static void preempt(String title, Runnable busy) throws InterruptedException {
        stop = spinning = false;
        Thread thread = start(busy);
        while (!spinning) {}
        stop = true;
        thread.join();
        System.out.println(title + " " + thread.getState());
    }

    static void interrupt(Thread.State state, Callable<Object> blocking) throws InterruptedException {
        Thread thread = start(() -> {
            try {
                System.out.println(state + " returned " + blocking.call());
            } catch (Exception e) {
                System.out.println(state + " threw " + e + " " + Thread.interrupted());
            }
        });
        while (thread.getState() != state) Thread.sleep(1);
        thread.interrupt();
        thread.join();
    }

    static void blocking() throws InterruptedException {
        Object lock = new Object();
        interrupt(Thread.State.TIMED_WAITING, () -> {
            Thread.sleep(Long.MAX_VALUE);
            return null;
        });
        interrupt(Thread.State.WAITING, () -> {
            synchronized (lock) {
                lock.wait();
            }
            return null;
        });
        interrupt(Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
            return Thread.interrupted();
        });
        synchronized (lock) {
            Thread blocked = start(() -> {
                synchronized (lock) {
                    lock.notify();
                }
            });
            while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            System.out.println(blocked.getStackTrace()[0].getFileName());
            lock.wait();
        }
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
    }

    static void executors() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(8);
        AtomicLong total = new AtomicLong();
        Map<Integer, Integer> counts = new ConcurrentHashMap<>();
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            tasks.add(() -> {
                for (int n = 0; n < 500; n++) counts.merge((int) (total.incrementAndGet() % 3), 1, Integer::sum);
                return 1;
            });
        }
        int done = 0;
        for (Future<Integer> future : pool.invokeAll(tasks)) done += future.get();
        pool.shutdown();
        System.out.println(done + " " + total + " " + counts + " " + pool.awaitTermination(1, TimeUnit.MINUTES));
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.isDaemon() + " " + new Thread().getState());
        preempt("loop", () -> {
            spinning = true;
            while (!stop) {}
        });
        preempt("recursion", () -> recurse(80));
        blocking();
        executors();
        start(() -> {
            throw new IllegalStateException("uncaught");
        }).join();

        Thread daemon = new Thread(() -> {
            while (true) {}
        });
        daemon.setDaemon(true);
        daemon.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        start(() -> {
            while (main.isAlive()) Thread.yield();
            System.out.println("outlived main");
        });
    }
}
