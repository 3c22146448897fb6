import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Field;
import java.util.concurrent.Callable;

/** What a container asks of a class at each request: its members, annotations and nesting, and a new instance by name. */
public class Introspection implements Callable<Long> {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Column {
        String value();
    }

    public static class Row implements Cloneable {
        @Column("id") long id;
        @Column("name") String name;

        public long id() {
            return id;
        }
    }

    public Long call() throws ReflectiveOperationException {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) {
            Class<?> type = Class.forName("Introspection$Row");
            Object row = type.getConstructor().newInstance();
            for (Field field : type.getDeclaredFields()) sum += field.getAnnotation(Column.class).value().length();
            sum += (Long) type.getMethod("id").invoke(row) + type.getInterfaces().length + type.getPackageName().length();
            if (type.isMemberClass() && !type.isAnonymousClass() && type.getEnclosingClass() == type.getNestHost() && !type.isRecord()) sum++;
        }
        return sum;
    }
}
