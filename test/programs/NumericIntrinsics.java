import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/** The digests, checksums and long multiplication that the VM does itself, on random data and on data that carries most. */
public class NumericIntrinsics {
    static final int[] LENGTHS = {0, 1, 7, 8, 9, 55, 56, 63, 64, 65, 111, 112, 127, 128, 129, 5551, 5552, 5553, 12000};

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

    public static void main(String[] args) throws Exception {
        byte[] random = new byte[12010], ones = new byte[12010];
        new Random(1).nextBytes(random);
        Arrays.fill(ones, (byte) -1);
        for (byte[] data : new byte[][] {random, ones}) {
            for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}) digest(name, data);
            check(new CRC32(), data);
            check(new Adler32(), data);
            multiply(data);
        }
    }
}
