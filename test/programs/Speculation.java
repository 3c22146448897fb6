import java.util.ArrayList;
import java.util.List;

/** What the JIT concludes from profiles and declared types, and what happens when the unusual case comes after all. */
public class Speculation {
    static final int ROUNDS = 40_000;

    interface Shape { int sides(); }
    abstract static class Polygon implements Shape { int corners() { return sides(); } }
    static final class Triangle extends Polygon { public int sides() { return 3; } }
    static final class Square extends Polygon { public int sides() { return 4; } }
    static final class Pentagon extends Polygon { public int sides() { return 5; } }
    static final class Circle extends Polygon {
        public int sides() { return 0; }
        @Override int corners() { return -1; }
    }

    static long megamorphic(Polygon[] shapes) {
        long total = 0;
        for (Polygon shape : shapes) total = total * 7 + shape.corners() + ((Shape) shape).sides();
        return total;
    }

    static class Box { int value; Box inner; }
    static final List<Object> KEPT = new ArrayList<>();

    static int partlyEscaping(int i) {
        Box box = new Box();
        box.value = i;
        box.inner = new Box();
        box.inner.value = -i;
        if (i % 64 == 0) {
            KEPT.add(box);
            box.value++;
            return box.inner.value;
        }
        if (i == ROUNDS - 1) KEPT.add(box.inner);
        return box.value + box.inner.value / 2;
    }

    static int smallArrays(int i) {
        byte[] bytes = {(byte) i, 0};
        char[] chars = new char[2];
        long[] longs = {i, (long) i << 33};
        Object[] objects = {"a", bytes};
        chars[1] = (char) -i;
        bytes[1] += 200;
        if (i == ROUNDS - 1) return java.util.Arrays.deepToString(new Object[] {objects, chars, longs}).hashCode();
        return bytes[0] + bytes[1] + chars[1] + (int) (longs[1] >> 30) + objects.length;
    }

    static int hash(Object key) { return key == null ? 0 : key.hashCode(); }
    static int bounded(String text, Integer number, CharSequence any) {
        return hash(text) + hash(number) + (any instanceof String string ? hash(string) : any.length());
    }

    static int checked(Object[] values, int index, int divisor) {
        try {
            values[0] = values[1];
            return ((String) values[index]).length() / divisor;
        } catch (NullPointerException e) {
            return -1;
        } catch (ArrayIndexOutOfBoundsException | ArithmeticException e) {
            return e.getClass().getName().length();
        } catch (ClassCastException e) {
            return -3;
        } finally {
            values[0] = null;
        }
    }

    public static void main(String[] args) {
        Polygon[] shapes = {new Triangle(), new Square(), new Triangle(), new Pentagon(), new Triangle()};
        Object[] values = {null, "one", 2, null};
        long[] totals = new long[5];
        for (int i = 0; i < ROUNDS; i++) {
            if (i == ROUNDS - 100) shapes[2] = new Circle();
            totals[0] += megamorphic(shapes);
            totals[1] += partlyEscaping(i);
            totals[2] += smallArrays(i);
            totals[3] += bounded(i % 1000 == 999 ? null : "text", i, i % 2 == 0 ? "even" : new StringBuilder("odd"));
            totals[4] += checked(values, 1 + i % 4, i % 8);
        }
        for (Object kept : KEPT) totals[1] = totals[1] * 3 + ((Box) kept).value;
        System.out.println(java.util.Arrays.toString(totals));
        try {
            megamorphic(new Polygon[] {null});
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }
}
