// options: -Xmx24m
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** A full heap is an error that a program can catch and recover from, after soft references have been given up. */
public class OutOfMemory {
    static Object[] chain;

    static void fill(int width) {
        try {
            while (true) {
                Object[] link = new Object[width];
                link[0] = chain;
                chain = link;
            }
        } catch (OutOfMemoryError e) {
            chain = null;
            System.out.println(width + ": " + e);
        }
    }

    public static void main(String[] args) {
        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        for (int width : new int[] {200, 10_000, 1 << 20, 200}) fill(width);
        System.out.println(soft.get());

        for (int length : new int[] {100_000_000, 1 << 29, 1 << 30, Integer.MAX_VALUE - 8, Integer.MAX_VALUE}) {
            try {
                System.out.println(new long[length].length);
            } catch (OutOfMemoryError e) {
                System.out.println(length + ": " + e.getMessage());
            }
        }
        try {
            System.out.println(new int[5000][5000].length);
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }

        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 100; i++) cache.add(new SoftReference<>(new byte[1 << 20]));
        System.out.println(cache.size() + " " + (Runtime.getRuntime().maxMemory() <= 24 << 20));
    }
}
