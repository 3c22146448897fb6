import static java.nio.file.StandardWatchEventKinds.*;

import java.io.*;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;

/** Pipes, watches, children and mappings, as only the kernel's own calls give them. */
public class KernelFiles extends Check {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            truncation();
            return;
        }
        namedPipe();
        watching();
        children();
        truncation();
        value("direct I/O", () -> {
            Path path = Files.write(Path.of("direct"), pattern(20_000));
            try (var channel = FileChannel.open(path, StandardOpenOption.READ, com.sun.nio.file.ExtendedOpenOption.DIRECT)) {
                var buffer = java.nio.ByteBuffer.allocate(4096);
                return List.of(channel.read(buffer, 4096), buffer.flip().hashCode());
            } catch (UnsupportedOperationException e) {
                return "not on this file system";
            }
        });
        // By now koffi is loaded, so these go through the C library.
        Path old = Files.setLastModifiedTime(Files.createFile(Path.of("한글")), FileTime.fromMillis(-2_000));
        value("attributes", () -> new TreeMap<>(Files.readAttributes(old, "unix:size,lastModifiedTime,mode,dev,nlink,uid")));
        value("device", () -> Files.getAttribute(Path.of("/dev/null"), "unix:rdev"));
        value("listing", () -> List.of(Files.list(Path.of(".")).sorted().toList(), new TreeSet<>(List.of(new File(".").list()))));
        var principals = FileSystems.getDefault().getUserPrincipalLookupService();
        value("group", () -> principals.lookupPrincipalByGroupName("root"));
        value("no such user", () -> principals.lookupPrincipalByName("no such user"));
    }

    static Process shell(String script) throws IOException {
        return new ProcessBuilder("sh", "-c", script).start();
    }

    static void namedPipe() throws Exception {
        shell("mkfifo pipe").waitFor();
        var opening = background(() -> new FileInputStream("pipe"));
        value("open without a writer", opening::isDone);
        for (int writer = 1; writer <= 2; writer++) {
            try (var out = new FileOutputStream("pipe")) {
                opening.get();
                out.write(writer);
            }
            value("writer " + writer, () -> List.of(opening.get().read(), opening.get().read()));
        }
    }

    static void watching() throws Exception {
        Path watched = Files.createDirectory(Path.of("watched")), inner = Files.createDirectory(watched.resolve("inner"));
        Set<String> seen = new LinkedHashSet<>();
        try (WatchService service = watched.getFileSystem().newWatchService()) {
            watched.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
            for (int i = 1; i <= 5; i++) Files.setLastModifiedTime(inner, FileTime.fromMillis(i * 1000L));
            Files.delete(Files.move(Files.createFile(watched.resolve("a")), watched.resolve("b")));
            for (WatchKey key; !seen.contains("b ENTRY_DELETE"); key.reset()) {
                for (var event : (key = service.take()).pollEvents()) seen.add(event.context() + " " + event.kind());
            }
        }
        System.out.println(seen);
    }

    static void children() throws Exception {
        value("real-time signal", () -> shell("kill -35 $$; sleep 2").waitFor());
        value("a broken pipe ends a child", () -> shell("kill -PIPE $$; sleep 2").waitFor());
        Files.writeString(Path.of("script"), "exit $1\n").toFile().setExecutable(true);
        value("a script without #!", () -> new ProcessBuilder("./script", "9").start().waitFor());
        var stages = List.of(new ProcessBuilder("sh", "-c", "sleep 0.05; echo late"), new ProcessBuilder("cat"));
        value("pipeline", () -> new String(ProcessBuilder.startPipeline(stages).get(1).getInputStream().readAllBytes()));
    }

    static void truncation() throws Exception {
        try (var file = new RandomAccessFile("mapped", "rw")) {
            MappedByteBuffer mapping = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            file.setLength(0);
            for (int round = 0; round < 2; round++) {
                try {
                    mapping.get(500_000);
                    for (int i = 0; i < 5; i++) Thread.sleep(10);
                } catch (InternalError e) {
                    System.out.println("InternalError");
                }
            }
            file.seek(500_000);
            file.write(42);
            value("grown again", () -> mapping.get(500_000));
        }
    }
}
