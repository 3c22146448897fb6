import java.io.*;
import java.util.*;

public class Streams extends Check {
    public static void main(String[] args) throws Exception {
        File file = new File("달고나 file.txt");
        value("missing", () -> new FileInputStream(file));
        value("create", () -> List.of(file.createNewFile(), file.createNewFile()));
        value("create in missing", () -> new File("no/file").createNewFile());
        value("directory", () -> new FileInputStream("."));
        value("under a file", () -> new FileOutputStream(new File(file, "x")));
        value("long name", () -> new FileOutputStream("x".repeat(300)));
        try (var out = new FileOutputStream(file)) {
            out.write('h');
            out.write("xellox".getBytes(), 1, 4);
            action("bounds", () -> out.write(new byte[2], 1, 2));
            action("sync", () -> out.getFD().sync());
        }
        try (var out = new FileOutputStream(file, true)) {
            out.write(" world".getBytes());
        }
        var in = new FileInputStream(file);
        value("read", () -> List.of(in.read(), in.skip(2), in.available(), new String(in.readAllBytes()), in.read()));
        value("skip past the end", () -> List.of(in.skip(100), in.available()));
        value("skip before the start", () -> in.skip(-1000));
        action("write to a reader", () -> new FileOutputStream(in.getFD()).write(1));
        in.close();
        value("closed", in::read);
        try (var random = new RandomAccessFile(file, "rws")) {
            random.seek(20);
            random.writeInt(7);
            value("length", random::length);
            random.setLength(5);
            value("shortened", () -> List.of(random.getFilePointer(), random.read()));
            action("negative length", () -> random.setLength(-1));
        }
        action("full disk", () -> new FileOutputStream("/dev/full").write(1));
        value("device", () -> new FileInputStream("/dev/urandom").readNBytes(5).length);

        value("time", () -> List.of(file.setLastModified(1234567890123L), file.lastModified()));
        value("executable", () -> List.of(file.canExecute(), file.setExecutable(true), file.canExecute()));
        value("mkdirs", () -> List.of(new File("a/b").mkdirs(), new File("a").mkdir(), new File("a").delete()));
        value("rename", () -> List.of(file.renameTo(new File("a/b/c")), file.exists(), new File("a/b/c").length()));
        value("list", () -> new Object[] {new File("a").list(), new File("a/b/c").list()});
        for (String path : List.of("", "a/./b/../x/y/..", "a/b/c/d", "/..", "/no/../..", "no/../a")) {
            value("canonical " + path, () -> new File(path).getCanonicalPath());
        }
        value("space", () -> List.of(new File(".").getTotalSpace(), new File("no").getTotalSpace()));
        value("serial version", () -> ObjectStreamClass.lookup(Initialized.class).getSerialVersionUID());
        value("console", System::console);
        value("inherited channel", System::inheritedChannel);
        value("zone", () -> TimeZone.getDefault().getID());
    }

    static class Initialized implements Serializable {
        static long now = System.nanoTime();
    }
}
