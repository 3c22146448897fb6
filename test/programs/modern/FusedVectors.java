// since: 25
// options: --add-modules=jdk.incubator.vector -XX:CompileThresholdScaling=0.05
import java.util.Random;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;

/** A vector's fused multiply-add rounds once, also at the ties, zeros and subnormals that rounding twice gets wrong. */
public class FusedVectors {
    static final Random RANDOM = new Random(1);

    /** Few bits, far apart. */
    static double sparse(int precision, int scale) {
        double value = 1 + Math.scalb(1.0, -RANDOM.nextInt(precision)) - Math.scalb(1.0, -RANDOM.nextInt(precision));
        return Math.scalb(RANDOM.nextBoolean() ? value : -value, scale) * (RANDOM.nextInt(20) == 0 ? 0 : 1);
    }

    static void fuse(float[] floats, double[] doubles) {
        var f = FloatVector.SPECIES_128;
        FloatVector.fromArray(f, floats, 0).fma(FloatVector.fromArray(f, floats, 4), FloatVector.fromArray(f, floats, 8)).intoArray(floats, 0);
        var d = DoubleVector.SPECIES_256;
        DoubleVector.fromArray(d, doubles, 0).fma(DoubleVector.fromArray(d, doubles, 4), DoubleVector.fromArray(d, doubles, 8)).intoArray(doubles, 0);
    }

    /** The sum goes round the loop in registers, and is an object again when it is returned. */
    static FloatVector squares(float[] floats, int count) {
        FloatVector sum = FloatVector.zero(FloatVector.SPECIES_128);
        for (int i = 0; i < count; i += 4) {
            FloatVector next = FloatVector.fromArray(sum.species(), floats, i, sum.species().indexInRange(i, count));
            sum = next.fma(next, sum);
        }
        return sum;
    }

    public static void main(String[] args) {
        float[] floats = new float[12];
        double[] doubles = new double[12];
        long hash = 0;
        for (int round = Integer.getInteger("rounds", 6000); round > 0; round--) {
            for (int i = 0; i < 12; i++) {
                int scale = i < 8 ? 0 : RANDOM.nextInt(120) - 60;
                floats[i] = (float) sparse(24, scale / 2 + (round % 3 != 0 ? 0 : i < 8 ? -75 : -135));
                doubles[i] = i >= 8 && round % 5 == 0 ? -doubles[i - 8] * doubles[i - 4] : sparse(53, scale);
            }
            fuse(floats, doubles);
            hash += Float.floatToIntBits(squares(floats, round % 13).lane(1));
            for (int i = 0; i < 4; i++) hash = 31 * (31 * hash + Float.floatToIntBits(floats[i])) + Double.doubleToLongBits(doubles[i]);
        }
        System.out.println(hash);
    }
}
