/** Every int instruction on the values where it wraps, traps or masks. A line is one operation over one left operand. */
public class IntArithmetic {
    static final int[] EDGES = {
        0, 1, -1, 2, -2, 7, -7, 31, 32, 33, 127, 128, -129, 255, 32767, 32768, 65535, 65536,
        Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 0x55555555
    };
    static final String[] OPERATIONS = {"+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^", "compare", "library"};

    static int apply(int operation, int a, int b) {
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
            default: return Math.min(a, b) * 31 + Math.max(a, b) + Integer.rotateLeft(a, b) + Math.floorMod(a, b)
                    + Integer.divideUnsigned(a, b) + Integer.compareUnsigned(a, b) + Math.addExact(a, b);
        }
    }

    /** A compiler turns these into shifts and multiplications, which must round the same way. */
    static int[] withConstants(int a) {
        return new int[] {
            -a, ~a, a / 1, a / -1, a / 2, a / -8, a / 7, a / Integer.MIN_VALUE, a % 1, a % -1, a % 2, a % -8, a % 7,
            a % Integer.MIN_VALUE, a * 0, a * -1, a * 8, a * Integer.MIN_VALUE, a << 32, a << -1, a >> 33, a >>> 32,
            a << 24 >> 24, a << 16 >>> 16, a + 1 > a ? 1 : 0, a - a, a * 2 / 2,
            (a < 0 ? 1 : 0) | (a <= 0 ? 2 : 0) | (a == 0 ? 4 : 0) | (a != 0 ? 8 : 0) | (a >= 0 ? 16 : 0) | (a > 0 ? 32 : 0),
            Math.abs(a), Integer.bitCount(a), Integer.numberOfLeadingZeros(a), Integer.numberOfTrailingZeros(a),
            Integer.reverseBytes(a), Integer.reverse(a), Integer.highestOneBit(a)
        };
    }

    static int[] increments(int a) {
        return new int[] {a++, a--, a += 127, a -= 128, a += 128, a += 32767, a -= 32768, a += 32768, a++ + ++a};
    }

    public static void main(String[] args) {
        for (int a : EDGES) {
            for (int operation = 0; operation < OPERATIONS.length; operation++) {
                StringBuilder line = new StringBuilder(a + " " + OPERATIONS[operation] + ":");
                for (int b : EDGES) {
                    try {
                        line.append(' ').append(apply(operation, a, b));
                    } catch (ArithmeticException e) {
                        line.append(e.getMessage());
                    }
                }
                System.out.println(line);
            }
            System.out.println(java.util.Arrays.toString(withConstants(a)));
            System.out.println(java.util.Arrays.toString(increments(a)));
        }
    }
}
