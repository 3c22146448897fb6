import java.util.ArrayDeque;
import java.util.Queue;

/** Mutual exclusion, recursion, release by exceptions, and wait and notify. */
public class Monitors {
    static final Object LOCK = new Object();
    static long counter;

    static synchronized boolean recurse(int depth) {
        synchronized (LOCK) {
            return depth == 0 ? Thread.holdsLock(Monitors.class) : recurse(depth - 1);
        }
    }

    synchronized int divide(int a, int b) {
        synchronized (LOCK) {
            return a / b;
        }
    }

    static class Channel {
        private final Queue<Integer> items = new ArrayDeque<>();

        synchronized void put(int item) throws InterruptedException {
            while (items.size() == 2) wait();
            items.add(item);
            notifyAll();
        }

        /** Waiting gives up both holds of the monitor and takes both back. */
        synchronized int take() throws InterruptedException {
            synchronized (this) {
                while (items.isEmpty()) wait();
                notifyAll();
                return items.remove();
            }
        }
    }

    interface Task {
        void run() throws InterruptedException;
    }

    static void inParallel(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            Task task = tasks[i];
            threads[i] = new Thread(() -> {
                try {
                    task.run();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(recurse(600) + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(Monitors.class));

        Monitors object = new Monitors();
        long sum = 0;
        for (int i = 0; i < 50_000; i++) {
            try {
                sum += object.divide(i, i % 20_000 - 19_999);
            } catch (ArithmeticException e) {
                System.out.println(sum + " " + Thread.holdsLock(object) + " " + Thread.holdsLock(LOCK));
            }
        }

        Task increment = () -> {
            for (int i = 0; i < 30_000; i++) {
                synchronized (LOCK) {
                    long seen = counter;
                    if (i % 1000 == 0) Thread.yield();
                    counter = seen + 1;
                }
            }
        };
        inParallel(increment, increment, increment, increment);
        System.out.println(counter);

        Channel channel = new Channel();
        Task producer = () -> {
            for (int i = 0; i < 1000; i++) channel.put(i);
        };
        inParallel(producer, producer, () -> {
            for (int i = 0; i < 2000; i++) counter -= channel.take();
        });
        System.out.println(counter);

        Object moving = new Object();
        synchronized (moving) {
            int hash = moving.hashCode();
            System.gc();
            moving.wait(1);
            System.out.println(Thread.holdsLock(moving) + " " + (hash == moving.hashCode()));
        }
        for (Task misuse : new Task[] {moving::wait, moving::notifyAll, () -> moving.wait(-1)}) {
            try {
                misuse.run();
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
    }
}
