// options: -Xmx48m -Xmn2m
import java.util.Random;

/** Object graphs keep their shape, contents and identity hashes while both generations are collected. */
public class Generations {
    static final class Node {
        final long id;
        Node next;
        Object payload;

        Node(long id, Node next) {
            this.id = id;
            this.next = next;
        }
    }

    static long checksum(Node node, int limit) {
        long sum = 0;
        for (; node != null && limit-- > 0; node = node.next) {
            sum = sum * 31 + node.id + (node.payload instanceof byte[] bytes ? bytes.length + bytes[bytes.length - 1] : 0);
        }
        return sum;
    }

    /** Stores young objects into old ones in every way there is, so each needs its write barrier. */
    static void mutateOldObjects() {
        Random random = new Random(1);
        Node[] table = new Node[3000];
        for (int i = 0; i < table.length; i++) table[i] = new Node(i, null);
        System.gc();
        for (int step = 0; step < 100_000; step++) {
            int at = random.nextInt(table.length - 1);
            switch (step % 5) {
                case 0 -> table[at].next = new Node(step, table[at + 1]);
                case 1 -> table[at] = new Node(step, null);
                case 2 -> System.arraycopy(new Node[] {new Node(step, null), new Node(-step, table[at])}, 0, table, at, 2);
                case 3 -> {
                    byte[] bytes = new byte[1 + random.nextInt(step % 5003 == 3 ? 3_000_000 : 500)];
                    bytes[bytes.length - 1] += (byte) step;
                    table[at].payload = bytes;
                }
                default -> {
                    if (step % 1000 == 4) table = table.clone();
                }
            }
            if (step % 20_000 == 19_999) {
                long sum = 0;
                for (Node node : table) sum += checksum(node, 10);
                System.out.println(sum);
            }
        }
    }

    /** A long that looks like an address must not be changed, and a reference on the operand stack must be. */
    static long onTheStack(int depth, long bits, Node node) {
        if (depth == 0) System.gc();
        return depth == 0 ? 0 : combine(new Node(depth, node), bits, onTheStack(depth - 1, bits + 8, new Node(bits, node)));
    }

    static long combine(Node node, long bits, long rest) {
        return checksum(node, 3) + bits + rest;
    }

    public static void main(String[] args) {
        Object[] hashed = new Object[500];
        int[] hashes = new int[hashed.length];
        for (int i = 0; i < hashed.length; i++) hashes[i] = (hashed[i] = i % 2 == 0 ? new Object() : new byte[i]).hashCode();

        mutateOldObjects();
        System.out.println(onTheStack(300, 0x4000000040000000L, null));

        Node list = null;
        for (int i = 0; i < 200_000; i++) list = new Node(i, list);
        System.gc();
        System.out.println(checksum(list, Integer.MAX_VALUE));

        int unchanged = 0;
        for (int i = 0; i < hashed.length; i++) if (System.identityHashCode(hashed[i]) == hashes[i]) unchanged++;
        System.out.println(unchanged);
    }
}
