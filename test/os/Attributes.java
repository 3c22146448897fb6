import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.net.URI;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;

public class Attributes extends Check {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of("폴더/inner"));
        Path file = Files.writeString(folder.resolve("file"), "text");
        Path link = Files.createSymbolicLink(Path.of("link"), file);
        Path loop = Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        value("missing", () -> Files.size(Path.of("no")));
        value("exists", () -> Files.createFile(file));
        action("not empty", () -> Files.delete(folder));
        value("not a directory", () -> Files.newDirectoryStream(file));
        value("is a directory", () -> Files.readAllBytes(folder));
        value("not a link", () -> Files.readSymbolicLink(file));
        value("loop", () -> Files.size(loop));
        value("no follow", () -> Files.newInputStream(link, NOFOLLOW_LINKS));
        value("link", () -> List.of(Files.readSymbolicLink(link), link.toRealPath(), Files.isSameFile(link, file)));
        value("hard link", () -> Files.getAttribute(Files.createLink(Path.of("hard"), file), "unix:nlink"));
        for (String time : List.of("2001-02-03T04:05:06.123456789Z", "1960-01-01T00:00:01Z")) {
            value("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, FileTime.from(Instant.parse(time)))));
        }
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
        Path copy = Files.copy(file, Path.of("copy"), COPY_ATTRIBUTES);
        value("copy", () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)) + Files.readString(copy));
        value("owner", () -> List.of(Files.getOwner(copy), Files.getAttribute(copy, "posix:group")));
        value("unknown user", () -> FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName("no one"));
        value("user attribute", () -> Files.getAttribute(Files.setAttribute(copy, "user:a", new byte[] {1, 2}), "user:a"));
        value("move", () -> Files.move(copy, folder.resolve("moved"), ATOMIC_MOVE));
        value("store", () -> List.of(Files.getFileStore(file).type(), Files.getFileStore(file).getTotalSpace()));
        value("walk", () -> Files.walk(Path.of(".")).sorted().toList());
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)) {
            Files.move(folder, folder.resolveSibling("renamed"));
            action("relative to a renamed folder", () -> stream.deleteFile(Path.of("moved")));
        }

        Path notUtf8 = Files.createFile(Path.of(URI.create(Files.createDirectory(Path.of("latin")).toUri() + "caf%E9")));
        value("name that is not UTF-8", () -> Files.list(notUtf8.getParent()).allMatch(Files::isRegularFile));

        Path object = Path.of(URI.create("jrt:/java.base/java/lang/Object.class"));
        value("jrt", () -> Arrays.hashCode(Files.readAllBytes(object)));
        value("resource", () -> Object.class.getResourceAsStream("Object.class").readAllBytes().length);
        value("no property", () -> System.getProperty("jdk.image.map.all"));
        watch(Files.createDirectory(Path.of("watched")));
    }

    static void watch(Path folder) throws Exception {
        try (WatchService service = FileSystems.getDefault().newWatchService()) {
            WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
            Path file = folder.resolve("file");
            expect(service, 1, () -> Files.createFile(file));
            expect(service, 1, () -> Files.writeString(file, "x", StandardOpenOption.APPEND));
            expect(service, 2, () -> Files.move(file, folder.resolve("other")));
            expect(service, 2, () -> Files.delete(Files.createDirectory(file)));
            expect(service, 1, () -> Files.delete(folder.resolve("other")));
            Files.delete(folder);
            value("folder gone", () -> List.of(service.take() == key, key.isValid()));
        }
    }

    static void expect(WatchService service, int count, Action change) throws Exception {
        change.run();
        List<String> events = new ArrayList<>();
        while (events.size() < count) {
            WatchKey key = service.take();
            for (WatchEvent<?> event : key.pollEvents()) events.add(event.kind() + " " + event.context());
            key.reset();
        }
        value("events", () -> events);
    }
}
