import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Prints how many words each file has. */
public class WordCount {
    public static void main(String[] args) {
        Pattern word = Pattern.compile("\\S+");
        for (String name : args) {
            try {
                System.out.println(word.matcher(Files.readString(Path.of(name))).results().count() + " " + name);
            } catch (IOException e) {
                System.err.println("Cannot read " + name);
                System.exit(2);
            }
        }
    }
}
