/** Each instruction that can meet null says what it was doing and where the null came from. */
public class NullMessages {
    NullMessages next;
    long value;
    int[][] grid = new int[2][];
    static String text;
    static Runnable task;

    static NullMessages nothing(int ignored, String[] also) {
        return null;
    }

    private void secret() {}

    Object fail(int kind, NullMessages parameter, double[] doubles) throws Exception {
        Integer boxed = null;
        Exception exception = null;
        switch (kind) {
            case 0: return parameter.value;
            case 1: return next.next.value = 1;
            case 2: return text.length();
            case 3: return grid[1][0];
            case 4: return grid[kind - 4][kind] = 1;
            case 5: return doubles.length;
            case 6: return doubles[0] = 1;
            case 7: return nothing(0, null).next;
            case 8: return boxed + 1;
            case 9: throw exception;
            case 10: synchronized (parameter) { return null; }
            case 11: task.run(); return null;
            case 12: parameter.secret(); return null;
            case 13: return (kind > 0 ? parameter : next).value;
            case 14: return ((String) (Object) parameter).indexOf("x", 1);
            case 15: return doubles.clone();
            case 16: return parameter.getClass();
            case 17: return parameter.hashCode();
            default: throw new NullPointerException();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int kind = 0; kind <= 18; kind++) {
            try {
                System.out.println(new NullMessages().fail(kind, null, null));
            } catch (NullPointerException e) {
                System.out.println(e.getMessage() + " at " + e.getStackTrace()[0]);
            }
        }
    }
}
