import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** The digests, checksums and arithmetic that the VM does itself, on random data and on data that carries most. */
public class NumericIntrinsics {
    static final int[] LENGTHS = {0, 1, 7, 8, 9, 55, 56, 63, 64, 65, 111, 112, 127, 128, 129, 3360, 3361, 4800, 4801, 4816, 5551, 5552, 5553, 12000};

    static void digest(String name, byte[] data) throws Exception {
        MessageDigest each = MessageDigest.getInstance(name), all = MessageDigest.getInstance(name);
        for (int length : LENGTHS) {
            each.update(data, length % 5, length);
            all.update(((MessageDigest) each.clone()).digest());
            all.update(each.digest(new byte[3]));
        }
        System.out.println(name + " " + HexFormat.of().formatHex(all.digest()));
    }

    static void check(Checksum checksum, byte[] data) {
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        for (int length : LENGTHS) {
            checksum.update(data, length % 5, length);
            checksum.update(-length);
            checksum.update(direct.clear().position(3).limit(3 + length));
            System.out.print(Long.toHexString(checksum.getValue()) + " ");
        }
        System.out.println();
    }

    static void multiply(byte[] data) {
        for (int left = 1; left <= 100; left += 11) {
            BigInteger x = new BigInteger(1, data, 0, left);
            int hash = 0;
            for (int right = 1; right <= 44; right += 3) {
                BigInteger y = new BigInteger(1, data, left, right).setBit(0);
                BigInteger[] division = x.multiply(x).divideAndRemainder(y);
                BigInteger power = x.modPow(BigInteger.valueOf(1000003), y);
                hash = 31 * hash + Arrays.hashCode(new Object[] {x.multiply(y), division[0], division[1], power});
            }
            System.out.print(hash + " ");
        }
        System.out.println();
    }

    /** Few bits, far apart, make the ties that rounding twice gets wrong. */
    static double sparse(Random random, int precision) {
        double value = 1 + Math.scalb(1.0, -random.nextInt(precision)) - Math.scalb(1.0, -random.nextInt(precision));
        return Math.scalb(random.nextBoolean() ? value : -value, random.nextInt(precision) - precision / 2);
    }

    static void fusedMultiplyAdd() {
        Random random = new Random(2);
        long hash = 0;
        for (int i = 0; i < Integer.getInteger("sums", 3000); i++) {
            double x = i % 3 == 0 ? random.nextDouble() : sparse(random, 53), y = sparse(random, 53);
            double z = i % 5 == 0 ? -x * y : Math.scalb(sparse(random, 53), random.nextInt(160) - 100);
            float a = (float) sparse(random, 24), b = (float) sparse(random, 24);
            float c = i % 5 == 0 ? -a * b : Math.scalb((float) sparse(random, 24), random.nextInt(80) - 55);
            hash = 31 * hash + Double.doubleToLongBits(Math.fma(x, y, z));
            hash = 31 * hash + Float.floatToIntBits(Math.fma(a, b, c));
        }
        System.out.println(hash);
        double[] edges = {0, -0.0, -1.1, 0x1.1p-449, 0x1.1p449, 1e-44, 3e38, Double.MIN_VALUE, -1 / 0.0, Double.NaN};
        for (double x : edges) {
            for (double y : edges) {
                for (double z : edges) {
                    hash = 31 * hash + Double.doubleToLongBits(Math.fma(x, y, z));
                    hash = 31 * hash + Float.floatToIntBits(Math.fma((float) x, (float) y, (float) z));
                }
            }
        }
        System.out.println(hash);
    }

    /** Dividends on and beside a multiple of the divisor, where a rounded quotient misleads. */
    static void remainders() {
        Random random = new Random(3);
        long hash = 0;
        for (int i = 0; i < Integer.getInteger("sums", 3000); i++) {
            double y = Math.scalb(i % 2 == 0 ? random.nextDouble() : sparse(random, 53), i % 3 == 0 ? random.nextInt(2100) - 1080 : 0);
            double multiple = y * (random.nextInt() >> random.nextInt(32));
            for (double x : new double[] {multiple, Math.nextUp(multiple), Math.nextDown(multiple), multiple * random.nextDouble()})
                hash = 31 * hash + Double.doubleToLongBits(x % y) + Float.floatToIntBits((float) x % (float) y);
        }
        double[] edges = {0, -0.0, -3, 0.1, Double.MIN_VALUE, Double.MAX_VALUE, Double.MAX_VALUE / 3, 1 / 0.0, Double.NaN};
        for (double x : edges) for (double y : edges) hash = 31 * hash + Double.doubleToLongBits(x % y);
        System.out.println(hash);
        for (long x : new long[] {0, 7, -7, Long.MIN_VALUE, 1L << 31}) {
            for (long y : new long[] {1, -1, 3, Long.MIN_VALUE + 1, 0}) {
                try {
                    System.out.print(Long.divideUnsigned(x, y) + " " + Long.remainderUnsigned(x, y) + " ");
                    System.out.print(Integer.divideUnsigned((int) x, (int) y) + " " + Integer.remainderUnsigned((int) x, (int) y) + " ");
                } catch (ArithmeticException e) {
                    System.out.println(e);
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] random = new byte[12010], ones = new byte[12010];
        new Random(1).nextBytes(random);
        Arrays.fill(ones, (byte) -1);
        for (byte[] data : new byte[][] {random, ones}) {
            for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}) digest(name, data);
            check(new CRC32(), data);
            check(new CRC32C(), data);
            check(new Adler32(), data);
            multiply(data);
        }
        fusedMultiplyAdd();
        remainders();
    }
}
