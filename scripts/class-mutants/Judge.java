import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Defines and links class files, each in a loader of its own, without running any of their code, and prints a line for
 * each. Arguments: a file of names and class files, and a folder with the other classes that they may need.
 */
public class Judge extends ClassLoader {
    private final Path folder;
    private final String subject;
    private final byte[] subjectBytes;

    private Judge(Path folder, String subject, byte[] subjectBytes) {
        super(getPlatformClassLoader());
        this.folder = folder;
        this.subject = subject;
        this.subjectBytes = subjectBytes;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            byte[] bytes =
                    name.equals(subject) ? subjectBytes : Files.readAllBytes(folder.resolve(name.replace('.', '/') + ".class"));
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException | IllegalArgumentException e) {
            throw new ClassNotFoundException(name);
        }
    }

    private String verdict() {
        try {
            Class<?> type = findClass(subject);
            // Looking for a member links the class. Unlike reflection, it loads nothing for the other members.
            MethodHandles.privateLookupIn(type, MethodHandles.lookup()).findStaticGetter(type, "no such field", int.class);
            throw new AssertionError();
        } catch (NoSuchFieldException linked) {
            return "accepted";
        } catch (Throwable thrown) {
            Throwable error = thrown instanceof IllegalAccessException && thrown.getCause() != null ? thrown.getCause() : thrown;
            String message = String.valueOf(error.getMessage());
            int end = message.indexOf('\n');
            return error.getClass().getSimpleName() + ": " + (end < 0 ? message : message.substring(0, end));
        }
    }

    public static void main(String[] args) throws IOException {
        try (var input = new DataInputStream(new BufferedInputStream(Files.newInputStream(Path.of(args[0]))))) {
            for (int count = input.readInt(); count > 0; count--) {
                String name = input.readUTF().replace('/', '.');
                byte[] bytes = input.readNBytes(input.readInt());
                System.out.println(new Judge(Path.of(args[1]), name, bytes).verdict());
            }
        }
    }
}
