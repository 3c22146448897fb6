import java.util.List;

/** Objects that a compiler may keep out of the heap must appear, whole and with their identity, when they are needed. */
public class Escapes {
    static final int HOT = 40_000;
    static Object published;

    static final class Vector {
        long x;
        double y;
        byte tag;
        Vector partner;

        Vector(long x, double y) {
            this.x = x;
            this.y = y;
        }

        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y);
        }

        synchronized long length() {
            return x + (long) y + tag;
        }
    }

    static long never(int i) {
        int[] pair = {i, 0};
        pair[1] += pair[0] * 2;
        return new Vector(i, 0.5).plus(new Vector(pair[1], i)).length() + pair.length;
    }

    /** A cycle of objects, one locked and one named twice, escapes on a path that has never run. */
    static long rarely(int i) {
        Vector a = new Vector(i, 1.5), b = new Vector(-1L << 40, i), alias = a;
        a.partner = b;
        b.partner = a;
        a.tag = (byte) i;
        synchronized (b) {
            if (i == HOT - 3) {
                published = a;
                System.gc();
                ((Vector) published).partner.partner.x += 1000;
                System.out.println(Thread.holdsLock(a.partner) + " " + (alias == published) + " " + a.tag + " " + b.y);
            }
        }
        return alias.x + b.length();
    }

    static long merged(int i, Vector outside) {
        Vector first = new Vector(1, 0);
        Vector chosen = i % 3 == 0 ? first : i % 3 == 1 ? new Vector(2, 0) : outside;
        chosen.x += 10;
        return first.x + (chosen == first ? 100 : 0);
    }

    static long carried(int count) {
        Vector current = new Vector(0, 0), previous = current;
        for (int i = 0; i < count; i++) {
            previous = current;
            current = current.plus(new Vector(i, 1));
        }
        return current.length() * 3 - previous.length();
    }

    static long caught(int i) {
        Vector vector = new Vector(1, 1);
        try {
            vector.x = 2;
            vector.x = 1000 / (HOT - 7 - i);
        } catch (ArithmeticException e) {
            return vector.length() << 32;
        }
        return vector.x;
    }

    static int boxes(int i) {
        Integer a = i % 256, b = i % 256;
        int sum = a == b ? 1 : 0;
        for (Integer each : List.of(a, b)) sum += each;
        return sum;
    }

    public static void main(String[] args) {
        long[] sums = new long[5];
        Vector outside = new Vector(0, 0);
        for (int i = 0; i < HOT; i++) {
            sums[0] += never(i);
            sums[1] += rarely(i);
            sums[2] += merged(i, outside);
            sums[3] += caught(i);
            sums[4] += boxes(i);
        }
        System.out.println(java.util.Arrays.toString(sums) + " " + outside.x + " " + carried(HOT));
    }
}
