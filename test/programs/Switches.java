import java.util.concurrent.TimeUnit;

/** tableswitch and lookupswitch at the ends of their ranges, cold and hot. */
public class Switches {
    static int dense(int key) {
        int result = 0;
        switch (key) {
            case -2: result += 1;
            case -1: result += 2; break;
            case 1:
            case 2: result += 4;
            default: result += 8;
            case 4: result += 16;
        }
        return result;
    }

    static int top(int key) {
        return switch (key) {
            case Integer.MAX_VALUE - 2 -> 1;
            case Integer.MAX_VALUE - 1 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> 0;
        };
    }

    static int bottom(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case Integer.MIN_VALUE + 1 -> 2;
            case Integer.MIN_VALUE + 2 -> 3;
            default -> 0;
        };
    }

    static int sparse(int key) {
        switch (key) {
            default:
        }
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -1000 -> 2;
            case 0 -> 3;
            case 5 -> 4;
            case 1 << 20 -> 5;
            case Integer.MAX_VALUE -> 6;
            default -> 7;
        };
    }

    /** "Aa" and "BB" have one hash code. */
    static int text(String key) {
        return switch (key) {
            case "Aa" -> 1;
            case "BB" -> 2;
            case "" -> 3;
            default -> 4;
        };
    }

    static int unit(TimeUnit unit) {
        return switch (unit) {
            case SECONDS, MINUTES -> 1;
            case DAYS -> 2;
            default -> 3;
        };
    }

    /** A state machine that reaches its last states only long after it has become hot. */
    static long machine(int steps) {
        long sum = 0;
        int state = 0;
        loop:
        for (int i = 0; ; i++) {
            switch (state) {
                case 0: state = i > steps ? 3 : 1; continue;
                case 1: sum += dense(i % 7 - 2); state = 2; break;
                case 2: sum ^= sparse(i & 7) << (i & 31); state = 0; break;
                case 3: sum = -sum; state = 9; break;
                default: break loop;
            }
            sum += top(i) + bottom(i);
        }
        return sum;
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            for (int base : new int[] {0, 5, -1000, 1 << 20, Integer.MIN_VALUE}) {
                for (int offset = -3; offset <= 3; offset++) {
                    int key = base + offset;
                    System.out.println(key + ": " + dense(key) + " " + top(key) + " " + bottom(key) + " " + sparse(key));
                }
            }
            System.out.println(machine(300_000));
        }
        for (String key : new String[] {"Aa", "BB", "C#", ""}) System.out.println(text(key));
        for (TimeUnit unit : TimeUnit.values()) System.out.println(unit(unit));
    }
}
