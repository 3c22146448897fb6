import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Every way to get and set an element by reflection, on every kind of array, cold and hot; and the other quick queries. */
public class ReflectedArrays {
    static final Object[] VALUES = {
        true, (byte) -2, '\uff03', (short) -4, -16_777_217, 0x4000_0040_0000_0001L, -0.1f, 0.1, "text", new int[0].getClass(), null,
    };
    static final Class<?>[] COMPONENTS = {
        boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class,
        Object.class, Integer.class, Number.class, CharSequence.class,
    };

    static Object get(int way, Object array, int index) {
        return switch (way) {
            case 0 -> Array.getBoolean(array, index);
            case 1 -> Array.getByte(array, index);
            case 2 -> Array.getChar(array, index);
            case 3 -> Array.getShort(array, index);
            case 4 -> Array.getInt(array, index);
            case 5 -> Array.getLong(array, index);
            case 6 -> Array.getFloat(array, index);
            case 7 -> Array.getDouble(array, index);
            default -> Array.get(array, index);
        };
    }

    static Object set(boolean isBoxed, Object array, int index, Object value) {
        if (isBoxed) Array.set(array, index, value);
        else if (value instanceof Boolean z) Array.setBoolean(array, index, z);
        else if (value instanceof Byte b) Array.setByte(array, index, b);
        else if (value instanceof Character c) Array.setChar(array, index, c);
        else if (value instanceof Short s) Array.setShort(array, index, s);
        else if (value instanceof Integer i) Array.setInt(array, index, i);
        else if (value instanceof Long j) Array.setLong(array, index, j);
        else if (value instanceof Float f) Array.setFloat(array, index, f);
        else if (value instanceof Double d) Array.setDouble(array, index, d);
        return Array.get(array, index);
    }

    static String outcome(Callable<Object> action) {
        try {
            Object result = action.call();
            return result instanceof Character c ? "char " + (int) c : result + " " + (result == null ? "" : result.getClass());
        } catch (Exception e) {
            return e.getClass().getName();
        }
    }

    static void table() {
        for (Class<?> component : COMPONENTS) {
            StringBuilder row = new StringBuilder();
            for (Object value : VALUES) {
                for (boolean isBoxed : new boolean[] {false, true}) {
                    Object array = Array.newInstance(component, 3);
                    row.append(outcome(() -> set(isBoxed, array, 1, value)));
                    for (int i = 0; i < 11; i++) {
                        int way = i, index = way < 9 ? 1 : 2 * (way - 9);
                        row.append(outcome(() -> get(way, array, index)));
                    }
                }
            }
            System.out.println(component + " " + row.toString().hashCode());
        }
        for (Object array : new Object[] {null, "text", new int[3], new String[3]}) {
            for (int index : new int[] {-1, 3, Integer.MIN_VALUE}) {
                System.out.println(outcome(() -> get(4, array, index)) + outcome(() -> get(8, array, index))
                        + outcome(() -> set(true, array, index, 1)) + outcome(() -> set(false, array, index, 1)));
            }
        }
    }

    public static void main(String[] args) {
        table();
        Object[] arrays = new Object[9];
        for (int i = 0; i < arrays.length; i++) arrays[i] = Array.newInstance(COMPONENTS[i], 3);
        int hash = 0;
        for (int i = 0; i < 30_000; i++) {
            int kind = i % arrays.length;
            hash = 31 * hash + set(i % 2 == 0, arrays[kind], 1, VALUES[kind]).hashCode() + get(kind, arrays[kind], 1).hashCode();
            hash += COMPONENTS[i % COMPONENTS.length].getModifiers();
        }
        System.out.println(hash);
        table();
        for (Class<?> type : List.of(Map.Entry.class, Map.Entry[].class, void.class, new Object() {}.getClass()))
            System.out.println(Modifier.toString(type.getModifiers()) + " " + (type.getModifiers() == type.getModifiers()));

        boolean isSound = true;
        for (int i = 0; i < 30_000; i++) {
            long before = System.currentTimeMillis(), start = System.nanoTime(), now = Instant.now().toEpochMilli();
            isSound &= before <= now && now <= System.currentTimeMillis() && System.nanoTime() - start >= 0;
        }
        System.out.println(isSound + " " + Instant.now().isAfter(Instant.parse("2020-01-01T00:00:00Z")));
    }
}
