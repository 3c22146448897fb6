import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Notifications that meet interrupts, blocking inside the VM's own calls, and many threads. */
public class ThreadControl {
    static final Object LOCK = new Object();
    static final CountDownLatch INITIALIZING = new CountDownLatch(1), MAY_FINISH = new CountDownLatch(1);

    static class Slow {
        static final int VALUE = pause();
    }

    static int pause() {
        INITIALIZING.countDown();
        try {
            MAY_FINISH.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return 7;
    }

    static Thread start(Callable<Object> body) {
        Thread thread = new Thread(() -> {
            try {
                Object result = body.call();
                if (result != null) System.out.println(result);
            } catch (Throwable e) {
                System.out.println(e + " " + Thread.holdsLock(LOCK));
            }
        });
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static Object waitOnLock() throws InterruptedException {
        synchronized (LOCK) {
            LOCK.wait();
        }
        return "notified, interrupted " + Thread.interrupted();
    }

    static void notifyThenInterrupt() throws InterruptedException {
        Thread waiter = start(ThreadControl::waitOnLock);
        await(waiter, Thread.State.WAITING);
        synchronized (LOCK) {
            LOCK.notify();
            waiter.interrupt();
            System.out.println(waiter.getState());
        }
        waiter.join();
    }

    static void initialization() throws InterruptedException {
        Thread first = start(() -> Slow.VALUE);
        INITIALIZING.await();
        Thread second = start(() -> Slow.VALUE);
        second.join(20);
        System.out.println(first.getState() + " " + second.getState());
        MAY_FINISH.countDown();
        first.join();
        second.join();
    }

    static void crowd(int size) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(size), go = new CountDownLatch(1);
        AtomicInteger finished = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            threads.add(start(() -> {
                arrived.countDown();
                go.await();
                finished.incrementAndGet();
                return null;
            }));
        }
        arrived.await();
        System.gc();
        go.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(finished);
    }

    public static void main(String[] args) throws Exception {
        notifyThenInterrupt();
        initialization();
        crowd(Integer.getInteger("threads", 200));

        Thread failing = new Thread(() -> {
            throw new IllegalStateException();
        }, "failing");
        failing.setUncaughtExceptionHandler((thread, e) -> {
            throw new ArithmeticException();
        });
        failing.start();
        failing.join();
    }
}
