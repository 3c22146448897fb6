import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

public class Compression extends Check {
    static final byte[] DATA = pattern(100_003);

    /** Entries that are inflated whole and in pieces, one of them damaged, read a little or a lot at a time. */
    static void entries() throws Exception {
        int[] sizes = {0, 200, 3000, 3001, 65_536, 100_000};
        var bytes = new ByteArrayOutputStream();
        int damaged = 0;
        try (var out = new ZipOutputStream(bytes)) {
            for (int size : sizes) {
                out.putNextEntry(new ZipEntry("e" + size));
                if (size == 3001) damaged = bytes.size() + 10;
                out.write(DATA, 0, size);
            }
        }
        byte[] content = bytes.toByteArray();
        Arrays.fill(content, damaged, damaged + 20, (byte) -1);
        Path path = Files.write(Path.of("entries.zip"), content);
        try (var zip = new ZipFile(path.toFile()); var files = FileSystems.newFileSystem(path)) {
            for (int size : sizes) {
                value("entry " + size, () -> {
                    try (var in = zip.getInputStream(zip.getEntry("e" + size))) {
                        return List.of(in.read(), in.skip(70), in.available(), Arrays.hashCode(in.readAllBytes()), in.read());
                    }
                });
                value("file " + size, () -> Arrays.hashCode(Files.readAllBytes(files.getPath("e" + size))));
            }
        }
        Files.delete(path);
    }

    public static void main(String[] args) throws Exception {
        entries();
        for (Checksum checksum : List.of(new CRC32(), new Adler32())) {
            byte[] ones = new byte[20_000];
            Arrays.fill(ones, (byte) -1);
            checksum.update(-3);
            checksum.update(ones);
            checksum.update(DATA, 1, DATA.length - 1);
            checksum.update(ByteBuffer.allocateDirect(99).put(DATA, 0, 99).position(4));
            value("checksum", checksum::getValue);
        }
        for (int level : new int[] {1, 6, 9}) value("level " + level, () -> roundTrip(new Deflater(level), deflater -> {}));
        value("change of level", () -> roundTrip(new Deflater(0), deflater -> deflater.setLevel(9)).get(0));
        for (int seed = 0; seed < 30; seed++) {
            int each = seed;
            value("random calls " + seed, () -> randomCalls(new Random(each)));
        }
        value("change of strategy", () -> roundTrip(new Deflater(), deflater -> deflater.setStrategy(Deflater.HUFFMAN_ONLY)));
        value("bad level", () -> new Deflater(10));

        Deflater deflater = new Deflater();
        deflater.setDictionary(DATA, 0, 100);
        deflater.setInput(DATA, 0, 200);
        deflater.finish();
        ByteBuffer packed = ByteBuffer.allocateDirect(1000);
        deflater.deflate(packed);
        Inflater inflater = new Inflater();
        inflater.setInput(packed.put((byte) 1).flip());
        value("needs dictionary", () -> List.of(inflater.inflate(new byte[9]), inflater.needsDictionary(), inflater.getAdler()));
        action("wrong dictionary", () -> inflater.setDictionary(new byte[1]));
        inflater.setDictionary(DATA, 0, 100);
        value("rest", () -> List.of(inflater.inflate(ByteBuffer.allocateDirect(300)), inflater.finished(), inflater.getRemaining()));
        inflater.reset();
        inflater.setInput(DATA);
        value("corrupt", () -> inflater.inflate(new byte[9]));
        value("read before the fault", inflater::getBytesRead);
        for (int level : new int[] {6, 0, 1}) {
            Deflater each = new Deflater(level);
            byte[] stream = new byte[9000], plain = new byte[5000];
            for (int length : new int[] {3000, 20}) {
                each.reset();
                each.setInput(DATA, level, length);
                each.finish();
                inflater.reset();
                inflater.setInput(stream, 0, each.deflate(stream));
                value("after a reset", () -> List.of(inflater.getAdler(), inflater.inflate(plain), inflater.finished(), Arrays.hashCode(stream), Arrays.hashCode(plain)));
            }
        }

        // A thread that spends its time in slow native methods must still make way.
        background(() -> {
            byte[] output = new byte[DATA.length];
            for (Deflater busy = new Deflater(9); ; busy.reset()) {
                busy.setInput(DATA);
                busy.deflate(output);
            }
        });
        value("preempted", () -> true);
    }

    /** Every call's progress and bytes, with buffers so small that flushes often end just where they do. */
    static long randomCalls(Random random) {
        int[] flushes = {Deflater.NO_FLUSH, Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH};
        Deflater deflater = new Deflater(random.nextInt(10), random.nextBoolean());
        CRC32 trace = new CRC32();
        for (int message = 0; message < 40; message++) {
            boolean isLong = random.nextInt(15) == 0;
            if (random.nextInt(8) == 0) deflater.setLevel(random.nextInt(4) * 3);
            if (random.nextInt(20) == 0) deflater.setStrategy(random.nextInt(3));
            deflater.setInput(DATA, random.nextInt(1000), random.nextInt(isLong ? 50_000 : 200));
            if (message == 39) deflater.finish();
            int flush = flushes[random.nextInt(3)];
            byte[] buffer;
            int count;
            do {
                buffer = new byte[random.nextInt(isLong ? 2000 : 30)];
                count = deflater.deflate(buffer, 0, buffer.length, flush);
                trace.update(buffer);
                trace.update(count + deflater.getTotalIn());
            } while (count == buffer.length || !deflater.needsInput());
        }
        deflater.end();
        return trace.getValue();
    }

    static List<Object> roundTrip(Deflater deflater, java.util.function.Consumer<Deflater> midway) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(packed, deflater)) {
            out.write(DATA, 0, 70_000);
            midway.accept(deflater);
            out.write(DATA, 70_000, DATA.length - 70_000);
        }
        byte[] unpacked = new InflaterInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
        return List.of(Arrays.equals(DATA, unpacked), packed.size(), Arrays.hashCode(packed.toByteArray()));
    }
}
