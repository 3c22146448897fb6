import java.lang.ref.*;
import java.util.*;

/** Every call and every turn of a loop ticks, so a count of ticks and a stack's places name one point of a run. */
class Clock {
    static long ticks;
    private static final long[] ALARMS =
        Arrays.stream(System.getProperty("alarms", "-1").split(",")).mapToLong(Long::parseLong).toArray();
    private static int next;
    private static long alarm = ALARMS[0];

    static void tick() {
        if (++ticks == alarm) ring();
    }

    static void ring() {
        alarm = ALARMS[++next % ALARMS.length];
    }
}

class Kinds {
    public static void main(String[] args) {
        int limit = 42;
        String name = "kim";
        long wide = 1L << 40;
        { double outOfScope = 2.5; }
        float sum = 0;
        for (int i = 0; ; i++) {
            Clock.tick();
            char letter = (char) ('a' + i % 26);
            boolean isEven = i % 2 == 0;
            for (int j = 0; j < 3; j++) {
                Clock.tick();
                byte unread = (byte) (i + j);
                sum += mix(i, j * 0.5, wide);
            }
        }
    }

    static float mix(int whole, double part, long unread) {
        Clock.tick();
        short low = (short) whole;
        whole = low >> 3;
        return (float) (whole * part);
    }
}

class Shapes {
    record Point(int x, int y) {}
    interface Shape { int area(Point scale); }

    public static void main(String[] args) {
        Shape[] shapes = {p -> p.x() * 2, p -> p.y() + p.x(), p -> depth(p, p.x() % 5)};
        int total = 0;
        for (int i = 0; ; i++) {
            Clock.tick();
            Point unread = new Point(i, -i);
            total += shapes[i % 3].area(new Point(i % 100, 7));
        }
    }

    static int depth(Point point, int left) {
        Clock.tick();
        Point local = new Point(left, left);
        int[] pair = {left, point.y()};
        return left == 0 ? pair[1] : depth(point, left - 1) + local.x();
    }
}

class Throwing {
    public static void main(String[] args) {
        Object lock = new Object();
        int[] values = {1, 2, 3};
        int caught = 0;
        for (int i = 0; ; i++) {
            Clock.tick();
            try {
                synchronized (lock) {
                    for (int value : values) {
                        Clock.tick();
                        values[i % 500 == 0 ? 3 : 0] = value + 1;
                    }
                }
            } catch (ArrayIndexOutOfBoundsException e) {
                caught++;
            }
        }
    }
}

class Referents {
    static class Item { Item next; Item(Item next) { this.next = next; } }
    static class Mortal extends Item {
        Mortal() { super(new Item(null)); }
        @SuppressWarnings("removal") protected void finalize() { next = null; }
    }

    public static void main(String[] args) {
        Map<Integer, Object> kept = new HashMap<>();
        for (int i = 0; ; i++) {
            Clock.tick();
            if (i % 2000 == 0) make(kept, i / 2000);
        }
    }

    static void make(Map<Integer, Object> kept, int round) {
        kept.put(round % 2, new SoftReference<>(new Item(new Item(null))));
        kept.put(2, new WeakReference<>(new Item(null)));
        kept.put(3, new PhantomReference<>(new Item(null), null));
        new Mortal();
    }
}
