import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Chains of CompletableFutures on a pool, a parallel stream, and short-lived threads. */
public class Futures implements Callable<Long> {
    public Long call() throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        List<CompletableFuture<Integer>> replies = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            int request = i;
            replies.add(CompletableFuture.supplyAsync(() -> request, pool).thenApplyAsync(n -> n * 3, pool).thenApply(n -> n + 1));
        }
        long[] sum = {replies.stream().mapToLong(CompletableFuture::join).sum()};
        pool.shutdown();
        for (int i = 0; i < 50; i++) {
            Thread thread = new Thread(() -> sum[0]++);
            thread.start();
            thread.join();
        }
        return sum[0] + IntStream.range(0, 200_000).parallel().mapToLong(Integer::bitCount).sum();
    }
}
