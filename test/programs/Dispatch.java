import java.util.AbstractList;
import java.util.List;

/** Method selection (JVMS 5.4.6), type tests, and arguments of mixed widths. */
public class Dispatch {
    interface Top {
        default String name() { return "Top" + secret(); }
        private String secret() { return "(private)"; }
        static String name(int n) { return "static" + n; }
        String toString();
    }

    interface Left extends Top {
        default String name() { return "Left<" + Top.super.name(); }
    }

    interface Right extends Top {}

    static class Diamond implements Right, Left {
        @Override
        public String toString() { return "a " + getClass().getName(); }
    }

    static class Unrelated {
        public String name() { return "Unrelated"; }
        @Override
        public String toString() { return "unrelated"; }
    }

    static class ClassWins extends Unrelated implements Left {}

    abstract static class Abstract implements Right, Comparable<Abstract> {
        final String early = describe();
        private String own() { return "Abstract.own"; }
        abstract Object describe(int n);
        String describe() { return describe(0) + " " + own() + " " + name(); }
        @Override
        public String toString() { return early; }
    }

    static class Concrete extends Abstract {
        int late = 5;
        String own() { return "Concrete.own"; }
        @Override
        String describe(int n) { return "late=" + late; }
        @Override
        public int compareTo(Abstract other) { return late; }
    }

    static class D1 extends Diamond {}
    static class D2 extends D1 {}
    static class D3 extends D2 {}
    static class D4 extends D3 {}
    static class D5 extends D4 {}
    static class D6 extends D5 {}
    static class D7 extends D6 {}
    static class D8 extends D7 {}
    static class D9 extends D8 {
        @Override
        public String name() { return "D9<" + super.name(); }
    }

    String mixed(byte b, long l, float f, Object o, double d, char c, long m, boolean z, short s, double e, int i) {
        return b + " " + l + " " + f + " " + o + " " + d + " " + c + " " + m + " " + z + " " + s + " " + e + " " + i;
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) {
        for (Top top : new Top[] {new Diamond(), new ClassWins(), new Concrete(), new D7(), new D8(), new D9(), null}) {
            System.out.println((top instanceof Left) + " " + (top instanceof Right) + " " + (top instanceof D1) + " "
                    + (top instanceof D8) + " " + (top instanceof D9) + " " + (top instanceof Comparable));
            try {
                System.out.println(top.name() + " " + top.toString() + " " + top.equals(top));
                System.out.println(((Comparable<Object>) top).compareTo("through a bridge"));
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
        System.out.println(Top.name(1));
        System.out.println(new Dispatch().mixed((byte) -1, Long.MIN_VALUE, 1.5f, "o", -0.0, 'c', -2, true, (short) -3, 1e300, 4));

        List<Integer> squares = new AbstractList<>() {
            @Override
            public Integer get(int index) { return index * index + args.length; }
            @Override
            public int size() { return 5; }
        };
        System.out.println(squares + " " + squares.hashCode() + " " + squares.subList(1, 3));
        for (Object o : new Object[] {"text", new int[0], new Diamond[0], squares}) {
            try {
                System.out.println((Number) o);
            } catch (ClassCastException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
