// options: -Xss64m
/** Compiled frames that are unwound, by depth or by a switch of threads, and then go on in compiled code. */
public class Unwinding {
    static final int DEPTH = 6000;

    static class Step {
        long weigh(int depth) { return depth; }
    }

    static class Heavier extends Step {
        @Override long weigh(int depth) { return 3L * depth; }
    }

    static Step step = new Step();
    static Runnable atBottom = () -> {};

    /** The call is inside two loops, with values of every type alive across it. */
    static double nested(int depth, long seed, float scale, String label) {
        if (depth == 0) {
            atBottom.run();
            return seed * scale;
        }
        double total = label.length();
        for (int outer = 0; outer < 3; outer++) {
            for (int inner = 0; inner < 3; inner++) {
                if (outer == 1 && inner == 1) total += nested(depth - 1, seed + depth, scale, label) / 2;
                total += step.weigh(depth) % 7 + outer * inner;
            }
            total -= seed % 5;
        }
        return total + scale;
    }

    static int caught(int depth, int catcher) {
        if (depth == 0) throw new IllegalStateException("at " + catcher);
        try {
            return caught(depth - 1, catcher) + 1;
        } catch (IllegalStateException e) {
            if (depth != catcher) throw e;
            return e.getMessage().length();
        }
    }

    record Pair(int left, Object right) {}

    /** The pair is never allocated, unless its frame is deoptimised. */
    static synchronized int virtual(int depth) {
        Pair pair = new Pair(depth, "x");
        int[] scratch = {depth, 1};
        int below = depth == 0 ? new byte[100_000].length : virtual(depth - 1);
        return below * 3 + pair.left() + pair.right().hashCode() + scratch[0] - scratch[1];
    }

    static long yielding(int depth) {
        if (depth == 0) Thread.yield();
        return depth == 0 ? 1 : yielding(depth - 1) * 31 + depth;
    }

    public static void main(String[] args) throws Exception {
        double sum = 0;
        for (int round = 0; round < 12; round++) sum += nested(DEPTH, round, 0.5f, "label");
        System.out.println(sum);
        // The frames on the stack have inlined a method that this overrides.
        atBottom = () -> step = new Heavier();
        System.out.println(nested(DEPTH, 1, 0.25f, "other"));

        int total = 0;
        for (int round = 1; round <= 12; round++) total += caught(DEPTH, round * 400) + virtual(DEPTH);
        System.out.println(total);

        long[] results = new long[3];
        Thread[] threads = new Thread[results.length];
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                for (int round = 0; round < 1500; round++) results[index] += yielding(20 + index);
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(java.util.Arrays.toString(results));
    }
}
