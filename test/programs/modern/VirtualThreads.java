// since: 21
import java.net.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class VirtualThreads {
    static final ThreadLocal<String> LOCAL = new ThreadLocal<>();

    public static void main(String[] args) throws Exception {
        many(args.length > 0 ? Integer.parseInt(args[0]) : 500);
        if (args.length > 0) return;
        framesSurvive();
        start(() -> System.out.println("deep " + (yieldWhenFull() > 200))).join();
        stackTraces();
        interruption();
        pinnedInInitializer();
        sockets();
    }

    /** Every kind of value is live across a yield, at each level of a recursion, while objects move. */
    static String descend(int depth, long wide, double real, StringBuilder path) {
        int[] own = {depth};
        if (depth == 0) {
            System.gc();
            LockSupport.parkNanos(1000);
            throw new IllegalStateException(path.length() + " " + wide + " " + real);
        }
        Thread.yield();
        try {
            return descend(depth - 1, wide * 31 + own[0], real / 2 + 1, path.append('.'));
        } catch (IllegalStateException e) {
            if (own[0] < 500) throw e;
            Thread.yield();
            return e.getMessage() + " caught at " + own[0] + " on " + LOCAL.get();
        }
    }

    static void framesSurvive() throws Exception {
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<String>> results = new ArrayList<>();
            for (String name : List.of("a", "b", "c")) {
                results.add(executor.submit(() -> {
                    LOCAL.set(name);
                    return descend(600, 1L << 40, 0.5, new StringBuilder());
                }));
            }
            for (var result : results) System.out.println(result.get());
        }
    }

    /** Leaves its carrier with the stack all but full. */
    static int yieldWhenFull() {
        int fromTop;
        try {
            fromTop = yieldWhenFull() + 1;
        } catch (StackOverflowError e) {
            return 0;
        }
        if (fromTop == 200) Thread.yield();
        return fromTop;
    }

    static void many(int count) throws Exception {
        var arrived = new CountDownLatch(count);
        var release = new CountDownLatch(1);
        var sum = new LongAdder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Long number = Long.valueOf(i);
            threads.add(start(() -> {
                arrived.countDown();
                release.await();
                sum.add(number);
            }));
        }
        arrived.await();
        System.gc();
        release.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println("sum " + sum);
    }

    static void stackTraces() throws Exception {
        var isSpinning = new AtomicBoolean();
        Thread thread = start(() -> {
            System.out.println("thrown " + names(new Throwable().getStackTrace()));
            System.out.println("walked " + StackWalker.getInstance().walk(frames -> frames.map(f -> f.getMethodName()).toList()));
            isSpinning.set(true);
            while (isSpinning.get()) Thread.onSpinWait();
            LockSupport.park();
        });
        while (!isSpinning.get()) Thread.sleep(1);
        System.out.println("mounted " + names(thread.getStackTrace()).stream().filter(name -> name.startsWith("Virtual")).toList());
        isSpinning.set(false);
        await(thread, Thread.State.WAITING);
        System.out.println("parked " + names(thread.getStackTrace()));
        LockSupport.unpark(thread);
        thread.join();
        System.out.println(thread.getState() + " " + thread.isVirtual() + " " + thread.getStackTrace().length);
    }

    static void interruption() throws Exception {
        Thread thread = start(() -> {
            try {
                Thread.sleep(Duration.ofDays(1));
            } catch (InterruptedException e) {
                System.out.println(e + " " + Thread.currentThread().isInterrupted());
            }
        });
        await(thread, Thread.State.TIMED_WAITING);
        thread.interrupt();
        thread.join();
    }

    static class Slow {
        static final boolean KEPT_CARRIER;

        static {
            String before = Thread.currentThread().toString();
            for (int i = 0; i < 5; i++) LockSupport.parkNanos(100_000);
            KEPT_CARRIER = before.equals(Thread.currentThread().toString());
        }
    }

    static void pinnedInInitializer() throws Exception {
        start(() -> System.out.println("pinned " + Slow.KEPT_CARRIER)).join();
    }

    /** More readers block than there are carriers. */
    static void sockets() throws Exception {
        try (var server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            List<Socket> clients = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                clients.add(new Socket(server.getInetAddress(), server.getLocalPort()));
                Socket accepted = server.accept();
                start(() -> {
                    try (accepted) {
                        accepted.getOutputStream().write(accepted.getInputStream().read() + 1);
                    }
                });
            }
            int total = 0;
            for (Socket client : clients.reversed()) {
                try (client) {
                    client.getOutputStream().write(total);
                    total = client.getInputStream().read();
                }
            }
            System.out.println("echoes " + total);
        }
    }

    interface Task {
        void run() throws Exception;
    }

    static Thread start(Task task) {
        return Thread.startVirtualThread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(e -> e.getClassName().replaceAll(".*\\.", "") + "." + e.getMethodName()).toList();
    }
}
