import java.lang.reflect.Array;

/** Reflection passes a signalling NaN on with every bit. */
public class SignallingNaNs {
    static final float FLOAT = Float.intBitsToFloat(0xff800123);
    static final double DOUBLE = Double.longBitsToDouble(0x7ff0000000000123L);

    public SignallingNaNs(float narrow, double wide) {
        show(narrow, wide);
    }

    public static float same(float value) {
        return value;
    }

    public static double same(double value) {
        return value;
    }

    static void show(Object narrow, Object wide) {
        System.out.println(Integer.toHexString(Float.floatToRawIntBits((Float) narrow)));
        System.out.println(Long.toHexString(Double.doubleToRawLongBits((Double) wide)));
    }

    public static void main(String[] args) throws Exception {
        Class<?> type = SignallingNaNs.class;
        type.getConstructor(float.class, double.class).newInstance(FLOAT, DOUBLE);
        show(type.getMethod("same", float.class).invoke(null, FLOAT), type.getMethod("same", double.class).invoke(null, DOUBLE));

        float[] floats = new float[2];
        double[] doubles = new double[2];
        Array.set(floats, 0, FLOAT);
        Array.set(doubles, 0, DOUBLE);
        Array.setFloat(floats, 1, FLOAT);
        Array.setDouble(doubles, 1, DOUBLE);
        for (int i = 0; i < 2; i++) {
            show(floats[i], doubles[i]);
            show(Array.get(floats, i), Array.get(doubles, i));
            show(Array.getFloat(floats, i), Array.getDouble(doubles, i));
        }
    }
}
