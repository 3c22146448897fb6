// since: 25
// options: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import java.util.*;
import java.util.concurrent.locks.LockSupport;

/** With two carriers, none of this would end if a blocked virtual thread kept its own. */
public class VirtualMonitors {
    final Object lock = new Object();
    int count;
    int turn;

    void main() throws Exception {
        contend();
        takeTurns();
        endWaits();
    }

    synchronized void add() {
        int before = count;
        synchronized (lock) {
            synchronized (this) {
                Thread.yield();
            }
        }
        count = before + 1;
    }

    void contend() throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            threads.add((i % 10 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> {
                for (int round = 0; round < 50; round++) {
                    add();
                    synchronized (lock) {
                        if (round % 10 == 0) LockSupport.parkNanos(1000);
                    }
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        IO.println("count " + count);
    }

    void takeTurns() throws Exception {
        var order = new StringBuilder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 19; i >= 0; i--) {
            int own = i;
            threads.add(VirtualThreads.start(() -> {
                synchronized (lock) {
                    while (turn != own) lock.wait();
                    if (own % 7 == 0) System.gc();
                    order.append(turn++).append(Thread.holdsLock(lock) ? ' ' : '?');
                    lock.notifyAll();
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        IO.println(order);
    }

    void endWaits() throws Exception {
        Thread thread = VirtualThreads.start(() -> {
            synchronized (lock) {
                lock.wait(1);
                IO.println("timed out " + Thread.holdsLock(lock));
                try {
                    lock.wait();
                } catch (InterruptedException e) {
                    IO.println(e + " " + Thread.holdsLock(lock) + " " + Thread.interrupted());
                }
            }
        });
        VirtualThreads.await(thread, Thread.State.WAITING);
        IO.println("waiting " + VirtualThreads.names(thread.getStackTrace()));
        synchronized (lock) {
            thread.interrupt();
            VirtualThreads.await(thread, Thread.State.BLOCKED);
            System.gc();
        }
        thread.join();

        synchronized (this) {
            thread = VirtualThreads.start(this::add);
            VirtualThreads.await(thread, Thread.State.BLOCKED);
            IO.println("blocked " + VirtualThreads.names(thread.getStackTrace()));
        }
        thread.join();
        IO.println("count " + count);
    }
}
