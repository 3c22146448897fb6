import java.util.Random;
import java.util.concurrent.Callable;

/** Remainders, rounding, extremes and fused products of floats and doubles. */
public class FloatingOperations implements Callable<Long> {
    private final double[] values = new Random(3).doubles(200_000, -5000, 5000).toArray();

    public Long call() {
        double sum = 0, highest = 0;
        float lowest = 0;
        for (double value : values) {
            sum += value % 360 + (float) value % 1f + Math.round(value) + Math.round((float) value) + Math.signum(value);
            sum += Math.fma(value, 0.1, 3) + Math.fma((float) value, 0.1f, 3f) + Math.copySign(1, value);
            highest = Math.max(highest, value);
            lowest = Math.min(lowest, (float) value);
        }
        return Double.doubleToLongBits(sum + highest + lowest);
    }
}
