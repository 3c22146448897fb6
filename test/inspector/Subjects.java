import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/** Everything that could differ between two runs: clocks, entropy, input, thread switches, collections and the JIT. */
class Chaos {
    static long noise;
    static int shared;
    static int[] latest;

    public static void main(String[] args) throws Exception {
        noise = System.nanoTime() ^ System.currentTimeMillis() ^ new SecureRandom().nextLong();
        String line = new BufferedReader(new InputStreamReader(System.in)).readLine();
        Thread other = new Thread(Chaos::work);
        other.start();
        List<int[]> kept = work();
        other.join();
        Thread.sleep(20);
        int hash = kept.hashCode() + line.length() + shared;
        System.out.println(hash + noise);
    }

    static List<int[]> work() {
        List<int[]> kept = new ArrayList<>();
        for (int i = 0; i < 400_000; i++) {
            shared = shared * 31 + i;
            int[] made = latest = new int[] {i, shared};
            if (i % 50_000 == 0) kept.add(made);
            if (i % 1000 == 0) noise += System.nanoTime();
        }
        return kept;
    }
}

class Values {
    public static void main(String[] args) {
        long big = 1L << 40;
        double half = 0.5;
        float tenth = 0.1f;
        char letter = '가';
        boolean yes = big > half;
        Object nothing = null;
        int result = twice(twice(1));
        System.out.println(result);
    }

    static int twice(int n) {
        return n + n;
    }
}

class Endless {
    public static void main(String[] args) {
        long turns = 0;
        while (true) {
            turns = next(turns);
        }
    }

    static long next(long turns) {
        return turns + 1;
    }
}

class Compaction {
    public static void main(String[] args) {
        Compaction first = new Compaction();
        Compaction second = new Compaction();
        System.gc();
        first = null;
        System.gc();
        second.hashCode();
    }
}

class Deadlock {
    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Thread other = new Thread(() -> { synchronized (lock) {} }, "other");
        synchronized (lock) {
            other.start();
            other.join();
        }
    }
}
