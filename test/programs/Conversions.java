/** Narrowing saturates from floating point and truncates from integers; widening rounds once. */
public class Conversions {
    static String fromDouble(double d) {
        return (int) d + " " + (long) d + " " + (float) d + " " + (byte) d + " " + (short) d + " " + (int) (char) d;
    }

    static String fromFloat(float f) {
        return (int) f + " " + (long) f + " " + (double) f;
    }

    static String fromLong(long l) {
        int i = (int) l;
        return i + " " + (float) l + " " + (double) l + " " + (float) i + " " + (double) i + " " + (long) i
                + " " + (byte) i + " " + (short) i + " " + (int) (char) i;
    }

    static String compound(int step) {
        byte b = 100;
        short s = 30000;
        char c = 1;
        int i = 7;
        long l = Long.MAX_VALUE - 1;
        b += step;
        b >>>= 1;
        s *= step;
        c -= step;
        i *= 1.5 * step;
        l -= (float) step;
        return b + " " + s + " " + (int) c + " " + i + " " + l;
    }

    public static void main(String[] args) {
        double[] doubles = {
            0.0, -0.0, 0.99, -0.99, 255.5, -32768.9, 2147483647.0, 2147483647.9, 2147483648.0, -2147483648.9,
            -2147483649.0, 4294967296.0, 9.223372036854775E18, 9.223372036854776E18, -9.223372036854776E18, 1e19, -1e19,
            3.4028235677973366E38, 1e-46, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
        };
        for (double d : doubles) System.out.println(fromDouble(d) + " | " + fromFloat((float) d));

        // The last two round differently if they pass through double on the way to float.
        long[] longs = {
            0, -1, 128, 32768, 65536, 16777217, 16777219, Integer.MAX_VALUE, 1L << 31, (1L << 53) + 1, (1L << 53) + 3,
            Long.MAX_VALUE, Long.MIN_VALUE, 0x4000004000000001L, 0x400000bfffffffffL
        };
        for (long l : longs) System.out.println(fromLong(l) + " | " + fromLong(-l));
        for (int step : new int[] {0, 2, 100, -300, Integer.MAX_VALUE}) System.out.println(compound(step));
    }
}
