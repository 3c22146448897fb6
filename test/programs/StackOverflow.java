/** Running out of stack unwinds cleanly, and the depth follows the size that a thread asks for. */
public class StackOverflow {
    static int entered, left;
    static final Object LOCK = new Object();

    final StackOverflow inner;

    StackOverflow() {
        inner = new StackOverflow();
    }

    static long plain(long n) {
        return plain(n + 1) + 1;
    }

    static void locked() {
        entered++;
        try {
            synchronized (LOCK) {
                locked();
            }
        } finally {
            left++;
        }
    }

    static double sum(int depth, double step, Object keep) {
        return depth == 0 ? keep.toString().length() : sum(depth - 1, step, keep) + step;
    }

    static class Cycle {
        @Override
        public int hashCode() {
            return java.util.Objects.hashCode(this) + 1;
        }
    }

    static void overflow(int kind) {
        switch (kind) {
            case 0 -> plain(0);
            case 1 -> locked();
            case 2 -> new StackOverflow();
            default -> new Cycle().hashCode();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3; round++) {
            for (int kind = 0; kind < 4; kind++) {
                try {
                    overflow(kind);
                } catch (StackOverflowError e) {
                    System.out.println(kind + ": " + e + " " + e.getStackTrace().length + " " + (entered == left)
                            + " " + Thread.holdsLock(LOCK));
                }
            }
        }
        System.out.println(sum(3000, 0.5, "main"));

        Thread deep = new Thread(null, null, "deep", 128 << 20) {
            @Override
            public void run() {
                for (int i = 0; i < 3; i++) System.out.println(sum(200_000, 0.25, getName()));
            }
        };
        deep.start();
        deep.join();
    }
}
