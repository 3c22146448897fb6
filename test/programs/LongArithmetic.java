/** Every long instruction at its edges, among them the values that a double or an int cannot hold. */
public class LongArithmetic {
    static final long[] EDGES = {
        0, 1, -1, 2, -7, 32, 63, 64, 65, Integer.MAX_VALUE, Integer.MIN_VALUE, 0xffffffffL, 1L << 32, (1L << 53) + 1,
        Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1, 0x123456789abcdefL
    };
    static final String[] OPERATIONS = {"+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^", "compare", "high", "exact"};

    static long apply(int operation, long a, long b) {
        switch (operation) {
            case 0: return a + b;
            case 1: return a - b;
            case 2: return a * b;
            case 3: return a / b;
            case 4: return a % b;
            case 5: return a << b;
            case 6: return a >> b;
            case 7: return a >>> b;
            case 8: return a & b;
            case 9: return a | b;
            case 10: return a ^ b;
            case 11: return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0)
                    | (a != b ? 8 : 0) | (a >= b ? 16 : 0) | (a > b ? 32 : 0);
            case 12: return Math.multiplyHigh(a, b) + Long.rotateRight(a, (int) b) + Math.min(a, b) * 3 + Math.max(a, b);
            default: return Math.multiplyExact(a, b);
        }
    }

    static long[] withConstants(long a) {
        return new long[] {
            -a, ~a, a / -1, a / 2, a / -8, a / 10, a / Long.MIN_VALUE, a % -1, a % 2, a % -8, a % 10, a % (1L << 32),
            a * -1, a * (1L << 32), a << 64, a << -1, a >> 32, a >>> 32, a >>> 64, a << 32 >> 32, a & 0xffffffffL,
            (int) a + 1L, (int) a + 1, Math.abs(a), Long.bitCount(a), Long.numberOfLeadingZeros(a),
            Long.numberOfTrailingZeros(a), Long.reverseBytes(a), Long.signum(a), Long.hashCode(a)
        };
    }

    public static void main(String[] args) {
        for (long a : EDGES) {
            for (int operation = 0; operation < OPERATIONS.length; operation++) {
                StringBuilder line = new StringBuilder(a + " " + OPERATIONS[operation] + ":");
                for (long b : EDGES) {
                    try {
                        line.append(' ').append(apply(operation, a, b));
                    } catch (ArithmeticException e) {
                        line.append(e.getMessage());
                    }
                }
                System.out.println(line);
            }
            System.out.println(java.util.Arrays.toString(withConstants(a)));
        }
    }
}
