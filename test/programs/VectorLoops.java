import java.util.Arrays;
import java.util.Random;

/** Loops that the JIT may run on vectors, and ones that look like them but must not be, at every length and overlap. */
public class VectorLoops {
    static void scale(double[] to, double[] from, double factor) { for (int i = 0; i < to.length; i++) to[i] += factor * from[i]; }
    static void norm(float[] to, float[] from) { for (int i = 0; i < to.length; i++) to[i] = Math.max(-from[i] / 3, Math.abs(to[i])); }
    static void mix(int[] to, int[] from, int start, int end, int shift) {
        for (int i = start; i < end; i++) to[i] = (from[i] * 31 ^ to[i] >>> shift) - (from[i] >> 3);
    }
    static void spread(long[] to, int shift) { for (int i = 0; i < to.length; i++) to[i] = to[i] << shift | to[i] >>> 7; }
    static void mask(byte[] to, byte[] from) { for (int i = 0; i < to.length; i++) to[i] = (byte) (to[i] + from[i] ^ 0x5a); }
    static void halve(byte[] to) { for (int i = 0; i < to.length; i++) to[i] = (byte) (to[i] + 100 >> 1); }
    static void square(char[] to) { for (int i = 0; i < to.length; i++) to[i] = (char) (to[i] * to[i] + 1); }
    static void fill(short[] to, int offset, int count, short value) { for (int i = 0; i < count; i++) to[offset + i] = value; }
    static int dot(int[] one, int[] other, int offset) {
        int sum = 7, bits = 0;
        for (int i = 0; i < one.length - offset; i++) {
            sum += one[i] * other[i + offset];
            bits ^= one[i];
        }
        return sum * 31 + bits;
    }
    static void shift(int[] to, int[] from) { for (int i = 1; i < to.length; i++) to[i] = from[i - 1] + 1; }
    static void prefix(int[] to) { int sum = 0; for (int i = 0; i < to.length; i++) to[i] = sum += to[i]; }
    static int last(int[] from) { int last = -1; for (int i = 0; i < from.length; i++) last = from[i] + 1; return last; }
    static void count(int[] to) { for (int i = 0; i < to.length; i++) to[i] += i; }
    static double total(double[] from) { double sum = 0; for (double value : from) sum += value; return sum; }

    public static void main(String[] args) {
        Random random = new Random(1);
        long[] hashes = new long[7];
        for (int round = 0; round < 3000; round++) {
            int length = round < 2900 ? 90 + round % 37 : round % 20;
            int[] ints = random.ints(length).toArray(), others = round % 3 == 0 ? ints : random.ints(length).toArray();
            long[] longs = random.longs(length).toArray();
            double[] doubles = random.doubles(length).toArray();
            float[] floats = new float[length];
            byte[] bytes = new byte[length];
            char[] chars = new char[length];
            short[] shorts = new short[length];
            for (int i = 0; i < length; i++) {
                floats[i] = i % 9 == 0 ? -0f : Float.intBitsToFloat(ints[i]);
                bytes[i] = (byte) (chars[i] = (char) ints[i]);
            }
            scale(doubles, doubles, 0.3);
            norm(floats, floats.clone());
            mix(ints, others, round % 5, length - round % 3, round);
            spread(longs, round);
            mask(bytes, bytes.clone());
            halve(bytes);
            square(chars);
            fill(shorts, length / 8, length - length / 4, (short) round);
            int sums = dot(ints, others, round % 4) + last(ints) + Double.hashCode(total(doubles));
            shift(ints, others);
            prefix(ints);
            count(ints);
            int[] each = {Arrays.hashCode(doubles), Arrays.hashCode(floats), Arrays.hashCode(ints) + sums, Arrays.hashCode(longs),
                Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(shorts)};
            for (int i = 0; i < each.length; i++) hashes[i] = hashes[i] * 31 + each[i];
        }
        System.out.println(Arrays.toString(hashes));
        double[] longer = new double[100];
        try {
            scale(longer, random.doubles(70).toArray(), 2);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " " + Arrays.hashCode(longer));
        }
    }
}
