import java.io.Console;
import java.nio.file.*;

/** Reads a line from the console, and writes to a file what it has learnt of that. */
class Terminal {
    public static void main(String[] args) throws Exception {
        Console console = System.console();
        String line = console.readLine();
        String encoding = System.getProperty("stdout.encoding", System.getProperty("sun.stdout.encoding"));
        System.out.println("caf\u00e9 \u2554");
        Files.writeString(Path.of("seen"), String.join(" ", line, encoding, console.charset().name()));
    }
}
