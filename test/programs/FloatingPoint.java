import java.util.Arrays;

/** float and double instructions on zeros, infinities, NaN and subnormals, and StrictMath bit for bit. */
public class FloatingPoint {
    static final double[] EDGES = {
        0.0, -0.0, 1, -1, 0.1, 0.5, -2.5, 3, 1e-40, 16777217, 1e22, -1e300, Float.MAX_VALUE, Float.MIN_VALUE,
        Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
    };

    static double[] doubles(double a, double b) {
        int order = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (a != b ? 8 : 0) | (a >= b ? 16 : 0)
                | (a > b ? 32 : 0) | (!(a < b) ? 64 : 0) | (!(a > b) ? 128 : 0);
        return new double[] {
            a + b, a - b, a * b, a / b, a % b, order, Math.min(a, b), Math.max(a, b), StrictMath.pow(a, b),
            StrictMath.atan2(a, b), StrictMath.IEEEremainder(a, b), StrictMath.hypot(a, b)
        };
    }

    static double[] floats(float a, float b) {
        int order = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (a != b ? 8 : 0) | (a >= b ? 16 : 0)
                | (a > b ? 32 : 0) | (!(a < b) ? 64 : 0) | (!(a > b) ? 128 : 0);
        return new double[] {a + b, a - b, a * b, a / b, a % b, -a, a * b + a, order, Math.min(a, b), Math.max(a, b)};
    }

    /** None of these may be simplified as it could be for integers. */
    static double[] falseIdentities(double a) {
        return new double[] {-a, 0 - a, a + 0, a * 0, a - a, a / a, a == a ? 1 : 0, a / 10, a + 1 - 1};
    }

    static double[] functions(double a) {
        return new double[] {
            Math.abs(a), Math.sqrt(a), Math.floor(a), Math.ceil(a), Math.rint(a), Math.round(a), Math.signum(a),
            StrictMath.sin(a), StrictMath.cos(a), StrictMath.tan(a), StrictMath.asin(a), StrictMath.acos(a),
            StrictMath.atan(a), StrictMath.exp(a), StrictMath.expm1(a), StrictMath.log(a), StrictMath.log10(a),
            StrictMath.log1p(a), StrictMath.sinh(a), StrictMath.cosh(a), StrictMath.tanh(a), StrictMath.cbrt(a)
        };
    }

    static String bits(double[] values) {
        StringBuilder line = new StringBuilder();
        for (double value : values) line.append(' ').append(Long.toHexString(Double.doubleToLongBits(value)));
        return line.toString();
    }

    static float floatField;
    static double doubleField;

    static void payloads(int floatBits, long doubleBits) {
        floatField = Float.intBitsToFloat(floatBits);
        doubleField = Double.longBitsToDouble(doubleBits);
        float[] floats = {floatField};
        Double boxed = doubleField;
        System.out.println(Integer.toHexString(Float.floatToRawIntBits(floats.clone()[0])) + " "
                + Long.toHexString(Double.doubleToRawLongBits(boxed)));
    }

    public static void main(String[] args) {
        for (double a : EDGES) {
            System.out.println(a + " " + (float) a + " " + Arrays.toString(falseIdentities(a)) + bits(functions(a)));
            for (double b : EDGES) System.out.println(bits(doubles(a, b)) + " |" + bits(floats((float) a, (float) b)));
        }
        payloads(0x7fc12345, 0x7ff8000012345678L);
        payloads(0xffc00001, 0xfff8000000000001L);
        System.out.println(Math.fma(0.1, 10, -1) + " " + Double.parseDouble("2.2250738585072012e-308"));
    }
}
