import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.TimeUnit;

/** Files by name. With an argument it does only what the sandbox can too, and names exceptions without their words. */
class Paths {
    static boolean isPortable;

    static void value(String label, java.util.concurrent.Callable<?> operation) {
        Check.value(label, () -> {
            try {
                return operation.call();
            } catch (IOException e) {
                if (isPortable) return e.getClass();
                throw e;
            }
        });
    }

    static void action(String label, Check.Action operation) {
        value(label, () -> {
            operation.run();
            return "done";
        });
    }

    static List<String> tree(Path root) throws IOException {
        try (var paths = Files.walk(root)) {
            return paths.map(Path::toString).sorted().toList();
        }
    }

    public static void main(String[] args) throws Exception {
        isPortable = args.length > 0;
        Path file = Path.of("a b\\\ud55c\uae00.txt");
        action("missing folder", () -> Files.writeString(file, "text"));
        action("folders", () -> Files.createDirectories(Path.of("a b/c/d")));
        value("write", () -> Files.readString(Files.writeString(file, "text\r\n")).length());
        value("append", () -> Files.size(Files.writeString(file, "more", APPEND)));
        action("exists already", () -> Files.createFile(file));
        action("folder exists", () -> Files.createDirectory(Path.of("a b")));
        action("not empty", () -> Files.delete(Path.of("a b")));
        action("missing", () -> Files.readAllBytes(Path.of("none")));
        action("read a folder", () -> Files.readAllBytes(Path.of("a b")));
        action("bad name", () -> new FileOutputStream("a?b").close());
        action("other drive", () -> new FileInputStream("Q:\\x").close());
        value("tree", () -> tree(Path.of("a b")));
        value("list", () -> new Object[] {new TreeSet<>(List.of(new File("a b").list())), file.toFile().list()});
        value("real", () -> Path.of("a b\\c\\..\\c").toRealPath());
        value("real by names", () -> Path.of("a b/c/../c/d").toRealPath(LinkOption.NOFOLLOW_LINKS));
        value("canonical", () -> new File("a b/./c/../none/x").getCanonicalPath());
        Check.value("canonical pattern", () -> {
            try {
                return new File("a*").getCanonicalPath();
            } catch (IOException e) {
                return "refused";
            }
        });
        String drive = System.getProperty("user.dir").substring(0, 2);
        value("on a drive", () -> new File(drive + "a b").getAbsolutePath());
        value("from the root", () -> new File(file.toAbsolutePath().toString().substring(2)).length());
        value("roots", () -> List.of(File.listRoots()).contains(new File("C:\\")));
        value("URI", () -> Files.size(Path.of(file.toUri())));
        value("same", () -> Files.isSameFile(file, Path.of("a b/c/../\ud55c\uae00.txt")));

        FileTime time = FileTime.fromMillis(1234567890123L);
        value("time", () -> new Object[] {Files.getLastModifiedTime(Files.setLastModifiedTime(file, time)), file.toFile().lastModified()});
        value("copy", () -> Files.getLastModifiedTime(Files.copy(file, Path.of("copy"))));
        action("copy over", () -> Files.copy(file, Path.of("copy")));
        action("move over", () -> Files.move(Path.of("copy"), file));
        value("move", () -> Files.size(Files.move(Path.of("copy"), Path.of("moved"), ATOMIC_MOVE)));
        value("rename over", () -> new File("moved").renameTo(file.toFile()));
        value("hard link", () -> Files.isSameFile(Files.createLink(Path.of("link"), file), file));
        value("writable", () -> new Object[] {Files.isReadable(file), Files.isWritable(file), Files.isWritable(Path.of("a b"))});
        File moved = new File("moved");
        value("read-only", () -> new Object[] {moved.setReadOnly(), moved.canWrite(), Files.isWritable(moved.toPath())});
        value("attribute", () -> Files.getAttribute(moved.toPath(), "dos:readonly"));
        value("store", () -> Files.getFileStore(file).getTotalSpace() > 0 && new File(".").getUsableSpace() > 0);
        value("temporary", () -> File.createTempFile("abc", null).delete() && Files.deleteIfExists(Files.createTempDirectory("abc")));
        value("deleted on closing", () -> {
            Files.newByteChannel(Path.of("brief"), CREATE, WRITE, DELETE_ON_CLOSE).close();
            return Files.exists(Path.of("brief"));
        });
        value("long path", () -> {
            File deep = new File(("x".repeat(60) + "\\").repeat(5));
            deep.mkdirs();
            try (var out = new FileWriter(new File(deep, "f"))) {
                out.write("deep");
            }
            return new Object[] {deep.list(), Files.readString(deep.toPath().resolve("f")), new File(deep, "f").delete()};
        });
        value("zip", () -> {
            URI uri = URI.create("jar:" + Path.of("a.zip").toUri());
            try (var zip = FileSystems.newFileSystem(uri, Map.of("create", "true"))) {
                Files.copy(file, zip.getPath("entry"));
            }
            try (var zip = FileSystems.newFileSystem(Path.of("a.zip"))) {
                return new Object[] {zip.isReadOnly(), Files.size(zip.getPath("entry"))};
            }
        });
        value("mapped", () -> {
            Files.write(Path.of("big"), Check.pattern(200_000));
            try (var channel = FileChannel.open(Path.of("big"))) {
                return channel.map(FileChannel.MapMode.READ_ONLY, 70_001, 129_999).hashCode();
            }
        });
        value("asynchronous", () -> {
            try (var channel = AsynchronousFileChannel.open(Path.of("later"), CREATE, READ, WRITE)) {
                ByteBuffer into = ByteBuffer.allocate(20);
                return List.of(channel.write(ByteBuffer.allocate(7), 3).get(), channel.read(into, 0).get(), channel.read(into, 10).get());
            }
        });
        value("modules", () -> Files.size(Path.of(URI.create("jrt:/java.base/java/lang/Object.class"))) > 0);
        if (isPortable) return;

        value("watched", () -> {
            Path folder = Files.createDirectory(Path.of("watched"));
            try (var service = folder.getFileSystem().newWatchService()) {
                folder.register(service, StandardWatchEventKinds.ENTRY_CREATE);
                Files.createFile(folder.resolve("new"));
                WatchEvent<?> event = service.poll(20, TimeUnit.SECONDS).pollEvents().get(0);
                return event.kind() + " " + event.context();
            }
        });
        value("any case", () -> new Object[] {new File("A B\\C").getCanonicalPath(), Path.of("A B/C").toRealPath()});
        value("devices", () -> new Object[] {new File("NUL").exists(), new FileInputStream("NUL").read()});
        value("open file", () -> {
            try (var in = new FileInputStream("later")) {
                return new Object[] {new File("later").delete(), new File("later").renameTo(new File("other"))};
            }
        });
        value("hidden", () -> Files.setAttribute(file, "dos:hidden", true).toFile().isHidden());
        value("owner", () -> Files.getOwner(file));
        value("user", () -> file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("Everyone"));
        value("access list", () -> {
            var view = Files.getFileAttributeView(file, AclFileAttributeView.class);
            view.setAcl(view.getAcl());
            return view.getAcl();
        });
        action("set owner", () -> Files.setOwner(file, Files.getOwner(file)));
        value("type", () -> Files.probeContentType(Path.of("a.html")));
        value("preferences", () -> {
            var node = java.util.prefs.Preferences.userRoot().node("dalgona-test");
            node.put("Key", "\ud55c");
            node.node("child").flush();
            Object[] seen = {node.keys(), node.childrenNames(), node.get("Key", "").equals("\ud55c")};
            node.removeNode();
            return seen;
        });
    }
}
