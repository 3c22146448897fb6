import java.lang.management.*;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Does the one thing that its argument names. */
public class Guest {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "copy" -> {
                Files.writeString(Path.of("out.txt"), Files.readString(Path.of("in.txt")).toUpperCase());
                System.in.transferTo(System.out);
                System.err.print(System.getProperty("greeting"));
                System.exit(3);
            }
            case "threads" -> threads();
            case "garbage" -> garbage();
            case "loop" -> loop();
            case "recursion" -> {
                try {
                    recurse();
                } catch (StackOverflowError e) {
                    System.out.println("overflow");
                }
            }
            case "zones" -> System.out.println(Instant.EPOCH.atZone(ZoneId.of("Asia/Seoul")));
            case "forever" -> {
                System.out.print("started");
                for (;;) {}
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    public static int level = 1;

    public static native long twice(long value);

    static volatile boolean isReleased;

    static void threads() throws Exception {
        AtomicInteger sum = new AtomicInteger();
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (int i = 0; i < 4; i++) {
            pool.execute(() -> {
                while (!isReleased) {}
                sum.addAndGet(10);
            });
        }
        Thread.sleep(50);
        isReleased = true;
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES) + " " + sum);
    }

    static void garbage() {
        ArrayDeque<int[]> live = new ArrayDeque<>();
        for (int i = 0; i < 200_000; i++) {
            live.add(new int[256]);
            live.getLast()[0] = i;
            if (live.size() > 1000) live.remove();
        }
        long collections = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            collections += bean.getCollectionCount();
        }
        System.out.println(live.getFirst()[0] + " " + (collections > 5));
    }

    static void loop() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long sum = 0;
        for (int i = 0; i < 300_000_000; i++) sum += i % 7;
        System.out.println(sum + " " + (compiler.getTotalCompilationTime() > 0));
    }

    static int recurse() {
        return recurse() + 1;
    }
}
