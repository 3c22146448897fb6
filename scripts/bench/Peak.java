import java.util.concurrent.Callable;

/** {@code Peak NAME SECONDS} calls one of the classes in features/ for that long, and prints its least time in ms and its result. */
public class Peak {
    public static void main(String[] args) throws Exception {
        Callable<?> work = (Callable<?>) Class.forName(args[0]).getConstructor().newInstance();
        long end = System.nanoTime() + (long) (Double.parseDouble(args[1]) * 1e9), least = Long.MAX_VALUE;
        Object first = work.call();
        for (int calls = 0; calls < 3 || System.nanoTime() < end; calls++) {
            long start = System.nanoTime();
            Object result = work.call();
            least = Math.min(least, System.nanoTime() - start);
            if (!result.equals(first)) throw new AssertionError(first + " became " + result);
        }
        System.out.println(least / 1e6 + " " + first);
    }
}
