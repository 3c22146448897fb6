import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.Callable;

/** Short-lived direct buffers, with bulk copies in both byte orders. */
public class DirectMemory implements Callable<Long> {
    private final int[] samples = new Random(6).ints(256).toArray();

    public Long call() {
        long sum = 0;
        int[] copy = new int[samples.length];
        for (int i = 0; i < 3000; i++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(4 * samples.length);
            for (int pass = 0; pass < 4; pass++) {
                buffer.asIntBuffer().put(samples);
                buffer.asIntBuffer().get(copy);
                sum += buffer.getLong(i % 1000) + copy[pass];
            }
        }
        return sum;
    }
}
