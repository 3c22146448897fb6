import java.util.ArrayDeque;
import java.util.concurrent.Callable;

/** A guarded queue that notifies when nobody waits, asserts that it holds its lock, and looks for interrupts. */
public class Notifications implements Callable<Long> {
    private final ArrayDeque<Integer> queue = new ArrayDeque<>();

    private synchronized void put(int value) {
        queue.add(value);
        notifyAll();
    }

    private synchronized int take() throws InterruptedException {
        if (!Thread.holdsLock(this) || Thread.interrupted()) throw new InterruptedException();
        while (queue.isEmpty()) wait();
        notify();
        return queue.remove();
    }

    public Long call() throws InterruptedException {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            put(i & 127);
            sum += take();
        }
        return sum;
    }
}
