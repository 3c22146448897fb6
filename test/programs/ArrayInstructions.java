import java.io.Serializable;
import java.util.Arrays;

/** Creating, reading, writing, casting and copying arrays, with each failure's message. */
public class ArrayInstructions {
    static Object create(int kind, int length) {
        switch (kind) {
            case 0: return new boolean[length];
            case 1: return new byte[length];
            case 2: return new char[length];
            case 3: return new short[length];
            case 4: return new int[length];
            case 5: return new long[length];
            case 6: return new float[length];
            case 7: return new double[length];
            case 8: return new String[length];
            case 9: return new int[length][];
            case 10: return new long[2][length][];
            default: return new Runnable[0][length];
        }
    }

    /** The compound assignments use dup2, dup_x2 and dup2_x2. */
    static Object update(Object array, int index) {
        if (array instanceof boolean[] a) return a[index] ^= true;
        if (array instanceof byte[] a) return (a[index] += 200) + a[index];
        if (array instanceof char[] a) return --a[index] + a[index];
        if (array instanceof short[] a) return (a[index] += 40000) + a[index];
        if (array instanceof int[] a) return a[index]++ + a[index];
        if (array instanceof long[] a) return (a[index] += Long.MIN_VALUE) + a[index]-- + a[index];
        if (array instanceof float[] a) return a[index] += 0.1f;
        if (array instanceof double[] a) return a[index]++ - a[index];
        return ((Object[]) array)[index] = "text";
    }

    static String types(Object o) {
        return (o instanceof Object[]) + " " + (o instanceof Object[][]) + " " + (o instanceof Comparable[]) + " "
                + (o instanceof Cloneable[]) + " " + (o instanceof Serializable) + " " + (o instanceof Runnable[][]);
    }

    static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, length);
        } catch (RuntimeException e) {
            System.out.println(e);
        }
        System.out.println(Arrays.deepToString(new Object[] {to}));
    }

    public static void main(String[] args) {
        for (int kind = 0; kind < 12; kind++) {
            Object array = create(kind, 3);
            System.out.println(array.getClass().getName() + " " + types(array));
            for (int index : new int[] {0, 2, 3, -1, Integer.MIN_VALUE, 1 << 30}) {
                try {
                    System.out.println(update(array, index));
                } catch (RuntimeException e) {
                    System.out.println(e);
                }
            }
            try {
                create(kind, -1 - kind);
            } catch (NegativeArraySizeException e) {
                System.out.println(e);
            }
        }

        int[] ints = {1, 2, 3, 4, 5, 6};
        copy(ints, 0, ints, 1, 5);
        copy(ints, 2, ints, 0, 4);
        copy(ints, 6, ints, 6, 0);
        copy(ints, -1, ints, 0, 1);
        copy(ints, 0, ints, -1, 1);
        copy(ints, 0, ints, 0, -1);
        copy(ints, 3, ints, 0, 4);
        copy(ints, 0, ints, Integer.MAX_VALUE, 2);
        copy(ints, 0, new long[6], 0, 1);
        copy(ints, 0, new Object[6], 0, 1);
        copy("text", 0, ints, 0, 1);
        copy(ints, 0, "text", 0, 1);
        copy(null, 0, ints, 0, 0);
        copy(new Object[] {"a", null, 3, "d"}, 0, new String[4], 0, 4);
        copy(new Integer[] {null, 1}, 0, new String[2], 0, 2);
        copy(new String[2], 1, new Object[2], 0, 2);

        for (int[] n : new int[][] {{2, 3, 4}, {2, 0, 4}, {0, 1, -1}, {0, -2, 1}, {-3, 1, 1}, {40, 30, 700}}) {
            try {
                short[][][] cube = new short[n[0]][n[1]][n[2]];
                System.out.println(java.util.Arrays.deepHashCode(cube) + " " + (cube[0] == cube[1]));
            } catch (NegativeArraySizeException e) {
                System.out.println(e);
            }
        }
        long[][] grid = new long[2][3];
        long[][] shallow = grid.clone();
        shallow[1][2] = 5;
        System.out.println(Arrays.deepToString(grid) + " " + (shallow != grid));
        System.out.println(Arrays.toString(Arrays.copyOfRange(new Object[] {"a", "b"}, 1, 3, String[].class)));
    }
}
