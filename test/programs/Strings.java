import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Interning, and the library's string and array routines that a VM may replace, at lengths around a vector's width. */
public class Strings {
    static long probe(String text, int at, char odd) {
        char[] chars = text.toCharArray();
        chars[at] = odd;
        String other = new String(chars);
        byte[] utf8 = other.getBytes(StandardCharsets.UTF_8);
        byte[] latin1 = other.getBytes(StandardCharsets.ISO_8859_1);
        int[] results = {
            text.compareTo(other), other.compareTo(text.substring(0, at)), text.equals(other) ? 1 : 0, other.hashCode(),
            other.indexOf(odd), other.indexOf(odd, at + 1), other.lastIndexOf('c'), other.indexOf(other.substring(at)),
            other.indexOf("cd"), Arrays.mismatch(chars, text.toCharArray()), Arrays.hashCode(utf8), Arrays.hashCode(latin1),
            Arrays.equals(utf8, latin1) ? 1 : 0, Arrays.compare(utf8, latin1),
            new String(utf8, StandardCharsets.UTF_8).hashCode(), new StringBuilder(text).append(other).toString().hashCode()
        };
        return Arrays.hashCode(results);
    }

    public static void main(String[] args) {
        String built = new StringBuilder("lit").append("eral").toString();
        String fresh = new StringBuilder("never ").append("a constant").toString();
        System.out.println((built == "literal") + " " + (built.intern() == "literal") + " " + (fresh.intern() == fresh));
        System.gc();
        System.out.println(new String(fresh).intern() == fresh);
        for (String constant : new String[] {"", "\0", "\u007f\u0080\u00ff", "\ud55c\uae00", "\ud83d\ude00", "\ud800"}) {
            System.out.println(constant + " " + constant.length() + " " + constant.hashCode() + " " + (new String(constant).intern() == constant));
        }

        for (String alphabet : new String[] {"abcdefg", "abcd\u00e9", "\ud55cbcd"}) {
            for (int length = 1; length <= 35; length++) {
                String text = alphabet.repeat(10).substring(0, length);
                long sum = 0;
                for (int at = 0; at < length; at++) {
                    for (char odd : new char[] {'c', '\u00ff', '\u0163'}) sum = sum * 31 + probe(text, at, odd);
                }
                System.out.println(text + " " + sum);
            }
        }

        BigInteger big = BigInteger.valueOf(7).pow(300);
        System.out.println(big.multiply(big.negate()).shiftRight(900) + " " + big.modPow(big, BigInteger.TEN.pow(40).add(BigInteger.ONE)));
        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.allocate(32), ByteBuffer.allocateDirect(32)}) {
            buffer.put((byte) 1).putLong(-2).putDouble(0.1).putChar('x').put(new byte[] {5, 6, 7}).flip();
            System.out.println(buffer.getInt(3) + " " + buffer.getDouble(9) + " " + buffer.hashCode());
        }
        System.out.println(String.format("%08.3f|%-5s|%x", Math.PI, "ab", -1L) + " " + "a1b22c".replaceAll("\\d+", "<$0>"));
    }
}
