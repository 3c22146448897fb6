import java.util.Random;

/** StrictMath gives the same bits everywhere: at the borders between its cases, near multiples of π/2, and at random. */
public class StrictFunctions {
    static final double[] BORDERS = {
        0, 0.3, 0.4375, 0.5, 0.6744, 0.6875, 0.78125, 0.975, 1, 1.1875, 2, 2.4375, 22, 709.782712893384, 710.4758600739439,
        0.34657359027997264, 1.0397207708399179, 38.816242111356935, 1.4142135623730951, 0.41421356237309515, 0.2928932188134524,
        Math.PI / 4, 3 * Math.PI / 4, 0x1p19 * Math.PI, 6381956970095103.0 * 0x1p797, 0x1p-27, 0x1p-29, 0x1p-54, 0x1p53, 0x1p66,
        Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN,
    };
    static final Random RANDOM = new Random(1);

    static double argument() {
        double border = BORDERS[RANDOM.nextInt(BORDERS.length)];
        double size = switch (RANDOM.nextInt(6)) {
            case 0 -> Double.longBitsToDouble(RANDOM.nextLong());
            case 1 -> Math.scalb(RANDOM.nextDouble(), RANDOM.nextInt(14) - 3);
            case 2 -> (RANDOM.nextLong() >>> (8 + RANDOM.nextInt(56))) * (Math.PI / 2);
            case 3 -> border;
            default -> Double.longBitsToDouble(Double.doubleToLongBits(border) + (RANDOM.nextLong() >> (26 + RANDOM.nextInt(38))));
        };
        return RANDOM.nextBoolean() ? size : -size;
    }

    public static void main(String[] args) {
        long[] digests = new long[15];
        for (int i = Integer.getInteger("samples", 10_000); i > 0; i--) {
            double x = argument(), y = argument();
            double[] results = {
                StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.asin(x), StrictMath.acos(x),
                StrictMath.atan(x), StrictMath.atan2(y, x), StrictMath.log(x), StrictMath.log10(x), StrictMath.log1p(x),
                StrictMath.expm1(x), StrictMath.sinh(x), StrictMath.cosh(x), StrictMath.tanh(x), StrictMath.IEEEremainder(x, y),
            };
            for (int f = 0; f < results.length; f++) digests[f] = digests[f] * 31 + Double.doubleToLongBits(results[f]);
        }
        for (long digest : digests) System.out.println(digest);
    }
}
