import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** The superclass of each generated program's {@code Main}, and all that generated code calls. It keeps the program's trace. */
public abstract class Subject {
    private static final int HOT_ROUNDS = 6000;
    /** While a program is heated, a site is skipped once it has been this slow: exceptions cost more than all else. */
    private static final int SLOW_STEPS = 40;

    static Subject current;
    static boolean showsMessages;

    final StringBuilder trace = new StringBuilder();
    boolean isHot;
    private boolean isHeating;
    private final int[] slowSteps = new int[128];
    private int site;
    private int counter;
    private long checksum;

    protected Subject() {
        current = this;
    }

    /** Calls {@link #test} with an instance of each class in turn, so that later classes are loaded after code is compiled. */
    public abstract void run();

    public abstract void probe(Object receiver);

    public final void test(Object receiver) {
        trace.append(" | ").append(receiver.getClass().getName());
        probe(receiver);
        if (!isHot) return;
        isHeating = true;
        for (int round = 0; round < HOT_ROUNDS; round++) probe(receiver);
        isHeating = false;
        show(checksum);
        probe(receiver);
    }

    public static boolean begin(int site) {
        current.site = site;
        if (current.isHeating) return current.slowSteps[site] < SLOW_STEPS;
        current.trace.append(" #").append(site);
        return true;
    }

    public static void failed(Throwable thrown, int site) {
        current.slowSteps[site]++;
        show(thrown.getClass().getName());
        if (thrown instanceof BootstrapMethodError && thrown.getCause() != null) show(thrown.getCause().getClass().getName());
        if (showsMessages && !current.isHeating) show(String.valueOf(thrown.getMessage()).lines().findFirst().orElse(""));
    }

    public static void show(int value) {
        show((long) value);
    }

    public static void show(float value) {
        show(Float.floatToIntBits(value));
    }

    public static void show(double value) {
        show(Double.doubleToLongBits(value));
    }

    public static void show(long value) {
        if (current.isHeating) current.checksum = 31 * current.checksum + value;
        else current.trace.append(' ').append(value);
    }

    public static void show(Object value) {
        boolean isPrintable = value == null || value instanceof String || value.getClass().getClassLoader() == null;
        String text = isPrintable ? String.valueOf(value) : value.getClass().getName();
        if (current.isHeating) show(text.hashCode());
        else current.trace.append(' ').append(text);
    }

    public static int next() {
        return ++current.counter * 0x9e3779b9;
    }

    public static int[] array(int value) {
        return value % 23 == 0 ? null : new int[] {value};
    }

    public static void mayThrow(int value) {
        if (value % 7 == 0) throw new IllegalStateException();
        if (value % 11 == 0) throw new Error();
    }

    public static int caught(Throwable thrown) {
        current.slowSteps[current.site]++;
        return thrown.getClass().getName().hashCode();
    }

    /** Uses the method and the field that a type declares. */
    public static void reflect(Object receiver, String owner) throws Throwable {
        current.slowSteps[current.site]++;
        Class<?> type = Class.forName(owner.replace('/', '.'), false, receiver.getClass().getClassLoader());
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals("probe") || method.getName().equals("flow")) continue;
            Class<?>[] parameters = method.getParameterTypes();
            Object[] arguments = new Object[parameters.length];
            for (int i = 0; i < parameters.length; i++) arguments[i] = Array.get(Array.newInstance(parameters[i], 1), 0);
            method.setAccessible(true);
            try {
                showBoxed(method.invoke(receiver, arguments));
            } catch (InvocationTargetException e) {
                failed(e.getCause(), current.site);
            }
        }
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            showBoxed(field.get(receiver));
        }
    }

    private static void showBoxed(Object value) {
        if (value instanceof Character) show((int) (Character) value);
        else show(value);
    }

    public static CallSite callSite(MethodHandles.Lookup lookup, String name, MethodType type, MethodHandle target) {
        show("link");
        return new ConstantCallSite(target.asType(type));
    }

    public static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        show(name);
        for (Object argument : arguments) showBoxed(argument);
        switch (name) {
            case "exception": throw new IllegalStateException();
            case "error": throw new Error();
            case "linkageError": throw new NoSuchFieldError();
            case "wrongType": return Thread.State.NEW;
            case "null": return null;
        }
        int value = next();
        if (type == boolean.class) return value < 0;
        if (type == char.class) return (char) value;
        if (type == byte.class) return (byte) value;
        if (type == short.class) return (short) value;
        if (type.isPrimitive()) return value;
        return type == String.class ? Integer.toString(value) : null;
    }
}
