import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Prints the milliseconds that it takes to make and keep {@code args[1]} megabytes, classes or threads. */
public class Growth {
    private record Node(Node next, long a, long b) {}

    private static final int NODE_BYTES = 32;

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]);
        long start = System.nanoTime();
        Object kept = switch (args[0]) {
            case "heap" -> heap(count);
            case "classes" -> classes(count);
            default -> threads(count);
        };
        System.out.println((System.nanoTime() - start) / 1_000_000);
        java.lang.ref.Reference.reachabilityFence(kept);
    }

    private static Object heap(int megabytes) {
        Node[] lists = new Node[megabytes];
        for (int i = 0; i < megabytes; i++) {
            for (int j = 0; j < (1 << 20) / NODE_BYTES; j++) lists[i] = new Node(lists[i], i, j);
        }
        return lists;
    }

    private static Object classes(int count) {
        List<Object> proxies = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            proxies.add(Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (p, m, a) -> null));
        }
        return proxies;
    }

    private static Object threads(int count) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(count);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> {
                started.countDown();
                try {
                    started.await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
            thread.start();
            threads.add(thread);
        }
        for (Thread thread : threads) thread.join();
        return threads;
    }
}
