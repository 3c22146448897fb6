import java.net.URI;
import java.nio.file.*;
import java.util.zip.CRC32;

/** Prints how many paths the run-time image has, and a checksum of their names and contents. */
public class ImageWalk {
    public static void main(String[] args) throws Exception {
        var paths = Files.walk(Path.of(URI.create("jrt:/"))).sorted().toList();
        var sum = new CRC32();
        for (Path path : paths) {
            sum.update(path.toString().getBytes());
            if (Files.isRegularFile(path)) sum.update(Files.readAllBytes(path));
        }
        System.out.println(paths.size() + " " + sum.getValue());
    }
}
