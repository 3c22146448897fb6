import java.util.Arrays;

/** Checks that a compiler moves out of a loop must still fail at the right iteration, after the same stores. */
public class RangeChecks {
    static int progress;

    static void loop(int shape, int[] from, int[] to, int start, int end, int offset) {
        switch (shape) {
            case 0 -> up(from, to, start, end, offset);
            case 1 -> down(from, to, start, end, offset);
            case 2 -> strided(from, to, start, end, offset);
            case 3 -> guarded(from, to, start, end, offset);
            case 4 -> iterating(from, to, start, end, offset);
            case 5 -> sometimes(from, to, start, end, offset);
            case 6 -> copying(from, to, start, end, offset);
            default -> switching(from, to, start, end, offset);
        }
    }

    static void up(int[] from, int[] to, int start, int end, int offset) {
        for (int i = start; i < end; i++, progress++) to[i] = from[i + offset] + 1;
    }

    static void down(int[] from, int[] to, int start, int end, int offset) {
        for (int i = end - 1; i >= start; i--, progress++) to[i] += from[i - offset];
    }

    static void strided(int[] from, int[] to, int start, int end, int offset) {
        for (int i = start; i <= end / 2 - 1; i += 3, progress++) to[2 * i + 1] = from[i] / (offset + 1);
    }

    /** With the checks that the library writes. */
    static void iterating(int[] from, int[] to, int start, int end, int offset) {
        for (int i = start; i != end; i++, progress++) {
            if (i < 0 || i >= end + offset) throw new IndexOutOfBoundsException();
            to[i] = from[i];
        }
    }

    static void sometimes(int[] from, int[] to, int start, int end, int offset) {
        for (int i = start; i < end; i++, progress++) if (from[i] % 3 != 0) to[offset] += to.length;
    }

    static void copying(int[] from, int[] to, int start, int end, int offset) {
        for (int i = 0; i < 4; i++) {
            progress += to[1];
            System.arraycopy(from, start + i, to, offset, end - 4);
            progress += to[1];
        }
    }

    static void guarded(int[] from, int[] to, int start, int end, int offset) {
        for (int i = start; i != end && progress < 100; i++, progress++) {
            if (i > 20) to[i & (to.length - 1)] = from[(i + offset) % from.length];
        }
    }

    static void switching(int[] from, int[] to, int start, int end, int offset) {
        for (int i = start; i < from.length && i < end; i++, progress++) {
            if (i == 10 + offset) from = to;
            from[i] ^= from[0] + i;
        }
    }

    static int[] numbers(int length) {
        int[] numbers = new int[length];
        for (int i = 0; i < length; i++) numbers[i] = i * i;
        return numbers;
    }

    static void report(int shape, int[] from, int[] to, int start, int end, int offset) {
        progress = 0;
        String outcome = "done";
        try {
            loop(shape, from, to, start, end, offset);
        } catch (RuntimeException e) {
            outcome = e.toString();
        }
        System.out.println(shape + ": " + progress + " " + Arrays.hashCode(from) + " " + Arrays.hashCode(to) + " " + outcome);
    }

    public static void main(String[] args) {
        int[][] bounds = {
            {0, 33, 0}, {-1, 32, 0}, {0, 32, 1}, {0, 32, -1}, {5, 5, 99}, {0, Integer.MAX_VALUE, 0},
            {1, 32, Integer.MAX_VALUE}, {Integer.MIN_VALUE, 32, Integer.MIN_VALUE}, {40, Integer.MIN_VALUE, 0}
        };
        int[] from = numbers(32), to = numbers(32);
        for (int shape = 0; shape < 8; shape++) {
            for (int scenario = 0; scenario < bounds.length + 4; scenario++) {
                // Each failure may discard the compiled code, so the loop is heated again.
                for (int i = 0; i < 1500; i++) {
                    progress = 0;
                    loop(shape, from, to, 0, 32, 0);
                }
                int[] same = numbers(32);
                switch (scenario) {
                    case 0 -> report(shape, same, same, 1, 31, -1 + 2 * (shape & 1));
                    case 1 -> report(shape, numbers(32), numbers(0), 0, 32, 0);
                    case 2 -> report(shape, numbers(32), null, 0, 0, 0);
                    case 3 -> report(shape, numbers(32), null, 0, 32, 0);
                    default -> report(shape, same, numbers(32), bounds[scenario - 4][0], bounds[scenario - 4][1], bounds[scenario - 4][2]);
                }
            }
        }
    }
}
