import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntToLongFunction;

/** Prints the nanoseconds that each way between Java and C takes, as the best of several rounds. */
public class Crossings {
    static final int BLOCK = 1 << 20;
    static long sink;

    static native int add(int a, int b);
    static native long callBack(int times);
    static native ByteBuffer allocate(int size);
    /** The same as `add`, in a library that asks the kernel for its thread. */
    static native int addElsewhere(int a, int b);

    static int next(int value) {
        return value + 1;
    }

    static void time(String what, int times, IntToLongFunction work) {
        long best = Long.MAX_VALUE;
        for (long end = System.nanoTime() + 700_000_000, start; (start = System.nanoTime()) < end; ) {
            sink += work.applyAsLong(times);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(what + "\t" + (double) best / times);
    }

    static long sum(ByteBuffer buffer, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum += buffer.getInt(4 * i);
        return sum;
    }

    public static void main(String[] args) {
        System.loadLibrary("plain");
        System.loadLibrary("threaded");
        time("JNI call", 2000, times -> {
            int sum = 0;
            for (int i = 0; i < times; i++) sum = add(sum, i);
            return sum;
        });
        time("JNI call on a thread of its own", 200, times -> {
            int sum = 0;
            for (int i = 0; i < times; i++) sum = addElsewhere(sum, i);
            return sum;
        });
        time("JNI call from C", 2000, Crossings::callBack);
        ByteBuffer own = ByteBuffer.allocateDirect(BLOCK).order(ByteOrder.nativeOrder());
        ByteBuffer foreign = allocate(BLOCK).order(ByteOrder.nativeOrder());
        time("an int from Java's memory", BLOCK / 4, count -> sum(own, count));
        time("an int from C's memory", BLOCK / 4, count -> sum(foreign, count));
        time("a kilobyte copied from C's memory", BLOCK / 1024, count -> own.put(0, foreign, 0, BLOCK).get(0));
    }
}
