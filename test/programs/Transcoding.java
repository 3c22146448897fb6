import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;

/** Base64, and bulk copies that swap bytes: every short length, every bad character, and not a byte written past the end. */
public class Transcoding {
    static String decoded(Base64.Decoder decoder, byte[] text) {
        byte[] target = new byte[text.length + 20];
        try {
            return decoder.decode(text, target) + Arrays.toString(target) + Arrays.toString(decoder.decode(text));
        } catch (IllegalArgumentException e) {
            return e.getMessage();
        }
    }

    static void base64(Base64.Encoder encoder, Base64.Decoder decoder, byte[] data) {
        int hash = 0;
        for (int length = 0; length < data.length; length += 1 + length / 30) {
            byte[] plain = Arrays.copyOf(data, length), target = new byte[2 * length + 20];
            int count = encoder.encode(plain, target);
            hash = 31 * hash + Arrays.hashCode(target) + decoded(decoder, Arrays.copyOf(target, count)).hashCode();
        }
        for (int character = 0; character < 256; character++) {
            byte[] text = encoder.encode(Arrays.copyOf(data, 40));
            text[character % text.length] = (byte) character;
            hash = 31 * hash + decoded(decoder, text).hashCode();
        }
        System.out.println(hash);
    }

    static void swaps(ByteBuffer buffer, byte[] data) {
        int hash = 0;
        for (int count = 0; count < 20; count++) {
            buffer.clear().put(data).clear().position(3);
            char[] chars = new char[count + 1];
            int[] ints = new int[count + 1];
            long[] longs = new long[count + 1];
            buffer.asCharBuffer().get(chars, 0, count).put(chars, 0, count);
            buffer.asIntBuffer().get(ints, 0, count).put(ints, 0, count);
            buffer.asLongBuffer().get(longs, 0, count).put(longs, 0, count);
            // The two views overlap, one way and then the other.
            ByteBuffer little = buffer.slice(count, 5 * count).order(ByteOrder.LITTLE_ENDIAN);
            buffer.position(10).asIntBuffer().put(little.asIntBuffer());
            hash = 31 * hash + Arrays.deepHashCode(new Object[] {chars, ints, longs, buffer.clear()});
        }
        System.out.println(hash);
    }

    public static void main(String[] args) {
        byte[] data = new byte[400];
        new Random(1).nextBytes(data);
        base64(Base64.getEncoder(), Base64.getDecoder(), data);
        base64(Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder(), data);
        base64(Base64.getMimeEncoder(), Base64.getMimeDecoder(), data);
        swaps(ByteBuffer.allocate(data.length), data);
        swaps(ByteBuffer.allocateDirect(data.length), data);
    }
}
