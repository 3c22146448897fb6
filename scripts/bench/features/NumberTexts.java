import java.math.BigInteger;
import java.util.Random;
import java.util.concurrent.Callable;

/** Printing and parsing doubles, longs and large integers. */
public class NumberTexts implements Callable<Long> {
    private final double[] values = new Random(4).doubles(10_000, -1e6, 1e6).toArray();
    private final BigInteger large = new BigInteger(20_000, new Random(5));

    public Long call() {
        long sum = new BigInteger(large.toString()).longValue();
        for (double value : values) {
            sum += Double.doubleToLongBits(Double.parseDouble(Double.toString(value)));
            sum += Long.parseLong(Long.toString((long) (value * 1e9))) + (long) Float.parseFloat(Float.toString((float) value));
        }
        return sum;
    }
}
