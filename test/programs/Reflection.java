import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Class metadata, reflective calls before and after the library generates accessors, proxies and serialization. */
public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value() default "none";
        long[] numbers() default {1, 2};
    }

    sealed interface Shape permits Point, Colour {}
    record Point(@Tag("x") int x, List<String> names) implements Shape, Serializable {}
    enum Colour implements Shape { RED, GREEN }

    @Tag("class")
    static class Sample<T extends Comparable<T>> implements Serializable {
        private long count = 1;
        transient T item;
        static final double RATE = 0.5;

        @Tag
        private long add(@Tag("parameter") int a, double b) throws IOException {
            if (a < 0) throw new IOException("negative");
            return count += a + (long) b;
        }
    }

    static void attempt(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName() + " caused by " + e.getCause());
        }
    }

    static void describe(Class<?> type) {
        System.out.println(type.toGenericString() + " | " + type.getSimpleName() + " " + type.getCanonicalName() + " "
                + type.getModifiers() + " " + type.getSuperclass() + " " + Arrays.toString(type.getInterfaces()) + " "
                + type.getEnclosingClass() + " " + type.getEnclosingMethod() + " " + type.getNestHost() + " "
                + type.getComponentType() + " " + type.isRecord() + " " + Arrays.toString(type.getPermittedSubclasses()));
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> type : List.of(Sample.class, Shape.class, Point.class, Colour.class, Tag.class, Local.class,
                new Object() {}.getClass(), int.class, void.class, Sample[][].class, Object.class)) {
            describe(type);
        }
        for (Field field : Sample.class.getDeclaredFields()) System.out.println(field.toGenericString());
        for (RecordComponent part : Point.class.getRecordComponents()) {
            System.out.println(part.getGenericType() + " " + part.getAccessor() + " " + part.isAnnotationPresent(Tag.class));
        }

        Sample<?> sample = Sample.class.getDeclaredConstructor().newInstance();
        Method add = Sample.class.getDeclaredMethod("add", int.class, double.class);
        System.out.println(add + " " + Sample.class.getAnnotation(Tag.class).value() + " "
                + Arrays.toString(add.getAnnotation(Tag.class).numbers()) + " " + ((Tag) add.getParameterAnnotations()[0][0]).value());
        for (int round = 0; round < 2; round++) {
            attempt(() -> add.invoke(sample, 'a', 2L));
            attempt(() -> add.invoke(sample, -1, 0));
            attempt(() -> add.invoke(sample, 1L, 0));
            attempt(() -> add.invoke(sample, 1));
            for (int i = 0; i < 20; i++) add.invoke(sample, i, 1f);
        }
        attempt(() -> String.class.getDeclaredField("value").get("closed"));
        attempt(() -> Number.class.getConstructor().newInstance());
        attempt(() -> Object.class.getMethod("toString").invoke(Colour.GREEN));
        attempt(() -> Sample.class.getDeclaredField("count").getDouble(sample));
        attempt(() -> Sample.class.getDeclaredField("RATE").get(null));

        Object grid = Array.newInstance(long.class, 2, 3);
        Array.setInt(Array.get(grid, 1), 2, -5);
        System.out.println(Arrays.deepToString((Object[]) grid) + " " + Array.getLength(grid));
        attempt(() -> Array.getInt(Array.get(grid, 0), 0));
        attempt(() -> Array.get(grid, 2));

        Comparator<?> proxy = (Comparator<?>) Proxy.newProxyInstance(Reflection.class.getClassLoader(),
                new Class<?>[] {Comparator.class}, (self, method, arguments) -> {
                    if (arguments == null) throw new IOException(method.getName());
                    return arguments.length;
                });
        attempt(() -> proxy.compare(null, null));
        attempt(proxy::toString);

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Object[] {sample, new Point(3, List.of("a")), Colour.RED});
        Object[] copy = (Object[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(Arrays.hashCode(bytes.toByteArray()) + " " + ((Sample<?>) copy[0]).count + " " + copy[1] + " " + copy[2]);
        System.out.println(StackWalker.getInstance().walk(frames -> frames.map(Object::toString).toList()).toString());
    }
}
