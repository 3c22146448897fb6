import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What reflection and method handles say of unusual classes, and how they refuse bad arguments. */
public class ReflectionEdges {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.PARAMETER})
    @interface Note {
        double weight() default 1.5;
    }

    sealed interface Shape permits Point, Blob {
        default int size() {
            return 1;
        }
    }

    record Point<T>(@Note(weight = -0.0) int x, List<@Note T> rest) implements Shape {}

    static non-sealed class Blob implements Shape {
        private static final long serial = 3;

        private Blob() {}

        static float widen(float value) {
            return value;
        }

        static void fail() throws Exception {
            throw new Exception("inside");
        }
    }

    protected abstract static class Partial {}

    interface Action {
        Object run() throws Throwable;
    }

    static void show(String title, Action action) {
        String outcome;
        try {
            outcome = Arrays.deepToString(new Object[] {action.run()});
        } catch (Throwable error) {
            outcome = error + (error.getCause() == null ? "" : " <- " + error.getCause());
        }
        System.out.println(title + ": " + outcome.replaceAll("@\\p{XDigit}{4,}", ""));
    }

    static void structure() {
        class Local {}
        Class<?>[] types = {
            void.class, int[][].class, Shape.class, Point.class, Blob[].class, Partial.class, Partial[].class,
            Local.class, new Object() {}.getClass(), Note.class, ReflectionEdges.class,
        };
        for (Class<?> type : types) {
            show(type.getName(), () -> new Object[] {
                type.getModifiers(), type.getSimpleName(), type.getSuperclass(), type.getInterfaces(),
                type.getDeclaringClass(), type.getEnclosingMethod(), type.getNestHost(), type.getNestMembers().length,
                type.getDeclaredClasses().length, type.getPermittedSubclasses(), type.getRecordComponents(),
                type.getDeclaredFields(), type.toGenericString(), type.getModule().getName(), type.getSigners(),
            });
        }
        for (RecordComponent each : Point.class.getRecordComponents()) {
            show(each.getName(), () -> new Object[] {each.getAnnotations(), each.getAnnotatedType(), each.getAccessor().getAnnotations()});
        }
        show("parameters", () -> Point.class.getDeclaredConstructors()[0].getParameters());
        show("default", () -> Note.class.getMethod("weight").getDefaultValue());
        for (String name : new String[] {"int", "[I", "[[Ljava.lang.String;", "[Lint;", "Ljava.lang.String;", "[Ljava.lang.String", "a.B", "[".repeat(256) + "I"}) {
            show("forName", () -> Class.forName(name));
            show("forName in the bootstrap loader", () -> Class.forName(name, false, null));
        }
    }

    static void arrays() {
        Object[] arrays = {null, "text", new boolean[1], new char[] {'a'}, new int[] {16777217}, new long[] {(1L << 60) + (1L << 36) + 1}, new float[1], new String[1]};
        for (Object array : arrays) {
            for (int index : new int[] {0, 1}) {
                show("get", () -> Array.get(array, index));
                show("getShort", () -> Array.getShort(array, index));
                show("getFloat", () -> Array.getFloat(array, index));
                show("setChar", () -> {
                    Array.setChar(array, index, 'z');
                    return array;
                });
                for (Object value : new Object[] {null, (byte) -1, 2L, "text"}) {
                    show("set " + value, () -> {
                        Array.set(array, index, value);
                        return array;
                    });
                }
            }
        }
        for (Class<?> type : new Class<?>[] {null, void.class, int[].class}) {
            for (int[] lengths : new int[][] {null, {}, {2, 1}, {0, -2}, new int[255], new int[256]}) {
                show("multiNewArray", () -> Array.newInstance(type, lengths));
            }
            show("newArray", () -> Array.newInstance(type, -1));
        }
    }

    static void calls() throws Exception {
        Method widen = Blob.class.getDeclaredMethod("widen", float.class);
        for (Object[] args : new Object[][] {null, {null}, {'a'}, {Long.MAX_VALUE}, {1.0}, {true}, {"text"}, {1, 2}}) {
            show("widen", () -> widen.invoke("ignored", args));
        }
        for (Object receiver : new Object[] {null, "text", new Blob()}) {
            show("receiver", () -> Shape.class.getMethod("size").invoke(receiver));
        }
        show("throwing", () -> Blob.class.getDeclaredMethod("fail").invoke(null));
        show("abstract", () -> Partial.class.getDeclaredConstructor().newInstance());
        show("nestmate", () -> Blob.class.getDeclaredConstructor().newInstance().getClass());
        show("caller", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        for (String name : new String[] {"invoke", "invokeExact"}) {
            show(name, () -> MethodHandle.class.getMethod(name, Object[].class).invoke(MethodHandles.zero(int.class), (Object) null));
        }
    }

    static double same(double value) {
        return value;
    }

    /** NaNs keep their signs and payloads. */
    static void payloads() {
        for (int bits : new int[] {0x7fc01234, 0xffc04321}) {
            float value = Float.intBitsToFloat(bits);
            show("float payload", () -> {
                float[] array = new float[2];
                Array.set(array, 0, Blob.class.getDeclaredMethod("widen", float.class).invoke(null, value));
                Array.setFloat(array, 1, (Float) Array.get(array, 0));
                return Integer.toHexString(Float.floatToRawIntBits(Array.getFloat(array, 1)));
            });
        }
        for (long bits : new long[] {0x7ff8000000001234L, 0xfff8000000004321L}) {
            double value = Double.longBitsToDouble(bits);
            show("double payload", () -> {
                double[] array = new double[2];
                Array.set(array, 0, ReflectionEdges.class.getDeclaredMethod("same", double.class).invoke(null, value));
                Array.setDouble(array, 1, (Double) Array.get(array, 0));
                return Long.toHexString(Double.doubleToRawLongBits(Array.getDouble(array, 1)));
            });
        }
    }

    static void handles() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType toInt = MethodType.methodType(int.class);
        for (Class<?> type : new Class<?>[] {Shape.class, Blob.class, Point.class, AbstractList.class, ArrayList.class, int[].class, int.class}) {
            for (String name : new String[] {"size", "hashCode", "<init>"}) {
                show("findVirtual " + type.getSimpleName() + "." + name, () -> {
                    MethodHandleInfo info = lookup.revealDirect(lookup.findVirtual(type, name, toInt));
                    return info + " " + info.getModifiers();
                });
            }
            show("findStatic", () -> lookup.findStatic(type, "size", toInt));
            show("findConstructor", () -> lookup.findConstructor(type, MethodType.methodType(void.class)));
            show("findGetter", () -> lookup.findGetter(type, "serial", long.class));
        }
        show("default method", () -> lookup.findVirtual(Blob.class, "size", toInt).invoke(new Blob()));
        show("array clone", () -> lookup.findVirtual(int[].class, "clone", MethodType.methodType(Object.class)).invoke(new int[2]));
        show("static field", () -> lookup.findStaticVarHandle(Blob.class, "serial", long.class).get());
        show("record field", () -> {
            var field = Point.class.getDeclaredField("x");
            field.setAccessible(true);
            return lookup.unreflectSetter(field);
        });
        show("private field", () -> lookup.findGetter(String.class, "hash", int.class));
        show("private method", () -> lookup.findVirtual(String.class, "isLatin1", MethodType.methodType(boolean.class)));
        show("public lookup", () -> MethodHandles.publicLookup().findVirtual(String.class, "isLatin1", MethodType.methodType(boolean.class)));
        show("mutable call site", () -> {
            MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
            MethodHandle invoker = site.dynamicInvoker();
            int before = (int) invoker.invokeExact();
            site.setTarget(MethodHandles.constant(int.class, 2));
            return before + " " + (int) invoker.invokeExact();
        });
    }

    /** Compiled code meets primitive types, new array classes and errors only once it is hot. */
    static void hot() {
        Class<?>[] types = {String.class, Object.class, long.class, int[].class, Comparable.class, Partial[].class, void.class, null};
        int hash = 0;
        for (int i = 0; i < 40_000; i++) {
            Class<?> type = types[i < 39_000 ? i % 2 : i % types.length];
            try {
                hash = hash * 31 + (Object.class.isAssignableFrom(type) ? 1 : 0) + (type.isAssignableFrom(String.class) ? 2 : 0);
                Object array = Array.newInstance(type, i < 39_900 ? i % 3 : i % 3 - 1);
                hash = hash * 31 + Array.getLength(i % 39_990 == 39_989 ? type : array) + array.getClass().getName().length();
            } catch (RuntimeException e) {
                hash = hash * 31 + e.getClass().getName().hashCode();
            }
        }
        System.out.println(hash);
    }

    public static void main(String[] args) throws Exception {
        structure();
        arrays();
        calls();
        payloads();
        handles();
        hot();
    }
}
