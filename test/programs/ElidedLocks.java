import java.util.concurrent.CountDownLatch;

/** Compiled code does not enter a monitor that it leaves before any call. Whatever interrupts it must find the monitor held. */
public class ElidedLocks {
    static class Counter {
        int count;
        int[] cells = new int[4];

        synchronized int next() { return ++count; }
        synchronized int twice() { return next() + next(); }
        synchronized int cell(int index) { return cells[index]; }
        synchronized int[] renew() { return cells = new int[4]; }
    }

    static final Counter SHARED = new Counter();
    static int left, right;

    static int nested(Counter outer, Counter inner, boolean asks) {
        synchronized (outer) {
            synchronized (inner) {
                if (asks) System.out.println("held: " + Thread.holdsLock(outer) + " " + Thread.holdsLock(inner));
                return inner.twice();
            }
        }
    }

    static int local(boolean notifies) {
        Counter counter = new Counter();
        synchronized (counter) {
            int first = counter.next();
            if (notifies) counter.notify();
            return first + counter.twice();
        }
    }

    static int failing(int index) {
        try {
            return SHARED.cell(index);
        } catch (ArrayIndexOutOfBoundsException e) {
            return Thread.holdsLock(SHARED) ? -1000 : 1;
        }
    }

    /** Its loop is long enough for a time slice to end in it. */
    static boolean isBalanced() {
        synchronized (SHARED) {
            for (int i = 1; i < 300; i += i & 1 | 1) left++;
            for (int i = 1; i < 300; i += i & 1 | 1) right++;
            return left == right;
        }
    }

    public static void main(String[] args) throws Exception {
        long total = 0;
        Counter other = new Counter();
        for (int i = 0; i < 40_000; i++) total += nested(SHARED, (i & 1) == 0 ? SHARED : other, false) + local(false) + failing(i & 3);
        System.out.println(total);
        System.out.println(nested(SHARED, other, true) + " " + nested(SHARED, SHARED, true) + " " + local(true));
        synchronized (SHARED) {
            System.out.println(nested(SHARED, other, true) + " " + Thread.holdsLock(SHARED) + " " + Thread.holdsLock(other));
        }
        for (int i = 0; i < 12_000; i++) total += failing(i & 7) + (i % 16 == 0 ? SHARED.renew().length : 0);
        System.out.println(total + " " + Thread.holdsLock(SHARED));

        int[] unbalanced = new int[3];
        CountDownLatch ended = new CountDownLatch(unbalanced.length);
        for (int t = 0; t < unbalanced.length; t++) {
            int own = t;
            new Thread(() -> {
                for (int i = 0; i < 4000; i++) if (!isBalanced()) unbalanced[own]++;
                ended.countDown();
            }).start();
        }
        ended.await();
        System.out.println(java.util.Arrays.toString(unbalanced) + " " + left + " " + right);
    }
}
