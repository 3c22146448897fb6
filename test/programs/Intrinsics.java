import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Callable;
import sun.misc.Unsafe;

/** The library methods that the VM does itself, at lengths and offsets around a vector's width. */
public class Intrinsics {
    static final int LONGEST = 36;
    static long sum;

    static void add(long value) {
        sum = sum * 1000003 + value;
    }

    static void add(byte[] bytes) {
        for (byte each : bytes) add(each);
    }

    static void add(char[] chars) {
        for (char each : chars) add(each);
    }

    static void report(String what) {
        System.out.println(what + " " + sum);
        sum = 0;
    }

    static void attempt(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    static char[] text(int length, char first) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) (first + i * i % 3);
        return chars;
    }

    static void searches(char first, char odd) {
        for (int length = 0; length <= LONGEST; length++) {
            String plain = new String(text(length, first));
            add(plain.hashCode());
            add(plain.equals(new String(text(length, first))) ? 1 : 0);
            for (int at = 0; at < length; at++) {
                char[] chars = text(length, first);
                chars[at] = odd;
                String changed = new String(chars);
                add(changed.hashCode());
                add(plain.equals(changed) ? 1 : 0);
                add(plain.compareTo(changed));
                add(changed.compareTo(plain.substring(0, at)));
                add(changed.indexOf(odd, length % 5 - 1));
                add(changed.indexOf(odd - 0x10000));
                add(changed.indexOf(0));
                add(changed.indexOf(changed.substring(at), at % 3));
                add(changed.indexOf(changed.substring(at / 2, at + 1)));
                add(plain.indexOf(plain.substring(at) + "\0"));
                StringBuilder cut = new StringBuilder(changed);
                cut.setLength(at);
                add(cut.indexOf(changed.substring(at / 2, at + 1)));
                add(cut.compareTo(new StringBuilder(changed)));
            }
        }
        report("searches");
    }

    static void codings(char odd) {
        Charset[] charsets = {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII};
        for (int length = 1; length <= LONGEST; length++) {
            for (int at = length % 3; at <= length; at += 3) {
                char[] chars = text(length + 1, 'a');
                chars[at] = odd;
                String text = new String(chars, 1, length);
                char[] target = text(length + 4, 'x');
                text.getChars(at / 2, length, target, 3);
                add(target);
                add(("\u1234" + text).substring(1).equals(text) ? 1 : 0);
                add(new StringBuilder("\u1234").append(text).reverse().toString().toCharArray());
                for (Charset charset : charsets) {
                    byte[] bytes = text.getBytes(charset);
                    add(bytes);
                    add(new String(bytes, 1, bytes.length - 1, charset).toCharArray());
                    ByteBuffer encoded = ByteBuffer.allocate(length + 3).put((byte) 1);
                    charset.newEncoder().encode(CharBuffer.wrap(chars, 1, length), encoded, true);
                    add(encoded.array());
                }
            }
        }
        report("codings");
    }

    static void arrays() {
        for (int length = 0; length <= 2 * LONGEST; length++) {
            int start = length % 4, end = start + length, size = end + 2;
            byte[] bytes = new byte[size];
            char[] chars = new char[size];
            short[] shorts = new short[size];
            int[] ints = new int[size];
            long[] longs = new long[size];
            float[] floats = new float[size];
            double[] doubles = new double[size];
            boolean[] booleans = new boolean[size];
            String[] strings = new String[size];
            Arrays.fill(bytes, start, end, (byte) -3);
            Arrays.fill(chars, start, end, '\ufedc');
            Arrays.fill(shorts, start, end, (short) -300);
            Arrays.fill(ints, start, end, -70000);
            Arrays.fill(longs, start, end, -0x123456789aL);
            Arrays.fill(floats, start, end, -1.1f);
            Arrays.fill(doubles, start, end, -1.1);
            Arrays.fill(booleans, start, end, true);
            Arrays.fill(strings, start, end, "s" + length);
            add(Arrays.deepHashCode(new Object[] {
                bytes.clone(), chars.clone(), shorts, ints.clone(), longs.clone(), floats, doubles, booleans, strings.clone()
            }));
            byte[] otherBytes = bytes.clone();
            long[] otherLongs = longs.clone();
            ByteBuffer direct = ByteBuffer.allocateDirect(size).put(bytes).flip();
            for (int at = size - 1; at >= 0; at -= 3) {
                otherBytes[at]++;
                otherLongs[at] ^= 1L << 60;
                add(Arrays.mismatch(bytes, start, end, otherBytes, start, end));
                add(Arrays.mismatch(longs, start, end, otherLongs, start, end));
                add(direct.mismatch(ByteBuffer.wrap(otherBytes)));
            }
            direct.position(start).compact().clear().get(bytes);
            add(bytes);
        }
        report("arrays");
        add(Arrays.hashCode((int[]) null));
        add(Arrays.hashCode(new int[0]));
        report("empty");
        attempt(() -> fill(new String[3], 2, 1, "a"));
        attempt(() -> fill(new String[3], -1, 1, "a"));
        attempt(() -> fill(new String[3], 1, 4, "a"));
        attempt(() -> fill(new String[3], 1, 2, 1));
        attempt(() -> fill(new String[3], 1, 1, 1));
        attempt(() -> fill(null, 0, 0, null));
    }

    static String fill(Object[] array, int start, int end, Object value) {
        Arrays.fill(array, start, end, value);
        return Arrays.toString(array);
    }

    static class Plain {
        long number = 7;
        String text = "text";

        Object copy() throws CloneNotSupportedException {
            return clone();
        }

        @Override
        public String toString() {
            return number + " " + text;
        }
    }

    static class Copyable extends Plain implements Cloneable {}

    static class Late extends Plain {
        static {
            System.out.println("initialised");
        }
    }

    static void creation() throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        attempt(() -> new Plain().copy());
        Plain locked = new Copyable();
        synchronized (locked) {
            System.out.println(locked.copy() + " " + Thread.holdsLock(locked.copy()));
        }
        Class<?>[] types = {
            Late.class, Plain.class, Object.class, Number.class, Runnable.class, Class.class, int.class, void.class,
            int[].class, Late[].class, Object[].class, Cloneable.class
        };
        for (Class<?> type : types) {
            attempt(() -> unsafe.allocateInstance(type).getClass());
            attempt(() -> Array.newInstance(type, 2).getClass());
            attempt(() -> Array.getLength(Array.newInstance(type, 3)));
            StringBuilder line = new StringBuilder().append(type.getSuperclass()).append(' ');
            for (Class<?> other : types) line.append(type.isAssignableFrom(other) ? 1 : 0);
            System.out.println(line);
        }
        attempt(() -> unsafe.allocateInstance(Late.class));
        attempt(() -> Array.newInstance(int.class, -1));
        attempt(() -> Array.newInstance(null, 1));
        attempt(() -> Array.getLength("text"));
        attempt(() -> Array.getLength(null));
        attempt(() -> Object.class.isAssignableFrom(null));
        for (int i = 0; i < 30_000; i++) {
            Plain blank = (Plain) unsafe.allocateInstance(Plain.class);
            blank.number += i;
            add(blank.number + ((Plain) locked.copy()).number);
            add(Array.getLength(Array.newInstance(Copyable.class, i & 7)));
        }
        report("creation");
    }

    public static void main(String[] args) throws Exception {
        searches('a', '\u00e9');
        searches('\uac00', '\uad00');
        searches('\uac00', 'a');
        codings('\u0080');
        codings('\u0100');
        codings('\uff21');
        arrays();
        creation();
    }
}
