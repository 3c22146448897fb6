import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static jdk.incubator.vector.VectorOperators.*;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import jdk.incubator.vector.*;

/**
 * Each operation of the Vector API, with its species and operator as constants, until it is compiled.
 * {@code -Dstride=N} tries only every Nth pair.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public class VectorOperations {
    enum Other { BLEND, SHUFFLE, SELECT, MASKS, MASK_ARRAYS, TAIL, CARRIED, LANES }

    record Shift(Binary operator) {}

    record Reduction(Associative operator) {}

    record Cast(Conversion conversion, VectorSpecies to) {}

    interface Trial {
        long run(MemorySegment in, int at, byte[] out);
    }

    static VectorSpecies nextSpecies;
    static Object nextOperation;

    /** It is loaded anew for each trial. */
    static class Copy implements Trial {
        static final VectorSpecies S = nextSpecies;
        static final Object OP = nextOperation;
        static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;

        public long run(MemorySegment in, int at, byte[] out) {
            Vector a = S.fromMemorySegment(in, at, ORDER), b = S.fromMemorySegment(in, at + 64, ORDER);
            VectorMask m = VectorMask.fromLong(S, in.get(JAVA_LONG_UNALIGNED, at + 3));
            MemorySegment target = MemorySegment.ofArray(out);
            Vector plain = a, masked = b;
            long result = 0;
            if (OP instanceof Unary op) {
                plain = a.lanewise(op);
                masked = a.lanewise(op, m);
            } else if (OP instanceof Binary op) {
                plain = a.lanewise(op, op == DIV && S.elementType() != float.class ? b.abs().min(b.broadcast(9)).max(b.broadcast(1)) : b);
                if (op != DIV) masked = a.lanewise(op, b, m);
            } else if (OP instanceof Ternary op) {
                plain = a.lanewise(op, b, S.fromMemorySegment(in, at + 128, ORDER));
                masked = a.lanewise(op, b, a.mul(b).neg(), m);
            } else if (OP instanceof Shift shift) {
                plain = a.lanewise(shift.operator(), (long) (at / 8 % 70 - 3));
                masked = a.lanewise(shift.operator(), 3L, m);
            } else if (OP instanceof Comparison op) result = a.compare(op, b).toLong() * 31 + a.compare(op, a.max(b), m).toLong();
            else if (OP instanceof Test op) result = a.test(op).toLong();
            else if (OP instanceof Reduction r) result = a.reduceLanesToLong(r.operator()) * 31 + a.reduceLanesToLong(r.operator(), m);
            else if (OP instanceof Cast cast) {
                plain = a.convertShape(cast.conversion(), cast.to(), 0);
                masked = a.reinterpretShape(cast.to(), 0);
                if (cast.to().length() == S.length()) result = m.cast(cast.to()).not().toLong();
            } else if (OP == Other.BLEND) plain = a.blend(b, m.not());
            else if (OP == Other.SHUFFLE) {
                VectorShuffle shuffle = VectorShuffle.iota(S, at, 3, true);
                plain = a.rearrange(shuffle);
                masked = a.rearrange(shuffle, m);
            } else if (OP == Other.SELECT) plain = a.broadcast(0).addIndex(1).neg().selectFrom(b);
            else if (OP == Other.MASKS) {
                VectorMask other = a.lt(b), few = m.and(other).andNot(b.lt(a.neg()));
                result = Arrays.hashCode(new long[] {m.trueCount(), few.firstTrue(), few.lastTrue(), m.eq(other).toLong(),
                        few.anyTrue() ? 1 : 0, m.or(other).allTrue() ? 1 : 0, m.laneIsSet(at % S.length()) ? 1 : 0});
            } else if (OP == Other.MASK_ARRAYS) {
                boolean[] bits = new boolean[S.length() + 20];
                Arrays.fill(bits, true);
                m.intoArray(bits, 2);
                result = Arrays.hashCode(bits) + VectorMask.fromArray(S, bits, 1).toLong() + m.not().toString().hashCode();
            } else if (OP == Other.TAIL) {
                int count = at / 8 % (S.length() + 1);
                VectorMask inRange = S.indexInRange(0, count).and(m);
                if (a instanceof IntVector ints) {
                    int[] row = new int[count];
                    ints.intoArray(row, 0, inRange);
                    plain = IntVector.fromArray(S, row, 0, inRange);
                    result = Arrays.hashCode(row);
                } else if (a instanceof ByteVector bytes) {
                    bytes.intoArray(out, out.length - count, inRange);
                    plain = ByteVector.fromArray(S, out, out.length - count, inRange);
                }
                result += inRange.toLong();
            } else if (OP == Other.CARRIED) {
                for (int i = 0; i < 3; i++) {
                    plain = (at & 8 << i) == 0 ? plain.add(masked) : plain.sub(b, m);
                    masked = masked.max(plain);
                    m = m.not();
                    // Compiled code has not seen this, and hands its vectors to the interpreter.
                    if (at == LAST && i == 1) result += plain.reinterpretAsBytes().length();
                }
            } else if (a instanceof LongVector longs) plain = longs.withLane(0, longs.lane(S.length() - 1));
            else if (a instanceof ShortVector shorts) plain = shorts.withLane(3, shorts.lane(1));
            else if (a instanceof FloatVector floats) plain = floats.withLane(1, floats.lane(0));
            // Java leaves a NaN's bits open.
            plain.blend(plain.broadcast(7), plain.compare(NE, plain)).intoMemorySegment(target, 1, ORDER);
            masked.blend(masked.broadcast(7), masked.compare(NE, masked)).intoMemorySegment(target, 70, ORDER);
            return result;
        }
    }

    static final int RUNS = 400, LAST = 8 * (RUNS - 1);

    /** Random bits, and the edges of every type. */
    static MemorySegment data() {
        Random random = new Random(1);
        long[] edges = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, 0x8000_0000_7fff_ffffL, 0x8000_7fff_807f_0001L, 0x7f80_0000_0000_0003L,
                0x3f80_0800_3f80_0800L, 0x2000_0000_0080_0000L, 0x4340_0000_0000_0001L};
        long[] longs = new long[RUNS + 30];
        Arrays.setAll(longs, i -> switch (random.nextInt(4)) {
            case 0 -> edges[random.nextInt(edges.length)];
            case 1 -> Double.doubleToLongBits(random.nextGaussian() * 100);
            default -> random.nextLong();
        });
        return MemorySegment.ofArray(longs);
    }

    static List<Object> operations(VectorSpecies species, List<VectorSpecies> all) {
        List<Object> operations = new ArrayList<>(List.of(NEG, ABS, ADD, SUB, MUL, DIV, MIN, MAX, EQ, NE, LT, LE, GT, GE, IS_NEGATIVE));
        operations.addAll(List.of(Other.values()));
        for (Associative each : List.of(MIN, MAX)) operations.add(new Reduction(each));
        Class<?> type = species.elementType();
        if (type == float.class || type == double.class) operations.addAll(List.of(SQRT, FMA, IS_NAN));
        else {
            operations.addAll(List.of(AND, OR, XOR, NOT, LSHL, ASHR, LSHR, ROL, ROR, UMIN, UMAX, SADD, SSUB, SUADD, SUSUB, ULT, ULE, UGT, UGE));
            operations.addAll(List.of(BIT_COUNT, LEADING_ZEROS_COUNT, TRAILING_ZEROS_COUNT, REVERSE_BYTES, BITWISE_BLEND));
            for (Binary each : List.of(LSHL, ASHR, LSHR, ROL, ROR)) operations.add(new Shift(each));
            for (Associative each : List.of(ADD, MUL, AND, OR, XOR)) operations.add(new Reduction(each));
            if (type == byte.class) operations.add(new Cast(ZERO_EXTEND_B2I, IntVector.SPECIES_256));
            if (type == int.class) operations.add(new Cast(ZERO_EXTEND_I2L, LongVector.SPECIES_128));
        }
        for (VectorSpecies to : all) operations.add(new Cast(Conversion.ofCast(type, to.elementType()), to));
        return operations;
    }

    public static void main(String[] args) throws Throwable {
        List<VectorSpecies> all = new ArrayList<>();
        for (Class<?> type : List.of(byte.class, short.class, int.class, long.class, float.class, double.class))
            for (int bits : new int[] {64, 128, 256, 512}) all.add(VectorSpecies.of(type, VectorShape.forBitSize(bits)));
        byte[] copy = VectorOperations.class.getResourceAsStream("VectorOperations$Copy.class").readAllBytes();
        MemorySegment in = data();
        int stride = Integer.getInteger("stride", 1), count = 0;
        for (VectorSpecies species : all) {
            for (Object operation : operations(species, all)) {
                if (count++ % stride != 0) continue;
                nextSpecies = species;
                nextOperation = operation;
                Trial trial = (Trial) MethodHandles.lookup().defineHiddenClass(copy, true).lookupClass().getDeclaredConstructor().newInstance();
                long hash = 0;
                byte[] out = new byte[200];
                for (int at = 0; at <= LAST; at += 8) hash = (hash * 31 + trial.run(in, at, out)) * 31 + Arrays.hashCode(out);
                System.out.println(species + " " + operation + " " + hash);
            }
        }
    }
}
