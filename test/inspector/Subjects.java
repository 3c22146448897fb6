import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.security.SecureRandom;
import java.util.*;
import java.util.concurrent.*;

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

class Unread {
    public static void main(String[] args) {
        int limit = 42;
        String name = "kim";
        int i = 0;
        while (true) i++;
    }
}

class Plain {
    int value() { return 1; }
}

class Fancy extends Plain {
    int value() { return 2; }
}

class Overriding {
    static int twice(Plain plain) { return 2 * plain.value(); }

    public static void main(String[] args) throws Exception {
        Plain plain = new Plain();
        for (int i = 0; i < 200_000; i++) twice(plain);
        Class.forName("Fancy");
    }
}

class Embrace {
    public static void main(String[] args) {
        Object monitor = new Object();
        var lock = new java.util.concurrent.locks.ReentrantLock();
        Thread other = new Thread(() -> { lock.lock(); synchronized (monitor) {} }, "other");
        synchronized (monitor) {
            other.start();
            while (!lock.isLocked()) Thread.yield();
            lock.lock();
        }
    }
}

class Echo {
    public static void main(String[] args) throws Exception {
        int read = System.in.read();
        System.out.println(read); // It has been read.
    }
}

class Holders {
    public static void main(String[] args) {
        var two = List.of(1, 2);
        var one = Set.of(5);
        var three = List.of(3, 1, 2);
        var pair = Map.of(1, 2);
        var array = new ArrayList<>(three);
        var linked = new LinkedList<>(three);
        var stack = new Stack<Integer>();
        var deque = new ArrayDeque<>(two);
        var heap = new PriorityQueue<>(three);
        var hashed = new HashMap<>(Map.of(1, 2, 17, 3, 4, 5));
        var empty = new HashMap<>();
        var ordered = new LinkedHashMap<>(Map.of(9, 1));
        var tree = new TreeMap<>(hashed);
        var table = new Hashtable<>(pair);
        var concurrent = new ConcurrentHashMap<>(hashed);
        var set = new HashSet<>(three);
        var sorted = new TreeSet<>(three);
        var wrapped = Collections.unmodifiableList(Arrays.asList(7, null));
        var copied = new CopyOnWriteArrayList<>(two);
        var many = new ArrayList<Integer>();
        var text = "가".repeat(500);
        stack.push(4);
        deque.addFirst(0);
        ordered.put(1, 1);
        fill(many, two, one, three, pair, array, linked, stack, deque, heap, hashed, empty, ordered, tree, table,
            concurrent, set, sorted, wrapped, copied);
    } // All are full.

    static void fill(List<Integer> many, Object... printed) {
        for (int i = 0; i < 1000; i++) many.add(i);
        for (Object each : printed) System.out.println(each);
    }
}
