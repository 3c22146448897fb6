import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.List;

/** Method handles of each kind, their combinators, call sites that change while hot, and variable handles. */
public class Handles {
    long total;
    static String label = "label";

    static double mix(int a, long b, double c) { return a * 100 + b * 10 + c; }
    static int twice(int n) { return n * 2; }
    static int square(int n) { return n * n; }
    static boolean isEven(int n) { return n % 2 == 0; }
    static int recover(ArithmeticException e, int a, int b) { return e.getMessage().length() + a; }
    private long add(long n) { return total += n; }
    @Override
    public String toString() { return "Handles " + total; }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MutableCallSite SITE = new MutableCallSite(methodType(int.class, int.class));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static MethodHandle own(String name, Class<?> result, Class<?>... parameters) throws ReflectiveOperationException {
        return LOOKUP.findStatic(Handles.class, name, methodType(result, parameters));
    }

    static void directHandles() throws Throwable {
        Handles object = (Handles) LOOKUP.findConstructor(Handles.class, methodType(void.class)).invokeExact();
        LOOKUP.findSetter(Handles.class, "total", long.class).invokeExact(object, 1L << 40);
        System.out.println((long) LOOKUP.findVirtual(Handles.class, "add", methodType(long.class, long.class)).invokeExact(object, 2L));
        System.out.println(LOOKUP.findVirtual(Object.class, "toString", methodType(String.class)).invoke(object));
        System.out.println(LOOKUP.findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1, 2)));
        System.out.println(LOOKUP.findStaticGetter(Handles.class, "label", String.class).invoke());
        System.out.println(LOOKUP.revealDirect(LOOKUP.unreflect(Handles.class.getDeclaredMethod("twice", int.class))));
        try {
            own("absent", void.class);
        } catch (NoSuchMethodException e) {
            System.out.println(e.getMessage());
        }
    }

    static void combinators() throws Throwable {
        MethodHandle mix = own("mix", double.class, int.class, long.class, double.class);
        MethodHandle twice = own("twice", int.class, int.class);
        System.out.println(mix.invoke((byte) 1, 2, Float.valueOf(3)) + " " + mix.invokeWithArguments(4, 5L, 6.5));
        System.out.println((double) MethodHandles.insertArguments(MethodHandles.filterArguments(mix, 0, twice), 1, 7L).invokeExact(1, 0.25));
        MethodHandle choice = MethodHandles.guardWithTest(own("isEven", boolean.class, int.class), twice, own("square", int.class, int.class));
        System.out.println((int) choice.invokeExact(6) + " " + (int) choice.invokeExact(7));
        MethodHandle divide = LOOKUP.findStatic(Math.class, "floorDiv", methodType(int.class, int.class, int.class));
        MethodHandle recover = own("recover", int.class, ArithmeticException.class, int.class, int.class);
        System.out.println((int) MethodHandles.catchException(divide, ArithmeticException.class, recover).invokeExact(5, 0));
        try {
            System.out.println((long) twice.invokeExact(1));
        } catch (WrongMethodTypeException e) {
            System.out.println(e.getMessage());
        }
        try {
            divide.invoke(1, 0);
        } catch (ArithmeticException e) {
            e.printStackTrace(System.out);
        }
    }

    static void changingCallSite() throws Throwable {
        SITE.setTarget(own("twice", int.class, int.class));
        long sum = 0;
        for (int i = 0; i < 60_000; i++) {
            if (i == 50_000) SITE.setTarget(own("square", int.class, int.class));
            sum += (int) INVOKER.invokeExact(i);
        }
        System.out.println(sum);
    }

    static void variableHandles() throws Throwable {
        VarHandle total = LOOKUP.findVarHandle(Handles.class, "total", long.class);
        Handles object = new Handles();
        System.out.println(total.compareAndSet(object, 0L, 5L) + " " + total.compareAndSet(object, 0L, 6L) + " "
                + (long) total.getAndAdd(object, -7L) + " " + object);
        short[] shorts = {1, 2, 3};
        VarHandle element = MethodHandles.arrayElementVarHandle(short[].class);
        System.out.println((short) element.compareAndExchange(shorts, 1, (short) 2, (short) -1) + " " + shorts[1] + " " + shorts[2]);
        VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        System.out.println(Integer.toHexString((int) view.get(new byte[] {1, 2, 3, 4, 5}, 1)));
    }

    public static void main(String[] args) throws Throwable {
        directHandles();
        combinators();
        changingCallSite();
        variableHandles();
    }
}
