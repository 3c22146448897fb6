/** Exceptions that cross inlined methods keep every frame in their trace and see each local's latest value. */
public class InlinedExceptions {
    static final IllegalStateException SHARED = new IllegalStateException("shared");
    static int finallies;

    int[] values = {1, 2, 3};
    Object boxed = 5;

    int inner(int index, int divisor) {
        if (divisor < 0) throw new IllegalArgumentException("negative");
        return values[index] / divisor + (Integer) boxed;
    }

    synchronized int middle(int index, int divisor) {
        try {
            return inner(index, divisor) + 1;
        } finally {
            finallies++;
        }
    }

    static long outer(InlinedExceptions object, int index, int divisor) {
        long stage = 1;
        double other = 0.5;
        try {
            stage += object.middle(0, 1);
            other *= stage;
            stage += object.middle(index, divisor);
            return stage;
        } catch (RuntimeException e) {
            System.out.println(stage + " " + other + " " + (object != null && Thread.holdsLock(object)));
            e.printStackTrace(System.out);
            return -1;
        }
    }

    static int often(int i) {
        if (i % 3 == 0) throw SHARED;
        return 100 / (i % 50);
    }

    static long asControlFlow(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            int stage = 0;
            try {
                try {
                    stage = 1;
                    sum += often(i);
                    stage = 2;
                    sum += often(i + 1);
                } catch (ArithmeticException e) {
                    sum += e.getStackTrace().length;
                    stage += often(i + 5);
                }
            } catch (IllegalStateException e) {
                sum = sum * 3 + stage;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        InlinedExceptions good = new InlinedExceptions();
        for (int kind = 0; kind < 6; kind++) {
            long sum = 0;
            for (int i = 0; i < 20_000; i++) sum += outer(good, i % 3, 1 + i % 2);
            InlinedExceptions bad = new InlinedExceptions();
            if (kind == 3) bad.values = null;
            if (kind == 4) bad.boxed = "text";
            outer(kind == 5 ? null : bad, kind == 0 ? 3 : 0, kind == 1 ? 0 : kind == 2 ? -1 : 1);
            System.out.println(sum + " " + finallies);
        }
        System.out.println(asControlFlow(60_000));
    }
}
