import java.util.Random;
import java.util.concurrent.Callable;

/** The 64-bit operations that hash functions and codecs use: high products, unsigned division, byte swaps, exact sums. */
public class WideArithmetic implements Callable<Long> {
    private final long[] values = new Random(2).longs(300_000).toArray();

    public Long call() {
        long hash = 0;
        for (long value : values) {
            hash ^= Math.multiplyHigh(value, 0x9e3779b97f4a7c15L) + Long.reverseBytes(value) + Integer.reverseBytes((int) hash);
            hash += Long.divideUnsigned(value, 1_000_003) + Long.remainderUnsigned(value, 97) + Integer.divideUnsigned((int) value, 10);
            hash += Math.floorMod(value, 1000) + Math.addExact(value >> 8, Math.multiplyExact(value >> 24, 4096L)) + Long.reverse(value);
        }
        return hash;
    }
}
