/** Loops that are entered once and compiled while they run, with locals of every type alive. */
public class HotLoops {
    static String everyType(int count) {
        long wide = 1;
        double real = 0;
        float single = 0;
        byte small = 0;
        char letter = 'a';
        Object untouched = "untouched";
        int[] last = null;
        for (int i = 0; i < count; i++) {
            wide = wide * 6364136223846793005L + i;
            real += (wide >> 40) / 3.0;
            single += 0.1f;
            small += i;
            letter ^= i;
            if (i % 50_000 == 1) last = new int[] {i};
        }
        return wide + " " + real + " " + single + " " + small + " " + (int) letter + " " + untouched + " " + last[0];
    }

    /** The hot loop is the innermost, so compiled code is entered in the middle of the outer ones. */
    static long nested(int size) {
        long sum = 0;
        outer:
        for (int i = 0; i < size; i++) {
            double scale = i * 0.5;
            for (int j = size; j > 0; j -= 3) {
                for (long k = 0; k < 400; k++) {
                    if (k > j * 20) continue outer;
                    if (i == size - 2 && k == 77) break outer;
                    sum += (long) (k * scale) ^ j;
                }
            }
            sum = -sum;
        }
        return sum;
    }

    /** The values move in a ring, so they must all be read before any is written. */
    static String rotation(int count) {
        int a = 1, b = 2, c = 3, previous = 0;
        do {
            previous = a;
            a = b;
            b = c;
            c = previous;
        } while (--count > 0);
        return a + " " + b + " " + c + " " + previous;
    }

    /** One local slot holds a reference, then half of a long, then a float. */
    static double reusedSlots(int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            switch (i % 3) {
                case 0 -> { String text = i % 2 == 0 ? "even" : "odd"; sum += text.length(); }
                case 1 -> { long wide = (long) i << 33; sum += wide % 1000; }
                default -> { float single = i; sum += single / 7; }
            }
        }
        return sum;
    }

    static int wrapping() {
        int steps = 0;
        for (int i = Integer.MAX_VALUE - 300_000; i > 0; i += 3) steps++;
        for (int i = Integer.MIN_VALUE + 100_000; i <= Integer.MIN_VALUE + 100_000; i--) steps++;
        for (short s = 1; s != 0; s++) steps++;
        return steps;
    }

    /** The loop runs under a monitor and above a value on the caller's operand stack. */
    static long locked(Object lock, int count) {
        long sum = 0;
        synchronized (lock) {
            for (int i = 0; i < count; i++) sum += i % 13;
        }
        return Thread.holdsLock(lock) ? -1 : sum;
    }

    public static void main(String[] args) {
        for (int round = 1; round <= 2; round++) {
            System.out.println(everyType(200_000 * round));
            System.out.println(nested(60 + round));
            System.out.println(rotation(200_000 + round));
            System.out.println(reusedSlots(200_000));
            System.out.println(wrapping());
            System.out.println(round * 1e10 + locked(new Object(), 200_000));
        }
    }
}
