/** Fields of every type keep their own bits, whatever the neighbours, and resolve as JVMS 5.4.3.2 says. */
public class Fields {
    static class Base implements Cloneable {
        byte b;
        long l;
        boolean z;
        Object o;
        short s;
        int hidden = 1;
        static int shared = 10;

        @Override
        protected Object clone() throws CloneNotSupportedException {
            return super.clone();
        }
    }

    interface Named {
        String NAME = String.valueOf("from an interface");
    }

    static class Derived extends Base implements Named {
        char c;
        volatile double d;
        byte b2;
        float f;
        volatile long v;
        int hidden = 2;

        void fill(long bits) {
            b2 = b = (byte) bits;
            v = l = bits;
            z = (bits & 1) != 0;
            o = "o" + bits;
            s = (short) bits;
            c = (char) bits;
            d = f = bits;
        }

        @Override
        public String toString() {
            return b + " " + l + " " + z + " " + o + " " + s + " " + (int) c + " " + d + " " + b2 + " " + f + " " + v;
        }
    }

    static boolean z;
    static byte b;
    static char c;
    static short s;
    static int i;
    static long l;
    static float f;
    static double d;
    static Object o;

    static String statics() {
        return z + " " + b + " " + (int) c + " " + s + " " + i + " " + l + " " + f + " " + d + " " + o;
    }

    /** The two may be one object, so the second store may change the first field. */
    static long aliased(Base first, Base second) {
        first.l = 1;
        second.l = 2;
        return first.l++ + second.l--;
    }

    public static void main(String[] args) throws Exception {
        Derived object = new Derived();
        System.out.println(object + " | " + statics());
        for (long bits : new long[] {-1, 0, 0x80, 0x8001, 0x80000000L, Long.MIN_VALUE, 0x0102030405060708L}) {
            object.fill(bits);
            z = !z;
            d = f = l = bits;
            o = i = c = (char) (s = b = (byte) bits);
            System.out.println(object + " | " + object.clone() + " | " + statics());
        }
        System.out.println(object.hidden + " " + ((Base) object).hidden + " " + Derived.NAME);
        Derived.shared++;
        System.out.println(Base.shared + " " + ((Derived) null).shared);
        System.out.println(aliased(object, object) + " " + aliased(object, new Base()));
        try {
            new Fields().clone();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }
    }
}
