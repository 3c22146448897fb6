import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** Drives natives.c through every family of JNI functions. */
public class Natives {
  interface Greeter { default String greet() { return "default"; } int LIMIT = Integer.parseInt("77"); }
  static class Base implements Greeter { int which() { return 1; } }
  static class Derived extends Base {
    final String made;
    Derived(String text, float f) { made = text + f; }
    int which() { return 2; }
  }
  static class Lazy { static { System.out.println("Lazy initialised"); } }

  boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
  static boolean Z; static byte B; static char C; static short S; static int I; static long J; static float F; static double D;
  static Object L;

  static native int version();
  static native String primitives(boolean z, byte b, char c, short s, int i, long j, float f, double d);
  static native byte narrow(int value);
  static native long overloaded(long value);
  static native long overloaded(String[] values, int[] more);
  static native int 달_$();
  static native int registered(int value);
  static native void unregister();
  static native void registerWrongly(String name, String descriptor);
  static native void absent();
  synchronized native boolean holdsOwnLock();
  native void fields();
  static native void calls();
  static native String objects();
  static native String strings(String text);
  static native String region(String text, int start, int length);
  static native Object[] arrays(int[] numbers, double[] reals);
  static native void fail(int how, Object with);
  static native String recover();
  static native String references();
  static native Object reflect(Method method, Field field);
  static native Class<?> define(byte[] bytes, ClassLoader loader);
  static native int recurse(int depth);
  static native int run(Runnable task);
  static native void locked(Object lock, Runnable task);
  static native ByteBuffer allocate(int size);
  static native int sumAndClear(ByteBuffer buffer);
  static native void free(ByteBuffer buffer);
  static native int fillThroughJava();
  static native int add(int a, int b);

  static String many(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l,
      double d1, double d2, double d3, double d4, double d5, double d6, float f7, double d8, int last) {
    return Arrays.asList(z, b, (int) c, s, i, j, f, d, l, d1, d2, d3, d4, d5, d6, f7, d8, last).toString();
  }
  static void say(Object text) { System.out.println(text); }
  static boolean yes() { return true; }
  static byte minusByte() { return -2; }
  static char highChar() { return 0xfffe; }
  static short minusShort() { return -3; }
  static long bigLong() { return Long.MIN_VALUE + 1; }
  static float half() { return 0.5f; }
  static double third() { return 1 / 3.0; }
  static void boom() { throw new IllegalStateException("boom"); }
  static void fill(ByteBuffer buffer) { buffer.put(1, (byte) (buffer.get(0) + 1)); }
  static int down(int depth) { return depth == 0 ? 0 : recurse(depth - 1) + 1; }
  static int deep(int depth) { return depth == 0 ? run(() -> say(plain(3000))) : deep(depth - 1) + 1; }
  static int plain(int depth) { return depth == 0 ? 0 : plain(depth - 1) + 1; }
  static void collect() {
    for (int n = 0; n < 200; n++) L = new byte[1000];
    System.gc();
  }

  static void attempt(Callable<?> action) {
    try {
      say(action.call());
    } catch (Throwable e) {
      say(e + " in " + e.getStackTrace()[0]);
    }
  }

  static void quietly(Callable<?> action) {
    try {
      action.call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  public static void main(String[] args) throws Exception {
    attempt(() -> version());
    System.loadLibrary("natives");
    say(version() + " " + primitives(true, (byte) -1, '\uffff', (short) -2, -3, Long.MAX_VALUE, 1.5f, -2.25));
    say(narrow(0x1ff) + " " + overloaded(1L << 60) + " " + overloaded(new String[2], new int[3]) + " " + 달_$());
    run(() -> say("bound in a call from C: " + add(1, 2)));
    say(registered(20));
    unregister();
    attempt(() -> registered(1));
    attempt(() -> { registerWrongly("yes", "()Z"); return null; });
    attempt(() -> { registerWrongly("absent", "(I)V"); return null; });
    attempt(() -> { absent(); return null; });

    Natives o = new Natives();
    say(o.holdsOwnLock());
    o.fields();
    say(Arrays.asList(o.z, o.b, (int) o.c, o.s, o.i, o.j, o.f, o.d, o.l == o));
    say(Arrays.asList(Z, B, (int) C, S, I, J, F, D, L == o));
    calls();
    say(objects());
    for (String text : List.of("", "plain", "달\0고나 \u00e9 \ud83c\udf6c \ud800")) say(strings(text).chars().boxed().toList());
    say(strings("긴".repeat(50_000)).hashCode() + region("a달고나", 1, 2));
    attempt(() -> region("abc", 2, 2));
    int[] numbers = {1, 2, 3, 4};
    double[] reals = {0.5, 1.5};
    say(Arrays.deepToString(arrays(numbers, reals)) + Arrays.toString(numbers) + Arrays.toString(reals));
    for (int how = 0; how <= 13; how++) {
      int chosen = how;
      attempt(() -> { fail(chosen, chosen == 1 ? new Error("given") : new String[1]); return "no exception"; });
    }
    say(recover());
    say(references());
    say(reflect(Natives.class.getDeclaredMethod("third"), Natives.class.getDeclaredField("J")));
    ClassLoader loader = new ClassLoader() {};
    say(define(Natives.class.getResourceAsStream("Natives$Lazy.class").readAllBytes(), loader).getClassLoader() == loader);

    buffers();
    threads();
    say(down(40) + " " + deep(3000));
    try {
      down(-1);
    } catch (StackOverflowError e) {
      say("overflow");
    }
    long sum = 0;
    for (int n = 0; n < 20_000; n++) sum += add(n, 1) + (n % 1000 == 0 ? run(() -> L = new int[500]) : 0);
    say(sum);

    Runtime.getRuntime().addShutdownHook(new Thread(() -> say("hook")));
    run(() -> System.exit(3));
  }

  static void buffers() {
    ByteBuffer own = ByteBuffer.allocateDirect(8).put(new byte[] {1, 2, 3, 4, 5, 6, 7, 8});
    say(sumAndClear(own.slice(2, 3)) + " " + own.getLong(0) + " " + sumAndClear(ByteBuffer.allocate(1)));
    ByteBuffer foreign = allocate(1 << 20);
    foreign.put(5, (byte) 9);
    say(foreign.get(0) + " " + sumAndClear(foreign.slice(4, 4)) + " " + foreign.get(5) + " " + foreign.get(8));
    free(foreign);
    say(fillThroughJava());
  }

  static void threads() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(3);
    run(() -> quietly(() -> { say(pool.submit(() -> { Thread.sleep(5); collect(); return "from the pool"; }).get()); return null; }));
    boolean isWindows = System.getProperty("os.name").startsWith("Windows");
    Process late = new ProcessBuilder(isWindows ? List.of("cmd", "/c", "echo A") : List.of("sh", "-c", "sleep 0.1; echo A")).start();
    run(() -> quietly(() -> { say("from a pipe: " + late.getInputStream().read()); return null; }));
    Object lock = new Object();
    int[] count = {0};
    Runnable increment = () -> { int seen = count[0]; Thread.yield(); count[0] = seen + 1; };
    List<Callable<Object>> tasks = Collections.nCopies(3, () -> {
      for (int n = 0; n < 50; n++) {
        locked(lock, increment);
        synchronized (lock) { increment.run(); }
      }
      return null;
    });
    for (Future<Object> done : pool.invokeAll(tasks)) done.get();
    pool.shutdown();
    say(count[0]);
  }
}
